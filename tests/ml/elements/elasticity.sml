(* paraml: --cells 2 *)
open FiniteElement
fun show x = Format.format "%.6g" [Format.REAL (if abs x < 1E~7 then 0.0 else x)]
fun say values = print (String.concatWith " " (map show values) ^ "\n")
fun square n = Mesh.rectangle {size = (1.0, 1.0), divisions = (n, n)}
fun cube n = Mesh.box {size = (1.0, 1.0, 1.0), divisions = (n, n, n)}
fun body model = {model = model, material = fn _ => {young = 10.0, poisson = 0.25}}
fun roller (side, component) = dirichletComponent (Mesh.Group side, component, fn _ => 0.0)

(* Hooke's law: the far corner's displacement under a tension of 2, the stress, and von Mises's. *)
fun pull (mesh, model, rollers, load) =
  let
    val zero = map (fn _ => 0.0) rollers
    val u = solve {mesh = mesh, equation = elasticity {body = body model, force = fn _ => zero},
                   conditions = load (2.0 :: tl zero) :: map roller rollers}
    val stresses = stress (body model, u)
  in
    say (valOf (Field.at u {x = 1.0, y = 1.0, z = 1.0}) @ Field.sub (stresses, 1)
         @ Field.sub (vonMises stresses, 1))
  end
fun traction values = neumann (Mesh.Group "right", fn _ => values)
val planar = [("left", 0), ("bottom", 1)]
val () = pull (square 3, PlaneStress, planar, traction)   (* expect: 0.2 -0.05 2 0 0 0 0 0 2 *)
val () = pull (square 3, PlaneStrain, planar, traction)
(* expect: 0.1875 -0.0625 2 0 0.5 0 0 0 1.80278 *)
val () = pull (cube 2, Solid, planar @ [("back", 2)], traction)
(* expect: 0.2 -0.05 -0.05 2 0 0 0 0 0 2 *)
val () = pull (square 1, PlaneStress, planar, fn _ => pointLoad (Mesh.Group "right", [1.0, 0.0]))
(* expect: 0.2 -0.05 2 0 0 0 0 0 2 *)

(* A wall bears the weight of a beam, and the load on its end. *)
val weight = elasticity {body = body Solid, force = fn _ => [0.0, ~3.0, 0.0]}
val bent = solve {mesh = cube 2, equation = weight,
                  conditions = [dirichlet (Mesh.Group "left", fn _ => [0.0, 0.0, 0.0]),
                                traction [1.0, 0.0, 0.5]]}
val () = say (reaction (weight, bent, Mesh.Group "left"))   (* expect: -1 3 -0.5 *)

(* Each shear has its place: mu is 4. *)
val sheared = Field.atNodes (cube 1, fn (_, {x, y, z}) => [y, 2.0 * z, 3.0 * x])
val () = say (Field.sub (stress (body Solid, sheared), 0))
(* expect: 0 0 0 4 8 12 *)

(* Every component of the displacement is s = sin (x + 2y + 3z), and lambda = mu = 4. *)
fun error (makeMesh, model, wave) n =
  let
    fun s ({x, y, z} : Mesh.point) = Math.sin (x + 2.0 * y + 3.0 * z)
    val (sum, squares) = (foldl op + 0.0 wave, foldl (fn (k, sum) => sum + k * k) 0.0 wave)
    fun force (_, point) = map (fn k => (8.0 * k * sum + 4.0 * squares) * s point) wave
    val mesh = Mesh.transform (fn {x, y, z} => {x = x / 8.0, y = y / 8.0, z = z / 8.0}) (makeMesh n)
    val u = solve {mesh = mesh, equation = elasticity {body = body model, force = force},
                   conditions = [dirichlet (Mesh.Boundary, fn point => map (fn _ => s point) wave)]}
    fun worst (node, point) =
      [foldl (fn (x, most) => Real.max (most, abs (x - s point))) 0.0 (Field.sub (u, node))]
  in
    Vector.foldl Real.max 0.0 (Field.component (Field.atNodes (mesh, worst), 0))
  end
fun isSecondOrder (error, n) =
  print (Bool.toString (abs (error n / error (2 * n) - 4.0) < 0.8) ^ "\n")
val () = isSecondOrder (error (square, PlaneStrain, [1.0, 2.0]), 4)   (* expect: true *)
val () = isSecondOrder (error (cube, Solid, [1.0, 2.0, 3.0]), 4)      (* expect: true *)
