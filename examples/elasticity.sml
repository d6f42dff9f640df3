(* Stretches a steel plate that has a round hole, and finds how much the hole raises the stress.
   In an endless plate the factor is 3. By symmetry, a quarter of the plate is enough.

   paraml run examples/elasticity.sml [DIVISIONS [OUTPUT.svg | OUTPUT.vtu]...] *)
open FiniteElement

val radius = 0.01     (* of the hole, in metres *)
val side = 0.04       (* of the quarter *)
val tension = 1E8     (* pascals *)
val plate = {model = PlaneStress, material = fn _ => {young = 2.1E11, poisson = 0.3}}

val (divisions, outputs) =
  case CommandLine.arguments () of
    [] => (12, [])
  | first :: outputs =>
      (case Int.fromString first of
         SOME divisions => (divisions, outputs)
       | NONE => raise Fail "usage: elasticity.sml [DIVISIONS [OUTPUT.svg | OUTPUT.vtu]...]")

(* Bends a square round the hole: its left side becomes the rim, and its top the plate's left. *)
fun bend {x, y, z} =
  let
    val (cos, sin) = (Math.cos (y * Math.pi / 2.0), Math.sin (y * Math.pi / 2.0))
    val distance = radius * Math.pow (side / radius / Real.max (cos, sin), x)
  in
    {x = distance * cos, y = distance * sin, z = z}
  end

val square = Mesh.rectangle {size = (1.0, 1.0), divisions = (2 * divisions, 2 * divisions)}
val mesh = Mesh.transform bend square

val displacement =
  solve {mesh = mesh,
         equation = elasticity {body = plate, force = fn _ => [0.0, 0.0]},
         conditions = [dirichletComponent (Mesh.Group "top", 0, fn _ => 0.0),
                       dirichletComponent (Mesh.Group "bottom", 1, fn _ => 0.0),
                       neumann (Mesh.Group "right",
                                fn {normal, ...} => [tension * #x normal, 0.0])]}

val stresses = stress (plate, displacement)
val factor = Field.map (map (fn pascals => pascals / tension)) (vonMises stresses)

fun write path =
  if OS.Path.ext path = SOME "svg" then
    Field.writeSvg (path, "Von Mises stress, as a multiple of the tension", Field.smooth factor)
  else Field.writeVtu (path, [("displacement", displacement), ("stress", stresses)])

val widening = 2.0 * hd (valOf (Field.at displacement {x = radius, y = 0.0, z = 0.0}))

val () = app write outputs
val () = print (Format.format "The hole grows %.1f µm wider, and raises the stress %.2f times\n"
                  [Format.REAL (1E6 * widening),
                   Format.REAL (Vector.foldl Real.max 0.0 (Field.component (factor, 0)))])
