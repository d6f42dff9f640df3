(* solve.sml MESH FOLDER: solves the problem of examples/poisson.sml, and writes it to the folder.
   Prints the seconds of each stage, the iterations, the seconds of one, and the largest error. *)
open FiniteElement

val (path, folder) =
  case CommandLine.arguments () of
    [path, folder] => (path, folder)
  | _ => raise Fail "usage: solve.sml MESH FOLDER"

fun timed work =
  let val timer = Timer.startRealTimer ()
  in (work (), Timer.checkRealTimer timer) end

fun exact ({x, y, ...} : Mesh.point) = Math.sin (Math.pi * x) * Math.sin (Math.pi * y)

val (mesh, reading) = timed (fn () => Mesh.read path)
val {field = u, iterations, times = {partitioning, assembly, iterating}, ...} =
  solveWith []
    {mesh = mesh,
     equation = poisson {conductivity = fn _ => 1.0,
                         source = fn (_, point) => 2.0 * Math.pi * Math.pi * exact point},
     conditions = [dirichlet (Mesh.Boundary, fn _ => [0.0])]}
val ((), vtu) = timed (fn () => Field.writeVtu (OS.Path.concat (folder, "u.vtu"), [("u", u)]))
val ((), svg) = timed (fn () => Field.writeSvg (OS.Path.concat (folder, "u.svg"), "u", u))

fun widen (node, value, most) = Real.max (most, abs (value - exact (Mesh.node (mesh, node))))
val figures =
  map Time.toReal [reading, partitioning, assembly, iterating, vtu, svg]
  @ [real iterations, Time.toReal iterating / real iterations,
     Vector.foldli widen 0.0 (Field.component (u, 0))]
fun show figure = Format.format "%g" [Format.REAL figure]
val () = print (String.concatWith " " (map show figures) ^ "\n")
