(* paraml: --max-heap 64M *)
(* A large integer that cannot fit is refused before any work is done on it. *)
fun attempt action =
  print ((Int.toString (IntInf.log2 (action ())) handle OutOfMemory => "refused") ^ "\n")

val () = attempt (fn () => IntInf.pow (3, 10000000000))
val () = attempt (fn () => IntInf.<< (1, 0w10000000000))
val () = attempt (fn () => IntInf.pow (2, 10000000))
(* expect: refused *)
(* expect: refused *)
(* expect: 10000000 *)
