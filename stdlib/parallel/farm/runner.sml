(* The process of a worker that runs tasks, and reports on each lot. *)
signature INTERNAL_FARM_RUNNER =
sig
  (* What a lot would become, and a function that makes it so. *)
  type ('w, 'r) change = ('w, 'r) InternalFarmWork.part list * (unit -> unit)

  (* One lot, as it is being run. All are called by the process that has the turn. *)
  type ('w, 'r) run =
    {steps : int -> int,              (* runs from 1 to so many tasks, and gives their number *)
     isDone : unit -> bool,
     finish : InternalRuntime.failure option -> ('w, 'r) InternalFarmWork.part list,
     longest : int,                   (* then it pauses, and ends unless a part is Kept *)
     pause : unit -> ('w, 'r) change,
     spare : {others : int, isMidTask : bool} -> ('w, 'r) change option}

  (* `wanted` is 0 unless a Want stands. `best` is the best value that any worker has offered, as
     far as this one has heard. *)
  type 'v context =
    {gate : InternalFarmGate.t, wanted : int ref, weight : int ref, best : unit -> 'v option,
     offer : 'v -> unit}

  (* `protect` is given all the work of a grant, before any of it runs. *)
  type ('w, 'r) method =
    {protect : 'w list -> unit,
     begin : {number : int, work : 'w, terms : InternalFarmWork.terms} -> ('w, 'r) run}

  (* `prepare` is called in the runner, which asks for no lot of more than `largest` tasks. *)
  type ('w, 'r, 'v) trade =
    {kind : ('w, 'r, 'v) InternalFarmWork.kind, largest : int,
     prepare : 'v context -> ('w, 'r) method}

  (* What it shares with its steward. *)
  type ('w, 'r, 'v) desk =
    {trade : ('w, 'r, 'v) trade,
     link : ('w, 'r, 'v) InternalFarmWork.link,
     tally : InternalFarmWork.tally,
     grants : int ref,
     queue : ('w InternalFarmWork.lot * InternalFarmWork.terms) list ref,
     unprotected : 'w list ref,
     current : (int * ('w, 'r) run) option ref,     (* if it may be shared *)
     wanted : int ref,
     soonest : int ref,                             (* that it may be *)
     heard : 'v option ref}

  val run : ('w, 'r, 'v) desk -> InternalFarmGate.t -> unit

  (* For whichever has the turn. `give` meets a Want, if it can. *)
  val give : ('w, 'r, 'v) desk * {isMidTask : bool} -> unit
  val returnQueue : ('w, 'r, 'v) desk -> unit
end

structure InternalFarmRunner :> INTERNAL_FARM_RUNNER =
struct
  structure Blame = InternalFarmBlame
  structure Clock = InternalFarmClock
  structure Gate = InternalFarmGate
  structure Pace = InternalFarmPace
  structure Work = InternalFarmWork

  type ('w, 'r) change = ('w, 'r) Work.part list * (unit -> unit)
  type ('w, 'r) run =
    {steps : int -> int, isDone : unit -> bool,
     finish : InternalRuntime.failure option -> ('w, 'r) Work.part list, longest : int,
     pause : unit -> ('w, 'r) change,
     spare : {others : int, isMidTask : bool} -> ('w, 'r) change option}
  type 'v context =
    {gate : Gate.t, wanted : int ref, weight : int ref, best : unit -> 'v option,
     offer : 'v -> unit}
  type ('w, 'r) method =
    {protect : 'w list -> unit,
     begin : {number : int, work : 'w, terms : Work.terms} -> ('w, 'r) run}
  type ('w, 'r, 'v) trade =
    {kind : ('w, 'r, 'v) Work.kind, largest : int, prepare : 'v context -> ('w, 'r) method}
  type ('w, 'r, 'v) desk =
    {trade : ('w, 'r, 'v) trade, link : ('w, 'r, 'v) Work.link, tally : Work.tally,
     grants : int ref, queue : ('w Work.lot * Work.terms) list ref, unprotected : 'w list ref,
     current : (int * ('w, 'r) run) option ref, wanted : int ref, soonest : int ref,
     heard : 'v option ref}

  (* A worker asks for its next lot before it needs it, unless a task takes this many lots' time. *)
  val slowTask = 6

  (* A lot goes on for at least this many times as long as the last pause took. *)
  val pausePatience = 100

  (* Quick tasks run up to so many at a time, between looks at the clock. *)
  val longestStride = 16
  val stridesPerChunk = 32

  fun report ({link, tally, ...} : ('w, 'r, 'v) desk, lots, request) =
    Work.report (link, tally) {lots = lots, request = request, holds = NONE}

  (* ---- Giving back ---- *)

  fun emptyQueue ({trade = {kind, ...}, queue, ...} : ('w, 'r, 'v) desk) =
    let fun unopened ({number, work, blame}, _) =
          (number, [Work.Open (Work.Next (#size kind work), blame)])
    in map unopened (!queue) before queue := [] end

  fun returnQueue (desk : ('w, 'r, 'v) desk) : unit =
    if null (!(#queue desk)) then () else report (desk, emptyQueue desk, NONE)

  (* Work that cannot travel stays here. *)
  fun give (desk as {queue, current, wanted, soonest, ...} : ('w, 'r, 'v) desk, {isMidTask : bool})
      : unit =
    case (!current, !wanted) of
      (NONE, _) => ()
    | (_, 0) => ()
    | (SOME (number, {spare, ...}), others) =>
        if not (null (!queue)) then (returnQueue desk; wanted := 0)
        else if Clock.now () < !soonest then ()
        else
          case spare {others = others, isMidTask = isMidTask} of
            NONE => ()
          | SOME (parts, commit) =>
              (report (desk, [(number, parts)], NONE); commit (); wanted := 0)
              handle Marshal.Unsendable _ => current := NONE

  (* ---- Lots ---- *)

  (* Of recent lots, each counting half as much as the next. *)
  type timing = {tasks : int ref, time : int ref, chunk : int ref, pauseTime : int ref}

  fun request ({trade, grants, ...} : ('w, 'r, 'v) desk, {tasks, time, chunk, ...} : timing,
               chunkTime, held) : Work.request =
    let val lots = if !time < slowTask * chunkTime * !tasks then 2 else 1
    in
      chunk := Int.min (#largest trade, Pace.nextSize {time = chunkTime, former = !chunk,
                                                       count = !tasks, taken = !time});
      tasks := !tasks div 2;
      time := !time div 2;
      {grants = !grants, idle = 0, tasks = Int.max (0, lots - held) * !chunk, chunk = !chunk}
    end

  fun countOf (Work.Done {count, ...}, sum) = sum + count
    | countOf (Work.Failed {count, ...}, sum) = sum + count
    | countOf (Work.Open (Work.Next count, _), sum) = sum + count
    | countOf (_, sum) = sum

  fun runLot (desk as {trade, tally, queue, current, ...} : ('w, 'r, 'v) desk, gate,
              timing as {pauseTime, ...} : timing)
             ({number, work, blame} : 'w Work.lot, chunkTime, run : ('w, 'r) run) =
    let
      fun requestHolding lots = SOME (request (desk, timing, chunkTime, lots + length (!queue)))

      (* If it ends early, what waits behind it had better go elsewhere. *)
      fun conclude (parts, isEarly) =
        let val others = if isEarly then emptyQueue desk else []
            val request = requestHolding 0
            fun tell parts = report (desk, (number, parts) :: others, request)
        in
          tell parts
          handle failure as Marshal.Unsendable _ =>
            tell [Work.Failed {position = #position (#kind trade) work,
                               count = foldl countOf 0 parts,
                               failure = InternalRuntime.capture failure}]
        end

      (* If the lot has killed a cell, it must come to the same point again. *)
      fun nextPause now =
        now + Int.max ((1 + Blame.count blame) * #longest run, pausePatience * !pauseTime)

      (* Gives whether the lot goes on. *)
      fun pause began =
        let val (parts, commit) = #pause run ()
        in
          if List.exists (fn Work.Kept _ => true | _ => false) parts then
            ((report (desk, [(number, parts)], requestHolding 1); commit ())
             handle Marshal.Unsendable _ => ();
             pauseTime := Clock.since began;
             true)
          else (conclude (parts, true); false)
        end

      fun from (began, stride, pauseDue) =
        let
          val () = give (desk, {isMidTask = false})
          val count = #steps run stride
          val now = Clock.now ()
          val isQuick = (now - began) * stridesPerChunk < chunkTime
        in
          #tasks tally := !(#tasks tally) + count;
          #tasks timing := !(#tasks timing) + count;
          #time timing := !(#time timing) + now - began;
          if #isDone run () then conclude (#finish run NONE, false)
          else if now < pauseDue then
            from (now, if isQuick then Int.min (longestStride, 2 * stride) else 1, pauseDue)
          else if pause now then from (Clock.now (), 1, nextPause now)
          else ()
        end

      val began = Clock.now ()
    in
      current := (if Blame.count blame = 0 then SOME (number, run) else NONE);
      from (began, 1, nextPause began)
      handle failure =>
        let val failure = InternalFarmTask.failure failure
        in Gate.enter gate; conclude (#finish run (SOME failure), true) end;
      current := NONE
    end

  fun run (desk as {trade, link, tally, queue, unprotected, wanted, heard, ...} : ('w, 'r, 'v) desk)
          (gate : Gate.t) : unit =
    let
      val known = ref NONE
      fun improve value = InternalFarmNews.improve (#isBetter (#kind trade)) (known, value)
      fun best () =
        (case !heard of SOME value => (heard := NONE; ignore (improve value)) | NONE => ();
         !known)
      fun offer value =
        if improve value then InternalFarmLink.report (link, Work.Offer value) else ()
      val {protect, begin} =
        #prepare trade {gate = gate, wanted = wanted, weight = #weight tally, best = best,
                        offer = offer}
      val timing = {tasks = ref 0, time = ref 0, chunk = ref 1, pauseTime = ref 0}
      fun take (lot as {number, work, ...} : 'w Work.lot, terms : Work.terms) =
        (protect (!unprotected);
         unprotected := [];
         InternalFarmPlan.takeShare (#share terms);
         runLot (desk, gate, timing)
                (lot, #chunkTime terms, begin {number = number, work = work, terms = terms}))
      fun serve () =
        case !queue of
          [] => (Gate.waitUntil (gate, fn () => not (null (!queue))); serve ())
        | next :: later => (queue := later; take next; serve ())
    in
      Gate.enter gate;
      serve ()
    end
end
