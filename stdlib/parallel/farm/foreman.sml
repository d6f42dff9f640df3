(* A foreman runs one group of a large loop's workers, so that the caller deals only in blocks of
   items, and with few processes.

   It has at most one request outstanding. A request for idle workers is answered once there are
   items, and until then the foreman gives back whatever its workers do; so those workers take the
   earliest items of the whole loop. A request ahead of need is answered at once. While items are
   scarce it asks for none ahead, and keeps none in stock. *)
signature INTERNAL_FARM_FOREMAN =
sig
  type 'a block = {start : int, items : 'a vector, blame : InternalFarmBlame.t}

  (* The first order is a Start, and counts as a request for all the workers. `portion` is what is
     left for each worker of the loop. *)
  datatype 'a order =
      Start of InternalFarmPlan.t
    | Grant of {blocks : 'a block list, portion : int, share : InternalFarmPlan.share}
    | Scarce

  val isPlenty : {portion : int} -> bool

  (* No piece or range spans two blocks. *)
  type 'result report =
    {pieces : 'result InternalFarmStock.piece list,
     back : {start : int, count : int, blame : InternalFarmBlame.t} list,
     request : {idle : int, ahead : int} option}

  (* `merge` is made in the foreman, and joins the results of consecutive chunks. *)
  val work : {crew : ('a, 'result) InternalFarmDispatch.crew,
              merge : unit -> 'result list -> 'result}
             -> ('a order, 'result report) InternalFarmLink.t -> unit
end

structure InternalFarmForeman :> INTERNAL_FARM_FOREMAN =
struct
  structure Clock = InternalFarmClock
  structure Dispatch = InternalFarmDispatch
  structure Ledger = InternalFarmLedger
  structure Link = InternalFarmLink
  structure Plan = InternalFarmPlan
  structure Stock = InternalFarmStock

  type 'a block = {start : int, items : 'a vector, blame : InternalFarmBlame.t}

  datatype 'a order =
      Start of Plan.t
    | Grant of {blocks : 'a block list, portion : int, share : Plan.share}
    | Scarce

  type 'result report =
    {pieces : 'result Stock.piece list,
     back : {start : int, count : int, blame : InternalFarmBlame.t} list,
     request : {idle : int, ahead : int} option}

  fun isPlenty {portion : int} : bool = portion >= 2

  (* It asks for this many chunks for each worker, when its stock is down to one. *)
  val chunksAhead = 3

  (* A result waits for the rest of its block, which may never end, for this many chunks' time. *)
  val longestWait = 16

  datatype request = None | Ahead | Idle

  fun manage (crew, merge, link : ('a order, 'result report) Link.t) plan =
    let
      val stock = Stock.new ()
      val ledger = Ledger.new merge
      val request = ref Idle
      val portion = ref 0
      val share = ref (Plan.ownShare ())
      val isRefused = ref false       (* its latest request ahead *)

      val {feed, await, busy, idle, appetite, chunkTime, ...} =
        Dispatch.new (plan, crew)
          {stock = stock, replenish = ignore, elsewhere = fn () => !portion,
           share = fn () => !share, finish = fn piece => Ledger.finish (ledger, piece)}

      fun obey (Grant grant) =
            (List.app (fn {start, items, blame} =>
                         (Ledger.enter (ledger, {start = start, count = Vector.length items});
                          Stock.add (stock, {start = start, items = VectorSlice.full items,
                                             blame = blame})))
                      (#blocks grant);
             request := None;
             isRefused := null (#blocks grant);
             portion := #portion grant;
             share := #share grant)
        | obey _ = portion := 0

      fun surrender back =
        if not (isSome (Stock.first stock)) then back
        else
          let val lot as {start, blame, ...} = Stock.take (stock, Stock.count stock)
          in
            Ledger.giveBack (ledger, {start = start, count = Stock.size lot});
            surrender ({start = start, count = Stock.size lot, blame = blame} :: back)
          end

      fun hasPlenty () = isPlenty {portion = !portion}

      (* With no cell of its own left alive, it still does some work on those of others. *)
      fun nextRequest () =
        let val hungry = if busy () = 0 then Int.max (1, idle ()) else idle ()
            fun ask (kind, hungry) =
              (request := kind; SOME {idle = hungry, ahead = chunksAhead * appetite ()})
        in
          if !request <> None then NONE
          else if hungry > 0 andalso not (isSome (Stock.first stock)) then ask (Idle, hungry)
          else if hasPlenty () andalso not (!isRefused) andalso Stock.count stock < appetite ()
          then ask (Ahead, 0)
          else NONE
        end

      (* Results that are ready wait a little for some other reason to report. *)
      fun readyDue () = Option.map (fn since => since + chunkTime ()) (Ledger.readySince ledger)
      fun waitingDue () =
        Option.map (fn since => since + longestWait * chunkTime ()) (Ledger.waitingSince ledger)
      fun hasCome (SOME time) = Clock.now () >= time
        | hasCome NONE = false

      fun hasNews () =
        (if hasCome (waitingDue ()) then Ledger.stopWaiting ledger else ();
         isSome (readyDue ()) andalso
         (busy () = 0 orelse Ledger.hasFailure ledger orelse hasCome (readyDue ())))

      fun converse () =
        let
          val () = if !request = Idle then () else feed ()
          val keepsStock =
            !request = Ahead orelse !request = None andalso (hasPlenty () orelse idle () > 0)
          val back = if keepsStock then [] else surrender []
          val request = nextRequest ()
        in
          if hasNews () orelse isSome request orelse not (null back) then
            Link.report (link, {pieces = Ledger.takeReady ledger, back = back, request = request})
          else ()
        end

      fun timers () =
        List.mapPartial (Option.map (fn time => Clock.after (time - Clock.now (), ignore)))
                        [readyDue (), waitingDue ()]

      fun serve () =
        (case Link.poll link of
           SOME order => obey order
         | NONE => await (Link.onOrder (link, obey) :: timers ());
         converse ();
         serve ())
    in
      serve ()
    end

  fun work {crew : ('a, 'result) Dispatch.crew, merge : unit -> 'result list -> 'result}
           (link : ('a order, 'result report) Link.t) : unit =
    case Link.receive link of
      Start plan => Process.scope (fn () => manage (crew, merge (), link) plan)
    | _ => raise Match
end
