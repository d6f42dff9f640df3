(* paraml: --cells 3 *)
(* Reduce, scan and enumerate, each plain, masked, segmented and both. *)
structure F = Forall
structure G = Forall2

fun show list = String.concatWith " " (map Int.toString list)
fun say texts = print (String.concatWith " | " texts ^ "\n")

val x = F.arrange (F.fromList Exp.Int [3, 1, 4, 1, 5, 9, 2, 6], F.Cyclic)
fun masked values = F.masked (values, fn i => Exp.gt (F.at (x, i), 2))
fun segmented values = F.segmented (values, fn i => Exp.eq (i mod 3, 0))

fun report values =
  say (Int.toString (F.reduce F.Sum values)
       :: map (show o F.toList) [F.reduceSegments F.Sum values, F.scan F.Sum values,
                                 F.scanBefore F.Sum values, F.enumerate values])

val all = F.elements x
val () = app report [all, masked all, segmented all, segmented (masked all)]
(* expect: 31 | 31 | 3 4 8 9 14 23 25 31 | 0 3 4 8 9 14 23 25 | 0 1 2 3 4 5 6 7 *)
(* expect: 27 | 27 | 3 3 7 7 12 21 21 27 | 0 3 3 7 7 12 21 21 | 0 1 1 2 2 3 4 4 *)
(* expect: 31 | 8 15 8 | 3 4 8 1 6 15 2 8 | 0 3 4 0 1 6 0 2 | 0 1 2 0 1 2 0 1 *)
(* expect: 27 | 7 14 6 | 3 3 7 0 5 14 0 6 | 0 3 3 0 0 5 0 0 | 0 1 1 0 0 1 0 0 *)

val () = say [show (map (fn operator => F.reduce operator all)
                     [F.Product, F.Min, F.Max, F.And, F.Or, F.Xor])]
(* expect: 6480 1 9 0 15 15 *)

val latest = F.Monoid {identity = 0, combine = fn (a, 0) => a | (_, b) => b}
val () = say [Int.toString (F.reduce latest all), show (F.toList (F.scan latest (masked all))),
              show (F.toList (F.reduceSegments latest (segmented all)))]
(* expect: 6 | 3 3 4 4 5 9 9 6 | 4 9 6 *)

val twice = F.masked (masked all, fn i => Exp.lt (i, 5))
val () = say [Int.toString (F.count twice), show (F.toList (F.pack twice))]
(* expect: 3 | 3 4 5 *)

val grid = G.compute (3, 4) (fn (i, j) => (5 * i + 3 * j) mod 7)
val byRows = G.segmented (G.elements grid, fn (_, j) => Exp.eq (j, 0))
val () = say [show (F.toList (G.reduceSegments G.Sum byRows)),
              case G.greatest (G.elements grid) of SOME ((i, j), n) => show [i, j, n] | NONE => "",
              case F.least (F.over (2, 7) (fn i => F.at (x, i))) of
                SOME (i, n) => show [i, n] | NONE => ""]
(* expect: 11 10 16 | 0 2 6 | 3 1 *)

val () = F.scanInto x F.Sum (F.over (1, 3) (fn i => F.at (x, i - 1)))
val () = say [show (F.toList x)]
(* expect: 3 3 4 8 5 9 2 6 *)

fun refusal work = (ignore (work ()); "nothing") handle failure => exnName failure
val () = say [refusal (fn () => F.sum (F.array (3, Exp.bool true))),
              refusal (fn () => F.reduce F.Xor (F.elements (F.array (3, 1.0)))),
              refusal (fn () => F.reduce F.Sum (F.over (0, 8) (fn i => F.at (x, i))))]
(* expect: Domain | Domain | Subscript *)
