(* One value of each sort that a picture can show. *)
val cube = Forall3.compute (3, 4, 5) (fn (i, j, k) => i * 100 + j * 10 + k)
val line = Array.tabulate (50, fn i => 0x3FFFFFFFFFFFFF00 + i)
val state = {limit = ref 2.5,
             rows = Array2.tabulate Array2.RowMajor (2, 3, fn (r, c) => real (r + c))}

val machine = Simd.machine [2, 4]
val x = Simd.init (machine, Simd.Double, Exp.toReal (Simd.position machine))
fun halve () =
  Simd.set (x, Simd.get x / 2.0)
val () = Simd.whereElse machine (Exp.gt (Simd.get x, 4.5)) (halve, ignore)
