(* Solves a problem on a group of ranks. FINITE_ELEMENT describes these. *)
signature INTERNAL_SOLVER =
sig
  type problem = {mesh : InternalMeshData.t, equation : InternalAssembly.equation,
                  conditions : InternalConditions.condition list}
  datatype setting = Tolerance of real | MaxIterations of int | Parts of int
  type report = {field : InternalFieldData.t, iterations : int, residual : real,
                 times : {partitioning : Time.time, assembly : Time.time, iterating : Time.time}}

  val solve : problem -> InternalFieldData.t
  val solveWith : setting list -> problem -> report
end

structure InternalSolver :> INTERNAL_SOLVER =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Conditions = InternalConditions

  type problem = {mesh : Data.t, equation : InternalAssembly.equation,
                  conditions : Conditions.condition list}
  datatype setting = Tolerance of real | MaxIterations of int | Parts of int
  type report = {field : InternalFieldData.t, iterations : int, residual : real,
                 times : {partitioning : Time.time, assembly : Time.time, iterating : Time.time}}

  fun require (holds, what) = if holds then () else raise Data.Invalid what

  fun settle (Tolerance tolerance, (_, limit, parts)) =
        (require (tolerance > 0.0, "the tolerance must be positive"); (tolerance, limit, parts))
    | settle (MaxIterations limit, (tolerance, _, parts)) = (tolerance, limit, parts)
    | settle (Parts count, (tolerance, limit, _)) =
        (require (count >= 1, "there must be at least one part"); (tolerance, limit, fn _ => count))

  (* Each rank takes a share of the work, but adds to rank 0's messages. Past about this many, more
     would make an iteration slower. *)
  fun usefulParts unknowns = Int.max (16, floor (Math.sqrt (real unknowns) / 20.0))

  fun defaults unknowns =
    (1E~10, 10000, fn patches => Int.min (Int.min (patches, Cell.count ()), usefulParts unknowns))

  (* A solve starts again if a cell dies, but the solve itself may be what kills them. *)
  val attempts = 3

  (* What each rank runs. It gives the values of its own nodes. *)
  fun rankBody (equation, tolerance, limit) =
    let val (ghostTopic, coarseTopics) = (Ranks.topic (), InternalCoarse.topics ())
    in
      fn rank => fn (piece : InternalLayout.piece, actions) =>
        let
          val share = Ghosts.update (rank, ghostTopic) (#plan piece)
          val system as {matrix, loads, fixed, scales} =
            InternalAssembly.assemble {piece = piece, equation = equation, actions = actions,
                                       share = share}
          val modes = InternalModes.modes (piece, system)
          val () = Vector.app share modes
          val coarse = InternalCoarse.new (rank, coarseTopics) (piece, matrix, modes)
          val timer = Timer.startRealTimer ()
          val {solution, iterations, residual} =
            InternalConjugate.solve
              {matrix = matrix, loads = loads, modes = modes, coarse = coarse,
               send = Ghosts.send (rank, ghostTopic) (#plan piece),
               receive = Ghosts.receive (rank, ghostTopic) (#plan piece),
               tolerance = tolerance, limit = limit}
        in
          Array.modifyi (fn (i, x) => Array.sub (fixed, i) + Array.sub (scales, i) * x) solution;
          {values = solution, iterations = iterations, residual = residual,
           iterating = Timer.checkRealTimer timer}
        end
    end

  fun solveWith (settings : setting list) ({mesh, equation, conditions} : problem) : report =
    let
      val width = #components equation
      val () = require (width >= 1, "an equation needs a component")
      val (tolerance, limit, parts) = foldl settle (defaults (width * Data.nodeCount mesh)) settings
      val timer = Timer.startRealTimer ()

      val latestFirst = ref []
      fun note action = latestFirst := action :: !latestFirst
      val () = app (Conditions.apply (mesh, width, note)) conditions
      val patchSize = InternalModes.patchSize {mesh = mesh, components = width}
      val {pieces, home} = InternalLayout.divide {mesh = mesh, parts = parts, patchSize = patchSize}
      val actions = Array.array (length pieces, [])
      fun deal {effect, node, component, value} =
        let
          val (part, slot) = home node
          val action = {effect = effect, node = slot, component = component, value = value}
        in
          Array.update (actions, part, action :: Array.sub (actions, part))
        end
      val () = app deal (!latestFirst)
      val partitioning = Timer.checkRealTimer timer

      fun run left =
        Ranks.map (rankBody (equation, tolerance, limit))
                  (ListPair.zip (pieces, Array.foldr op :: [] actions))
        handle lost as Process.Lost _ => if left > 1 then run (left - 1) else raise lost
      val results = run attempts
      val whole = Array.array (width * Data.nodeCount mesh, 0.0)
      fun collect ({nodes, plan, ...} : InternalLayout.piece, values) =
        Flat.for (0, Ghosts.owned plan) (fn slot =>
          Flat.for (0, width) (fn k =>
            Array.update (whole, Vector.sub (nodes, slot) * width + k,
                          Array.sub (values, slot * width + k))))
      val () = ListPair.app collect (pieces, map #values results)
      val {iterations, residual, iterating, ...} = hd results
    in
      {field = {mesh = mesh, site = InternalFieldData.Nodes, components = width,
                values = Flat.freeze whole},
       iterations = iterations, residual = residual,
       times = {partitioning = partitioning, iterating = iterating,
                assembly = Time.- (Timer.checkRealTimer timer, Time.+ (partitioning, iterating))}}
    end

  fun solve (problem : problem) : InternalFieldData.t = #field (solveWith [] problem)
end
