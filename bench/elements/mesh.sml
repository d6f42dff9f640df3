(* mesh.sml DIVISIONS FILE: writes a mesh of the unit square. Its inner nodes are off the grid, so
   that no entry of the matrix is zero. *)
open FiniteElement

val (divisions, path) =
  case CommandLine.arguments () of
    [divisions, path] => (valOf (Int.fromString divisions), path)
  | _ => raise Fail "usage: mesh.sml DIVISIONS FILE"

fun warp {x, y, z} =
  let val bulge = x * (1.0 - x) * y * (1.0 - y)
  in {x = x + bulge, y = y - 0.7 * bulge, z = z} end

val square = Mesh.rectangle {size = (1.0, 1.0), divisions = (divisions, divisions)}
val () = Mesh.write (path, Mesh.transform warp square)
