(* The caller's side of a loop that has foremen. It keeps every item until it has the result, and so
   can give those of a dead foreman to the next. *)
signature INTERNAL_FARM_FOREMEN =
sig
  (* Whether so many workers would be too much for one process to serve. *)
  val areNeeded : InternalFarmPlan.t -> bool

  val new : InternalFarmPlan.t * ('a, 'result) InternalFarmDispatch.crew
            * (unit -> 'result list -> 'result)
            -> ('a, 'result) InternalFarmDispatch.ends
            -> {feed : unit -> unit, await : unit Channel.choice list -> unit}
end

structure InternalFarmForemen :> INTERNAL_FARM_FOREMEN =
struct
  structure Blame = InternalFarmBlame
  structure Dispatch = InternalFarmDispatch
  structure Foreman = InternalFarmForeman
  structure Plan = InternalFarmPlan
  structure Pool = InternalFarmPool
  structure Stock = InternalFarmStock

  val mostWithoutForemen = 64
  val groupSize = 32

  (* What a foreman gets ahead of need is at most this small a part of its portion. *)
  val grantsPerPortion = 4

  fun areNeeded (plan : Plan.t) : bool = Plan.size plan > mostWithoutForemen

  type request = {idle : int, ahead : int}

  (* `hasPlenty` is what it was last told. *)
  type 'a foreman =
    {number : int, held : 'a Stock.lot list ref, request : request option ref,
     isStarted : bool ref, hasPlenty : bool ref}

  (* Removes a range from the lot that holds it, and gives its items. *)
  fun extract (held : 'a Stock.lot list ref, start, count) =
    let
      fun holds (lot : 'a Stock.lot) =
        #start lot <= start andalso start < #start lot + Stock.size lot
      val (found, others) = List.partition holds (!held)
      val (earlier, rest) = Stock.split (hd found, start - #start (hd found))
      val (range, later) = Stock.split (rest, count)
    in
      held := List.filter (fn lot => Stock.size lot > 0) [earlier, later] @ others;
      #items range
    end

  fun new (plan : Plan.t, crew : ('a, 'result) Dispatch.crew,
           merge : unit -> 'result list -> 'result)
          ({stock, replenish, elsewhere, share, finish} : ('a, 'result) Dispatch.ends) =
    let
      val groups = (Plan.size plan + groupSize - 1) div groupSize
      val pool = Pool.new (Plan.foremen (plan, groups),
                           InternalFarmLink.crew (Foreman.work {crew = crew, merge = merge}))
      fun groupOf number = Plan.group (plan, groups, number)
      fun firstRequest number = SOME {idle = Plan.size (groupOf number), ahead = 0}
      val foremen : 'a foreman vector =
        Vector.tabulate (groups, fn number =>
          {number = number, held = ref [], request = ref (firstRequest number),
           isStarted = ref false, hasPlenty = ref false})
      val asking = ref (Vector.foldr op:: [] foremen)  (* all who have a request *)
      val anyHasPlenty = ref false

      fun portion () = elsewhere () + Stock.count stock div Plan.size plan

      fun fromStock wanted =
        if wanted = 0 orelse not (isSome (Stock.first stock)) then []
        else let val lot = Stock.take (stock, wanted)
             in lot :: fromStock (wanted - Stock.size lot) end

      (* The input is asked only once, since it may be slow to come. *)
      fun gather wanted =
        (if Stock.count stock < wanted then replenish (wanted - Stock.count stock) else ();
         fromStock wanted)

      fun grant ({number, held, request, isStarted, hasPlenty} : 'a foreman, lots) =
        let
          fun blockOf {start, items, blame} =
            {start = start, items = VectorSlice.vector items, blame = blame}
          val order =
            Foreman.Grant {blocks = map blockOf lots, portion = portion (), share = share ()}
        in
          if !isStarted then () else Pool.send (pool, number, Foreman.Start (groupOf number));
          if List.exists (fn lot => Blame.count (#blame lot) > 0) lots then
            Pool.sendSuspect (pool, number, order)
          else Pool.send (pool, number, order);
          isStarted := true;
          held := lots @ !held;
          request := NONE;
          hasPlenty := Foreman.isPlenty {portion = portion ()};
          anyHasPlenty := (!anyHasPlenty orelse !hasPlenty)
        end

      (* Gives whether the request is answered. Items wait in a foreman's stock only behind earlier
         ones. *)
      fun answer (foreman as {held, request, ...} : 'a foreman) =
        let
          val {idle, ahead} = valOf (!request)
          val mayWait =
            Foreman.isPlenty {portion = portion ()} andalso
            (idle > 0 orelse
             (case Stock.first stock of
                SOME next => List.all (fn lot => #start lot < #start next) (!held)
              | NONE => true))
          val fair = portion () * groupSize div grantsPerPortion
          val lots = gather (idle + (if mayWait then Int.min (ahead, fair) else 0))
        in
          (idle = 0 orelse not (null lots)) andalso (grant (foreman, lots); true)
        end

      fun reclaim ({number, hasPlenty, ...} : 'a foreman) =
        if !hasPlenty then (hasPlenty := false; Pool.send (pool, number, Foreman.Scarce)) else ()

      fun feed () =
        case !asking of
          [] => ()
        | foreman :: others =>
            if answer foreman then (asking := others; feed ())
            else if !anyHasPlenty then (anyHasPlenty := false; Vector.app reclaim foremen)
            else ()

      fun ask (foreman as {request, ...} : 'a foreman, wanted) =
        (if isSome (!request) then () else asking := foreman :: !asking;
         request := wanted)

      fun accept (foreman as {held, ...} : 'a foreman, {pieces, back, request}) =
        let
          fun takeBack {start, count, blame} =
            Stock.add (stock, {start = start, items = extract (held, start, count), blame = blame})
          fun takeIn (piece as {start, count, failure, ...} : 'result Stock.piece) =
            (ignore (extract (held, start, count));
             if isSome failure then Stock.cutOff (stock, start + count) else ();
             finish piece)
        in
          List.app takeBack back;
          List.app takeIn pieces;
          if isSome request then ask (foreman, request) else ()
        end

      fun mourn (foreman as {number, held, isStarted, hasPlenty, ...} : 'a foreman, death) =
        (List.app (fn lot => Option.app finish (Stock.recover (stock, lot, death)))
                  (!held);
         held := [];
         isStarted := false;
         hasPlenty := false;
         ask (foreman, firstRequest number))

      fun await choices =
        case Pool.receive (pool, choices) of
          Pool.Report (number, report) => accept (Vector.sub (foremen, number), report)
        | Pool.Died (number, death) => mourn (Vector.sub (foremen, number), death)
        | Pool.Other => ()
    in
      {feed = feed, await = await}
    end
end
