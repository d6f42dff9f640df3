(* How a mesh is held. Each node is the corner of some element, and each element is sound. *)
signature INTERNAL_MESH_DATA =
sig
  exception Invalid of string

  (* A group of the mesh's own dimension lists elements. Any other lists the corners of its points,
     segments or triangles, one after the other. *)
  type group = {name : string, dimension : int, members : int vector}

  (* Three coordinates for each node, and dimension + 1 corners for each element. *)
  type t = {dimension : int, coordinates : real vector, corners : int vector, groups : group list}

  val nodeCount : t -> int
  val elementCount : t -> int
  val node : t * int -> InternalSimplex.point
  val nodesOf : t * int -> int vector
  val appNodes : t * int -> (int -> unit) -> unit
  val cornersOf : t * int -> InternalSimplex.point vector
  val element : t * int -> InternalSimplex.element

  (* The coordinates of so many points. *)
  val flatten : int * (int -> InternalSimplex.point) -> real vector

  (* The first element that is unfit for a mesh, and why. *)
  datatype fault = Collapsed | Tilted
  val fault : t -> (int * fault) option
  val describe : int * fault -> string

  (* `firstAlike (width, nodes)` gives, for each run of `width` nodes, the number of the first run
     that has the same ones in any order. *)
  val firstAlike : int * int vector -> int vector
end

structure InternalMeshData :> INTERNAL_MESH_DATA =
struct
  structure Flat = InternalFlat
  structure Simplex = InternalSimplex

  exception Invalid of string

  type group = {name : string, dimension : int, members : int vector}
  type t = {dimension : int, coordinates : real vector, corners : int vector, groups : group list}

  fun nodeCount (mesh : t) : int = Vector.length (#coordinates mesh) div 3
  fun elementCount (mesh : t) : int = Vector.length (#corners mesh) div (#dimension mesh + 1)

  fun node ({coordinates, ...} : t, i : int) : Simplex.point =
    {x = Vector.sub (coordinates, 3 * i), y = Vector.sub (coordinates, 3 * i + 1),
     z = Vector.sub (coordinates, 3 * i + 2)}

  fun mapCorners ({dimension, corners, ...} : t, element) convert =
    let fun corner k = convert (Vector.sub (corners, (dimension + 1) * element + k))
    in
      if dimension = 2 then #[corner 0, corner 1, corner 2]
      else #[corner 0, corner 1, corner 2, corner 3]
    end

  fun nodesOf (mesh : t, element : int) : int vector = mapCorners (mesh, element) (fn i => i)

  fun appNodes ({dimension, corners, ...} : t, element : int) (visit : int -> unit) : unit =
    Flat.for ((dimension + 1) * element, (dimension + 1) * (element + 1)) (fn i =>
      visit (Vector.sub (corners, i)))

  fun cornersOf (mesh : t, element : int) : Simplex.point vector =
    mapCorners (mesh, element) (fn i => node (mesh, i))

  fun element (mesh : t, number : int) : Simplex.element =
    Simplex.element (number, nodesOf (mesh, number), cornersOf (mesh, number))

  fun flatten (count : int, point : int -> Simplex.point) : real vector =
    let
      val latest = ref {x = 0.0, y = 0.0, z = 0.0}
      fun coordinate i =
        (if i mod 3 = 0 then latest := point (i div 3) else (); Simplex.along (!latest, i mod 3))
    in
      Vector.tabulate (3 * count, coordinate)
    end

  datatype fault = Collapsed | Tilted

  fun describe (_ : int, Tilted) : string = "the triangles do not lie in one plane of constant z"
    | describe (2, Collapsed) = "a triangle has no area"
    | describe (_, Collapsed) = "a tetrahedron has no volume"

  fun fault (mesh as {dimension, coordinates, ...} : t) : (int * fault) option =
    let
      val level = #z (Vector.sub (cornersOf (mesh, 0), 0))
      val slack = 1E~12 * Vector.foldl (fn (x, most) => Real.max (abs x, most)) 0.0 coordinates
      fun isLevel ({z, ...} : Simplex.point) = abs (z - level) <= slack
      fun search element =
        if element = elementCount mesh then NONE
        else
          let val corners = cornersOf (mesh, element)
          in
            if dimension = 2 andalso not (Vector.all isLevel corners) then SOME (element, Tilted)
            else if Simplex.isSound corners then search (element + 1)
            else SOME (element, Collapsed)
          end
    in
      search 0
    end

  fun firstAlike (width : int, nodes : int vector) : int vector =
    let
      val count = Vector.length nodes div width
      fun nodeOf (run, k) = Vector.sub (nodes, run * width + k)
      fun covers (one, other) =
        Flat.all (0, width) (fn i =>
          not (Flat.all (0, width) (fn j => nodeOf (one, j) <> nodeOf (other, i))))

      (* Open addressing, in a table that stays half empty. *)
      val table = Array.array (2 * count + 1, ~1)
      fun probe (run, place) =
        if place = Array.length table then probe (run, 0)
        else
          case Array.sub (table, place) of
            ~1 => (Array.update (table, place, run); run)
          | earlier =>
              if covers (earlier, run) andalso covers (run, earlier) then earlier
              else probe (run, place + 1)
      fun hash run = Flat.fold (0, width) (fn (k, sum) => sum + Flat.hash (nodeOf (run, k))) 0w0
    in
      Vector.tabulate (count, fn run =>
        probe (run, Word.toInt (hash run mod Word.fromInt (Array.length table))))
    end
end
