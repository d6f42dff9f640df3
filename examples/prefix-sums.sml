(* Prefix sums in log n synchronous steps, and then by the library's scans. *)
structure F = Forall

val numbers = F.fromList Exp.Int [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9]
val n = F.shape numbers

fun show (title, array) =
  print (StringCvt.padRight #" " 22 title
         ^ concat (map (StringCvt.padLeft #" " 3 o Int.toString) (F.toList array)) ^ "\n")

(* After the step of distance d, each element is the sum of the 2d numbers up to its own. *)
fun double (x, distance) =
  if distance >= n then x
  else
    (F.sync (distance, n - 1) (fn i =>
       F.assign (x, i, F.at (x, i - Exp.int distance) + F.at (x, i)));
     double (x, 2 * distance))

val all = F.elements numbers
fun isOdd i = Exp.eq (F.at (numbers, i) mod 2, 1)
fun startsFour i = Exp.eq (i mod 4, 0)

val () = app show
  [("numbers", numbers),
   ("by doubling", double (F.copy numbers, 1)),
   ("by scan", F.scan F.Sum all),
   ("of the odd ones", F.scan F.Sum (F.masked (all, isOdd))),
   ("in fours", F.scan F.Sum (F.segmented (all, startsFour))),
   ("odd ones in fours", F.scan F.Sum (F.segmented (F.masked (all, isOdd), startsFour))),
   ("odd ones before each", F.enumerate (F.masked (all, isOdd)))]
