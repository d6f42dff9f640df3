(* The APE paper's  where (x != 0.0) { y = 1/x; } elsewhere { y = 0; }  on a ring of 8 elements. *)
val machine = Simd.machine [8]
val x = Simd.init (machine, Simd.Double, Exp.toReal (Simd.position machine mod 4) * 2.0 - 4.0)
val y = Simd.var (machine, Simd.Double)

val () =
  Simd.whereElse machine (Exp.ne (Simd.get x, 0.0))
    (fn () => Simd.set (y, 1.0 / Simd.get x),
     fn () => Simd.set (y, 0.0))

fun show (name, variable) =
  let val values = Vector.foldr op:: [] (Simd.toVector (machine, Simd.get variable))
  in print (name ^ " = " ^ String.concatWith " " (map Real.toString values) ^ "\n")
  end

val () = app show [("x", x), ("y", y)]
