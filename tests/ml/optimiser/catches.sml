(* A raise that its own function handles is a jump. One that is passed on keeps its origin. *)
exception Found of int * real
exception Other

fun search (n, items) =
  (app (fn d => if d = n then raise Found (d, 0.5) else if d < 0 then raise Other else ()) items; 0.0)
  handle Found (1, _) => ~1.0 | Found (d, x) => real d + x

fun at (table, i) = (Vector.sub (table, i) handle Div => 1) handle Subscript => ~1

val () = app (fn n => print (Real.toString (search (n, [1, 2])) ^ " ")) [1, 2, 3]
val () = app (fn i => print (Int.toString (at (Vector.fromList [7], i)) ^ " ")) [0, 1]
val () = print "done\n"
val () = app (fn n => ignore (search (n, [~1]))) [1, 2]
(* expect: ~1 2.5 0 7 ~1 done *)
(* stderr: catches.sml:6:71 *)
(* exit: 1 *)
