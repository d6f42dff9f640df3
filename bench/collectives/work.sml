(* Reductions and scans of SIZE elements. Each operation gives a way to read its answer, which is
   not timed. *)
open Forall

val size = valOf (Int.fromString (hd (CommandLine.arguments ())))

val ints = compute size noise
val reals = compute size (fn i => Exp.toReal (at (ints, i)) / 4.0)
val mask = compute size (fn i => Exp.eq (at (ints, i) mod 2, 0))
val starts = compute size (fn i => Exp.eq (at (ints, i) mod 50, 0))
val (intsOut, realsOut) = (like Exp.Int ints, like Exp.Real reals)

fun active array = masked (elements array, fn i => at (mask, i))
fun inSegments array = segmented (elements array, fn i => at (starts, i))

fun known answer () = answer
fun lastInt array () = real (sub (array, size - 1))
fun scanInts values = (scanInto intsOut Sum values; lastInt intsOut)
fun scanReals values = (scanInto realsOut Sum values; fn () => sub (realsOut, size - 1))

val () =
  app (measure {size = size, batches = 9, turns = 1 + 2000000 div (size + 10000)})
    [("sum-real", fn () => known (sum reals)),
     ("sum-int", fn () => known (real (sum ints))),
     ("max-real", fn () => known (reduce Max (elements reals))),
     ("greatest", fn () => known (real (#1 (valOf (greatest (elements reals)))))),
     ("masked-sum", fn () => known (reduce Sum (active reals))),
     ("count", fn () => known (real (count (active reals)))),
     ("scan-real", fn () => scanReals (elements reals)),
     ("scan-int", fn () => scanInts (elements ints)),
     ("masked-scan", fn () => scanInts (active ints)),
     ("segmented-real", fn () => scanReals (inSegments reals)),
     ("segmented-int", fn () => scanInts (inSegments ints)),
     ("new-scan", fn () => lastInt (scan Sum (elements ints))),
     ("enumerate", fn () => lastInt (enumerate (active ints))),
     ("pack", fn () => known (real (shape (pack (active reals)))))]
