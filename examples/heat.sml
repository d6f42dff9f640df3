(* Heat spreads over a square grid from its top edge, which is held at 100, while the other edges
   are held at 0. In each step every inner point becomes the mean of its four neighbours.

     paraml run examples/heat.sml [SIZE STEPS] *)
structure F = Forall2

fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: heat.sml [SIZE STEPS]\n");
   OS.Process.exit OS.Process.failure)

fun number text =
  (if CharVector.all Char.isDigit text then valOf (Int.fromString text) else usage ())
  handle Option => usage () | Overflow => usage ()

val (size, steps) =
  case map number (CommandLine.arguments ()) of
    [] => (40, 100)
  | [size, steps] => (size, steps)
  | _ => usage ()

val grid = F.compute (size, size) (fn (row, _) => Exp.cond (Exp.eq (row, 0), 100.0, 0.0))
val inner = (1, size - 2)

fun at point = F.at (grid, point)

fun step (i, j) =
  F.assign (grid, (i, j), (at (i - 1, j) + at (i + 1, j) + at (i, j - 1) + at (i, j + 1)) * 0.25)

val () = F.sync (inner, inner) (fn point => F.repeat (steps, step point))
val () = print (Real.fmt (StringCvt.FIX (SOME 9)) (F.sum grid) ^ "\n")
