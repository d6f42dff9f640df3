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

  (* Adds so many results to a rank's, which the function writes to a place in each array's kind.
     It may write one more. *)
  type 'r append = int * (Fold.place list -> 'r) -> 'r

  (* For the positions from `first` to `past`. Those in the rank's own pieces go in place. *)
  fun appender (arrays, first, past) backlog : 'r append =
    let
      val next = ref first
      val pieces = List.mapPartial InternalArray.piece arrays
      val (ownFirst, ownPast) =
        case pieces of
          {rows, ...} :: _ => (#first rows, Int.min (past, #first rows + #count rows))
        | [] => (0, 0)
      fun inPlace write = write (map (fn {data, ...} => (data, !next - ownFirst)) pieces)
      fun sent (count, write) =
        let
          fun scratch array = (InternalBuffer.new (InternalArray.kind array, count + 1), 0)
          val places = map scratch arrays
          fun send (array, place) =
            InternalTransfer.putRun backlog (array, {first = !next, count = count}, place)
        in
          write places before ListPair.app send (arrays, places)
        end
    in
      fn (count, write) =>
        (if !next >= ownFirst andalso !next + count < ownPast then inPlace write
         else sent (count, write))
        before next := !next + count
    end

  (* For all ranks: each says how many results it has, and appends them. Rank 0 gets the arrays,
     which it makes. *)
  fun collector kinds =
    let val (counts, made) = (Ranks.topic (), Ranks.topic ())
    in
      fn (rank, count) => fn produce =>
        let
          val past = Ranks.scan (rank, counts) op+ count
          val total = Ranks.reduce (rank, counts) 0 op+ count
          fun new kind = InternalArray.blank {kind = kind, shape = [valOf total], hints = []}
          val arrays = Ranks.broadcast (rank, made) 0 (fn () => map new kinds)
        in
          (if Ranks.id rank = 0 then arrays else [],
           Backlog.within (produce o appender (arrays, past - count, past)))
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
      fun packBlock append (block as {values, mask, count, ...} : Fold.block) =
        let
          fun move (kind, (from, into)) =
            Moves.pack kind {from = from, mask = valOf mask, count = count, into = into}
        in
          append (active block,
                  fn places => ListPair.app move (kinds, ListPair.zip (values, places)))
        end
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
      fun step append (state, block as {first, values, mask, starts, ...} : Fold.block) =
        if first > 0 then append (ends block, fn places => emit (state, block, places))
        else
          let val head = {first = 0, count = 1, values = values, mask = mask, starts = starts}
          in step append (absorb (state, head), Sweep.drop (block, 1))
          end

      fun work rank (portion as {first, count, points, ...} : Sweep.portion) =
        let
          val isLast = count > 0 andalso first + count = points
          val start = prefix rank portion
          fun close append state =
            if isLast then ignore (append (1, fn places => (finish (state, places); state))) else ()
          fun produce append =
            Sweep.attempt (Sweep.through (portion, start) (step append)) (close append)
        in
          collect (rank, sumOver (portion, ends) + (if isLast then 1 else 0)) produce
        end
      val answers = Sweep.run (source, inputs) work
    in
      app (Sweep.outcome o #2) answers;
      arraysOf answers
    end
end
