(* paraml: --cells 2 *)
val m = Simd.machine [3]
val here = Exp.toReal (Simd.position m)
fun words value = map Real.toString (Vector.foldr op:: [] (Simd.toVector (m, value)))
fun show values =
  print (String.concatWith " | " (map (String.concatWith " " o words) values) ^ "\n")
fun showComplex {re, im} = show [re, im]

(* Both parts are read before either is written. *)
val z = Simd.init (m, Simd.Complex, {re = here, im = 2.0})
val () = Simd.set (z, Simd.Complex.multiply (Simd.get z, Simd.get z))
val () = showComplex (Simd.get z)
(* expect: ~4 ~3 0 | 0 4 8 *)
val () = showComplex (Simd.Complex.divide (Simd.get z, Simd.Complex.const {re = 0.0, im = 2.0}))
(* expect: 0 2 4 | 2 1.5 0 *)
val () = show [Simd.Complex.abs (Simd.Complex.scale (1E300, Simd.get z))]
(* expect: 4E300 5E300 8E300 *)

val () = Simd.set (Simd.field #im z, 1.0)
val () = Simd.shift (z, [1])
val () = showComplex (Simd.get z)
(* expect: 0 ~4 ~3 | 1 1 1 *)

val (a, b) = (Simd.init (m, Simd.Double, here), Simd.init (m, Simd.Double, 9.0))
val () = Simd.where' m (Exp.gt (here, 0.0)) (fn () =>
  Simd.set (Simd.zip (a, b), (Simd.get b, Simd.get a)))
val () = show [Simd.get a, Simd.get b]
(* expect: 0 9 9 | 9 1 2 *)

val Particle =
  Simd.record (fn (place, alive) => {place = place, alive = alive},
               fn {place, alive} => (place, alive))
              (Simd.both (Simd.Pair, Simd.Bool))
val p = Simd.init (m, Particle, {place = (Exp.toReal32 here, 0.5), alive = Exp.ne (here, 1.0)})
val () = Simd.where' m (#alive (Simd.get p)) (fn () =>
  Simd.set (p, {place = Simd.Pair.add (#place (Simd.get p), Simd.Pair.const (1.0, 1.5)),
                alive = Simd.bool false}))
val () =
  let val {place, alive} = Simd.get p
  in show [Exp.toReal (Simd.Pair.dot (place, place)), Exp.toReal alive]
  end
(* expect: 5 1.25 13 | 0 0 0 *)

val w = Simd.init (m, Simd.Complex32, Simd.Complex32.fromReal (Simd.float 0.1))
val () = print (Bool.toString (Real32.== (Simd.read (m, #re (Simd.get w), [2]), 0.1)) ^ "\n")
(* expect: true *)
