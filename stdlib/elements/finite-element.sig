(* Linear problems on meshes of triangles or tetrahedra, by first-order finite elements. The mesh is
   partitioned, assembled and solved on all cells, and the solution has the same bits on any number
   of them. *)
signature FINITE_ELEMENT =
sig
  structure Mesh : MESH
  structure Field : FIELD where type mesh = Mesh.t
                          where type point = Mesh.point
                          where type element = Mesh.element

  (* The arguments make no sense, as with a group that the mesh lacks. The text says why. *)
  exception Invalid of string

  (* No solution was found: the system is singular or indefinite, a value in it is not finite, or
     the iterations ran out. The text says which, and where if that is known. *)
  exception NotConverged of string

  (* Each node has `components` unknowns. The function gives an element's matrix, which must be
     symmetric, and its load. Their index for a component at a corner is
     corner * components + component. It runs on the cells, each with a copy of what it captured,
     and may be called more than once for an element. *)
  type equation = {components : int,
                   element : Mesh.element -> {stiffness : int * int -> real, load : int -> real}}

  (* -div (conductivity * grad u) = source. *)
  val poisson : {conductivity : Mesh.element -> real, source : Mesh.element * Mesh.point -> real}
                -> equation

  (* Tetrahedra are a Solid. Triangles are the section of a long body (PlaneStrain) or a thin plate
     (PlaneStress), of thickness 1. A material is Young's modulus and Poisson's ratio. *)
  datatype model = Solid | PlaneStrain | PlaneStress
  type body = {model : model, material : Mesh.element -> {young : real, poisson : real}}

  (* For the displacement of a linear isotropic body, under a force for each unit of volume. *)
  val elasticity : {body : body, force : Mesh.element * Mesh.point -> real list} -> equation

  (* From a displacement, the stress in each element: xx, yy, zz, xy, yz and xz. *)
  val stress : body * Field.t -> Field.t

  (* From such a stress, the equivalent one of von Mises. *)
  val vonMises : Field.t -> Field.t

  (* A list has a value for each component. A boundary without a condition is insulated, or free. *)
  type condition

  (* These fix the values at the nodes of a place, or one component of them, counted from 0. Of
     several that fix an unknown the last holds, and no other condition affects it. *)
  val dirichlet : Mesh.place * (Mesh.point -> real list) -> condition
  val dirichletComponent : Mesh.place * int * (Mesh.point -> real) -> condition

  (* The flux into the mesh, conductivity * du/dnormal, or the traction, on the facets of a place.
     The normal points outwards. *)
  val neumann : Mesh.place * ({at : Mesh.point, normal : Mesh.point} -> real list) -> condition

  (* A flux of transfer * (ambient - u): cooling by air, or an elastic support. *)
  val robin : Mesh.place * {transfer : real, ambient : Mesh.point -> real list} -> condition

  (* A source or force at each node of a place. *)
  val pointLoad : Mesh.place * real list -> condition

  (* By preconditioned conjugate gradients, so the system must be positive definite. The solution is
     a field at the nodes. What the element function raises is passed on. If a cell dies the solve
     starts again, and the third time raises Process.Lost. *)
  type problem = {mesh : Mesh.t, equation : equation, conditions : condition list}
  val solve : problem -> Field.t

  (* From a solution, the total flux or force that enters the mesh at the nodes of a place: what a
     support bears, or a fixed temperature supplies, and any other condition on those nodes. *)
  val reaction : equation * Field.t * Mesh.place -> real list

  datatype setting =
    Tolerance of real       (* 1E~10 of the first residual, in the norm of the preconditioner *)
  | MaxIterations of int    (* 10000 *)
  | Parts of int            (* a process for each cell, as far as the mesh gains from them *)

  (* `residual` is computed afresh from the solution, so rounding may leave it above the tolerance.
     `assembly` includes sending the parts, and setting up the preconditioner. *)
  type report = {field : Field.t, iterations : int, residual : real,
                 times : {partitioning : Time.time, assembly : Time.time, iterating : Time.time}}
  val solveWith : setting list -> problem -> report
end
