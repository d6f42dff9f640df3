(* paraml: --cells 3 *)
open FiniteElement

(* The same bits and iterations on any number of parts, also on more than there are nodes. *)
fun agrees counts problem =
  let
    fun outcome parts =
      let val {field, iterations, ...} = solveWith [Parts parts] problem
      in
        (iterations, List.tabulate (Field.components field, fn k =>
                       Vector.map PackRealLittle.toBytes (Field.component (field, k))))
      end
    val alone = outcome 1
  in
    print (Bool.toString (List.all (fn parts => outcome parts = alone) counts) ^ "\n")
  end

fun heat mesh =
  {mesh = mesh,
   equation = poisson {conductivity = fn Mesh.Element {centre, ...} => 1.0 + #x centre,
                       source = #y o #2},
   conditions = [dirichlet (Mesh.Group "left", fn {y, ...} => [y]),
                 robin (Mesh.Group "top", {transfer = 2.0, ambient = fn _ => [1.0]})]}
val () = agrees [2, 5] (heat (Mesh.rectangle {size = (2.0, 1.0), divisions = (14, 9)}))
(* expect: true *)
val () = agrees [12] (heat (Mesh.rectangle {size = (1.0, 1.0), divisions = (2, 2)}))
(* expect: true *)

val body = {model = Solid, material = fn _ => {young = 1.0, poisson = 0.3}}
val () = agrees [3] {mesh = Mesh.box {size = (4.0, 1.0, 1.0), divisions = (8, 2, 2)},
                     equation = elasticity {body = body, force = fn _ => [0.0, ~1.0, 0.0]},
                     conditions = [dirichlet (Mesh.Group "left", fn _ => [0.0, 0.0, 0.0])]}
(* expect: true *)

(* An element function sees the mesh's own numbers, and a solve may run within a farm. *)
val mesh = Mesh.rectangle {size = (1.0, 1.0), divisions = (6, 6)}
fun nodesOf (Mesh.Element {nodes, ...}) = nodes
fun numbered (element as Mesh.Element {number, nodes, ...}) =
  if nodesOf element <> nodesOf (Mesh.element (mesh, number)) then raise Fail "misnumbered"
  else {stiffness = fn (i, j) => if i = j then 1.0 else 0.0,
        load = fn i => real (Vector.sub (nodes, i))}
val problem = {mesh = mesh, equation = {components = 1, element = numbered}, conditions = []}
fun valueAt node = round (hd (Field.sub (solve problem, node)))
val () = print (String.concatWith " " (map Int.toString (Farm.map valueAt [5, 41])) ^ "\n")
(* expect: 5 41 *)
