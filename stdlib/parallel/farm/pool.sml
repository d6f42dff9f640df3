(* The workers or foremen of one boss, as it sees them. It must be used within a Process.scope,
   which is what stops them.

   A worker outlives its processes. One starts with the first order, and another with the first
   order after a death. If the worker's cell is dead, orders wait for it to be replaced or, if it
   never will be, go to a process on some other cell. *)
signature INTERNAL_FARM_POOL =
sig
  type ('order, 'report) t

  (* The function is given a worker's number. Beyond those of the plan is one in reserve, whose
     number is `size`, and which is never idle. *)
  val new : InternalFarmPlan.t * (int -> ('order, 'report) InternalFarmLink.crew)
            -> ('order, 'report) t
  val size : ('order, 'report) t -> int

  (* Starts those that have no process, ahead of their first orders. *)
  val startAll : ('order, 'report) t -> unit

  (* All are idle at first. `hire` takes one that can start at once on a cell of its own; if there
     is none and the work is `urgent`, then any. It starts none while a report waits: the caller is
     then what holds the farm back, and one more worker would only add to its work. *)
  val hire : ('order, 'report) t * {urgent : bool} -> int option
  val rest : ('order, 'report) t * int -> unit
  val idleCount : ('order, 'report) t -> int

  (* Whether it is on another's cell, and so should rest as soon as it can. *)
  val isAway : ('order, 'report) t * int -> bool

  val send : ('order, 'report) t * int * 'order -> unit

  (* For work under which cells have died. It leaves only once the worker has been heard from since
     the latest death, so that cells which die together count against it once. *)
  val sendSuspect : ('order, 'report) t * int * 'order -> unit

  (* Reaches only those that are running. *)
  val broadcast : ('order, 'report) t * 'order -> unit

  (* With Died, all the worker's orders are void, and no more reports of them come. After Other,
     there may be more workers to hire. *)
  datatype 'report event =
      Report of int * 'report
    | Died of int * InternalFarmBlame.death
    | Other

  val hasMail : ('order, 'report) t -> bool

  (* Also ends when one of the choices is taken. Raises Process.Lost if there are orders and
     every cell is dead for good, or if workers keep dying before they can say a word. *)
  val receive : ('order, 'report) t * unit Channel.choice list -> 'report event
end

structure InternalFarmPool :> INTERNAL_FARM_POOL =
struct
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Plan = InternalFarmPlan

  datatype 'report event =
      Report of int * 'report
    | Died of int * InternalFarmBlame.death
    | Other

  type 'order worker =
    {number : int,
     process : ('order Link.call Channel.t, unit) Process.t option ref,
     ticket : int ref,                (* of that process; modulo the pool's size, it is `number` *)
     isAway : bool ref,               (* the process is on another worker's cell *)
     heard : int ref,                 (* the number of deaths before its latest Pong *)
     waiting : 'order list ref}       (* for a process or a Pong; the latest first *)

  type ('order, 'report) t =
    {plan : Plan.t,
     crew : int -> ('order, 'report) Link.crew,
     workers : 'order worker vector,
     answers : (int * 'report Link.answer) Channel.t,
     peeked : (int * 'report Link.answer) option ref,
     idle : 'order worker list ref,
     idleCount : int ref,
     absent : 'order worker list ref,     (* idle, and with no cell of their own *)
     stranded : 'order worker list ref,   (* with orders, and no process *)
     started : int ref,
     deaths : int ref,
     silentDeaths : int ref,              (* since any worker was heard *)
     untilPatrol : int ref}               (* answers *)

  (* How often to look whether a cell has been replaced. *)
  val lookInterval = 10 * Clock.millisecond

  (* To wait for the ends of workers takes time for each of them. With more than a few, the caller
     does so only after a silence that is long beside that time, or after many answers. *)
  val fewWorkers = 8
  val silencePerWorker = Clock.millisecond div 10
  val answersPerWorker = 8

  fun new (plan : Plan.t, crew : int -> ('order, 'report) Link.crew) : ('order, 'report) t =
    let
      val workers =
        Vector.tabulate (Plan.size plan + 1, fn number =>
          {number = number, process = ref NONE, ticket = ref number, isAway = ref false,
           heard = ref 0, waiting = ref []})
    in
      {plan = plan, crew = crew, workers = workers, answers = Channel.new (), peeked = ref NONE,
       idle = ref (List.tabulate (Plan.size plan, fn number => Vector.sub (workers, number))),
       idleCount = ref (Plan.size plan), absent = ref [], stranded = ref [], started = ref 0,
       deaths = ref 0, silentDeaths = ref 0, untilPatrol = ref answersPerWorker}
    end

  fun size (pool : ('order, 'report) t) : int = Plan.size (#plan pool)

  fun peek ({answers, peeked, ...} : ('order, 'report) t) =
    (if isSome (!peeked) then () else peeked := Channel.poll answers;
     !peeked)

  fun hasMail (pool : ('order, 'report) t) : bool = isSome (peek pool)

  (* ---- Processes ---- *)

  fun roomFor (pool : ('order, 'report) t, worker : 'order worker) =
    Plan.room (#plan pool, #number worker)

  (* Gives whether the worker now has a process. *)
  fun start (pool as {plan, crew, answers, started, ...} : ('order, 'report) t,
             worker as {number, process, ticket, isAway, ...} : 'order worker) =
    let val room = roomFor (pool, worker)
        fun create () = crew number {answers = answers, ticket = !ticket, number = number}
    in
      if room = Plan.Soon then () else process := Plan.start (plan, number) create;
      isSome (!process) andalso (isAway := (room = Plan.Never); started := !started + 1; true)
    end

  fun startAll (pool as {idle, ...} : ('order, 'report) t) : unit =
    List.app (fn worker => if isSome (!(#process worker)) orelse roomFor (pool, worker) <> Plan.Now
                           then ()
                           else ignore (start (pool, worker)))
             (!idle)

  fun forgetProcess (pool : ('order, 'report) t, {process, ticket, isAway, ...} : 'order worker) =
    (process := NONE;
     isAway := false;
     ticket := !ticket + Vector.length (#workers pool);
     #started pool := !(#started pool) - 1)

  fun call ({process, ...} : 'order worker, message) =
    Channel.send (Process.channels (valOf (!process)), message)

  fun ping (pool : ('order, 'report) t, worker) = call (worker, Link.Ping (!(#deaths pool)))

  (* ---- Orders ---- *)

  fun post (pool : ('order, 'report) t, number, order, isSuspect) =
    let val worker as {process, heard, waiting, ...} = Vector.sub (#workers pool, number)
    in
      if not (null (!waiting)) then waiting := order :: !waiting
      else if not (isSome (!process) orelse start (pool, worker)) then
        (waiting := [order]; #stranded pool := worker :: !(#stranded pool))
      else if isSuspect andalso !heard < !(#deaths pool) then
        (waiting := [order]; ping (pool, worker))
      else call (worker, Link.Order order)
    end

  fun send (pool : ('order, 'report) t, number : int, order : 'order) : unit =
    post (pool, number, order, false)

  fun sendSuspect (pool : ('order, 'report) t, number : int, order : 'order) : unit =
    post (pool, number, order, true)

  fun broadcast (pool : ('order, 'report) t, order : 'order) : unit =
    let
      fun add ({process = ref (SOME process), ...} : 'order worker, others) =
            Process.channels process :: others
        | add (_, others) = others
    in
      Channel.broadcast (Vector.foldl add [] (#workers pool), Link.Order order)
    end

  (* ---- Idle workers ---- *)

  fun rest ({workers, idle, idleCount, ...} : ('order, 'report) t, number : int) : unit =
    (idle := Vector.sub (workers, number) :: !idle;
     idleCount := !idleCount + 1)

  fun idleCount (pool : ('order, 'report) t) : int = !(#idleCount pool)

  fun isAway (pool : ('order, 'report) t, number : int) : bool =
    !(#isAway (Vector.sub (#workers pool, number)))

  fun hire (pool as {idle, idleCount, absent, ...} : ('order, 'report) t, {urgent : bool})
      : int option =
    case (!idle, !absent) of
      ((worker as {number, process, isAway, ...}) :: others, _) =>
        if not (isSome (!process) orelse urgent) andalso hasMail pool then NONE
        else
          (idle := others;
           idleCount := !idleCount - 1;
           if (if isSome (!process) then not (!isAway) else roomFor (pool, worker) = Plan.Now) then
             SOME number
           else (absent := worker :: !absent; hire (pool, {urgent = urgent})))
    | ([], worker :: others) => if urgent then (absent := others; SOME (#number worker)) else NONE
    | ([], []) => NONE

  (* ---- Cells that come back ---- *)

  fun lookForCells (pool as {absent, stranded, ...} : ('order, 'report) t) =
    let
      val (back, away) = List.partition (fn worker => roomFor (pool, worker) = Plan.Now) (!absent)
      val (rescued, left) = List.partition (fn worker => start (pool, worker)) (!stranded)
    in
      absent := away;
      stranded := left;
      List.app (fn worker => rest (pool, #number worker)) back;
      List.app (fn worker => ping (pool, worker)) rescued
    end

  (* A timer would hide a deadlock, so there is one only while a cell may yet come back. *)
  fun onLook (pool as {absent, stranded, ...} : ('order, 'report) t) =
    if null (!stranded) andalso
       List.all (fn worker => roomFor (pool, worker) = Plan.Never) (!absent)
    then []
    else [Clock.after (lookInterval, fn () => lookForCells pool)]

  (* ---- Events ---- *)

  fun bury (pool as {workers, deaths, silentDeaths, ...} : ('order, 'report) t,
            worker as {number, waiting, ...} : 'order worker, cell) =
    let val death = {cell = cell, hadWork = null (!waiting)}
    in
      forgetProcess (pool, worker);
      waiting := [];
      deaths := !deaths + 1;
      silentDeaths := !silentDeaths + 1;
      if !silentDeaths > 3 * Vector.length workers andalso InternalFarmBlame.tasksCanKill ()
      then raise Process.Lost cell
      else Died (number, death)
    end

  fun onEnds (pool : ('order, 'report) t, note, others) =
    let
      fun ended (worker, process) =
        case Process.outcome process of
          Process.Died cell => note (bury (pool, worker, cell))
        | _ => (Process.result process; raise Process.Cancelled)
      fun add (worker as {process = ref (SOME process), ...} : 'order worker, others) =
            Process.ended (process, fn () => ended (worker, process)) :: others
        | add (_, others) = others
    in
      Vector.foldr add others (#workers pool)
    end

  fun accept (pool as {workers, deaths, silentDeaths, ...} : ('order, 'report) t,
              (ticket, answer)) =
    let val worker as {number, heard, waiting, ...} =
          Vector.sub (workers, ticket mod Vector.length workers)
    in
      if ticket <> !(#ticket worker) then Other
      else
        (silentDeaths := 0;
         case answer of
           Link.Report report => Report (number, report)
         | Link.Pong known =>
             (heard := known;
              if known < !deaths then ping (pool, worker)
              else (List.app (fn order => call (worker, Link.Order order)) (rev (!waiting));
                    waiting := []);
              Other))
    end

  fun await (pool as {answers, started, ...} : ('order, 'report) t, choices, note) =
    let
      val onAnswer = Channel.on (answers, fn answer => note (accept (pool, answer)))
      val others = choices @ onLook pool
      fun watchAll () = Channel.select (onAnswer :: onEnds (pool, note, others))
    in
      if !started <= fewWorkers then watchAll ()
      else
        Channel.select (onAnswer :: Clock.after (silencePerWorker * !started, watchAll) :: others)
    end

  (* It is repeated until it finds no death. *)
  fun patrol (pool as {started, untilPatrol, ...} : ('order, 'report) t, note) =
    let fun allWell () = (untilPatrol := answersPerWorker * (!started + 1); lookForCells pool)
    in Channel.select (onEnds (pool, note, [Clock.after (0, allWell)])) end

  fun receive (pool as {peeked, untilPatrol, ...} : ('order, 'report) t,
               choices : unit Channel.choice list) : 'report event =
    let
      val event = ref Other
      fun note happened = event := happened
    in
      if !untilPatrol = 0 then patrol (pool, note)
      else
        (untilPatrol := !untilPatrol - 1;
         case peek pool of
           SOME answer => (peeked := NONE; note (accept (pool, answer)))
         | NONE => await (pool, choices, note));
      !event
    end
end
