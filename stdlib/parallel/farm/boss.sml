(* Deals the work of a book out to the staff of one pool, who are all workers or all foremen.

   Each is granted the earliest work in stock: as much as it asks for, but less towards the end.
   When some are idle and there is none, the others are asked to give back what they have not begun.

   A lot under which a cell has died is run with no other, and after two deaths a task at a time, so
   that the third is laid to the right task. *)
signature INTERNAL_FARM_BOSS =
sig
  (* `capacity` is the number of workers under each of the staff. `replenish n` may add up to n
     tasks to the stock, and `elsewhere` guesses how many are to come beyond it. `offer` is told of
     each better value that comes from below. *)
  type ('w, 'r, 'v) setting =
    {kind : ('w, 'r, 'v) InternalFarmWork.kind,
     book : ('w, 'r, 'v) InternalFarmBook.t,
     pool : (('w, 'v) InternalFarmWork.order, ('w, 'r, 'v) InternalFarmWork.report)
            InternalFarmPool.t,
     capacity : int,
     isForeman : bool,
     replenish : int -> unit,
     elsewhere : unit -> int,
     share : unit -> InternalFarmPlan.share,
     tally : InternalFarmWork.tally,
     offer : 'v -> unit}

  type 'v t =
    {feed : {wanted : int} -> unit,                 (* also seeks work for so many others *)
     await : unit Channel.choice list -> bool,      (* one event; gives whether the book changed *)
     hear : 'v -> unit,
     rescue : unit -> unit,                         (* has the pool's reserve take a task *)
     isRescuing : unit -> bool,
     busy : unit -> int,                            (* these two count staff *)
     idle : unit -> int,
     appetite : unit -> int,                        (* the tasks of one lot for each *)
     chunkTime : unit -> int,
     grantedAt : unit -> int}

  val new : ('w, 'r, 'v) setting -> 'v t
end

structure InternalFarmBoss :> INTERNAL_FARM_BOSS =
struct
  structure Blame = InternalFarmBlame
  structure Book = InternalFarmBook
  structure Clock = InternalFarmClock
  structure Pace = InternalFarmPace
  structure Pool = InternalFarmPool
  structure Work = InternalFarmWork

  type ('w, 'r, 'v) setting =
    {kind : ('w, 'r, 'v) Work.kind, book : ('w, 'r, 'v) Book.t,
     pool : (('w, 'v) Work.order, ('w, 'r, 'v) Work.report) Pool.t, capacity : int,
     isForeman : bool, replenish : int -> unit, elsewhere : unit -> int,
     share : unit -> InternalFarmPlan.share, tally : Work.tally, offer : 'v -> unit}

  type 'v t =
    {feed : {wanted : int} -> unit, await : unit Channel.choice list -> bool, hear : 'v -> unit,
     rescue : unit -> unit, isRescuing : unit -> bool, busy : unit -> int, idle : unit -> int,
     appetite : unit -> int, chunkTime : unit -> int, grantedAt : unit -> int}

  (* One of the staff. It rests in the pool just when it holds nothing. *)
  type ('w, 'r) member =
    {number : int, held : (int * ('w, 'r) Book.place) list ref, grants : int ref,
     request : Work.request ref,      (* its latest *)
     isAsked : bool ref,              (* it has a Want that stands *)
     holds : int ref,                 (* the weight of that, as far as is known *)
     heard : int ref}

  fun isSuspect (lot : 'w Book.lot) = Blame.count (#blame lot) > 0
  fun weightOf held = foldl (fn ((_, place), sum) => sum + #weight (Book.lotAt place)) 0 held

  (* At most so many of those whose weight is over half of the greatest. *)
  fun richest (most, weighed) =
    let val greatest = foldl (fn ((_, weight), greatest) => Int.max (weight, greatest)) 0 weighed
        val rich = List.filter (fn (_, weight) => weight > greatest div 2) weighed
    in List.take (rich, Int.min (most, length rich)) end

  fun new ({kind, book, pool, capacity, isForeman, replenish, elsewhere, share, tally, offer}
           : ('w, 'r, 'v) setting) : 'v t =
    let
      val size = Pool.size pool
      val firstRequest = Pace.firstRequest {staff = size, capacity = capacity}
      val staff : ('w, 'r) member vector =
        Vector.tabulate (size + 1, fn number =>
          {number = number, held = ref [], grants = ref 0, request = ref firstRequest,
           isAsked = ref false, holds = ref 0, heard = ref 0})
      val reserve = Vector.sub (staff, size)
      val news = InternalFarmNews.new {isBetter = #isBetter kind,
                                       publish = fn best => Pool.broadcast (pool, Work.News best)}
      val busy = ref 0
      val hungry = ref []             (* foremen who hold work and have idle workers, in turn *)
      val ahead = ref []              (* who have just asked ahead of need *)
      val isShort = ref false         (* some are idle for want of work *)
      val askDue = ref Clock.never    (* when more may be asked for some, if any are left to ask *)
      val appetite = ref (size * #chunk firstRequest)
      val lotCount = ref 0
      val orderTime = ref Clock.millisecond    (* the least that sending a grant has taken *)
      val grantedAt = ref (Clock.now ())

      fun left () = Book.count book + elsewhere ()
      fun chunkTime () = Pace.chunkTime {orderTime = !orderTime, staff = size}
      fun patience () = Pace.patience {orderTime = !orderTime, busy = !busy}
      fun needy () = Pool.idleCount pool + length (!hungry)
      val grows = isSome (#growth kind)

      (* ---- Grants ---- *)

      fun isWorker (member : ('w, 'r) member) = capacity = 1 orelse #number member = size

      fun mayTake (member as {held, ...} : ('w, 'r) member, lot) =
        case !held of
          [] => true
        | (_, place) :: _ =>
            not (isWorker member andalso (isSuspect lot orelse isSuspect (Book.lotAt place)))

      fun gather (member as {held, ...} : ('w, 'r) member, tasks, chunk) : 'w Work.lot list =
        case Book.first book of
          NONE => []
        | SOME lot =>
            if tasks = 0 orelse not (mayTake (member, lot)) then []
            else
              let
                val isTrial = isWorker member andalso Blame.isLastChance (#blame lot)
                val place = Book.take (book, if isTrial then 1 else Int.min (tasks, chunk))
                val {work, size, weight, blame, ...} = Book.lotAt place
                val number = (lotCount := !lotCount + 1; !lotCount)
                (* A foreman takes any number of lots that have no weight. *)
                val taken = if weight = 0 andalso not (isWorker member) then 0 else size
              in
                held := (number, place) :: !held;
                #holds member := !(#holds member) + weight;
                {number = number, work = #packWork kind work, blame = blame}
                :: gather (member, tasks - taken, chunk)
              end

      fun send ({number, grants, isAsked, heard, ...} : ('w, 'r) member, lots) =
        let
          val terms = {left = left () div size, share = share (), chunkTime = chunkTime (),
                       slice = Pace.slice {chunkTime = chunkTime (), isForeman = isForeman},
                       patience = patience ()}
          val order = Work.Grant {lots = lots, terms = terms, news = #newsFor news heard}
        in
          grantedAt := Clock.now ();
          if List.exists (fn lot => Blame.count (#blame lot) > 0) lots then
            Pool.sendSuspect (pool, number, order)
          else Pool.send (pool, number, order);
          orderTime := Int.min (!orderTime, Clock.since (!grantedAt));
          grants := !grants + 1;
          isAsked := false;
          if !askDue = Clock.never then askDue := 0 else ()
        end

      fun grant (member, tasks, chunk) : bool =
        (if Book.count book < tasks then replenish (tasks - Book.count book) else ();
         case gather (member, tasks, chunk) of
           [] => false
         | lots => (send (member, lots); true))

      fun serve (member as {request, ...} : ('w, 'r) member, least) : bool =
        grant (member, Int.max (least, Pace.fair (!request, {left = left (), staff = size})),
               #chunk (!request))

      (* What is scarce is shared evenly among all who have idle workers. *)
      fun serveIdle member =
        serve (member, Int.min (capacity, Int.max (1, left () div (1 + needy ()))))

      (* These two give whether there was work for all. *)
      fun serveResting () =
        case Pool.hire (pool, {urgent = !busy = 0}) of
          NONE => true
        | SOME number =>
            if serveIdle (Vector.sub (staff, number)) then (busy := !busy + 1; serveResting ())
            else (Pool.rest (pool, number); false)

      fun serveHungry () =
        case !hungry of
          [] => true
        | member :: others => serveIdle member andalso (hungry := others; serveHungry ())

      (* Of work that grows, a small stock is no sign of the end. *)
      fun serveAhead (member as {held, grants, request, ...} : ('w, 'r) member) =
        if null (!held) orelse #grants (!request) < !grants then ()
        else ignore (serve (member, if grows then Int.min (1, #tasks (!request)) else 0))

      (* ---- Wants ---- *)

      (* Those who hold the most are asked first, and more if that brings nothing soon. *)
      fun askRichest needy =
        let
          fun add (member as {held, isAsked, holds, ...} : ('w, 'r) member, others) =
            if !isAsked orelse null (!held) orelse !holds = 1 andalso not grows then others
            else (member, Int.max (1, !holds)) :: others
          val candidates = Vector.foldl add [] staff
          val chosen = richest (2 * needy, candidates)
          fun ask ({number, isAsked, ...} : ('w, 'r) member, _) =
            (isAsked := true;
             Pool.send (pool, number, Work.Want (1 + (needy - 1) div length chosen)))
        in
          List.app ask chosen;
          askDue := (if length chosen = length candidates then Clock.never
                     else Clock.now () + patience ())
        end

      fun feed {wanted} =
        let val isEnough = serveResting () andalso serveHungry () andalso wanted = 0
        in
          if isEnough then List.app serveAhead (!ahead) else ();
          ahead := [];
          isShort := (not isEnough andalso not (isSome (Book.first book)));
          if !isShort andalso Clock.now () >= !askDue then askRichest (wanted + needy ()) else ()
        end

      (* ---- Reports ---- *)

      fun forgetHunger number =
        hungry := List.filter (fn other : ('w, 'r) member => #number other <> number) (!hungry)

      fun release number =
        (forgetHunger number;
         if number = size then () else (busy := !busy - 1; Pool.rest (pool, number)))

      fun record ({held, isAsked, ...} : ('w, 'r) member) (number, parts) =
        let val (found, others) = List.partition (fn (each, _) => each = number) (!held)
        in
          held := Book.record (book, #2 (hd found), parts) @ others;
          if List.exists (fn Work.Open _ => true | _ => false) parts then
            (isAsked := false; askDue := 0)
          else ()
        end

      fun note (member as {number, held, grants, request, ...} : ('w, 'r) member) latest =
        (appetite := !appetite + #chunk latest - #chunk (!request);
         request := latest;
         if #grants latest < !grants orelse null (!held) orelse number = size then ()
         else if #idle latest > 0 then (forgetHunger number; hungry := !hungry @ [member])
         else if Pool.isAway (pool, number) then ()
         else ahead := member :: !ahead)

      fun accept (member as {number, held, ...} : ('w, 'r) member, report) =
        case report of
          Work.Offer value => if #hear news value then offer value else ()
        | Work.Report {lots, request, holds, tasks, weight} =>
            (#tasks tally := !(#tasks tally) + tasks;
             #weight tally := !(#weight tally) + weight;
             List.app (record member) lots;
             #holds member := (case holds of SOME weight => weight | NONE => weightOf (!held));
             if null (!held) andalso not (null lots) then release number else ();
             Option.app (note member) request)

      fun mourn ({number, held, grants, holds, heard, ...} : ('w, 'r) member, death) =
        (if null (!held) then () else release number;
         List.app (fn (_, place) => Book.recover (book, place, death)) (!held);
         held := [];
         holds := 0;
         grants := 0;
         heard := 0)

      fun timers () =
        if !isShort andalso !askDue < Clock.never then [Clock.at (!askDue, ignore)] else []

      fun awaitOne choices =
        case Pool.receive (pool, choices) of
          Pool.Report (number, report) => (accept (Vector.sub (staff, number), report); true)
        | Pool.Died (number, death) => (mourn (Vector.sub (staff, number), death); true)
        | Pool.Other => false

      (* Reports that have piled up are taken together, and so answered by fewer orders. *)
      fun drain most =
        if most > 0 andalso Pool.hasMail pool then (ignore (awaitOne []); drain (most - 1)) else ()

      fun await choices =
        awaitOne (#update news () @ timers () @ choices) andalso (drain (size div 4); true)

      fun isRescuing () = not (null (!(#held reserve)))
    in
      {feed = feed, await = await, hear = ignore o #hear news, isRescuing = isRescuing,
       rescue = fn () => ignore (isRescuing () orelse grant (reserve, 1, 1)),
       busy = fn () => !busy, idle = fn () => Pool.idleCount pool, appetite = fn () => !appetite,
       chunkTime = chunkTime, grantedAt = fn () => !grantedAt}
    end
end
