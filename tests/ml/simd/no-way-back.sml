val m = Simd.machine [4]
val n : Int32.int = Simd.position m
(* stderr: type mismatch *)
(* exit: 1 *)
