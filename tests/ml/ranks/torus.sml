(* paraml: --cells 2 *)
val numbers : int Ranks.topic = Ranks.topic ()
val labels : (int * string) Ranks.topic = Ranks.topic ()
fun show numbers = print (String.concatWith " " (map Int.toString numbers) ^ "\n")

fun shapeOf n = let val {rows, cols} = hd (Ranks.run n Ranks.shape) in [rows, cols] end
val () = show (List.concat (map shapeOf [1, 2, 6, 7, 9]))
(* expect: 1 1 1 2 2 3 1 7 3 3 *)

val {north, south, west, east} = hd (Ranks.runGrid {rows = 4, cols = 3} Ranks.neighbours)
val () = show [north, south, west, east]
(* expect: 9 3 2 1 *)

(* What goes north comes from the south, even where one rank is on several sides. *)
fun haloIsRight rank =
  let
    val (i, beside) = (Ranks.id rank, Ranks.neighbours rank)
  in
    Ranks.halo (rank, labels) {north = (i, "n"), south = (i, "s"), west = (i, "w"), east = (i, "e")}
    = {north = (#north beside, "s"), south = (#south beside, "n"),
       west = (#west beside, "e"), east = (#east beside, "w")}
  end
val () =
  print (Bool.toString (List.all (fn n => List.all (fn ok => ok) (Ranks.run n haloIsRight))
                                 [1, 2, 4, 9]) ^ "\n")
(* expect: true *)

val () = show (List.concat (Ranks.run 4 (fn rank =>
           let val {first, count} = Ranks.share rank 6 in [first, count] end)))
(* expect: 0 2 2 2 4 1 5 1 *)

val () = show (Ranks.map (fn rank => fn x => Ranks.scan (rank, numbers) op+ x) [5, 6, 7]
               @ Ranks.map (fn _ => fn x => x) [])
(* expect: 5 11 18 *)

(* Groups nest. *)
val () = show (Ranks.run 2 (fn outer =>
           hd (Ranks.run 3 (fn inner =>
                 Ranks.allReduce (inner, numbers) op+ (10 * Ranks.id outer + Ranks.id inner)))))
(* expect: 3 33 *)
