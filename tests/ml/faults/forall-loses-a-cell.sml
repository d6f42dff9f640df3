(* paraml: --cells 3 *)
(* An array's elements are lost with their cell, even once it has been replaced. *)
structure F = Forall

fun attempt (name, work) =
  (ignore (work ()); print (name ^ " went on\n"))
  handle Process.Lost cell => print (name ^ " lost " ^ Int.toString cell ^ "\n")

val x = F.array (9, 1)
fun kill () = ignore (OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 1))))
fun idle () = OS.Process.sleep (Time.fromSeconds 1000)
fun awaitCell () =
  if Cell.alive 1 then () else (OS.Process.sleep (Time.fromMilliseconds 5); awaitCell ())

val () = attempt ("killing", fn () => F.parallel (0, 2) (fn 1 => (kill (); idle ()) | _ => ()))
(* expect: killing lost 1 *)
(* stderr: cell 1 died *)
val () = awaitCell ()

val () = app attempt
  [("sub", fn () => ignore (F.sub (x, 4))),
   ("update", fn () => F.update (x, 4, 0)),
   ("batch", fn () => F.parallel (0, 0) (fn _ => F.update (x, 4, 0))),
   ("sync", fn () => F.fill x (fn i => i)),
   ("sum", fn () => ignore (F.sum x)),
   ("toList", fn () => ignore (F.toList x)),
   ("elsewhere", fn () => ignore (F.sub (x, 8))),
   ("anew", fn () => ignore (F.sum (F.array (9, 1))))]
(* expect: sub lost 1 *)
(* expect: update lost 1 *)
(* expect: batch lost 1 *)
(* expect: sync lost 1 *)
(* expect: sum lost 1 *)
(* expect: toList lost 1 *)
(* expect: elsewhere went on *)
(* expect: anew went on *)
