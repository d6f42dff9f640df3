(* Solves -Δu = 2π² sin(πx) sin(πy) on the unit square, with u = 0 on its boundary, on all cells.
   Prints the largest error at a node against the exact solution, sin(πx) sin(πy).

   paraml run examples/poisson.sml [MESH.msh [OUTPUT.svg | OUTPUT.vtu]...] *)
open FiniteElement

fun stop why = (TextIO.output (TextIO.stdErr, why ^ "\n"); OS.Process.exit OS.Process.failure)

val (mesh, outputs) =
  case CommandLine.arguments () of
    [] => (Mesh.rectangle {size = (1.0, 1.0), divisions = (16, 16)}, [])
  | path :: outputs =>
      (Mesh.read path, outputs)
      handle Mesh.Malformed why => stop why | failure as IO.Io _ => stop (exnMessage failure)

fun exact ({x, y, ...} : Mesh.point) = Math.sin (Math.pi * x) * Math.sin (Math.pi * y)

val {field = u, iterations, ...} =
  solveWith []
    {mesh = mesh,
     equation = poisson {conductivity = fn _ => 1.0,
                         source = fn (_, point) => 2.0 * Math.pi * Math.pi * exact point},
     conditions = [dirichlet (Mesh.Boundary, fn _ => [0.0])]}

val error = Field.atNodes (mesh, fn (node, point) => [abs (hd (Field.sub (u, node)) - exact point)])
val largest = Vector.foldl Real.max 0.0 (Field.component (error, 0))

fun write path =
  if OS.Path.ext path = SOME "svg" then Field.writeSvg (path, "-Δu = 2π² sin(πx) sin(πy)", u)
  else Field.writeVtu (path, [("u", u), ("error", error)])

val () = app write outputs
val () = print (Format.format "%d nodes, %d triangles, %d iterations\n%.9e\n"
                  [Format.INT (Mesh.nodeCount mesh), Format.INT (Mesh.elementCount mesh),
                   Format.INT iterations, Format.REAL largest])
