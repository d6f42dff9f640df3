(* paraml: --cells 2 *)
val numbers : int Ranks.topic = Ranks.topic ()
val texts : string Ranks.topic = Ranks.topic ()
fun show numbers = print (String.concatWith " " (map Int.toString numbers) ^ "\n")

(* Mail is taken by topic and sender, in any order, and across collectives. *)
fun sorting rank =
  if Ranks.id rank > 0 then
    (app (fn n => Ranks.send (rank, numbers) (0, 10 * Ranks.id rank + n)) [1, 2];
     Ranks.send (rank, texts) (0, "four");
     [Ranks.allReduce (rank, numbers) op+ 1])
  else
    Ranks.allReduce (rank, numbers) op+ 1 :: size (Ranks.receive (rank, texts) 2)
    :: map (Ranks.receive (rank, numbers)) [2, 1, 1, 2]
val () = show (hd (Ranks.run 3 sorting))
(* expect: 3 4 21 11 12 22 *)

fun collecting rank =
  (Ranks.send (rank, numbers) (0, 100 * Ranks.id rank);
   if Ranks.id rank > 0 then []
   else ListMergeSort.sort op> (List.tabulate (4, fn _ => op+ (Ranks.receiveAny (rank, numbers)))))
val () = show (hd (Ranks.run 4 collecting))
(* expect: 0 101 202 303 *)

(* A chain, whose ends have one neighbour. *)
fun chain rank =
  let val i = Ranks.id rank
      val others = List.filter (fn j => j >= 0 andalso j < 3) [i + 1, i - 1]
  in Ranks.exchange (rank, numbers) (map (fn j => (j, 10 * i + j)) others) end
val () = app show (Ranks.run 3 chain)
(* expect: 10 *)
(* expect: 21 1 *)
(* expect: 12 *)
