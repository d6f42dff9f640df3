(* paraml: --cells 2 *)
structure Local = Simd.Local
fun show values =
  print (String.concatWith " " (map Int32.toString (Vector.foldr op:: [] values)) ^ "\n")

val ring = Simd.machine [3]
val here = Simd.position ring
val a = Local.array (ring, Simd.Int, [4])
val () = Local.fill (a, fn indices => here * 10 + hd indices)
val () = show (Local.toVector a)
(* expect: 0 1 2 3 10 11 12 13 20 21 22 23 *)

(* Each element has its own offset, which it also uses in a neighbour's array. *)
val () = show (Simd.toVector (ring, Simd.get (Local.at (a, [here + 1]))))
(* expect: 1 12 23 *)
val () = show (Simd.toVector (ring, Simd.get (Simd.neighbour (Local.at (a, [here]), [1]))))
(* expect: 10 21 2 *)
val () = Simd.set (Simd.neighbour (Local.at (a, [here]), [1]), ~1 - here)
val () = Simd.set (Local.sub (a, [3]), 9)
val () = show (Local.toVector a)
(* expect: 0 1 ~3 9 ~1 11 12 9 20 ~2 22 9 *)

(* All reads precede the writes, and idle elements keep theirs. *)
val () = Simd.where' ring (Exp.ne (here, 1)) (fn () =>
  Local.fill (a, fn indices => Simd.get (Local.at (a, [(hd indices + 1) mod 4]))))
val () = show (Local.toVector a)
(* expect: 1 ~3 9 0 ~1 11 12 9 ~2 22 9 20 *)

val () = Simd.where' ring (Exp.lt (here, 2)) (fn () => Simd.set (Local.at (a, [here * 3]), 0))
val () = Simd.set (Local.at (a, [here * 3]), 0)
         handle Simd.Fault {cause = Subscript, element = [2]} => print "beyond\n"
(* expect: beyond *)
val () = ignore (Local.sub (a, [4])) handle Subscript => print "beyond\n"
(* expect: beyond *)

(* Blocks make one large table; arrays of another rank follow each other. *)
val torus = Simd.machine [2, 2]
val blocks = Local.array (torus, Simd.Int, [1, 2])
val () = Local.tabulate (blocks, Int32.fromInt)
val () = show (Simd.toVector (torus, Simd.get (Local.sub (blocks, [0, 1]))))
(* expect: 1 3 5 7 *)
val () = Local.store (blocks, "blocks.csv")
val () = print (TextIO.inputAll (TextIO.openIn "blocks.csv"))
(* expect: 0,1,2,3 *)
(* expect: 4,5,6,7 *)

val rows = Local.array (torus, Simd.both (Simd.Bool, Simd.Int), [2])
val () = Simd.store (torus, Simd.position torus * 2, "small.npy")
val x = Simd.init (torus, Simd.Int, ~1)
val () = Simd.where' torus (Exp.gt (Simd.position torus, 1)) (fn () => Simd.load (x, "small.npy"))
val () = Local.fill (Local.field #2 rows, fn indices => Simd.get x + hd indices)
val () = Local.store (Local.field #2 rows, "rows.npy")
val () = show (Vector.fromList (map Int32.fromInt (Simd.shapeOfFile "rows.npy")))
(* expect: 2 2 2 *)
val again = Local.array (torus, Simd.Int, [2])
val () = (Local.load (again, "rows.npy"); show (Local.toVector again))
(* expect: ~1 0 ~1 0 4 5 6 7 *)
