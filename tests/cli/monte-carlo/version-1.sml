(* Wrote version-1.checkpoint, with the arguments "version-1.checkpoint 3000". It takes every kind
   of draw, so the file also pins their bits. *)
val die = MonteCarlo.discrete [1.0, 2.0, 3.0]

fun sample stream =
  MonteCarlo.normal stream + MonteCarlo.exponential stream + MonteCarlo.uniform stream
  + real (MonteCarlo.int (~3, 3) stream + die stream + MonteCarlo.int (0, 0x2FFFFFFFF) stream mod 2)

val (file, count) = (hd (CommandLine.arguments ()), List.last (CommandLine.arguments ()))
val plain = MonteCarlo.samples {seed = ~7, count = valOf (Int.fromString count)}
val plan = if file = "none" then plain
           else MonteCarlo.checkpoint {file = file, label = "the \"first\" format"} plain
val {counts, estimate, ...} = MonteCarlo.histogram plan {low = 0.0, high = 6.0, bins = 3} sample
val () = Vector.app (fn count => print (Int.toString count ^ " ")) counts
val () = print (Real.fmt StringCvt.EXACT (#variance estimate) ^ "\n")
