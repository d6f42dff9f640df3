(* A foreman is the boss of one group of a large farm's workers, and one of the caller's staff. So
   the caller deals with few processes, and in large lots. *)
signature INTERNAL_FARM_FOREMAN =
sig
  (* `groupOf` is given the foreman's number. *)
  val work : {kind : ('w, 'r, 'v) InternalFarmWork.kind, crew : ('w, 'r, 'v) InternalFarmWork.crew,
              groupOf : int -> InternalFarmPlan.t}
             -> ('w, 'r, 'v) InternalFarmWork.link -> unit
end

structure InternalFarmForeman :> INTERNAL_FARM_FOREMAN =
struct
  structure Book = InternalFarmBook
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Pace = InternalFarmPace
  structure Work = InternalFarmWork

  (* It asks for this many chunks for each worker, when its stock is down to one. *)
  val chunksAhead = 3

  (* How long some things wait for another reason to report, given the time of a chunk: idle
     workers, who may yet get work from their fellows; a lot that is done; and any progress. *)
  fun hungerWait chunkTime = chunkTime div 10
  fun outcomeWait chunkTime = chunkTime div 2
  fun progressWait chunkTime = 16 * chunkTime

  (* It meets a Want with at most so many lots for each who wants. *)
  val lotsPerWant = 8

  (* While it has fewer busy workers than this, the work is still spreading over the machine. *)
  val fewBusy = 4

  (* What it has asked for since the last grant. *)
  datatype asking = Nothing | Ahead | Idle

  fun manage (kind : ('w, 'r, 'v) Work.kind, pool, link : ('w, 'r, 'v) Work.link) =
    let
      val book = Book.new (kind, NONE)
      val {enter, settle} = InternalFarmAccounts.new (kind, book)
      val tally = {tasks = ref 0, weight = ref 0}
      val left = ref 0
      val share = ref (InternalFarmPlan.ownShare ())
      val grants = ref 0
      val asking = ref Idle
      val told = ref 0                (* the weight that its boss takes it to hold *)
      val wanted = ref 0
      val hungerDue = ref Clock.never
      val outcomeDue = ref Clock.never
      val progressDue = ref Clock.never

      val {feed, await, hear, busy, idle, appetite, chunkTime, grantedAt, ...} =
        InternalFarmBoss.new
          {kind = kind, book = book, pool = pool, capacity = 1, isForeman = true,
           replenish = ignore, elsewhere = fn () => !left, share = fn () => !share, tally = tally,
           offer = fn value => Link.report (link, Work.Offer value)}

      fun obey (Work.Grant {lots, terms, news}) =
            (List.app enter lots;
             told := Book.weight book;
             Option.app hear news;
             left := #left terms;
             share := #share terms;
             grants := !grants + 1;
             asking := Nothing;
             wanted := 0)
        | obey (Work.Want others) = (wanted := others; left := 0)
        | obey (Work.News value) = hear value

      fun bringForward (due, wait) = due := Int.min (!due, Clock.now () + wait)
      fun hasStock () = isSome (Book.first book)
      fun stallDue () = grantedAt () + Pace.stall

      (* These two give whether any stock is to go back. A lot with no weight is not worth it. *)
      fun spare () =
        !wanted > 0 andalso hasStock () andalso
        Book.giveBack (book, {lots = lotsPerWant * !wanted, least = 1}) andalso (wanted := 0; true)

      fun surrender () =
        hasStock () andalso (while Book.giveBack (book, {lots = 1, least = 0}) do (); true)

      (* With no cell of its own left alive, it still does some work on those of others. *)
      fun nextRequest isStalled =
        let
          val hungry = if busy () = 0 then Int.max (1, idle ()) else idle ()
          fun ask (what, hungry) =
            (asking := what;
             SOME {grants = !grants, idle = hungry, tasks = chunksAhead * appetite (),
                   chunk = chunksAhead * appetite ()})
        in
          if hungry = 0 orelse hasStock () orelse !asking = Idle then hungerDue := Clock.never
          else bringForward (hungerDue, if busy () = 0 then 0 else hungerWait (chunkTime ()));
          if Clock.now () >= !hungerDue then (hungerDue := Clock.never; ask (Idle, hungry))
          else if !asking = Nothing andalso not isStalled andalso
                  Book.count book < Int.min (appetite (), !left div chunksAhead)
          then ask (Ahead, 0)
          else NONE
        end

      fun noteOutcomes () =
        (if not (Book.hasOutcome book) then ()
         else bringForward (outcomeDue, outcomeWait (chunkTime ()));
         if !outcomeDue < Clock.never andalso (busy () = 0 orelse Book.hasFailure book) then
           outcomeDue := 0
         else ())

      (* Its boss asks those for work who hold the most. *)
      fun hasShrunk () = idle () = 0 andalso Book.weight book < !told - !told div 3

      fun tell (lots, request) =
        (told := Book.weight book;
         outcomeDue := Clock.never;
         Work.report (link, tally) {lots = lots, request = request, holds = SOME (!told)})

      fun converse () =
        let
          val hasSpared =
            !wanted > 1 andalso busy () < fewBusy andalso Book.count book > 1 andalso spare ()
          val () = (feed {wanted = !wanted}; noteOutcomes ())
          val now = Clock.now ()
          val isStalled = now >= stallDue ()
          val isSparing = isStalled andalso surrender () orelse spare () orelse hasSpared
          val request = nextRequest isStalled
        in
          if now >= !progressDue then
            (progressDue := Clock.never; tell (settle {all = true}, request))
          else if isSparing orelse isSome request orelse now >= !outcomeDue orelse hasShrunk () then
            tell (if isSparing orelse !outcomeDue < Clock.never then settle {all = false} else [],
                  request)
          else ()
        end

      fun timers () =
        let val due = Int.min (!hungerDue, Int.min (!outcomeDue, !progressDue))
            val due = if hasStock () then Int.min (due, stallDue ()) else due
        in if due = Clock.never then [] else [Clock.at (due, ignore)] end

      fun serve () =
        (case Link.poll link of
           SOME order => obey order
         | NONE =>
             if await (Link.onOrder (link, obey) :: timers ()) then
               bringForward (progressDue, progressWait (chunkTime ()))
             else ();
         converse ();
         serve ())
    in
      if isSome (#growth kind) then InternalFarmPool.startAll pool else ();
      serve ()
    end

  fun work {kind : ('w, 'r, 'v) Work.kind, crew : ('w, 'r, 'v) Work.crew,
            groupOf : int -> InternalFarmPlan.t}
           (link : ('w, 'r, 'v) Work.link) : unit =
    Process.scope (fn () =>
      manage (kind, InternalFarmPool.new (groupOf (Link.number link), fn _ => crew), link))
end
