(* paraml: --cells 2 *)
open FiniteElement

(* Where a fault is first seen may vary, so a message is shown up to its first figure. *)
fun attempt settings (mesh, equation, conditions) =
  let
    fun shortened text = hd (String.fields (Char.contains "(0123456789") text) ^ "..."
    val problem = {mesh = mesh, equation = equation, conditions = conditions}
  in
    print ((solveWith settings problem; "solved")
           handle NotConverged why => shortened why
                | Invalid why => "Invalid: " ^ shortened why
                | Fail why => why);
    print "\n"
  end
val try = attempt []

val square = Mesh.rectangle {size = (1.0, 1.0), divisions = (6, 6)}
fun heat (conductivity, source) =
  poisson {conductivity = fn _ => conductivity, source = fn _ => source}
val held = [dirichlet (Mesh.Boundary, fn _ => [0.0])]
val nan = 0.0 / 0.0

val () = attempt [MaxIterations 2] (square, heat (1.0, 1.0), held)
(* expect: the residual is still ... *)
val () = try (square, heat (1.0, 1.0), [])
(* expect: the system is singular or indefinite: do the conditions hold the part of the mesh round ... *)
val () = try (square, heat (1.0, 0.0), [])
(* expect: the system is singular or indefinite: do the conditions hold the part of the mesh round ... *)
val () = try (square, heat (~1.0, 1.0), held)   (* expect: the stiffness is not positive near ... *)
val () = try (square, heat (nan, 1.0), held)    (* expect: the stiffness is not finite near ... *)
val () = try (square, heat (1.0, nan), held)    (* expect: the load is not finite near ... *)
val () = try (square, heat (1.0, 1.0), [dirichlet (Mesh.Boundary, fn _ => [nan])])
(* expect: a condition is not finite near ... *)

(* Waves, whose matrix has a positive diagonal and negative eigenvalues. *)
fun altered change =
  {components = 1, element = fn element =>
     let val {stiffness, load} = #element (heat (1.0, 1.0)) element
     in {stiffness = fn (i, j) => stiffness (i, j) + change (element, i, j), load = load} end}
val () = try (square, altered (fn (Mesh.Element {size, ...}, i, j) =>
                                  if i = j then ~7.0 * size else 0.0), held)
(* expect: the system shows itself singular or indefinite after ... *)
val () = try (square, altered (fn (_, i, _) => real i), held)
(* expect: Invalid: the stiffness is not symmetric near ... *)
fun faulty (Mesh.Element {number, ...}, _, _) = if number = 40 then raise Fail "mine" else 0.0
val () = try (square, altered faulty, held)
(* expect: mine *)

(* A plate on a single pin can turn. *)
fun plate (model, poisson) =
  elasticity {body = {model = model, material = fn _ => {young = 1.0, poisson = poisson}},
              force = fn _ => [0.0, 1.0]}
val pin = [dirichlet (Mesh.Where (fn {x, y, ...} => x + y < 0.01), fn _ => [0.0, 0.0])]
val () = try (square, plate (PlaneStress, 0.3), pin)
(* expect: the system is singular or indefinite: do the conditions hold the part of the mesh round ... *)
val () = try (square, plate (PlaneStrain, 0.5), pin)
(* expect: Invalid: Young's modulus must be positive, and Poisson's ratio above -... *)
val () = try (square, plate (Solid, 0.3), [])
(* expect: Invalid: tetrahedra need the model Solid, and triangles PlaneStrain or PlaneStress... *)
val () = try (square, plate (PlaneStress, 0.3), held)   (* expect: Invalid: a condition has ... *)

(* Of two bodies that only touch, the loose one is named. *)
val points = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (1.0, 1.0), (1.0, 0.0), (2.0, 0.5)]
val touching = Mesh.make {nodes = map (fn (x, y) => {x = x, y = y, z = 0.0}) points,
                          elements = [[0, 1, 2], [5, 3, 4]]}
val left = dirichlet (Mesh.Where (fn {x, ...} => x < 0.5), fn _ => [0.0])
val () = ignore (solve {mesh = touching, equation = heat (1.0, 1.0), conditions = [left]})
         handle NotConverged why => print (why ^ "\n")
(* expect: the system is singular or indefinite: do the conditions hold the part of the mesh round (1.33333, 0.5) in place? *)
