(* The outlines of the bands between the contours of a function on triangles. Each triangle adds the
   edges of its share of each band, and inner edges cancel. So the result grows with the length of
   the contours, and not with the number of triangles. *)
signature INTERNAL_CONTOURS =
sig
  val extent : int

  (* `position` puts a node between 0 and `extent`, and `level` takes an element and a node of it.
     Band b has the levels from b to b + 1, and a triangle with one that is not finite is in none.
     Gives the closed loops of each band, with their corners rounded to whole numbers. *)
  val outlines : {mesh : InternalMeshData.t, bands : int, position : int -> real * real,
                  level : int * int -> real} -> (int * int) list list vector
end

structure InternalContours :> INTERNAL_CONTOURS =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData

  type vertex = {x : real, y : real, level : real}

  val extent = 8192

  (* A rounded vertex is one number, and so is an edge. *)
  fun spot ({x, y, ...} : vertex) = trunc (x + 0.5) * extent + trunc (y + 0.5)
  val spots = extent * extent

  fun table () = HashTable.mkTable (Flat.hash, op =) (64, Subscript)

  fun edgesOf [] = []
    | edgesOf (polygon as first :: rest) = ListPair.zip (polygon, rest @ [first])

  (* Both triangles of an edge must find the very same point, so this goes from the lower end. *)
  fun crossing (a : vertex, b : vertex, level) : vertex =
    if #level a > #level b then crossing (b, a, level)
    else
      let val way = (level - #level a) / (#level b - #level a)
      in {x = #x a + way * (#x b - #x a), y = #y a + way * (#y b - #y a), level = level} end

  fun clip (keeps : real * real -> bool, level) polygon =
    let
      fun step ((a : vertex, b : vertex), kept) =
        case (keeps (#level a, level), keeps (#level b, level)) of
          (true, true) => a :: kept
        | (true, false) => a :: crossing (a, b, level) :: kept
        | (false, true) => crossing (a, b, level) :: kept
        | (false, false) => kept
    in
      foldr step [] (edgesOf polygon)
    end

  (* The table has how many more times an edge runs from its lesser spot than towards it. *)
  fun addEdge edges (a, b) =
    let
      val (from, to) = (spot a, spot b)
      val (key, turn) = if from < to then (from * spots + to, 1) else (to * spots + from, ~1)
    in
      if from = to then ()
      else
        case getOpt (HashTable.findAndRemove edges key, 0) + turn of
          0 => ()
        | turns => HashTable.insert edges (key, turns)
    end

  (* As many edges leave a spot as reach it, so a walk can only end where it began. *)
  fun loops edges =
    let
      val exits = table ()
      fun enter (key, turns) =
        let
          val (lesser, greater) = (key div spots, key mod spots)
          val (from, to) = if turns > 0 then (lesser, greater) else (greater, lesser)
        in
          HashTable.insertWith op @ exits (from, List.tabulate (abs turns, fn _ => to))
        end
      fun walk (from, seen) =
        case HashTable.lookup exits from of
          [] => rev seen
        | to :: others =>
            (HashTable.insert exits (from, others);
             walk (to, (from div extent, from mod extent) :: seen))
    in
      HashTable.appi enter edges;
      List.filter (not o null)
                  (map (fn (start, _) => walk (start, [])) (HashTable.listItemsi exits))
    end

  fun outlines {mesh : Data.t, bands : int, position : int -> real * real,
                level : int * int -> real} : (int * int) list list vector =
    let
      fun bandOf level = Int.max (0, Int.min (bands - 1, floor level))

      (* Visits each triangle's number and nodes, and its lowest and highest band. *)
      fun appTriangles visit =
        Flat.for (0, Data.elementCount mesh) (fn element =>
          let
            fun node k = Vector.sub (#corners mesh, 3 * element + k)
            val (a, b, c) = (node 0, node 1, node 2)
            val (u, v, w) = (level (element, a), level (element, b), level (element, c))
          in
            if Real.isFinite (u + v + w) then
              visit (element, (a, b, c), bandOf (Real.min (u, Real.min (v, w))),
                     bandOf (Real.max (u, Real.max (v, w))))
            else ()
          end)

      (* Most edges can be dropped unseen. Each is hashed into its nodes with its band, so the trace
         of a node is 0 if all its edges cancel. A triangle of several bands spoils its traces. *)
      val traces = Array.array (Data.nodeCount mesh, 0w0)
      fun trace (element, (a, b, c), lowest, highest) =
        let
          val salt = Data.nodeCount mesh * (if lowest = highest then lowest else bands + element)
          fun mark (node, one, other) =
            Array.update (traces, node,
                          Word.xorb (Array.sub (traces, node),
                                     Word.xorb (Flat.hash (salt + one), Flat.hash (salt + other))))
        in
          mark (a, b, c); mark (b, c, a); mark (c, a, b)
        end
      fun matters node = Array.sub (traces, node) <> 0w0

      val edges = Vector.tabulate (bands, fn _ => table ())
      fun add (element, (a, b, c), lowest, highest) =
        let
          fun vertex node =
            let val (x, y) = position node in {x = x, y = y, level = level (element, node)} end
          val isClockwise = InternalSimplex.determinant (Data.cornersOf (mesh, element)) < 0.0
          val nodes = if isClockwise then [a, c, b] else [a, b, c]
          fun above band shape = if band > lowest then clip (op >=, real band) shape else shape
          fun below band shape =
            if band < highest then clip (op <, real (band + 1)) shape else shape
          fun edgesIn band =
            if lowest < highest then edgesOf (below band (above band (map vertex nodes)))
            else
              map (fn (from, to) => (vertex from, vertex to))
                  (List.filter (fn (from, to) => matters from andalso matters to) (edgesOf nodes))
        in
          Flat.for (lowest, highest + 1) (fn band =>
            app (addEdge (Vector.sub (edges, band))) (edgesIn band))
        end
    in
      appTriangles trace;
      appTriangles (fn triangle as (_, (a, b, c), _, _) =>
        if matters a orelse matters b orelse matters c then add triangle else ());
      Vector.map loops edges
    end
end
