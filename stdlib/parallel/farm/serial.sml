(* A stage of a pipeline that sees every item in order, in one worker, and may keep state.

   Now and then the worker sends back its function, state and all. The caller keeps the latest such
   copy and the items since, from which another process can come to the same state. *)
signature INTERNAL_FARM_SERIAL =
sig
  (* As InternalFarmLoop.inOrder, and likewise within a scope. *)
  val start : ('a -> 'b) -> {take : int -> 'a vector, progress : InternalFarmProgress.t}
              -> 'b vector InternalFarmLoop.results
end

structure InternalFarmSerial :> INTERNAL_FARM_SERIAL =
struct
  structure Blame = InternalFarmBlame
  structure Chunk = InternalFarmChunk
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Plan = InternalFarmPlan
  structure Pool = InternalFarmPool
  structure Task = InternalFarmTask

  datatype ('a, 'b) order = Become of ('a -> 'b) * Plan.share | Items of 'a vector

  (* A State follows the Results that it includes. *)
  datatype ('a, 'b) report = Results of 'b vector Chunk.report | State of 'a -> 'b | Unsendable

  (* The worker sends its state again after this many times as long as that last took. *)
  val checkpointPatience = 50

  val chunksInFlight = 3

  fun work (link : (('a, 'b) order, ('a, 'b) report) Link.t) : unit =
    let
      val due = ref 0
      fun checkpoint step =
        let val began = Clock.now ()
        in
          Link.report (link, State step);
          due := began + Int.max (Chunk.leastTime, checkpointPatience * Clock.since began)
        end
        handle Marshal.Unsendable _ => (Link.report (link, Unsendable); due := valOf Int.maxInt)

      fun run (step, share, items) =
        Chunk.run {initial = [], finish = Vector.fromList o rev,
                   step = fn (_, item, results) => Task.snapshot (step item) :: results}
                  {round = 0, share = share, patience = valOf Int.maxInt, start = 0, items = items}

      fun serve (stage as (step, share)) =
        case Link.receive link of
          Become stage => serve stage
        | Items items =>
            case Chunk.tell (fn report => Link.report (link, Results report))
                            (run (step, share, items)) of
              Chunk.Failed _ => ignoreAll ()
            | _ => (if Clock.now () >= !due then checkpoint step else (); serve stage)
      and ignoreAll () = (ignore (Link.receive link); ignoreAll ())
    in
      serve (fn _ => raise Match, Plan.ownShare ())
    end

  fun start (step : 'a -> 'b) {take : int -> 'a vector, progress : InternalFarmProgress.t}
      : 'b vector InternalFarmLoop.results =
    let
      val plan = Plan.forTasks (SOME 1)
      val pool = Pool.new (plan, Link.crew work)
      val state = ref (SOME (Task.snapshot step))  (* NONE once it cannot travel *)
      val answered = ref []           (* chunks since that state, the latest first *)
      val replayed = ref []           (* those of them that a new process has yet to answer *)
      val inFlight = ref []
      val size = ref 1
      val taken = ref 0               (* these three count items *)
      val finished = ref 0
      val suspectUntil = ref 0
      val blame = ref Blame.none
      val exhausted = ref false
      val failure = ref NONE

      fun become send = send (pool, 0, Become (valOf (!state), Plan.shareAmong (plan, 1)))

      fun feed () =
        if !exhausted orelse length (!inFlight) = chunksInFlight orelse !finished < !suspectUntil
        then ()
        else
          let val items = take (!size)
          in
            if Vector.length items = 0 then exhausted := true
            else (Pool.send (pool, 0, Items items);
                  inFlight := !inFlight @ [items];
                  taken := !taken + Vector.length items;
                  feed ())
          end

      fun accept (report as {count, result, ending, ...} : 'b vector Chunk.report) =
        (if isSome (!state) then answered := hd (!inFlight) :: !answered else ();
         inFlight := tl (!inFlight);
         finished := !finished + count;
         size := Chunk.nextSize ({time = Chunk.leastTime, former = !size}, report);
         if !finished >= !suspectUntil then blame := Blame.none else ();
         case ending of Chunk.Failed raised => failure := SOME raised | _ => ();
         result)

      fun mourn (death : Blame.death) =
        (blame := Blame.add (!blame, death);
         suspectUntil := !taken;
         if not (isSome (!state)) then raise Process.Lost (#cell death)
         else if Blame.isGuilty (!blame) then
           InternalRuntime.resume
             (Blame.verdict (!blame, Blame.nameTasks {start = !finished, count = !taken - !finished}
                                     ^ " of a serial stage"))
         else
           (replayed := List.revAppend (!answered, !replayed);
            answered := [];
            become Pool.sendSuspect;
            List.app (fn items => Pool.send (pool, 0, Items items)) (!replayed @ !inFlight)))

      fun await () =
        case Pool.receive (pool, InternalFarmProgress.update progress) of
          Pool.Report (_, Results report) =>
            (case (!replayed, #ending report) of
               ([], _) => accept report
             | (_, Chunk.Failed raised) => InternalRuntime.resume raised
             | (items :: later, _) => (answered := items :: !answered; replayed := later; NONE))
        | Pool.Report (_, State step) => (state := SOME step; answered := []; NONE)
        | Pool.Report (_, Unsendable) => (state := NONE; answered := []; NONE)
        | Pool.Died (_, death) => (mourn death; NONE)
        | Pool.Other => NONE

      fun next () =
        (Option.app InternalRuntime.resume (!failure);
         feed ();
         if null (!inFlight) then NONE
         else case await () of NONE => next () | results => results)
    in
      become Pool.send;
      next
    end
end
