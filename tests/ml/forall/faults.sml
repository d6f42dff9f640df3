(* paraml: --cells 3 *)
(* What a synchronous forall raises. *)
structure F = Forall

exception Mine of int
fun try work =
  print (((work (); "nothing")
          handle F.Conflict indices =>
                   "Conflict " ^ String.concatWith "," (map Int.toString indices)
               | F.Scope why => why
               | Mine n => "Mine " ^ Int.toString n
               | failure => exnName failure) ^ "\n")

val x = F.array (10, 0)
fun each build = try (fn () => F.sync (0, 9) build)

val () = each (fn i => F.assign (x, i, F.at (x, i + 1)))
(* expect: Subscript *)
val () = each (fn i => F.assign (x, i - 1, 0))
(* expect: Subscript *)
val () = each (fn i => F.assign (x, i, 1 div (i - 8)))
(* expect: Div *)
val () = each (fn i => F.assign (x, i, i * 1000000000000000000))
(* expect: Overflow *)
val () = each (fn i => F.assign (x, Exp.min (i, 8), i))
(* expect: Conflict 8 *)
val () = each (fn i => F.assign (x, i div 2, i div 2))
(* expect: nothing *)
val () = each (fn i =>
  F.assign (x, i, F.call Exp.Int (fn k => if k >= 4 then raise Mine k else k) i))
(* expect: Mine 4 *)

(* Idle processes have no faults. *)
val () = each (fn i => F.ifThen (Exp.lt (i, 9), F.assign (x, i, F.at (x, i + 1) div (9 - i))))
(* expect: nothing *)

(* What escapes is not taken for the index or variable that now stands in its place. *)
val (index, variable) = (ref (Exp.int 0), ref NONE)
val () = F.sync (0, 9) (fn i => F.var i (fn v => (index := i; variable := SOME v; F.skip)))
val () = each (fn i => F.assign (x, i, !index))
(* expect: an index or a variable is used outside the statement that binds it *)
val () = each (fn i => F.var i (fn _ => F.set (valOf (!variable), 1)))
(* expect: an index or a variable is used outside the statement that binds it *)
val () = try (fn () => ignore (F.over (0, 9) (fn _ => !index)))
(* expect: an index or a variable is used outside the statement that binds it *)
val () = each (fn i => (F.sync (0, 9) (fn j => F.assign (x, j, i)); F.skip))
(* expect: an index or a variable is used outside the statement that binds it *)
val () = each (fn _ => F.repeat (2, F.break))
(* expect: break is in no loop of its own forall *)
val () = each (fn _ => F.whileDo (Exp.bool true, F.forall (0, 1) (fn _ => F.continue)))
(* expect: continue is in no loop of its own forall *)
val () = each (fn i => F.var i (fn v => F.forall (0, 1) (fn j => F.set (v, j))))
(* expect: a nested forall sets a variable that all its processes share *)

(* A statement means the same at any depth, and in another process. *)
val increment = F.forall (0, 9) (fn i => F.assign (x, i, F.at (x, i) + i))
val () = F.fill x (fn _ => 0)
val () = F.sync (0, 0) (fn _ => increment)
val () = Process.result (Process.spawn (fn () => Forall2.sync ((0, 1), (5, 6)) (fn _ => increment)))
val () = print (Int.toString (F.sum x) ^ "\n")
(* expect: 90 *)

(* A closure's changes to its refs reach no other element, and it never reads a stale element. *)
val calls = ref 0
val () = F.fill x (F.call Exp.Int (fn _ => (calls := !calls + 1; !calls)))
val () = F.sync (0, 9) (fn i =>
  F.repeat (3, F.assign (x, i, F.call Exp.Int (fn k => 2 * F.sub (x, 9 - k)) i)))
val () = print (Int.toString (F.sum x) ^ "\n")
(* expect: 80 *)
