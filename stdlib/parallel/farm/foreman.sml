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
  structure Link = InternalFarmLink
  structure Plan = InternalFarmPlan
  structure Queue = InternalFarmQueue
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

  (* ---- Results, which go up a block at a time ---- *)

  (* `left` counts the items that are neither finished nor given back. *)
  type 'result account = {start : int, count : int, left : int ref,
                          pieces : 'result Stock.piece Queue.t}

  (* Empties the queue into its longest runs. *)
  fun runsOf (merge : 'result list -> 'result) (pieces : 'result Stock.piece Queue.t) =
    let
      fun extend (start, stop, results) =
        case Queue.first pieces of
          SOME (next, {count, result = SOME result, failure = NONE, ...} : 'result Stock.piece) =>
            if next <> stop then close (start, stop, results)
            else (Queue.dropFirst pieces; extend (start, stop + count, result :: results))
        | _ => close (start, stop, results)
      and close (start, stop, results) =
        {start = start, count = stop - start, result = SOME (merge (rev results)), failure = NONE}
        handle failure => {start = start, count = 0, result = NONE,
                           failure = SOME (InternalFarmTask.failure failure)}
      fun collect runs =
        case Queue.first pieces of
          NONE => runs
        | SOME (start, {failure = NONE, ...}) => collect (extend (start, start, []) :: runs)
        | SOME (_, failed) => (Queue.dropFirst pieces; collect (failed :: runs))
    in
      collect []
    end

  (* The first account that holds the position is the one: items that were given back may return. *)
  fun ledger (merge : 'result list -> 'result) =
    let
      val accounts : 'result account list ref = ref []
      val ready = ref []
      val hasFailed = ref false

      fun release (account : 'result account) = ready := runsOf merge (#pieces account) @ !ready

      fun enter (start, count) =
        accounts := {start = start, count = count, left = ref count, pieces = Queue.new ()}
                    :: !accounts

      (* After a failure nothing waits for the rest of its block, which may never end. *)
      fun settle (position, count, piece : 'result Stock.piece option) =
        let
          fun holds ({start, count, ...} : 'result account) =
            start <= position andalso position < start + count
          val account as {left, pieces, ...} = valOf (List.find holds (!accounts))
        in
          Option.app (fn piece => (Queue.add (pieces, position, piece);
                                   hasFailed := (!hasFailed orelse isSome (#failure piece))))
                     piece;
          left := !left - count;
          if !hasFailed then List.app release (!accounts)
          else if !left = 0 then release account
          else ();
          if !left = 0 then accounts := List.filter (fn other => #left other <> left) (!accounts)
          else ()
        end
    in
      {enter = enter, settle = settle, ready = ready, hasFailed = hasFailed}
    end

  (* ---- Items ---- *)

  datatype request = None | Ahead | Idle

  fun manage (crew, merge, link : ('a order, 'result report) Link.t) plan =
    let
      val stock = Stock.new ()
      val {enter, settle, ready, hasFailed} = ledger merge
      val request = ref Idle
      val portion = ref 0
      val share = ref (Plan.ownShare ())
      val isRefused = ref false       (* its latest request ahead *)
      val due = ref NONE              (* when the pieces that are ready must go *)

      val {feed, await, busy, idle, appetite, chunkTime, ...} =
        Dispatch.new (plan, crew)
          {stock = stock, replenish = ignore, elsewhere = fn () => !portion,
           share = fn () => !share,
           finish = fn piece => settle (#start piece, #count piece, SOME piece)}

      fun obey (Grant grant) =
            (List.app (fn {start, items, blame} =>
                         (enter (start, Vector.length items);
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
            settle (start, Stock.size lot, NONE);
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

      fun isOverdue () =
        not (null (!ready)) andalso
        (busy () = 0 orelse !hasFailed orelse
         (case !due of
            SOME time => Clock.now () >= time
          | NONE => (due := SOME (Clock.now () + chunkTime ()); false)))

      fun converse () =
        let
          val () = if !request = Idle then () else feed ()
          val keepsStock =
            !request = Ahead orelse !request = None andalso (hasPlenty () orelse idle () > 0)
          val back = if keepsStock then [] else surrender []
          val request = nextRequest ()
        in
          if null back andalso not (isSome request) andalso not (isOverdue ()) then ()
          else (Link.report (link, {pieces = !ready, back = back, request = request});
                ready := [];
                due := NONE)
        end

      fun timers () =
        case !due of
          SOME time => [Clock.after (time - Clock.now (), ignore)]
        | NONE => []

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
