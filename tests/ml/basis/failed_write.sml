(* A write that fails when the program ends is reported, and fails the run. *)
(* exit: 1 *)
(* stderr: /dev/full was not written: No space left on device *)
val () = TextIO.output (TextIO.openOut "/dev/full", "lost")
