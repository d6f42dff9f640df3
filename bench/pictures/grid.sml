(* Grids of a million reals on the cells, and a line of as many on the host. *)
val heat = Forall2.compute (1000, 1000) (fn (row, column) => Exp.sin (Exp.toReal (row * column)))
val cold = Forall2.compute (1000, 1000) (fn (row, _) => Exp.cos (Exp.toReal row))
val line = Array.tabulate (1000000, real)
val () = print "done\n"
