open FiniteElement
fun tryText text =
  let
    val stream = TextIO.openOut "m"
    val mesh = (TextIO.output (stream, text); TextIO.closeOut stream; Mesh.read "m")
    val area = hd (Field.integral (Field.inElements (mesh, fn _ => [1.0])))
  in
    String.concatWith "|" (Format.format "%d %d %g" [Format.INT (Mesh.nodeCount mesh),
                                                     Format.INT (Mesh.elementCount mesh),
                                                     Format.REAL area] :: Mesh.groups mesh)
  end
  handle Mesh.Malformed why => why
fun try lines = print (tryText (concat (map (fn line => line ^ "\n") lines)) ^ "\n")
fun change (number, line) lines = List.take (lines, number - 1) @ line :: List.drop (lines, number)

(* Sparse tags in no order, an unused node, and a triangle listed again for a second group. *)
val plain =
  ["$MeshFormat", "2.2 0 8", "$EndMeshFormat",
   "$PhysicalNames", "1", "2 5 \"a b\"", "$EndPhysicalNames",
   "$Nodes", "5", "900000000000 0 0 0", "7 2. 0 0", "3 9 9 9", "12 +2e0 .15E+1 0",
   "1 -0 1.50000000000000000000001 0", "$EndNodes",
   "$Elements", "3", "1 2 2 5 1 900000000000 7 12", "2 2 0 1 12 900000000000",
   "3 2 2 6 1 12 7 900000000000", "$EndElements"]
val () = try plain                                               (* expect: 4 2 3|a b|surface 6 *)
val () = try (change (20, "3 2 2 5 1 7 900000000000 12") plain)  (* expect: 4 2 3|a b *)
val () = print (tryText ("\239\187\191" ^ String.concatWith " \t\r\n\r\n" plain) ^ "\n")
(* expect: 4 2 3|a b|surface 6 *)
val () = try (plain @ ["$Comments", "$Nodes", "$EndComments"])   (* expect: 4 2 3|a b|surface 6 *)

val () = app (fn edit => try (change edit plain))
  [(2, "2.2 1 8"), (2, "4 0 8"), (6, "2 5 a"), (9, "6"), (9, "4"), (9, "99999999999999999"),
   (11, "7 2,5 0 0"), (11, "7 1e999 0 0"), (11, "7 2 0"), (11, "7 2 0 0 0"), (12, "7 9 9 9"),
   (13, "12 2 1.5 1"), (13, "12 1 0 0"), (18, "1 2 2 5 1 8 7 12"), (18, "1 3 2 5 1 1 3 7 12"),
   (18, "1 9 0"), (16, "$Elephants"), (16, "Elements")]
(* expect: m:2: the mesh is binary: save it as ASCII, without -bin or Mesh.Binary *)
(* expect: m:2: format 4 cannot be read: save the mesh with -format msh41 or -format msh22 *)
(* expect: m:6: expected a group's name in double quotes *)
(* expect: m:15: expected a node's tag, but found `$EndNodes` *)
(* expect: m:14: expected $EndNodes, but found `1` *)
(* expect: m:15: expected a node's tag, but found `$EndNodes` *)
(* expect: m:11: expected a node's coordinate, but found `2,5` *)
(* expect: m:11: expected a node's coordinate, but found `1e999` *)
(* expect: m:11: expected a node's coordinate, but found the end of the line *)
(* expect: m:11: expected the end of the line, but found `0` *)
(* expect: m:12: node 7 was defined before, on line 11 *)
(* expect: m:18: the triangles do not lie in one plane of constant z: for a solid, mesh with -3, and if there are physical groups, make one of the volume *)
(* expect: m:18: a triangle has no area *)
(* expect: m:18: there is no node 8 *)
(* expect: m:18: the mesh has quadrangles, but only first-order triangles and tetrahedra can be used: mesh it without Recombine *)
(* expect: m:18: the mesh has elements of higher order (type 9), but only first-order triangles and tetrahedra can be used: mesh it with -order 1 *)
(* expect: m:16: there is no $EndElephants *)
(* expect: m:16: expected a section, such as $Nodes, but found `Elements` *)

val blocks =
  ["$MeshFormat", "4.1 0 8", "$EndMeshFormat", "$Nodes", "1 3 1 3", "2 1 0 3", "3", "1", "2",
   "0 0 0", "1 0 0", "0 1 0", "$EndNodes",
   "$Elements", "1 1 1 1", "2 1 2 1", "1 1 2 3", "$EndElements"]
val () = try blocks                           (* expect: 3 1 0.5 *)
val () = try (change (5, "1 4 1 3") blocks)   (* expect: m:5: 4 nodes are announced, but 3 follow *)
val () = try (blocks @ blocks)                (* expect: m:19: a second mesh begins *)

(* A file that is cut short anywhere is refused, with a line. *)
fun refusesAllCuts lines =
  let val text = String.concatWith "\n" lines
  in List.all (fn n => String.isPrefix "m:" (tryText (substring (text, 0, n))))
              (List.tabulate (size text, fn n => n))
  end
val () = print (Bool.toString (refusesAllCuts blocks) ^ "\n")   (* expect: true *)
