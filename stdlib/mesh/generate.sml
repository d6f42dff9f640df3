(* The meshes that a program makes. MESH describes these. *)
signature INTERNAL_GENERATE =
sig
  val rectangle : {size : real * real, divisions : int * int} -> InternalMeshData.t
  val box : {size : real * real * real, divisions : int * int * int} -> InternalMeshData.t
  val make : {nodes : InternalSimplex.point list, elements : int list list} -> InternalMeshData.t

  (* The same elements and groups, with each node at the point that the function gives for it. *)
  val moved : InternalMeshData.t * (int -> InternalSimplex.point) -> InternalMeshData.t
end

structure InternalGenerate :> INTERNAL_GENERATE =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData

  fun checked (mesh : Data.t) : Data.t =
    case Data.fault mesh of
      NONE => mesh
    | SOME (element, fault) =>
        raise Data.Invalid ("element " ^ Int.toString element ^ ": "
                            ^ Data.describe (#dimension mesh, fault))

  (* An axis of a grid: its divisions, and how much a step along it adds to a node's number. *)
  type axis = {divisions : int, stride : int}

  fun orders [] = [[]]
    | orders items =
        let fun from first = map (fn rest => first :: rest)
                                 (orders (List.filter (fn item => item <> first) items))
        in List.concat (map from items) end

  (* The corners of the simplices that fill a grid. Each goes from a box's least corner to its
     greatest by the axes in some order, so those of neighbouring boxes and of faces fit. *)
  fun fill (origin, axes : axis list) : int vector =
    let
      fun path strides = rev (foldl (fn (stride, seen) => hd seen + stride :: seen) [0] strides)
      val offsets = Vector.fromList (List.concat (map path (orders (map #stride axes))))
      val corners = Flat.buffer ()
      fun sweep (node, []) = Vector.app (fn offset => Flat.push (corners, node + offset)) offsets
        | sweep (node, {divisions, stride} :: inner) =
            Flat.for (0, divisions) (fn i => sweep (node + i * stride, inner))
    in
      sweep (origin, rev axes);
      Flat.contents corners
    end

  (* From each axis's length and divisions, and the names of its two ends. *)
  fun grid (sides : (real * int * (string * string)) list) : Data.t =
    let
      fun extend ((length, divisions, _), (axes, stride)) =
        if divisions >= 1 andalso length > 0.0 then
          (axes @ [{divisions = divisions, stride = stride}], stride * (divisions + 1))
        else raise Data.Invalid "a grid needs a positive size and at least one division each way"
      val (axes, nodes) = foldl extend ([], 1) sides
      val rulers = Vector.fromList (ListPair.zip (map #1 sides, axes))
      fun coordinate (node, axis) =
        if axis >= Vector.length rulers then 0.0
        else
          let val (length, {divisions, stride}) = Vector.sub (rulers, axis)
          in length * (real (node div stride mod (divisions + 1)) / real divisions) end
      fun ends ((_, _, (low, high)), axis as {divisions, stride}) =
        let
          fun face (name, origin) =
            {name = name, dimension = length axes - 1,
             members = fill (origin, List.filter (fn other => other <> axis) axes)}
        in
          [face (low, 0), face (high, divisions * stride)]
        end
    in
      checked {dimension = length axes,
               coordinates = Vector.tabulate (3 * nodes, fn i => coordinate (i div 3, i mod 3)),
               corners = fill (0, axes), groups = List.concat (ListPair.map ends (sides, axes))}
    end

  fun rectangle {size = (width, height) : real * real, divisions = (across, up) : int * int} =
    grid [(width, across, ("left", "right")), (height, up, ("bottom", "top"))]

  fun box {size = (width, height, depth) : real * real * real,
           divisions = (across, up, deep) : int * int * int} : Data.t =
    grid [(width, across, ("left", "right")), (height, up, ("bottom", "top")),
          (depth, deep, ("back", "front"))]

  fun make {nodes : InternalSimplex.point list, elements : int list list} : Data.t =
    let
      val points = Vector.fromList nodes
      val width = case elements of first :: _ => length first | [] => 0
      val corners = Vector.fromList (List.concat elements)
      val used = Array.array (Vector.length points, false)
      fun refuse (node, why) = raise Data.Invalid ("node " ^ Int.toString node ^ why)
      fun use node =
        if node >= 0 andalso node < Array.length used then Array.update (used, node, true)
        else refuse (node, " is a corner of an element, but does not exist")
    in
      if (width = 3 orelse width = 4) andalso List.all (fn each => length each = width) elements
      then Vector.app use corners
      else raise Data.Invalid "a mesh needs elements that all have three nodes, or all four";
      Array.appi (fn (node, false) => refuse (node, " is in no element") | _ => ()) used;
      checked {dimension = width - 1, corners = corners, groups = [],
               coordinates = Data.flatten (Vector.length points, fn i => Vector.sub (points, i))}
    end

  fun moved (mesh as {dimension, corners, groups, ...} : Data.t, point) : Data.t =
    checked {dimension = dimension, corners = corners, groups = groups,
             coordinates = Data.flatten (Data.nodeCount mesh, point)}
end
