(* A stage of a pipeline that sees every item in order, in one worker, and may keep state.

   Now and then the worker sends back its function, state and all. The caller keeps the latest such
   copy and the items since, from which another process can come to the same state. *)
signature INTERNAL_FARM_SERIAL =
sig
  (* As InternalFarmLoop.start, and likewise within a scope. *)
  val start : ('a -> 'b) -> {take : int -> 'a vector, progress : InternalFarmProgress.t}
              -> 'b vector InternalFarmLoop.results
end

structure InternalFarmSerial :> INTERNAL_FARM_SERIAL =
struct
  structure Blame = InternalFarmBlame
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Pace = InternalFarmPace
  structure Plan = InternalFarmPlan
  structure Pool = InternalFarmPool
  structure Task = InternalFarmTask

  datatype ('a, 'b) order = Become of ('a -> 'b) * Plan.share | Items of 'a vector

  (* After a failure, the results are of the items before it. *)
  type 'b chunk = {results : 'b vector, time : int, failure : InternalRuntime.failure option}

  (* A State follows the Results that it includes. *)
  datatype ('a, 'b) report = Results of 'b chunk | State of 'a -> 'b | Unsendable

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
          due := began + Int.max (Pace.leastTime, checkpointPatience * Clock.since began)
        end
        handle Marshal.Unsendable _ => (Link.report (link, Unsendable); due := Clock.never)

      (* Gives whether all went well. *)
      fun run (step, items) =
        let
          val began = Clock.now ()
          val results = ref []
          fun tell (results, failure) =
            (Link.report (link, Results {results = Vector.fromList (rev results), failure = failure,
                                         time = Clock.since began});
             not (isSome failure))
          val failure =
            (Vector.app (fn item => results := Task.snapshot (step item) :: !results) items; NONE)
            handle failure => SOME (InternalRuntime.capture failure)
        in
          tell (!results, failure)
          handle failure as Marshal.Unsendable _ =>
            tell ([], SOME (InternalRuntime.capture failure))
        end

      fun serve step =
        case Link.receive link of
          Become (step, share) => (Plan.takeShare share; serve step)
        | Items items =>
            if not (run (step, items)) then ignoreAll ()
            else (if Clock.now () >= !due then checkpoint step else (); serve step)
      and ignoreAll () = (ignore (Link.receive link); ignoreAll ())
    in
      serve (fn _ => raise Match)
    end

  fun start (step : 'a -> 'b) {take : int -> 'a vector, progress : InternalFarmProgress.t}
      : 'b vector InternalFarmLoop.results =
    let
      val plan = Plan.forTasks (SOME 1)
      val crew = Link.crew work
      val pool = Pool.new (plan, fn _ => crew)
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
          let val items = take (Int.min (!size, InternalFarmLoop.streamChunk))
          in
            if Vector.length items = 0 then exhausted := true
            else (Pool.send (pool, 0, Items items);
                  inFlight := !inFlight @ [items];
                  taken := !taken + Vector.length items;
                  feed ())
          end

      fun accept ({results, time, failure = raised} : 'b chunk) =
        (if isSome (!state) then answered := hd (!inFlight) :: !answered else ();
         inFlight := tl (!inFlight);
         finished := !finished + Vector.length results;
         size := Pace.nextSize {time = Pace.leastTime, former = !size,
                                count = Vector.length results, taken = time};
         if !finished >= !suspectUntil then blame := Blame.none else ();
         failure := raised;
         SOME results)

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
            (case (!replayed, #failure report) of
               ([], _) => accept report
             | (_, SOME raised) => InternalRuntime.resume raised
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
