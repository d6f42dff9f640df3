(* Deals a loop's items out to the workers of one pool, in chunks that are sized by their reports.

   Invariant: a worker is only ever sent the earliest items in stock, and only if they come after
   all that it holds itself. Whenever a worker comes free or dies, one takes the earliest. So the
   earliest unfinished item never waits for a later one, and the loop ends whenever the sequential
   one does.

   A chunk under which a cell has died is run again with no other behind it, and after two deaths
   an item at a time, so that the third is laid to the right task. *)
signature INTERNAL_FARM_DISPATCH =
sig
  (* `replenish n` may add up to n further items to the stock. `elsewhere` guesses how many there
     are to come for each worker, beyond the stock. *)
  type ('a, 'result) ends =
    {stock : 'a InternalFarmStock.t,
     replenish : int -> unit,
     elsewhere : unit -> int,
     share : unit -> InternalFarmPlan.share,
     finish : 'result InternalFarmStock.piece -> unit}

  type ('a, 'result) crew =
    ('a InternalFarmChunk.order, 'result InternalFarmChunk.report) InternalFarmLink.crew

  type t =
    {feed : unit -> unit,                           (* sends what can be sent *)
     await : unit Channel.choice list -> unit,      (* deals with one event *)
     holdsBefore : int -> bool,
     busy : unit -> int,                            (* these two count workers *)
     idle : unit -> int,
     appetite : unit -> int,                        (* the items of one chunk for every worker *)
     chunkTime : unit -> int}

  val new : InternalFarmPlan.t * ('a, 'result) crew -> ('a, 'result) ends -> t
end

structure InternalFarmDispatch :> INTERNAL_FARM_DISPATCH =
struct
  structure Blame = InternalFarmBlame
  structure Chunk = InternalFarmChunk
  structure Clock = InternalFarmClock
  structure Plan = InternalFarmPlan
  structure Pool = InternalFarmPool
  structure Stock = InternalFarmStock

  type ('a, 'result) ends =
    {stock : 'a Stock.t, replenish : int -> unit, elsewhere : unit -> int,
     share : unit -> Plan.share, finish : 'result Stock.piece -> unit}

  type ('a, 'result) crew = ('a Chunk.order, 'result Chunk.report) InternalFarmLink.crew

  type t =
    {feed : unit -> unit, await : unit Channel.choice list -> unit, holdsBefore : int -> bool,
     busy : unit -> int, idle : unit -> int, appetite : unit -> int, chunkTime : unit -> int}

  (* `held` is oldest first. `itemTime` is by its latest report. *)
  type 'a worker =
    {number : int, round : int ref, held : 'a Stock.lot list ref, size : int ref,
     itemTime : int ref}

  (* A chunk is at most this small a part of a worker's portion of what is left. *)
  val chunksPerPortion = 8

  (* A chunk lasts as long as to send this many orders to every worker, so that the sender is mostly
     idle. *)
  val ordersPerChunk = 24

  (* A worker gives back what it holds once a chunk has taken this many times too long. *)
  val overrun = 3

  (* A worker is sent its next chunk before it needs it, unless an item takes this many chunks'
     time. The wait for it then matters less than to have it stuck behind a slow one. *)
  val slowItem = 6

  val firstLoneSize = 256

  fun new (plan : Plan.t, crew : ('a, 'result) crew)
          ({stock, replenish, elsewhere, share, finish} : ('a, 'result) ends) : t =
    let
      val pool = Pool.new (plan, crew)
      val workerCount = Plan.size plan
      val firstSize = if workerCount = 1 then firstLoneSize else 1
      val workers : 'a worker vector =
        Vector.tabulate (workerCount, fn number =>
          {number = number, round = ref 0, held = ref [], size = ref firstSize, itemTime = ref 0})
      val appetite = ref (workerCount * firstSize)
      val busy = ref 0
      val freed = ref 0               (* workers that have come free since the stock was empty *)
      val reporter = ref NONE         (* who may be due a chunk in advance *)
      val orderTime = ref NONE        (* the least that sending an order has taken *)

      fun chunkTime () =
        Int.max (Chunk.leastTime, ordersPerChunk * workerCount * getOpt (!orderTime, 0))

      fun portion () = elsewhere () + Stock.count stock div workerCount
      fun fairSize () = portion () div chunksPerPortion

      fun isSuspect (lot : 'a Stock.lot) = Blame.count (#blame lot) > 0

      (* Chunks shrink towards the end, but not so far that the sender could not keep up. *)
      fun sizeFor ({size, ...} : 'a worker) =
        let val least = Int.min (portion (), !size div chunksPerPortion)
        in
          if workerCount = 1 then !size
          else Int.max (Int.max (1, least), Int.min (!size, fairSize ()))
        end

      fun assign ({number, round, held, size, itemTime} : 'a worker, lot : 'a Stock.lot) =
        let
          val began = Clock.now ()
          val expected =
            Int.max (Chunk.leastTime, Stock.size lot * Int.max (!itemTime, chunkTime () div !size))
          val order = {round = !round, share = share (), patience = overrun * expected,
                       start = #start lot, items = VectorSlice.vector (#items lot)}
        in
          if isSuspect lot then Pool.sendSuspect (pool, number, order)
          else Pool.send (pool, number, order);
          orderTime := SOME (Int.min (Clock.since began, getOpt (!orderTime, Clock.millisecond)));
          held := !held @ [lot]
        end

      (* Sends the worker a chunk, if there is one for it. *)
      fun feedOne (worker as {held, ...} : 'a worker) : bool =
        let
          val size = sizeFor worker
          fun mayFollow lot earlier =
            #start earlier < #start lot andalso not (isSuspect earlier orelse isSuspect lot)
        in
          if isSome (Stock.first stock) then () else replenish size;
          case Stock.first stock of
            NONE => false
          | SOME lot =>
              List.all (mayFollow lot) (!held) andalso
              (assign (worker, Stock.take (stock, if Blame.isLastChance (#blame lot) then 1
                                                  else size));
               true)
        end

      fun feedIdle () =
        (if isSome (Stock.first stock) then () else freed := 0;
         case Pool.hire (pool, {urgent = !freed > 0 orelse !busy = 0}) of
           NONE => ()
         | SOME number =>
             if feedOne (Vector.sub (workers, number)) then
               (busy := !busy + 1; freed := Int.max (0, !freed - 1); feedIdle ())
             else Pool.rest (pool, number))

      (* Near the end, a chunk that waits behind a slow item would leave other workers idle. *)
      fun prefetch (worker as {number, held, itemTime, ...} : 'a worker) =
        if !itemTime < slowItem * chunkTime () andalso length (!held) = 1 andalso
           fairSize () > 0 andalso not (Pool.isAway (pool, number))
        then ignore (feedOne worker)
        else ()

      fun feed () = (feedIdle (); Option.app prefetch (!reporter); reporter := NONE)

      fun release ({number, held, ...} : 'a worker) =
        (held := []; busy := !busy - 1; freed := !freed + 1; Pool.rest (pool, number))

      fun retime ({size, itemTime, ...} : 'a worker, report : 'result Chunk.report) =
        let val next = Chunk.nextSize ({time = chunkTime (), former = !size}, report)
        in
          appetite := !appetite + next - !size;
          size := next;
          itemTime := #time report div Int.max (1, #count report)
        end

      fun accept (worker as {round, held, ...} : 'a worker,
                  report as {count, result, ending, ...} : 'result Chunk.report) =
        let
          val lot as {start, ...} = hd (!held)
          val later = tl (!held)
          fun recall () =
            (List.app (fn lot => Stock.add (stock, lot)) (#2 (Stock.split (lot, count)) :: later);
             round := !round + 1;
             release worker)
          val failure =
            case ending of
              Chunk.Complete => (if null later then release worker else held := later; NONE)
            | Chunk.Overran => (recall (); NONE)
            | Chunk.Failed failure => (recall (); Stock.cutOff (stock, start + count); SOME failure)
        in
          retime (worker, report);
          reporter := SOME worker;
          finish {start = start, count = count, result = result, failure = failure}
        end

      fun mourn (worker as {round, held, ...} : 'a worker, death) =
        let val lost = !held
        in
          round := 0;
          if null lost then () else release worker;
          List.app (fn lot => Option.app finish (Stock.recover (stock, lot, death))) lost
        end

      fun await choices =
        case Pool.receive (pool, choices) of
          Pool.Report (number, report) => accept (Vector.sub (workers, number), report)
        | Pool.Died (number, death) => mourn (Vector.sub (workers, number), death)
        | Pool.Other => ()

      fun holdsBefore position =
        Vector.exists (fn worker => List.exists (fn lot => #start lot < position) (!(#held worker)))
                      workers
    in
      {feed = feed, await = await, holdsBefore = holdsBefore, busy = fn () => !busy,
       idle = fn () => Pool.idleCount pool, appetite = fn () => !appetite, chunkTime = chunkTime}
    end
end
