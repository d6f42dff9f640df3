open FiniteElement
fun say words = print (String.concatWith " " words ^ "\n")
fun show x = Format.format "%.6g" [Format.REAL (if abs x < 1E~12 then 0.0 else x)]
fun volume mesh = hd (Field.integral (Field.inElements (mesh, fn _ => [1.0])))

(* The nodes and facets of a place, their area, and the flux through them of the field (x, y, z). *)
fun survey mesh place =
  let
    val facets = Mesh.facets (mesh, place)
    fun total term =
      show (Vector.foldl (fn (facet, sum) => sum + #size facet * term facet) 0.0 facets)
    fun flux ({normal, corners, ...} : Mesh.facet) = Mesh.dot (normal, Vector.sub (corners, 0))
  in
    say (map Int.toString [Vector.length (Mesh.nodes (mesh, place)), Vector.length facets]
         @ [total (fn _ => 1.0), total flux])
  end
fun describe mesh =
  say (map Int.toString [Mesh.nodeCount mesh, Mesh.elementCount mesh] @ [show (volume mesh)]
       @ Mesh.groups mesh)

val plate = Mesh.rectangle {size = (3.0, 2.0), divisions = (3, 4)}
val () = describe plate   (* expect: 20 24 6 bottom left right top *)
val () = survey plate Mesh.Boundary                         (* expect: 14 14 10 12 *)
val () = survey plate (Mesh.Group "right")                  (* expect: 5 4 2 6 *)
val () = survey plate (Mesh.Where (fn {y, ...} => y > 1.4)) (* expect: 8 5 4 7.5 *)

val block = Mesh.box {size = (1.0, 2.0, 3.0), divisions = (2, 2, 3)}
val () = describe block   (* expect: 36 72 6 back bottom front left right top *)
val () = survey block Mesh.Boundary            (* expect: 34 64 22 18 *)
val () = survey block (Mesh.Group "front")     (* expect: 9 8 2 6 *)

(* Mirrored, and by way of a file, which keeps every bit. *)
val mirrored = Mesh.transform (fn {x, y, z} => {x = ~x / 3.0, y = y + 1E~30, z = z}) block
val copy = (Mesh.write ("block.msh", mirrored); Mesh.read "block.msh")
fun isSame node =
  let val (a, b) = (Mesh.node (mirrored, node), Mesh.node (copy, node))
  in Real.== (#x a, #x b) andalso Real.== (#y a, #y b) andalso Real.== (#z a, #z b) end
val () = say (Bool.toString (List.all isSame (List.tabulate (36, fn i => i))) :: Mesh.groups copy)
(* expect: true back bottom front left right top *)
val () = survey copy (Mesh.Group "top")        (* expect: 12 12 1 2 *)

fun at (x, y) = {x = x, y = y, z = 0.0}
val corners = map at [(0.0, 0.0), (0.0, 3.0), (2.0, 0.0)]
val triangle = Mesh.element (Mesh.make {nodes = corners, elements = [[0, 1, 2]]}, 0)
val () = say (map show (Vector.foldr op :: [] (Mesh.integrals (triangle, #x))))
(* expect: 0.5 0.5 1 *)

fun refusal work = (ignore (work ()); say ["accepted"]) handle Invalid why => say [why]
val () = refusal (fn () => Mesh.nodes (plate, Mesh.Group "Left"))
(* expect: the mesh has no group `Left`; it has `bottom`, `left`, `right`, `top` *)
val () = refusal (fn () => Mesh.within (plate, Mesh.Group "left"))
(* expect: the group `left` has no triangle *)
val () = refusal (fn () => Mesh.nodes (plate, Mesh.Where (fn _ => false)))
(* expect: the test of a place passes no node *)
val () = refusal (fn () => Mesh.make {nodes = corners, elements = [[0, 1, 3]]})
(* expect: node 3 is a corner of an element, but does not exist *)
val () = refusal (fn () => Mesh.make {nodes = at (1.0, 1.0) :: corners, elements = [[1, 2, 3]]})
(* expect: node 0 is in no element *)
val () = refusal (fn () => Mesh.transform (fn {x, ...} => at (x, x)) plate)
(* expect: element 0: a triangle has no area *)
val () = refusal (fn () => Mesh.rectangle {size = (1.0, 1.0), divisions = (0, 1)})
(* expect: a grid needs a positive size and at least one division each way *)
