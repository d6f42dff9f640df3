(* paraml: --cells 3 *)
(* What is masked out cannot fault, and a function's exception reaches the caller from any cell. *)
open Forall
exception Odd of int
fun show find = print ((Int.toString (find ()) handle Odd n => "Odd " ^ Int.toString n
                                                    | other => exnName other) ^ "\n")
val quotients = over (0, 8) (fn i => 840 div (i - 7))
val fussy =
  Monoid {identity = 0, combine = fn (a, b) => if b = 7 then raise Odd a else Int.max (a, b)}

val () = show (fn () => reduce Max (masked (quotients, fn i => Exp.ne (i, 7))))
(* expect: 840 *)
val () = show (fn () => reduce Max quotients)
(* expect: Div *)
val () = show (fn () => shape (pack quotients))
(* expect: Div *)
val () = show (fn () => reduce fussy (over (0, 8) (fn i => i)))
(* expect: Odd 6 *)
val () = show (fn () => shape (scan fussy (over (0, 8) (fn i => i))))
(* expect: Odd 6 *)

(* The term's fault comes first, although the sum overflows at an earlier point. *)
val () = show (fn () =>
  shape (scan Sum (over (0, 8) (fn i => Exp.int (valOf Int.maxInt) div (i div 8 - 1)))))
(* expect: Div *)
