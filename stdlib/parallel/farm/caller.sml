(* The process that calls a farm, as the boss of all. It must be within a Process.scope.

   A farm ends whenever the sequential program does, even if later tasks never end. Those could take
   every worker, while the earliest task lies in some stock. So a foreman gives back stock that does
   not move, and a worker in reserve takes the earliest task if no other has come for it. *)
signature INTERNAL_FARM_CALLER =
sig
  (* `work` is that of a worker's process. The rest is as for InternalFarmBoss. *)
  type ('w, 'r, 'v) setting =
    {kind : ('w, 'r, 'v) InternalFarmWork.kind, book : ('w, 'r, 'v) InternalFarmBook.t,
     plan : InternalFarmPlan.t, work : ('w, 'r, 'v) InternalFarmWork.link -> unit,
     replenish : int -> unit, elsewhere : unit -> int, tally : InternalFarmWork.tally,
     progress : InternalFarmProgress.t}

  (* Gives a function that hands out work and, unless all is then done, deals with one event. It
     gives whether there was more, and raises a failure once all before that is done. *)
  val start : ('w, 'r, 'v) setting -> unit -> bool
end

structure InternalFarmCaller :> INTERNAL_FARM_CALLER =
struct
  structure Book = InternalFarmBook
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Plan = InternalFarmPlan
  structure Pool = InternalFarmPool
  structure Work = InternalFarmWork

  type ('w, 'r, 'v) setting =
    {kind : ('w, 'r, 'v) Work.kind, book : ('w, 'r, 'v) Book.t, plan : Plan.t,
     work : ('w, 'r, 'v) Work.link -> unit, replenish : int -> unit, elsewhere : unit -> int,
     tally : Work.tally, progress : InternalFarmProgress.t}

  val mostWithoutForemen = 64
  val groupSize = 32

  (* The pool, and how many workers each of its members stands for. *)
  fun staffOf (kind, plan, workers) =
    if Plan.size plan <= mostWithoutForemen then (Pool.new (plan, fn _ => workers), 1)
    else
      let
        val groups = (Plan.size plan + groupSize - 1) div groupSize
        val foremen =
          Link.crew (InternalFarmForeman.work
                       {kind = kind, crew = workers,
                        groupOf = fn number => Plan.group (plan, groups, number)})
      in
        (Pool.new (Plan.foremen (plan, groups), fn n => if n < groups then foremen else workers),
         (Plan.size plan + groups - 1) div groups)
      end

  fun start ({kind, book, plan, work, replenish, elsewhere, tally, progress} : ('w, 'r, 'v) setting)
      : unit -> bool =
    let
      val (pool, capacity) = staffOf (kind, plan, Link.crew work)
      val {feed, await, rescue, isRescuing, ...} =
        InternalFarmBoss.new
          {kind = kind, book = book, pool = pool, capacity = capacity, isForeman = false,
           replenish = replenish, elsewhere = elsewhere, tally = tally, offer = ignore,
           share = fn () => Plan.shareAmong (plan, elsewhere () + Book.count book)}
      (* Work that grows reaches the workers in several steps, and none should wait for a start. *)
      val () = if capacity > 1 andalso isSome (#growth kind) then Pool.startAll pool else ()
      val rescueDue = ref Clock.never

      fun watchStock () =
        (rescueDue := Int.min (!rescueDue, Clock.now () + InternalFarmPace.stall);
         if Clock.now () < !rescueDue then [Clock.at (!rescueDue, ignore)] else (rescue (); []))

      fun wait timers = (ignore (await (timers @ InternalFarmProgress.update progress)); true)
    in
      fn () =>
        (feed {wanted = 0};
         case Book.front book of
           NONE => false
         | SOME (Book.Broken {failure, ...}) => InternalRuntime.resume failure
         | SOME (Book.Lot (Book.Stocked, _)) => wait (watchStock ())
         | SOME _ => (if isRescuing () then () else rescueDue := Clock.never; wait []))
    end
end
