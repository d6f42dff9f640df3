(* paraml: --cells 2 *)
(* A scan sees its target as it was, and writes only its own points. *)
open Forall
fun show array = print (String.concatWith " " (map Int.toString (toList array)) ^ "\n")

val a = fromList Exp.Int [1, 2, 3, 4, 5, 6]
val () = (scanInto a Sum (over (0, 5) (fn i => at (a, (i + 5) mod 6))); show a)
(* expect: 6 7 9 12 16 21 *)
val () = (scanInto a Min (over (2, 4) (fn i => at (a, 5 - i))); show a)
(* expect: 6 7 12 9 7 21 *)
val () = scanInto a Sum (over (1, 6) (fn i => i)) handle Subscript => print "Subscript\n"
(* expect: Subscript *)

(* Beyond one block, in which a store would reach the next block's reads. *)
val ones = array (20000, 1 : int Exp.t)
val () = scanInto ones Sum (over (0, 19999) (fn i => at (ones, (i - 1) mod 20000)))
val () = print (Int.toString (sub (ones, 19999)) ^ "\n")
(* expect: 20000 *)

val nothing = over (0, ~1) (fn i => i)
val () = print (Int.toString (reduce Product nothing + shape (scan Sum nothing)
                              + shape (pack nothing)
                              + shape (reduceSegments Sum nothing)) ^ "\n")
(* expect: 1 *)
