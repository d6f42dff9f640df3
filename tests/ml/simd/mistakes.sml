(* paraml: --cells 2 *)
val m = Simd.machine [2, 3]
val here = Simd.position m
val (x, y) = (Simd.var (m, Simd.Int), Simd.var (m, Simd.Int))

fun try action =
  (action (); print "passed\n")
  handle Simd.Misuse why => print (hd (String.fields (fn c => c = #":" orelse c = #";") why) ^ "\n")
       | Simd.Fault {cause, element} =>
           print (String.concatWith " " (exnName cause :: map Int.toString element) ^ "\n")
       | other => print (exnName other ^ "\n")

(* A fault is raised by the call that causes it, and spares the work that was queued. *)
val () = Simd.set (x, here + 1)
val () = try (fn () => Simd.set (y, 1 div (here mod 4 - 3) + 1 div (here - 1)))
(* expect: Div 1 0 *)
val () = print (Int32.toString (Simd.sum (m, Simd.get x)) ^ "\n")
(* expect: 21 *)
val () = try (fn () => Simd.set (y, Exp.toInt32 (1.0 / Exp.toReal (here - 2))))
(* expect: Overflow 0 2 *)
val () = try (fn () => ignore (Simd.init (m, Simd.Long, Exp.toInt here * 0x1000000000000000)))
(* expect: Overflow 1 1 *)
val () = try (fn () => Simd.set (Simd.neighbour (y, [0, 1]), 1 div (here - 5)))
(* expect: Div 1 2 *)
val failing = Exp.lift Exp.Bool (fn 4 => raise Empty | _ => false)
val () = try (fn () => ignore (Simd.any (m, failing here)))
(* expect: Empty 1 1 *)

val held = Simd.get x * 2
val () = try (fn () => (Simd.set (y, held); Simd.set (x, held)))
(* expect: passed *)
val () = try (fn () => Simd.set (y, held))
(* expect: this value was got from a variable that has been assigned since *)

val other = Simd.machine [2, 3]
val () = try (fn () => Simd.set (x, Simd.position other))
(* expect: a value of one machine is used on another *)
val () = try (fn () => Process.result (Process.spawn (fn () => Simd.set (x, 1))))
(* expect: only the process that made a machine can use it *)
val () = try (fn () => ignore (Forall.array (6, here)))
(* expect: a machine's value is used outside Simd *)
val () = try (fn () => Simd.shift (x, [1]))
(* expect: a neighbour on this machine needs 2 offsets, one for each axis *)
val () = try (fn () => Simd.break m)
(* expect: break and continue belong within pluralWhile *)
val () = app (fn shape => try (fn () => ignore (Simd.machine shape))) [[], [3, 0], [65536, 32768]]
(* expect: Size *)
(* expect: Size *)
(* expect: Size *)
val () = try (fn () => ignore (Simd.read (m, here, [2, 0])))
(* expect: Subscript *)

(* Any process can be the control processor of a machine of its own. *)
fun triangle n = let val own = Simd.machine [n] in Simd.sum (own, Simd.position own) end
val () = app (fn total => print (Int32.toString total ^ "\n")) (Farm.map triangle [5, 10])
(* expect: 10 *)
(* expect: 45 *)
