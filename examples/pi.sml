(* Estimates pi by throwing darts at a square, on all cells: pi.sml [SAMPLES [SEED]].
   The digits depend on the two numbers, and not on how many cells there are. *)
fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: pi.sml [SAMPLES [SEED]], with whole numbers\n");
   OS.Process.exit OS.Process.failure)

fun number text =
  (case Int.scan StringCvt.DEC Substring.getc (Substring.full text) of
     SOME (n, rest) => if Substring.isEmpty rest then n else usage ()
   | NONE => usage ())
  handle Overflow => usage ()

val (count, seed) =
  case map number (CommandLine.arguments ()) of
    [] => (100000, 1)
  | [count] => (count, 1)
  | [count, seed] => (count, seed)
  | _ => usage ()
val () = if count < 1 then usage () else ()

fun dart stream =
  let val x = MonteCarlo.uniform stream
      val y = MonteCarlo.uniform stream
  in if x * x + y * y < 1.0 then 4.0 else 0.0 end

val {mean, low, high, ...} = MonteCarlo.mean (MonteCarlo.samples {seed = seed, count = count}) dart

val show = Real.fmt (StringCvt.FIX (SOME 10))
val () = print (concat [show mean, " (95% interval ", show low, " to ", show high, ")\n"])
