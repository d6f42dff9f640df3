(* A loop over numbered items, as its caller sees it: items go in, and the results of chunks come
   out. All of it must be within a Process.scope. *)
signature INTERNAL_FARM_LOOP =
sig
  (* `take n` gives up to n further items, and none at the end. If `length` is not known, it is
     called only a bounded way ahead. `finished` is told of items as they are done. *)
  type 'a source =
    {length : int option, take : int -> 'a vector, finished : int -> unit,
     progress : InternalFarmProgress.t}

  (* Waits for the next result; NONE is the end. If a task fails, it raises the exception of the
     earliest that does, once it has given the results of all before that. *)
  type 'result results = unit -> 'result option

  type ('a, 'state, 'result) fold = unit -> ('a, 'state, 'result) InternalFarmChunk.fold

  (* The second function is made in other processes, and joins the results of consecutive chunks. *)
  val inOrder : ('a, 'state, 'result) fold * (unit -> 'result list -> 'result) -> 'a source
                -> 'result results
  val asTheyCome : ('a, 'state, 'result) fold -> 'a source -> 'result results

  val app : ('result -> unit) -> 'result results -> unit
end

structure InternalFarmLoop :> INTERNAL_FARM_LOOP =
struct
  structure Dispatch = InternalFarmDispatch
  structure Foremen = InternalFarmForemen
  structure Plan = InternalFarmPlan
  structure Queue = InternalFarmQueue
  structure Stock = InternalFarmStock

  type 'a source =
    {length : int option, take : int -> 'a vector, finished : int -> unit,
     progress : InternalFarmProgress.t}
  type 'result results = unit -> 'result option
  type ('a, 'state, 'result) fold = unit -> ('a, 'state, 'result) InternalFarmChunk.fold

  (* For an input of unknown length: how many results may wait for an earlier one. *)
  val waitingChunksPerWorker = 6

  (* The state that the two kinds of delivery have in common. *)
  fun 'result begin ({length, take, finished, progress} : 'a source) =
    let
      val plan = Plan.forTasks length
      val stock = Stock.new ()
      val pieces : 'result Stock.piece Queue.t = Queue.new ()  (* finished, and not delivered *)
      val pieceCount = ref 0
      val taken = ref 0               (* these two count items *)
      val delivered = ref 0
      val exhausted = ref false

      (* An endless input is guessed to go on for as long again. *)
      fun untaken () =
        case length of
          SOME length => length - !taken
        | NONE => if !exhausted then 0 else !taken

      fun mayTake () =
        not (!exhausted) andalso !taken < Stock.horizon stock andalso
        (isSome length orelse !pieceCount < waitingChunksPerWorker * Plan.size plan)

      fun replenish most =
        if not (mayTake ()) then ()
        else
          let val items = VectorSlice.full (take most)
          in
            Stock.add (stock, {start = !taken, items = items, blame = InternalFarmBlame.none});
            taken := !taken + VectorSlice.length items;
            exhausted := (VectorSlice.isEmpty items orelse length = SOME (!taken))
          end

      fun finish (piece : 'result Stock.piece) =
        (Queue.add (pieces, #start piece, piece);
         pieceCount := !pieceCount + 1;
         finished (#count piece))

      (* The earliest finished piece, if its start is wanted. *)
      fun deliver isWanted =
        case Queue.first pieces of
          SOME (start, piece) =>
            if not (isWanted (start = !delivered)) then NONE
            else
              (Queue.dropFirst pieces;
               pieceCount := !pieceCount - 1;
               delivered := !delivered + #count piece;
               SOME piece)
        | NONE => NONE

      (* Gives false if there is nothing more to wait for. *)
      fun advance (feed, await) =
        (feed ();
         not (!exhausted andalso !delivered = !taken) andalso
         (await (InternalFarmProgress.update progress); true))
    in
      {plan = plan, deliver = deliver, advance = advance,
       ends = {stock = stock, replenish = replenish, finish = finish,
               elsewhere = fn () => untaken () div Plan.size plan,
               share = fn () => Plan.shareAmong (plan, untaken () + Stock.count stock)}}
    end

  fun crewOf fold = InternalFarmLink.crew (InternalFarmChunk.work fold)

  fun inOrder (fold : ('a, 'state, 'result) fold, merge : unit -> 'result list -> 'result)
              (source : 'a source) : 'result results =
    let
      val {plan, deliver, advance, ends} = begin source
      val crew = crewOf fold
      val {feed, await} =
        if Foremen.areNeeded plan then Foremen.new (plan, crew, merge) ends
        else let val {feed, await, ...} = Dispatch.new (plan, crew) ends
             in {feed = feed, await = await} end
      val failure = ref NONE
      fun next () =
        (Option.app InternalRuntime.resume (!failure);
         case deliver (fn isNext => isNext) of
           SOME piece =>
             (failure := #failure piece; if isSome (#result piece) then #result piece else next ())
         | NONE => if advance (feed, await) then next () else NONE)
    in
      next
    end

  fun asTheyCome (fold : ('a, 'state, 'result) fold) (source : 'a source) : 'result results =
    let
      val {plan, deliver, advance, ends as {stock, ...}} = begin source
      val {feed, await, holdsBefore, ...} = Dispatch.new (plan, crewOf fold) ends
      val earliest = ref NONE
      fun note ({start, count, failure, ...} : 'result Stock.piece) =
        if isSome failure andalso start + count = Stock.horizon stock then earliest := failure
        else ()
      fun raiseIfSettled failure =
        if holdsBefore (Stock.horizon stock) orelse isSome (Stock.first stock) then ()
        else InternalRuntime.resume failure
      fun next () =
        case deliver (fn _ => true) of
          SOME piece => (note piece; if isSome (#result piece) then #result piece else next ())
        | NONE =>
            (Option.app raiseIfSettled (!earliest);
             if advance (feed, await) then next () else NONE)
    in
      next
    end

  fun app (deliver : 'result -> unit) (next : 'result results) : unit =
    case next () of
      SOME result => (deliver result; app deliver next)
    | NONE => ()
end
