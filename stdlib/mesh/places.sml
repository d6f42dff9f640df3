(* Finds the nodes, facets and elements of a place, which MESH describes. *)
signature INTERNAL_PLACES =
sig
  datatype place = Boundary | Group of string | Where of InternalSimplex.point -> bool

  type facet = {nodes : int vector, corners : InternalSimplex.point vector, size : real,
                normal : InternalSimplex.point}

  val groups : InternalMeshData.t -> string list

  (* Each of these raises Invalid if it finds nothing. *)
  val nodes : InternalMeshData.t * place -> int vector
  val facets : InternalMeshData.t * place -> facet vector
  val within : InternalMeshData.t * place -> InternalSimplex.element -> bool
end

structure InternalPlaces :> INTERNAL_PLACES =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Simplex = InternalSimplex

  datatype place = Boundary | Group of string | Where of Simplex.point -> bool

  type facet = {nodes : int vector, corners : Simplex.point vector, size : real,
                normal : Simplex.point}

  fun groups (mesh : Data.t) : string list =
    ListMergeSort.uniqueSort String.compare (map #name (#groups mesh))

  fun quoted name = "`" ^ name ^ "`"

  fun named (mesh : Data.t, name) =
    case (List.filter (fn group => #name group = name) (#groups mesh), groups mesh) of
      ([], []) => raise Data.Invalid ("the mesh has no group " ^ quoted name ^ ", nor any other")
    | ([], known) =>
        raise Data.Invalid ("the mesh has no group " ^ quoted name ^ "; it has "
                            ^ String.concatWith ", " (map quoted known))
    | (found, _) => found

  fun membersOf (mesh, name, dimension) =
    Vector.concat (map #members (List.filter (fn group => #dimension group = dimension)
                                             (named (mesh, name))))

  fun nonEmpty (place, what) found =
    if Vector.length found > 0 then found
    else
      raise Data.Invalid
        (case place of
           Boundary => "the boundary has no " ^ what
         | Group name => "the group " ^ quoted name ^ " has no " ^ what
         | Where _ => "the test of a place passes no " ^ what)

  (* A side is an index into the mesh's corners, and stands for the facet opposite that corner. *)
  fun nodesOfSides ({dimension, corners, ...} : Data.t, sides) =
    Vector.tabulate (dimension * Vector.length sides, fn i =>
      let
        val (side, k) = (Vector.sub (sides, i div dimension), i mod dimension)
        val opposite = side mod (dimension + 1)
      in
        Vector.sub (corners, side - opposite + (if k < opposite then k else k + 1))
      end)

  fun sidesAmong (mesh as {dimension, corners, ...} : Data.t, isMarked) =
    let
      val sides = Flat.buffer ()
      fun unmarked side = if isMarked (Vector.sub (corners, side)) then 0 else 1
      fun visit element =
        let
          val range = ((dimension + 1) * element, (dimension + 1) * (element + 1))
          val missing = Flat.fold range (fn (side, count) => count + unmarked side) 0
        in
          if missing > 1 then ()
          else Flat.for range (fn side =>
                 if missing = unmarked side then Flat.push (sides, side) else ())
        end
    in
      Flat.for (0, Data.elementCount mesh) visit;
      Flat.contents sides
    end

  (* Those that no second element shares. *)
  fun outerSides (mesh : Data.t, isMarked) =
    let
      val sides = sidesAmong (mesh, isMarked)
      val first = Data.firstAlike (#dimension mesh, nodesOfSides (mesh, sides))
      val uses = Array.array (Vector.length sides, 0)
    in
      Vector.app (fn side => ignore (Flat.next (uses, side))) first;
      Flat.pick (sides, 1) (Flat.select (Vector.length sides) (fn i => Array.sub (uses, i) = 1))
    end

  (* Every facet is hashed into its nodes. Inner ones come twice and cancel, so one pass finds the
     few nodes whose facets are worth matching, and misses one with a chance of 2^-63. *)
  fun boundarySides (mesh as {dimension, corners, ...} : Data.t) =
    let
      val traces = Array.array (Data.nodeCount mesh, 0w0)
      fun visit element =
        let
          val range = ((dimension + 1) * element, (dimension + 1) * (element + 1))
          fun ofCorner side = Flat.hash (Vector.sub (corners, side))
          val whole = Flat.fold range (fn (side, sum) => sum + ofCorner side) 0w0
          fun ofFacet side = Flat.hash (Word.toIntX (whole - ofCorner side))
          val all = Flat.fold range (fn (side, mix) => Word.xorb (mix, ofFacet side)) 0w0
        in
          Flat.for range (fn side =>
            let val node = Vector.sub (corners, side)
            in
              Array.update (traces, node,
                            Word.xorb (Array.sub (traces, node), Word.xorb (all, ofFacet side)))
            end)
        end
    in
      Flat.for (0, Data.elementCount mesh) visit;
      outerSides (mesh, fn node => Array.sub (traces, node) <> 0w0)
    end

  (* One side for each of the listed facets, even if that is listed twice or is an inner one. *)
  fun listedSides (mesh as {dimension, ...} : Data.t, members) =
    let
      val sides = sidesAmong (mesh, Flat.setOf (Data.nodeCount mesh, members))
      val count = Vector.length sides
      val first = Data.firstAlike (dimension, Vector.concat [nodesOfSides (mesh, sides), members])
      val listed = VectorSlice.vector (VectorSlice.slice (first, count, NONE))
    in
      Flat.pick (sides, 1) (Flat.select count (Flat.setOf (Vector.length first, listed)))
    end

  fun nodes (mesh as {dimension, corners, ...} : Data.t, place : place) : int vector =
    let
      fun ofGroup (group : Data.group) =
        if #dimension group = dimension then Flat.pick (corners, dimension + 1) (#members group)
        else #members group
      fun among members = Flat.setOf (Data.nodeCount mesh, members)
      val isChosen =
        case place of
          Boundary => among (nodesOfSides (mesh, boundarySides mesh))
        | Group name => among (Vector.concat (map ofGroup (named (mesh, name))))
        | Where test => (fn node => test (Data.node (mesh, node)))
    in
      nonEmpty (place, "node") (Flat.select (Data.nodeCount mesh) isChosen)
    end

  fun facet (mesh as {dimension, ...} : Data.t) side : facet =
    let
      val Simplex.Element {size, gradients, ...} = Data.element (mesh, side div (dimension + 1))
      val inward = Vector.sub (gradients, side mod (dimension + 1))
      val slope = Math.sqrt (Simplex.dot (inward, inward))
      val nodes = nodesOfSides (mesh, #[side])
    in
      {nodes = nodes, corners = Vector.map (fn node => Data.node (mesh, node)) nodes,
       size = real dimension * size * slope, normal = Simplex.scale (~1.0 / slope, inward)}
    end

  fun facets (mesh as {dimension, ...} : Data.t, place : place) : facet vector =
    let
      val sides =
        case place of
          Boundary => boundarySides mesh
        | Group name => listedSides (mesh, membersOf (mesh, name, dimension - 1))
        | Where _ => outerSides (mesh, Flat.setOf (Data.nodeCount mesh, nodes (mesh, place)))
      val what = if dimension = 2 then "edge" else "face"
      val what = case place of Where _ => what ^ " of the boundary" | _ => what
    in
      Vector.map (facet mesh) (nonEmpty (place, what) sides)
    end

  fun within (mesh as {dimension, ...} : Data.t, place : place) : Simplex.element -> bool =
    let
      val count = Data.elementCount mesh
      val members =
        case place of
          Boundary => Vector.map (fn side => side div (dimension + 1)) (boundarySides mesh)
        | Group name => membersOf (mesh, name, dimension)
        | Where test => Flat.select count (fn i => test (Simplex.centre (Data.cornersOf (mesh, i))))
      val what = if dimension = 2 then "triangle" else "tetrahedron"
      val isMember = Flat.setOf (count, nonEmpty (place, what) members)
    in
      fn Simplex.Element {number, ...} => isMember number
    end
end
