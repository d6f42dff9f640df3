(* paraml: --cells 3 *)
(* Min and Max pass over NaNs, and the first of equal values wins. *)
open Forall
val nan = 0.0 / 0.0
fun values items = elements (fromList Exp.Real items)
fun say text = print (text ^ "\n")
fun place NONE = say "none"
  | place (SOME (index, value)) = say (Int.toString index ^ " " ^ Real.toString value)

val () = place (least (values [nan, 3.0, 1.0, nan, 1.0, 2.0]))
(* expect: 2 1 *)
val () = place (greatest (values [nan, nan]))
(* expect: none *)
val () = place (least (masked (values [0.0, nan, Real.posInf], fn i => Exp.gt (i, 0))))
(* expect: 2 inf *)
val () = place (greatest (over (5, 904) (fn i => Exp.toReal (i mod 700))))
(* expect: 699 699 *)
val () = place (least (values []))
(* expect: none *)
val () = say (String.concatWith " "
                (map Real.toString (toList (scan Max (values [nan, 1.0, nan, 2.0])))))
(* expect: ~inf 1 1 2 *)
val () = say (Real.toString (reduce Min (over (0, 599) (fn i =>
  Exp.cond (Exp.lt (i, 31), 1.0, Exp.cond (Exp.eq (i, 31), ~0.0, 0.0))))))
(* expect: ~0 *)
