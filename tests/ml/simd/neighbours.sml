(* paraml: --cells 3 *)
fun show (m, value) =
  let val values = Vector.foldr op:: [] (Simd.toVector (m, value))
  in print (String.concatWith " " (map Int32.toString values) ^ "\n")
  end

val cube = Simd.machine [2, 2, 3]
val x = Simd.init (cube, Simd.Int, Simd.position cube)
val () = Simd.shift (x, [1, 0, ~1])
val () = show (cube, Simd.get x)
(* expect: 7 8 6 10 11 9 1 2 0 4 5 3 *)
val () = show (cube, Simd.from (Simd.get x + Simd.coordinate (cube, 2) * 100, [~1, 20, 2]))
(* expect: 200 1 102 203 4 105 206 7 108 209 10 111 *)

val ring = Simd.machine [6]
val here = Simd.position ring
val y = Simd.var (ring, Simd.Int)

(* A write lands on the neighbour, and only if both are active. *)
val () = Simd.set (Simd.neighbour (y, [1]), here * 10)
val () = show (ring, Simd.get y)
(* expect: 50 0 10 20 30 40 *)
val () =
  Simd.where' ring (Exp.ne (here, 2)) (fn () =>
    Simd.set (Simd.neighbour (y, [1]), 12 div (here - 2)))
val () = show (ring, Simd.get y)
(* expect: 4 ~6 10 20 12 6 *)

(* An idle neighbour can be read. *)
val () = Simd.where' ring (Exp.eq (here, 1)) (fn () => Simd.shift (y, [~1]))
val () = show (ring, Simd.get y)
(* expect: 4 10 10 20 12 6 *)

(* A loop of ML, longer than the queue, in which a round does not divide that. *)
val z = Simd.init (ring, Simd.Int, here)
fun rounds 0 = ()
  | rounds n =
      (Simd.set (y, Simd.get z + 1); Simd.shift (y, [1]); Simd.set (z, Simd.get y); rounds (n - 1))
val () = rounds 703
val () = show (ring, Simd.get z)
(* expect: 708 703 704 705 706 707 *)
