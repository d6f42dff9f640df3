(* One rank's rows of a sparse symmetric matrix. An entry couples two nodes, and is a square block
   of `width` by `width` values, row by row. An unknown's index is its node's slot * width + its
   component. Multiplying is bound by memory and by branches, so an entry within a patch is held
   once for itself and its mirror image, and a patch's entries are swept in one flat loop. *)
signature INTERNAL_MATRIX =
sig
  (* A node's entries lie from its start up to the next, and so do a patch's. A pair is an entry's
     row and column. *)
  type pair
  type entries = {starts : int vector, patchStarts : int vector, pairs : pair vector,
                  values : real array}
  val row : pair -> int
  val column : pair -> int

  (* `inner` couples a node to the later ones of its patch, and `outer` to those of other patches.
     `patches` has the first node of each. *)
  type t = {width : int, patches : int vector, diagonal : real array, inner : entries,
            outer : entries}

  (* Zeros, for the nodes of the patches that begin at `starts` and those that share an element. *)
  val zero : {mesh : InternalMeshData.t, starts : int vector, width : int} -> t

  (* `addBlock (matrix, row, column) (source, start, stride)` adds to an entry the block whose rows
     lie `stride` apart in the source, unless the entry is held as its mirror image. *)
  val addBlock : t * int * int -> real array * int * int -> unit

  (* Whether a patch has an entry in the column of a node that has no row here. *)
  val readsGhosts : t -> int -> bool

  (* Where `diagonal` couples an unknown to itself. *)
  val pivot : t * int -> int

  (* Multiplies each value by the factors of its row and its column. *)
  val scale : t * real array -> unit
end

structure InternalMatrix :> INTERNAL_MATRIX =
struct
  structure Flat = InternalFlat

  type pair = word
  type entries = {starts : int vector, patchStarts : int vector, pairs : pair vector,
                  values : real array}
  type t = {width : int, patches : int vector, diagonal : real array, inner : entries,
            outer : entries}

  fun pair (row, column) = Word.orb (Word.<< (Word.fromInt row, 0w31), Word.fromInt column)
  fun row (pair : pair) : int = Word.toIntX (Word.>> (pair, 0w31))
  fun column (pair : pair) : int = Word.toIntX (Word.andb (pair, 0wx7FFFFFFF))

  fun zero {mesh : InternalMeshData.t, starts : int vector, width : int} : t =
    let
      val owned = Vector.sub (starts, Vector.length starts - 1)
      fun incidences report =
        Flat.for (0, InternalMeshData.elementCount mesh) (fn element =>
          InternalMeshData.appNodes (mesh, element) (fn node =>
            if node < owned then report (node, element) else ()))
      val elements = Flat.rows (owned, incidences)
      val latestRow = Array.array (InternalMeshData.nodeCount mesh, ~1)
      val (inner, outer) = (Flat.buffer (), Flat.buffer ())
      val (innerStarts, outerStarts) = (Array.array (owned + 1, 0), Array.array (owned + 1, 0))
      fun fill (first, stop) row =
        let
          fun enter column =
            if Array.sub (latestRow, column) = row then ()
            else
              (Array.update (latestRow, column, row);
               if column < first orelse column >= stop then Flat.push (outer, pair (row, column))
               else if column > row then Flat.push (inner, pair (row, column))
               else ())
        in
          Flat.appRow (elements, row) (fn each => InternalMeshData.appNodes (mesh, each) enter);
          Array.update (innerStarts, row + 1, Flat.count inner);
          Array.update (outerStarts, row + 1, Flat.count outer)
        end
      fun finish (ofNodes, pairs) =
        {patchStarts = Vector.map (fn node => Array.sub (ofNodes, node)) starts,
         starts = Flat.freeze ofNodes, pairs = Flat.contents pairs,
         values = Array.array (width * width * Flat.count pairs, 0.0)}
    in
      Flat.for (0, Vector.length starts - 1) (fn patch =>
        let val nodes = Flat.span (starts, patch) in Flat.for nodes (fill nodes) end);
      {width = width, patches = starts, diagonal = Array.array (width * width * owned, 0.0),
       inner = finish (innerStarts, inner), outer = finish (outerStarts, outer)}
    end

  fun forBlock width visit =
    if width = 1 then visit (0, 0)
    else Flat.for (0, width) (fn a => Flat.for (0, width) (fn b => visit (a, b)))

  fun addBlock ({width, diagonal, inner, outer, ...} : t, row : int, column : int)
               (source : real array, start : int, stride : int) : unit =
    let
      fun find ({starts, pairs, ...} : entries) =
        let
          val (first, stop) = Flat.span (starts, row)
          fun search entry =
            if entry >= stop then ~1
            else if Vector.sub (pairs, entry) = pair (row, column) then entry
            else search (entry + 1)
        in
          search first
        end
      val (values, entry) =
        if row = column then (diagonal, row)
        else
          case if column > row then find inner else ~1 of
            ~1 => (#values outer, find outer)
          | entry => (#values inner, entry)
    in
      if entry < 0 then ()
      else if width = 1 then Flat.add (values, entry, Array.sub (source, start))
      else
        Flat.for (0, width) (fn a =>
          InternalDense.addScaled (1.0, source, start + a * stride, values,
                                   (entry * width + a) * width, width))
    end

  fun readsGhosts ({outer = {starts, patchStarts, pairs, ...}, ...} : t) (patch : int) : bool =
    not (Flat.all (Flat.span (patchStarts, patch)) (fn entry =>
           column (Vector.sub (pairs, entry)) < Vector.length starts - 1))

  fun pivot ({width, ...} : t, unknown : int) : int = unknown * width + unknown mod width

  fun scale ({width, diagonal, inner, outer, ...} : t, factors : real array) : unit =
    let
      fun scaleBlock (values, entry, row, column) =
        forBlock width (fn (a, b) =>
          let
            val place = (entry * width + a) * width + b
            val factor =
              Array.sub (factors, row * width + a) * Array.sub (factors, column * width + b)
          in
            Array.update (values, place, factor * Array.sub (values, place))
          end)
      fun scaleAll ({pairs, values, ...} : entries) =
        Vector.appi (fn (entry, pair) => scaleBlock (values, entry, row pair, column pair)) pairs
    in
      Flat.for (0, Vector.length (#starts inner) - 1) (fn i => scaleBlock (diagonal, i, i, i));
      scaleAll inner;
      scaleAll outer
    end
end
