fun say words = print (String.concatWith " " words ^ "\n")
fun fromList (vertices, edges) =
  Partition.graph {vertices = vertices, edges = fn add => app add edges}
fun split (graph, parts) = Partition.split {graph = graph, parts = parts, load = fn _ => 1}
fun sizes (parts, owners) =
  List.tabulate (parts, fn part =>
    Vector.foldl (fn (owner, n) => if owner = part then n + 1 else n) 0 owners)
fun showSizes each = say (map Int.toString (ListMergeSort.sort op > (sizes each)))
fun chain (first, count) = List.tabulate (count - 1, fn i => (first + i, first + i + 1, 1))

(* Repeated edges add up, and loops and weightless edges go. *)
val merged = fromList (3, [(0, 1, 2), (1, 0, 3), (1, 1, 9), (1, 2, 0)])
val () = say (map (fn (other, weight) => Int.toString other ^ ":" ^ Int.toString weight)
                  (Partition.neighbours (merged, 1)))
(* expect: 0:5 *)

(* The best cut of this grid into four is 40. *)
val grid = fromList (400, List.concat (List.tabulate (20, fn row => chain (20 * row, 20)))
                          @ List.tabulate (380, fn i => (i, i + 20, 1)))
val quarters = split (grid, 4)
val () = say (map Bool.toString [List.all (fn n => abs (n - 100) <= 3) (sizes (4, quarters)),
                                 Partition.cut (grid, quarters) <= 52,
                                 quarters = split (grid, 4),
                                 [quarters] = Farm.map (fn n => split (grid, n)) [4]])
(* expect: true true true true *)

(* A ring is cut at its two light edges, however heavy the others are. *)
fun ring heavy =
  fromList (12, List.tabulate (12, fn i => (i, (i + 1) mod 12, if i mod 6 = 2 then 1 else heavy)))
val () = say (map (fn heavy => Int.toString (Partition.cut (ring heavy, split (ring heavy, 2))))
                  [10, 1000000000000000])
(* expect: 2 2 *)

(* Loads, one of which outweighs all the rest; huge ones; none. *)
val line = fromList (9, chain (0, 9))
fun byLoad (parts, load) =
  showSizes (parts, Partition.split {graph = line, parts = parts, load = load})
val () = byLoad (3, fn 0 => 1000 | _ => 1)                                (* expect: 1 4 4 *)
val () = byLoad (2, fn i => 1000000000000000 * (if i < 3 then 2 else 1))  (* expect: 3 6 *)
val () = byLoad (3, fn _ => 0)                                            (* expect: 3 3 3 *)

val apart = fromList (20, chain (0, 10) @ chain (10, 10))
val () = say [Int.toString (Partition.cut (apart, split (apart, 2)))]     (* expect: 0 *)
val () = showSizes (3, split (fromList (9, []), 3))                       (* expect: 3 3 3 *)
val () = showSizes (5, split (fromList (3, chain (0, 3)), 5))             (* expect: 0 0 1 1 1 *)
val () = showSizes (2, split (fromList (0, []), 2))                       (* expect: 0 0 *)

(* No part is empty while there are vertices enough, and METIS prints nothing. *)
val star = fromList (17, List.tabulate (16, fn i => (0, i + 1, 1)))
fun isFull parts =
  let val owners = Partition.split {graph = star, parts = parts, load = fn i => i * i * i * i}
  in List.all (fn n => n > 0) (sizes (parts, owners)) end
val () = say [Bool.toString (List.all isFull (List.tabulate (17, fn i => i + 1)))]
(* expect: true *)

fun failure work = (ignore (work ()); "none") handle raised => exnName raised
val () = say [failure (fn () => fromList (2, [(0, 2, 1)])),
              failure (fn () => fromList (2, [(0, 1, ~1)])),
              failure (fn () => split (line, 0)), failure (fn () => byLoad (2, fn _ => ~1))]
(* expect: Subscript Domain Size Domain *)
