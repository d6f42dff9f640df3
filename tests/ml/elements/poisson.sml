(* paraml: --cells 2 *)
open FiniteElement
fun largestError (u, exact) =
  Vector.foldli (fn (i, x, most) => Real.max (most, abs (x - exact (Mesh.node (Field.mesh u, i)))))
                0.0 (Field.component (u, 0))
fun check holds = print (Bool.toString holds ^ "\n")
fun isExact found = check (largestError found < 1E~8)
fun isSecondOrder (error, n) = check (abs (error n / error (2 * n) - 4.0) < 0.6)
fun square n = Mesh.rectangle {size = (1.0, 1.0), divisions = (n, n)}
fun cube n = Mesh.box {size = (1.0, 1.0, 1.0), divisions = (n, n, n)}
fun skew {x, y, z} = {x = x + 0.2 * y * y, y = y - 0.3 * x * (1.0 + z), z = z}
fun uniform source = poisson {conductivity = fn _ => 2.0, source = source o #2}

(* A linear solution is met exactly, from its values on one side and its flux on all. *)
fun linear mesh =
  let
    val slope = {x = 1.0, y = ~2.0, z = if Mesh.dimension mesh = 3 then 3.0 else 0.0}
    fun exact point = 5.0 + Mesh.dot (slope, point)
  in
    isExact (solve {mesh = Mesh.transform skew mesh, equation = uniform (fn _ => 0.0),
                    conditions = [dirichlet (Mesh.Group "left", fn point => [exact point]),
                                  neumann (Mesh.Boundary, fn {normal, ...} =>
                                    [2.0 * Mesh.dot (slope, normal)])]},
             exact)
  end
val () = linear (square 5)   (* expect: true *)
val () = linear (cube 3)     (* expect: true *)

(* A smooth one, with each kind of condition. On the right du/dx = u. *)
fun smooth ({x, y, z} : Mesh.point) = Math.exp x * Math.cos (2.0 * y + z)
fun smoothError (makeMesh, curvature) n =
  let
    val mesh = Mesh.transform (fn {x, y, z} => {x = x / 4.0, y = y / 4.0, z = z / 4.0}) (makeMesh n)
    fun fix side = dirichlet (Mesh.Group side, fn point => [smooth point])
    val right = Mesh.Group "right"
    val conditions =
      neumann (right, fn {at, ...} => [smooth at])
      :: robin (right, {transfer = 0.5, ambient = fn point => [3.0 * smooth point]})
      :: map fix (List.filter (fn side => side <> "right") (Mesh.groups mesh))
    val equation = uniform (fn point => 2.0 * curvature * smooth point)
  in
    largestError (solve {mesh = mesh, equation = equation, conditions = conditions}, smooth)
  end
val () = isSecondOrder (smoothError (square, 3.0), 6)   (* expect: true *)
val () = isSecondOrder (smoothError (cube, 4.0), 4)     (* expect: true *)

(* Two materials in a row, and the later of two conditions. *)
val isCopper = Mesh.within (square 4, Mesh.Where (fn {x, ...} => x < 0.5))
val () = isExact (solve {mesh = square 4,
                         equation = poisson {conductivity = fn e => if isCopper e then 3.0 else 1.0,
                                             source = fn _ => 0.0},
                         conditions = [dirichlet (Mesh.Group "left", fn _ => [7.0]),
                                       dirichlet (Mesh.Group "left", fn _ => [0.0]),
                                       dirichlet (Mesh.Group "right", fn _ => [2.0])]},
                  fn {x, ...} => if x < 0.5 then x else 3.0 * x - 1.0)
(* expect: true *)

(* An equation of the user's own, with four components and no condition: it projects a function. *)
fun target k ({x, y, ...} : Mesh.point) = real k * x + y
fun projection (element as Mesh.Element {size, ...}) =
  {stiffness = fn (i, j) =>
     if i mod 4 <> j mod 4 then 0.0 else size / (if i = j then 6.0 else 12.0),
   load = fn i => Vector.sub (Mesh.integrals (element, target (i mod 4)), i div 4)}
val projected =
  solve {mesh = square 3, equation = {components = 4, element = projection}, conditions = []}
val () = isExact (Field.map (fn all => [List.last all]) projected, target 3)   (* expect: true *)

(* Nothing is left to find, or nothing drives the solution. *)
val () = isExact (solve {mesh = square 1, equation = uniform (fn _ => 1.0),
                         conditions = [dirichlet (Mesh.Boundary, fn {x, ...} => [x])]}, #x)
(* expect: true *)
val () = isExact (solve {mesh = square 3, equation = uniform (fn _ => 0.0),
                         conditions = [dirichlet (Mesh.Boundary, fn _ => [0.0])]}, fn _ => 0.0)
(* expect: true *)
