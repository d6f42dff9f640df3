(* paraml: --cells 3 *)
(* Branch and bound finds what a full search finds, ties included, and looks at far less. *)
fun say truth = print (Bool.toString truth ^ "\n")

(* A knapsack, in which many choices are worth the same. *)
type node = {left : (int * int) list, room : int, worth : int, taken : bool list}
fun branch ({left = [], ...} : node) = []
  | branch {left = (weight, price) :: left, room, worth, taken} =
      [{left = left, room = room - weight, worth = worth + price, taken = true :: taken},
       {left = left, room = room, worth = worth, taken = false :: taken}]
fun value ({room, worth, ...} : node) = if room >= 0 then SOME worth else NONE
fun bound ({left, worth, room, ...} : node) =
  if room < 0 then ~1 else foldl (fn ((_, price), most) => most + price) worth left
val knapsack = {branch = branch, value = value, bound = bound, better = op > : int * int -> bool}
fun sack (items, room) =
  {left = List.tabulate (items, fn i => (1 + i * 7 mod 5, 1 + i * 3 mod 4)), room = room, worth = 0,
   taken = []}

fun exhaustive (node, best) =
  case (branch node, value node, best) of
    ([], SOME worth, SOME (_, most)) => if worth > most then SOME (node, worth) else best
  | ([], SOME worth, NONE) => SOME (node, worth)
  | (parts, _, _) => foldl exhaustive best parts
fun agrees problem = Farm.best knapsack problem = exhaustive (problem, NONE)
val () = say (List.all (agrees o sack) [(0, 0), (1, 0), (5, 6), (13, 17), (13, ~1)])
(* expect: true *)

(* Of 2^60 leaves, the first is best. Only a worker that hears of it can end. *)
fun descend (60, _) = []
  | descend (depth, ones) =
      (if ones = 0 then OS.Process.sleep (Time.fromMilliseconds 1) else ();
       [(depth + 1, ones), (depth + 1, ones + 1)])
val found = Farm.best {branch = descend,
                       value = fn (_, ones) => SOME (if ones = 0 then 0.0 else 2.0),
                       bound = fn (_, ones) => if ones = 0 then 0.0 else 1.0, better = Real.<}
                      (0, 0)
val () = say (#1 (valOf found) = (60, 0))
(* expect: true *)

val () = ignore (Farm.best {branch = branch, value = fn _ => raise Div, bound = bound,
                            better = op >}
                           (sack (5, 6)))
         handle Div => say true
(* expect: true *)
