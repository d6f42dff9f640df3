(* Boundary conditions, which FINITE_ELEMENT describes, and what they do to single unknowns. *)
signature INTERNAL_CONDITIONS =
sig
  type point = InternalSimplex.point
  type place = InternalPlaces.place

  type condition
  val dirichlet : place * (point -> real list) -> condition
  val dirichletComponent : place * int * (point -> real) -> condition
  val neumann : place * ({at : point, normal : point} -> real list) -> condition
  val robin : place * {transfer : real, ambient : point -> real list} -> condition
  val pointLoad : place * real list -> condition

  (* An unknown is given a value; or this is added to its load, or to its diagonal. *)
  datatype effect = Fix | Load | Spring
  type action = {effect : effect, node : int, component : int, value : real}

  (* Reports the actions on a mesh whose nodes have so many components. *)
  val apply : InternalMeshData.t * int * (action -> unit) -> condition -> unit
end

structure InternalConditions :> INTERNAL_CONDITIONS =
struct
  structure Data = InternalMeshData
  structure Places = InternalPlaces
  structure Simplex = InternalSimplex

  type point = Simplex.point
  type place = Places.place

  datatype effect = Fix | Load | Spring
  type action = {effect : effect, node : int, component : int, value : real}
  type target = Data.t * int * (action -> unit)
  type condition = target -> unit

  fun apply (target : target) (condition : condition) : unit = condition target

  fun refuse (components, what) =
    raise Data.Invalid ("a condition has " ^ what ^ ", but the equation has "
                        ^ Int.toString components ^ " for each node")

  fun checked ((_, components, _) : target) values =
    if length values = components then Vector.fromList values
    else refuse (components, Int.toString (length values) ^ " component(s)")

  fun actOn (target as (_, _, act) : target) (effect, node, values) =
    Vector.appi (fn (k, value) => act {effect = effect, node = node, component = k, value = value})
                (checked target values)

  fun appNodes ((mesh, _, _) : target, place) visit =
    Vector.app (fn node => visit (node, Data.node (mesh, node))) (Places.nodes (mesh, place))

  fun dirichlet (place : place, value : point -> real list) (target : target) : unit =
    appNodes (target, place) (fn (node, point) => actOn target (Fix, node, value point))

  fun dirichletComponent (place : place, component : int, value : point -> real)
                         (target as (_, components, act) : target) : unit =
    if component < 0 orelse component >= components then
      refuse (components, "the component " ^ Int.toString component ^ ", counting from 0")
    else
      appNodes (target, place) (fn (node, point) =>
        act {effect = Fix, node = node, component = component, value = value point})

  fun pointLoad (place : place, values : real list) (target : target) : unit =
    appNodes (target, place) (fn (node, _) => actOn target (Load, node, values))

  fun neumann (place : place, flux : {at : point, normal : point} -> real list)
              (target as (mesh, components, act) : target) : unit =
    let
      fun load {nodes, corners, size, normal} =
        let
          val fluxes = Vector.map (fn at => checked target (flux {at = at, normal = normal}))
                                  (Simplex.samples corners)
          fun component k =
            let
              val values = Vector.map (fn each => Vector.sub (each, k)) fluxes
              val share = Simplex.share (size, values)
            in
              Vector.appi (fn (i, node) =>
                act {effect = Load, node = node, component = k, value = share i}) nodes
            end
        in
          InternalFlat.for (0, components) component
        end
    in
      Vector.app load (Places.facets (mesh, place))
    end

  (* Each corner stands for an equal share of its facet, which keeps the order of accuracy. *)
  fun robin (place : place, {transfer : real, ambient : point -> real list})
            (target as (mesh, _, _) : target) : unit =
    let
      fun couple ({nodes, size, ...} : Places.facet) =
        let
          val spring = transfer * size / real (Vector.length nodes)
          fun atNode node =
            let val outside = ambient (Data.node (mesh, node))
            in
              actOn target (Spring, node, map (fn _ => spring) outside);
              actOn target (Load, node, map (fn value => spring * value) outside)
            end
        in
          Vector.app atNode nodes
        end
    in
      Vector.app couple (Places.facets (mesh, place))
    end
end
