(* The equations that are supplied. FINITE_ELEMENT describes them. *)
signature INTERNAL_EQUATIONS =
sig
  type point = InternalSimplex.point
  type element = InternalSimplex.element

  val poisson : {conductivity : element -> real, source : element * point -> real}
                -> InternalAssembly.equation

  datatype model = Solid | PlaneStrain | PlaneStress
  type body = {model : model, material : element -> {young : real, poisson : real}}
  val elasticity : {body : body, force : element * point -> real list} -> InternalAssembly.equation
  val stress : body * InternalFieldData.t -> InternalFieldData.t
  val vonMises : InternalFieldData.t -> InternalFieldData.t

  val reaction : InternalAssembly.equation * InternalFieldData.t * InternalPlaces.place -> real list
end

structure InternalEquations :> INTERNAL_EQUATIONS =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Simplex = InternalSimplex
  structure Field = InternalField

  type point = Simplex.point
  datatype element = datatype Simplex.element

  fun refuse why = raise Data.Invalid why

  fun poisson {conductivity : element -> real, source : element * point -> real} =
    let
      fun ofElement (element as Element {size, corners, gradients, ...}) =
        let
          val weight = size * conductivity element
          val sources = Vector.map (fn point => source (element, point)) (Simplex.samples corners)
        in
          {stiffness = fn (i, j) =>
             weight * Simplex.dot (Vector.sub (gradients, i), Vector.sub (gradients, j)),
           load = Simplex.share (size, sources)}
        end
    in
      {components = 1, element = ofElement}
    end

  datatype model = Solid | PlaneStrain | PlaneStress
  type body = {model : model, material : element -> {young : real, poisson : real}}

  fun dimensionOf Solid = 3
    | dimensionOf _ = 2

  (* Lamé's constants, such that stress = lambda * trace * I + 2 * mu * strain within the model. *)
  fun constants ({model, material} : body, element as Element {nodes, ...}) =
    let val {young, poisson} = material element
    in
      if Vector.length nodes <> dimensionOf model + 1 then
        refuse "tetrahedra need the model Solid, and triangles PlaneStrain or PlaneStress"
      else if young > 0.0 andalso poisson > ~1.0
              andalso (poisson < 0.5 orelse model = PlaneStress andalso poisson < 1.0) then
        {mu = young / (2.0 * (1.0 + poisson)),
         lambda = young * poisson / (1.0 + poisson)
                  / (if model = PlaneStress then 1.0 - poisson else 1.0 - 2.0 * poisson)}
      else refuse "Young's modulus must be positive, and Poisson's ratio above -1 and below 0.5"
    end

  fun elasticity {body : body, force : element * point -> real list} =
    let
      val dimension = dimensionOf (#model body)
      fun split i = if dimension = 2 then (i div 2, i mod 2) else (i div 3, i mod 3)
      fun ofElement (element as Element {size, corners, gradients, ...}) =
        let
          val {lambda, mu} = constants (body, element)
          fun stiffness (row, column) =
            let
              val ((i, a), (j, b)) = (split row, split column)
              val (g, h) = (Vector.sub (gradients, i), Vector.sub (gradients, j))
            in
              size * (lambda * Simplex.along (g, a) * Simplex.along (h, b)
                      + mu * Simplex.along (g, b) * Simplex.along (h, a)
                      + (if a = b then mu * Simplex.dot (g, h) else 0.0))
            end
          fun checked values =
            if length values = dimension then values
            else refuse ("a force needs " ^ Int.toString dimension ^ " components")
          val forces = Vector.map (fn at => checked (force (element, at))) (Simplex.samples corners)
          val shares = Vector.tabulate (dimension, fn a =>
            Simplex.share (size, Vector.map (fn each => List.nth (each, a)) forces))
        in
          {stiffness = stiffness,
           load = fn row => let val (i, a) = split row in Vector.sub (shares, a) i end}
        end
    in
      {components = dimension, element = ofElement}
    end

  fun stress (body : body, displacement : Field.t) : Field.t =
    let
      val dimension = dimensionOf (#model body)
      val {values = slopes, ...} =
        if Field.components displacement = dimension then Field.gradient displacement
        else refuse ("a displacement needs " ^ Int.toString dimension ^ " components")
      fun ofElement (element as Element {number, ...}) =
        let
          val {lambda, mu} = constants (body, element)
          fun slope (a, b) =
            if Int.max (a, b) >= dimension then 0.0
            else Vector.sub (slopes, (number * dimension + a) * dimension + b)
          val swelling = lambda * (slope (0, 0) + slope (1, 1) + slope (2, 2))
          fun shear (a, b) = mu * (slope (a, b) + slope (b, a))
          fun normal a = swelling + shear (a, a)
        in
          [normal 0, normal 1, if #model body = PlaneStress then 0.0 else normal 2,
           shear (0, 1), shear (1, 2), shear (0, 2)]
        end
    in
      Field.inElements (Field.mesh displacement, ofElement)
    end

  fun vonMises (stress : Field.t) : Field.t =
    let
      fun square (x : real) = x * x
      fun equivalent [xx, yy, zz, xy, yz, xz] =
            [Math.sqrt ((square (xx - yy) + square (yy - zz) + square (zz - xx)) / 2.0
                        + 3.0 * (square xy + square yz + square xz))]
        | equivalent _ = refuse "a stress has six components"
    in
      Field.map equivalent stress
    end

  fun reaction ({components, element} : InternalAssembly.equation,
                field as {mesh, site, values, ...} : Field.t, place : InternalPlaces.place) =
    let
      val isChosen =
        if site = InternalFieldData.Nodes andalso Field.components field = components then
          Flat.setOf (Data.nodeCount mesh, InternalPlaces.nodes (mesh, place))
        else refuse "the field is no solution of this equation"
      val totals = Array.array (components, 0.0)
      fun add (each as Element {nodes, ...}) =
        let
          val {stiffness, load} = element each
          val size = components * Vector.length nodes
          fun nodeOf i = Vector.sub (nodes, i div components)
          fun value j = Vector.sub (values, nodeOf j * components + j mod components)
          fun excess i = Flat.sum (0, size) (fn j => stiffness (i, j) * value j) - load i
        in
          Flat.for (0, size) (fn i =>
            if isChosen (nodeOf i) then Flat.add (totals, i mod components, excess i) else ())
        end
    in
      Flat.for (0, Data.elementCount mesh) (fn i =>
        if Vector.exists isChosen (Data.nodesOf (mesh, i)) then add (Data.element (mesh, i))
        else ());
      Array.foldr op :: [] totals
    end
end
