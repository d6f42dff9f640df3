(* What the ranks do together in an iteration. Each reports numbers for its patches to rank 0, which
   combines them in the order of the patches, and holds the small system between their modes. *)
signature INTERNAL_COARSE =
sig
  type topics
  val topics : unit -> topics

  (* All ranks call each of these. `new` raises NotConverged if the small system is singular. *)
  type t
  val new : Ranks.t * topics -> InternalLayout.piece * InternalMatrix.t * real array vector -> t

  (* Of one number for each patch. *)
  val total : t * real array -> real

  (* Takes each patch's share of residual * residual, and its residual's product with each mode.
     Gives residual * preconditioned residual, and how much of each mode the latter has. *)
  val correct : t * real array * real array -> real * real array
end

structure InternalCoarse :> INTERNAL_COARSE =
struct
  structure Flat = InternalFlat
  structure Simplex = InternalSimplex
  structure Skyline = InternalSkyline

  type patch = {number : int, place : string, blocks : (int * real array) list}
  type topics = {patches : patch vector Ranks.topic, shares : real array Ranks.topic,
                 totals : real Ranks.topic, residuals : (real array * real array) Ranks.topic,
                 corrections : (real * real array) Ranks.topic}

  fun topics () : topics =
    {patches = Ranks.topic (), shares = Ranks.topic (), totals = Ranks.topic (),
     residuals = Ranks.topic (), corrections = Ranks.topic ()}

  (* `owned` has the patches of each rank. *)
  type root = {owned : int vector list, patches : int, factor : Skyline.t}
  type t = {rank : Ranks.t, topics : topics, modes : int, root : root option}

  fun rootOf (reports : patch vector list, modes) : root =
    let
      val all = Vector.concat reports
      val {items = order, ...} = Flat.classes (Vector.length all, Vector.map #number all)
      val patches = Flat.pick (all, 1) order
      fun ofBlock report own (other, block) =
        Array.appi (fn (i, value) =>
          let val (row, column) = (own * modes + i div modes, other * modes + i mod modes)
          in if column <= row then report (row, column, value) else () end) block
      fun entries report =
        Vector.app (fn {number, blocks, ...} => app (ofBlock report number) blocks) patches
      val factor =
        Skyline.factor {size = modes * Vector.length patches, entries = entries}
        handle Skyline.Singular row =>
          raise InternalAssembly.NotConverged
            ("the system is singular or indefinite: do the conditions hold the part of the mesh "
             ^ "round " ^ #place (Vector.sub (patches, row div modes)) ^ " in place?")
    in
      {owned = map (Vector.map #number) reports, patches = Vector.length patches, factor = factor}
    end

  fun new (rank : Ranks.t, topics : topics)
          (piece as {mesh, patches, starts, ...} : InternalLayout.piece, matrix, modes) : t =
    let
      val project = InternalModes.project (piece, matrix, modes)
      fun middle (first, stop) =
        Simplex.centre (Vector.tabulate (stop - first, fn i =>
          InternalMeshData.node (mesh, first + i)))
      fun describe (i, number) =
        {number = number, blocks = project i,
         place = Simplex.show (#dimension mesh) (middle (Flat.span (starts, i)))}
      val reports = Ranks.gather (rank, #patches topics) 0 (Vector.mapi describe patches)
    in
      {rank = rank, topics = topics, modes = Vector.length modes,
       root = Option.map (fn reports => rootOf (reports, Vector.length modes)) reports}
    end

  (* The ranks' arrays as one, in the order of the patches, which have `width` numbers each. *)
  fun merge ({owned, patches, ...} : root, width, parts) =
    let
      val whole = Array.array (width * patches, 0.0)
      fun place (numbers, part) =
        Vector.appi (fn (i, patch) =>
          Flat.for (0, width) (fn k =>
            Array.update (whole, patch * width + k, Array.sub (part, i * width + k)))) numbers
    in
      ListPair.app place (owned, parts);
      whole
    end

  fun sum (root, parts) = Array.foldl op + 0.0 (merge (root, 1, parts))

  fun total ({rank, topics, root, ...} : t, shares : real array) : real =
    let val all = Ranks.gather (rank, #shares topics) 0 shares
    in Ranks.broadcast (rank, #totals topics) 0 (fn () => sum (valOf root, valOf all)) end

  fun corrections (root : root, modes, (squares, products)) =
    let
      val products = merge (root, modes, products)
      val amounts = Array.tabulate (Array.length products, fn i => Array.sub (products, i))
      val () = Skyline.solve (#factor root, amounts)
      val product =
        sum (root, squares) + InternalDense.dot (products, 0, amounts, 0, Array.length amounts)
      fun amount patches i =
        Array.sub (amounts, Vector.sub (patches, i div modes) * modes + i mod modes)
    in
      map (fn patches => (product, Array.tabulate (modes * Vector.length patches, amount patches)))
          (#owned root)
    end

  fun correct ({rank, topics, root, modes} : t, squares : real array, products : real array) =
    let val all = Ranks.gather (rank, #residuals topics) 0 (squares, products)
    in
      Ranks.scatter (rank, #corrections topics) 0 (fn () =>
        corrections (valOf root, modes, ListPair.unzip (valOf all)))
    end
end
