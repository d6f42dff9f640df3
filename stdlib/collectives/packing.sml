(* Collectives whose results are new arrays of rank 1, as long as the cells find them to be. *)
signature INTERNAL_PACKING =
sig
  val pack : InternalSweep.source * InternalTerm.t * InternalTerm.t list -> InternalArray.t list

  (* The fold has starts, and yields Totals. *)
  val totals : InternalSweep.source * 'state InternalFold.t -> InternalArray.t list
end

structure InternalPacking :> INTERNAL_PACKING =
struct
  structure Backlog = InternalBacklog
  structure Fold = InternalFold
  structure Moves = InternalMoves
  structure Sweep = InternalSweep

  (* A rank writes some results to the scratch places, and then appends that many to its own. *)
  type sink = {scratch : Fold.place list, append : int -> unit}

  (* For all ranks: each says how many results it has, and gives them to a sink. Rank 0 gets the
     arrays, which it makes. *)
  fun collector kinds =
    let val (counts, made) = (Ranks.topic (), Ranks.topic ())
    in
      fn (rank, count) => fn (produce : sink -> 'r) =>
        let
          val next = ref (Ranks.scan (rank, counts) op+ count - count)
          val total = Ranks.reduce (rank, counts) 0 op+ count
          fun new kind = InternalArray.blank {kind = kind, shape = [valOf total], hints = []}
          val arrays = Ranks.broadcast (rank, made) 0 (fn () => map new kinds)
          val room = Int.min (count, Sweep.blockSize) + 1
          val scratch = map (fn kind => (InternalBuffer.new (kind, room), 0)) kinds
          fun append backlog count =
            (ListPair.app (fn (array, place) =>
                             InternalTransfer.putRun backlog
                               (array, {first = !next, count = count}, place))
                          (arrays, scratch);
             next := !next + count)
        in
          (if Ranks.id rank = 0 then arrays else [],
           Backlog.within (fn backlog => produce {scratch = scratch, append = append backlog}))
        end
    end

  fun arraysOf (answers : (InternalArray.t list * 'r) list) =
    #1 (hd answers)

  fun sumOver ({blocks, ...} : Sweep.portion, count) =
    let val sum = ref 0
    in blocks (fn block => sum := !sum + count block); !sum
    end

  fun pack (source : Sweep.source, mask : InternalTerm.t, terms : InternalTerm.t list)
      : InternalArray.t list =
    let
      val kinds = map InternalTerm.kind terms
      val collect = collector kinds
      fun active ({mask, count, ...} : Fold.block) = Moves.countTrue (valOf mask, count)
      fun packBlock ({scratch, append} : sink) ({values, mask, count, ...} : Fold.block) =
        append (ListPair.foldl
                  (fn (kind, (from, into), _) =>
                     Moves.pack kind {from = from, mask = valOf mask, count = count, into = into})
                  0 (kinds, ListPair.zip (values, scratch)))
      fun work rank portion =
        collect (rank, sumOver (portion, active)) (#blocks portion o packBlock)
      val values = map (Fold.guarded (#domain source, SOME mask)) terms
    in
      arraysOf (Sweep.run (source, {values = values, mask = SOME mask, starts = NONE}) work)
    end

  fun totals (source : Sweep.source,
              fold as {inputs, outputs, absorb, emit, finish, ...} : 'state Fold.t)
      : InternalArray.t list =
    let
      val (collect, prefix) = (collector outputs, Sweep.prefix fold)

      (* No segment ends before the domain's first point. *)
      fun ends (block as {first, starts, count, ...} : Fold.block) =
        if first = 0 then ends (Sweep.drop (block, 1)) else Moves.countTrue (valOf starts, count)
      fun step (sink as {scratch, append} : sink)
               (state, block as {first, values, mask, starts, ...} : Fold.block) =
        if first = 0 then
          step sink (absorb (state, {first = 0, count = 1, values = values, mask = mask,
                                     starts = starts}),
                     Sweep.drop (block, 1))
        else emit (state, block, scratch) before append (ends block)

      fun work rank (portion as {first, count, points, ...} : Sweep.portion) =
        let
          val isLast = count > 0 andalso first + count = points
          val start = prefix rank portion
          fun close ({scratch, append} : sink) state =
            if isLast then (finish (state, scratch); append 1) else ()
        in
          collect (rank, sumOver (portion, ends) + (if isLast then 1 else 0))
                  (fn sink => Sweep.attempt (Sweep.through (portion, start) (step sink))
                                            (close sink))
        end
      val answers = Sweep.run (source, inputs) work
    in
      app (Sweep.outcome o #2) answers;
      arraysOf answers
    end
end
