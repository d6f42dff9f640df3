(* paraml: --simulate 4 --faults 6 *)
(* Whenever cells die, a run has the bits that it has when none does. *)
val plan = MonteCarlo.until {seed = 4, within = MonteCarlo.Absolute 0.02, atMost = 99999}
val {counts, estimate = {variance, samples, ...}, ...} =
  MonteCarlo.histogram plan {low = ~1.0, high = 1.0, bins = 2} MonteCarlo.normal
val () = Vector.app (fn count => print (Int.toString count ^ " ")) counts
val () = print (Int.toString samples ^ " " ^ Real.fmt StringCvt.EXACT variance ^ "\n")
(* expect: 3485 3582 10240 0.9883959308482665 *)
