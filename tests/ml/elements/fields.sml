open FiniteElement
fun say values =
  print (String.concatWith " " (map (fn x => Format.format "%.6g" [Format.REAL x]) values) ^ "\n")
fun probe field (x, y, z) =
  case Field.at field {x = x, y = y, z = z} of SOME values => say values | NONE => print "outside\n"

val plate = Mesh.rectangle {size = (2.0, 1.0), divisions = (12, 8)}
val u = Field.atNodes (plate, fn (_, {x, y, ...}) => [x + 2.0 * y, 3.0 * x - y])
val () = app (probe u) [(0.31, 0.77, 0.0), (2.0, 1.0, 0.0), (2.001, 0.5, 0.0)]
(* expect: 1.85 0.16 *)
(* expect: 4 5 *)
(* expect: outside *)
val () = say (Field.integral u)                              (* expect: 4 5 *)
val () = say (Field.sub (Field.gradient u, 17))              (* expect: 1 2 3 -1 *)
val () = say (Field.sub (Field.smooth (Field.gradient u), 30))   (* expect: 1 2 3 -1 *)
val centres = Field.inElements (plate, fn Mesh.Element {centre, ...} => [#x centre])
val () = probe (Field.smooth centres) (1.0, 0.5, 0.0)
(* expect: 1 *)
val () = probe (Field.deform {by = u, scale = 0.1} u) (2.4, 1.5, 0.0)   (* expect: 4 5 *)

val block = Mesh.box {size = (1.0, 1.0, 1.0), divisions = (3, 3, 3)}
val v = Field.atNodes (block, fn (_, {x, y, z}) => [x + 2.0 * y + 4.0 * z])
val () = app (probe v) [(0.1, 0.5, 0.9), (0.5, 0.5, ~0.1)]
(* expect: 4.7 *)
(* expect: outside *)

fun refusal work = (ignore (work ()); print "accepted\n") handle Invalid why => print (why ^ "\n")
val () = refusal (fn () => Field.atNodes (plate, fn (node, _) => if node = 3 then [] else [1.0]))
(* expect: the values of a field must all have the same number of components *)
val () = refusal (fn () => Field.gradient (Field.gradient u))
(* expect: only a field at nodes has a gradient *)
val () = refusal (fn () => Field.writeVtu ("f.vtu", [("u", u), ("v", v)]))
(* expect: the fields are of different meshes *)
val () = refusal (fn () => Field.writeVtu ("f.vtu", [("u", u), ("u", u)]))
(* expect: each field of a file needs a name of its own *)
val () = refusal (fn () => Field.writeSvg ("f.svg", "v", v))
(* expect: only a mesh of triangles can be drawn: use writeVtu for tetrahedra *)
