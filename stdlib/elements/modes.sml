(* The motions of a whole patch that cost it little or no energy: a constant in each component, and
   the rotations too if there is a component for each dimension. Scaling by the diagonal hardly
   reaches such errors, so the preconditioner solves for them exactly. *)
signature INTERNAL_MODES =
sig
  (* The nodes in a patch at which that exact solution takes a small part of an iteration. *)
  val patchSize : {mesh : InternalMeshData.t, components : int} -> int

  (* One array over the unknowns, ghosts included, for each mode. Within a patch they are
     orthonormal, but for those that its fixed unknowns leave no room for, which are 0. *)
  val modes : InternalLayout.piece * InternalAssembly.system -> real array vector

  (* The rows of a patch in the matrix between the modes of all patches: for each patch that is no
     later, its number and a square block. *)
  val project : InternalLayout.piece * InternalMatrix.t * real array vector -> int
                -> (int * real array) list
end

structure InternalModes :> INTERNAL_MODES =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Dense = InternalDense
  structure Matrix = InternalMatrix
  structure Simplex = InternalSimplex

  (* Each by the two axes of its plane. *)
  fun rotations (dimension, components) =
    if components <> dimension then []
    else if dimension = 2 then [(0, 1)]
    else [(0, 1), (1, 2), (2, 0)]

  (* The factor for m patches has about m^(2 - 1/d) blocks, and the matrix 7 or 15 for each node. *)
  fun patchSize {mesh as {dimension, ...} : Data.t, components : int} : int =
    let
      val nodes = real (Data.nodeCount mesh)
      val ratio = real components / real (components + length (rotations (dimension, components)))
      val blocks = (if dimension = 2 then 0.2 else 0.3) * nodes * ratio * ratio
      val patches = Math.pow (blocks, 1.0 / (2.0 - 1.0 / real dimension))
    in
      ceil (1.4 * nodes / patches)
    end

  (* Of a mode that the earlier ones span, only rounding is left: less than this part of it. *)
  val dependent = 1E~6

  fun modes ({mesh, starts, ...} : InternalLayout.piece,
             {matrix = {width, ...}, scales, ...} : InternalAssembly.system) : real array vector =
    let
      fun shift k (_, component) = if component = k then 1.0 else 0.0
      fun turn (a, b) (offset, component) =
        if component = a then ~ (Simplex.along (offset, b))
        else if component = b then Simplex.along (offset, a)
        else 0.0
      val turns = map turn (rotations (#dimension mesh, width))
      val motions = Vector.fromList (List.tabulate (width, shift) @ turns)
      val modes = Vector.map (fn _ => Array.array (Array.length scales, 0.0)) motions

      fun fill (first, stop) (k, mode) =
        let
          val (start, count) = (width * first, width * (stop - first))
          val (motion, origin) = (Vector.sub (motions, k), Data.node (mesh, first))
          fun store node =
            Flat.for (0, width) (fn component =>
              let val scale = Array.sub (scales, node * width + component)
              in
                if scale > 0.0 then
                  Array.update (mode, node * width + component,
                                motion (Simplex.minus (Data.node (mesh, node), origin), component)
                                / scale)
                else ()
              end)
          fun dot other = Dense.dot (other, start, mode, start, count)
          fun remove other = Dense.addScaled (~ (dot other), other, start, mode, start, count)
          val () = Flat.for (first, stop) store
          val whole = Math.sqrt (dot mode)
          val () = Flat.for (0, k) (fn j => remove (Vector.sub (modes, j)))
          val left = Math.sqrt (dot mode)
          val factor = if left > dependent * whole then 1.0 / left else 0.0
        in
          ArraySlice.modify (fn x => factor * x) (ArraySlice.slice (mode, start, SOME count))
        end
    in
      Flat.for (0, Vector.length starts - 1) (fn patch =>
        Vector.appi (fill (Flat.span (starts, patch))) modes);
      modes
    end

  fun project ({patches, starts, ghostPatches, ...} : InternalLayout.piece,
               {width, diagonal, inner, outer, ...} : Matrix.t,
               modes : real array vector) : int -> (int * real array) list =
    let
      val count = Vector.length modes
      fun repeated (i, patch, rest) =
        Vector.tabulate (Vector.sub (starts, i + 1) - Vector.sub (starts, i), fn _ => patch) :: rest
      val patchOf = Vector.concat (Vector.foldri repeated [ghostPatches] patches)

      (* Some of one node's entries times each mode, until `flush` adds them to a block. *)
      val products = Array.array (count * width, 0.0)
      fun gather (share, values, entry, column) =
        Vector.appi (fn (k, mode) =>
          Flat.for (0, width) (fn a =>
            Flat.add (products, k * width + a, share * Flat.sum (0, width) (fn b =>
              Array.sub (values, (entry * width + a) * width + b)
              * Array.sub (mode, column * width + b))))) modes
      fun flush (node, block) =
        (Vector.appi (fn (j, mode) =>
           Flat.for (0, count) (fn k =>
             Flat.add (block, j * count + k, Flat.sum (0, width) (fn a =>
               Array.sub (mode, node * width + a) * Array.sub (products, k * width + a))))) modes;
         Array.modify (fn _ => 0.0) products)
      fun appEntries ({starts, pairs, ...} : Matrix.entries, node) visit =
        Flat.for (Flat.span (starts, node)) (fn entry =>
          visit (entry, Matrix.column (Vector.sub (pairs, entry))))
    in
      fn i =>
        let
          val (own, (first, stop)) = (Vector.sub (patches, i), Flat.span (starts, i))
          val others = ref []
          fun blockOf patch =
            case List.find (fn (other, _) => other = patch) (!others) of
              SOME (_, block) => block
            | NONE =>
                (others := (patch, Array.array (count * count, 0.0)) :: !others; blockOf patch)

          (* The patch's own block is this and its mirror image. *)
          val half = Array.array (count * count, 0.0)
          fun row node =
            (gather (0.5, diagonal, node, node);
             appEntries (inner, node) (fn (entry, column) =>
               gather (1.0, #values inner, entry, column));
             flush (node, half);
             appEntries (outer, node) (fn (entry, column) =>
               if Vector.sub (patchOf, column) > own then ()
               else (gather (1.0, #values outer, entry, column);
                     flush (node, blockOf (Vector.sub (patchOf, column))))))

          (* A mode that is 0 gets a 1 on the diagonal, and so is never used. *)
          fun isZero mode =
            Flat.all (width * first, width * stop) (fn k => Real.== (Array.sub (mode, k), 0.0))
          fun whole (j, k) =
            if j = k andalso isZero (Vector.sub (modes, k)) then 1.0
            else Array.sub (half, j * count + k) + Array.sub (half, k * count + j)
        in
          Flat.for (first, stop) row;
          (own, Array.tabulate (count * count, fn k => whole (k div count, k mod count))) :: !others
        end
    end
end
