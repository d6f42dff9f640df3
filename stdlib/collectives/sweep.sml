(* Takes a fold to the cells, and over their points. *)
signature INTERNAL_SWEEP =
sig
  type source = {domain : InternalEngine.domain, first : InternalStatement.t}

  (* `points` are those of the whole domain. No block has more than `blockSize`, or none. *)
  type portion =
    {first : int, count : int, points : int, blocks : (InternalFold.block -> unit) -> unit}
  val blockSize : int
  val run : source * InternalFold.inputs -> (Ranks.t -> portion -> 'r) -> 'r list

  (* The same, with the ranks' results joined in their order. *)
  val combined : source * InternalFold.inputs -> ('r * 'r -> 'r) -> (portion -> 'r) -> 'r

  (* Reads the blocks now, so that later stores do not change them. *)
  val saved : InternalFold.inputs -> portion -> portion

  (* The points of a block from this one on. *)
  val drop : InternalFold.block * int -> InternalFold.block

  (* A failure of the fold waits until the trip ends. So the ranks still meet, and a term's fault
     comes before it on any number of cells. *)
  type 'state progress
  val attempt : 'state progress -> ('state -> 'next) -> 'next progress
  val through : portion * 'state progress -> ('state * InternalFold.block -> 'state)
                -> 'state progress
  val outcome : 'state progress -> 'state

  val reduce : source * 'state InternalFold.t -> 'state

  (* Gives a rank the state of all points before its own. This goes through the blocks once. *)
  val prefix : 'state InternalFold.t -> Ranks.t -> portion -> 'state progress
end

structure InternalSweep :> INTERNAL_SWEEP =
struct
  structure Buffer = InternalBuffer
  structure Fold = InternalFold
  structure Moves = InternalMoves

  type source = {domain : InternalEngine.domain, first : InternalStatement.t}
  type portion = {first : int, count : int, points : int, blocks : (Fold.block -> unit) -> unit}

  val blockSize : int = 8192

  fun present NONE = []
    | present (SOME item) = [item]

  fun part ({first, values, mask, starts, ...} : Fold.block, {first = skipped, count})
      : Fold.block =
    let val advance = Moves.advance skipped
    in
      {first = first + skipped, count = count, values = map advance values,
       mask = Option.map advance mask, starts = Option.map advance starts}
    end

  fun drop (block : Fold.block, point : int) : Fold.block =
    part (block, {first = point, count = #count block - point})

  fun run ({domain, first} : source, {values, mask, starts} : Fold.inputs)
          (consumer : Ranks.t -> portion -> 'r) : 'r list =
    let
      val (hasMask, hasStarts) = (isSome mask, isSome starts)
      val points = InternalAxes.product (map #count domain)
      fun take (wanted, places) = if wanted then (SOME (hd places), tl places) else (NONE, places)
      fun split visit ({first, count, values = places} : InternalEngine.block) =
        let
          val (mask, places) = take (hasMask, places)
          val (starts, places) = take (hasStarts, places)
          val block = {first = first, count = count, values = places, mask = mask, starts = starts}
        in
          InternalBoxes.eachRun {count = count, size = blockSize}
                                (fn run => visit (part (block, run)))
        end
    in
      InternalEngine.consume (domain, first, present mask @ present starts @ values)
        (fn rank => fn {first, count, blocks} =>
           consumer rank {first = first, count = count, points = points, blocks = blocks o split})
    end

  fun saved ({values, ...} : Fold.inputs) : portion -> portion =
    let
      val kinds = map InternalTerm.kind values
      fun copy count (kind, (buffer, first)) =
        let val into = Buffer.new (kind, count)
        in
          Buffer.copy kind {from = buffer, first = first, count = count, into = into, at = 0};
          (into, 0)
        end
      fun copyFlags count = Option.map (fn place => copy count (InternalKind.Bool, place))
      fun keep kept {first, count, values, mask, starts} =
        kept := {first = first, count = count, values = ListPair.map (copy count) (kinds, values),
                 mask = copyFlags count mask, starts = copyFlags count starts} :: !kept
    in
      fn {first, count, points, blocks} =>
        let val kept = ref []
        in
          blocks (keep kept);
          {first = first, count = count, points = points,
           blocks = fn visit => app visit (rev (!kept))}
        end
    end

  datatype 'state progress = Going of 'state | Failed of InternalRuntime.failure

  fun attempt (Going state : 'state progress) (step : 'state -> 'next) : 'next progress =
        (Going (step state) handle failure => Failed (InternalRuntime.capture failure))
    | attempt (Failed failure) _ = Failed failure

  fun outcome (Going state : 'state progress) : 'state = state
    | outcome (Failed failure) = InternalRuntime.resume failure

  fun through ({blocks, ...} : portion, start : 'state progress)
              (step : 'state * Fold.block -> 'state) : 'state progress =
    let val progress = ref start
    in
      blocks (fn block => progress := attempt (!progress) (fn state => step (state, block)));
      !progress
    end

  fun own (start, absorb) (portion : portion) =
    through (portion, Going (start (#first portion))) absorb

  fun combined (request : source * Fold.inputs) (join : 'r * 'r -> 'r) (own : portion -> 'r) : 'r =
    let val topic = Ranks.topic ()
    in valOf (hd (run request (fn rank => Ranks.reduce (rank, topic) 0 join o own)))
    end

  fun both join (left, right) = attempt left (fn state => join (state, outcome right))

  fun reduce (source : source, {inputs, start, absorb, join, ...} : 'state Fold.t) : 'state =
    outcome (combined (source, inputs) (both join) (own (start, absorb)))

  fun prefix ({start, absorb, join, ...} : 'state Fold.t) : Ranks.t -> portion -> 'state progress =
    let val states = Ranks.topic ()
    in
      fn rank => fn portion as {first, count, points, blocks} =>
        if Ranks.count rank = 1 then Going (start 0)
        else
          let
            val isNeeded = first + count < points
            val mine = if isNeeded then own (start, absorb) portion
                       else (blocks ignore; Going (start first))
          in
            getOpt (Ranks.scanBefore (rank, states) (both join) mine, Going (start 0))
          end
    end
end
