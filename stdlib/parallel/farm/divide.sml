(* Divide and conquer by work stealing, with the caller as the broker.

   The caller keeps the open parts that a worker gives back in that worker's list of jobs: the
   worker goes on from the front, and idle ones steal from the back, where the large problems are.
   In a search they too take from the front.

   The caller's work for a report does not grow with the number of workers. And the more jobs there
   are, the longer a worker goes on before it gives any back, so that the caller keeps up.

   Invariant: each list is in the order of the sequential recursion, and comes after the job that
   its worker is running. So the earliest unfinished step never waits for a later one. *)
signature INTERNAL_FARM_DIVIDE =
sig
  val run : ('a, 'b, 'v) InternalFarmTree.method -> 'a -> 'b
end

structure InternalFarmDivide :> INTERNAL_FARM_DIVIDE =
struct
  structure Blame = InternalFarmBlame
  structure Clock = InternalFarmClock
  structure Frames = InternalFarmFrames
  structure Plan = InternalFarmPlan
  structure Pool = InternalFarmPool
  structure Progress = InternalFarmProgress
  structure Queue = InternalFarmQueue
  structure Recursion = InternalFarmRecursion
  structure Tree = InternalFarmTree

  val leastPatience = Clock.millisecond

  (* A job costs the caller about as much as to send this many orders. *)
  val ordersPerJob = 8

  (* Patience grows to this small a part of the time taken so far. *)
  val patiencesPerRun = 200

  (* A job that nobody wants is given back after this time, or else this many rounds of the
     caller's. That bounds what a death loses, and moves the progress bar. *)
  val checkpointTime = 250 * Clock.millisecond
  val roundsPerCheckpoint = 8

  (* The best value goes to all workers at most once in this many times as long as that takes. *)
  val newsPatience = 10

  (* `isVictim` and `isUnasked` say whether it is in the caller's collections of those names.
     `heard` counts the improvements of the best value that it has been sent. *)
  type ('a, 'b) worker =
    {number : int, running : (('a, 'b) Frames.job * Blame.t) option ref,
     jobs : ('a, 'b) Frames.job list ref, asked : bool ref, isVictim : bool ref,
     isUnasked : bool ref, heard : int ref}

  (* What the progress bar shows. *)
  type tally = {leaves : int ref, openWeight : real ref}

  (* The best value so far, and its passing on to the workers. *)
  fun newsdesk (pool, isBetter) =
    let
      val best = ref NONE
      val edition = ref 0
      val published = ref 0
      val due = ref 0
      fun publish () =
        let val began = Clock.now ()
        in
          Pool.broadcast (pool, Tree.Best (valOf (!best)));
          published := !edition;
          due := began + newsPatience * Clock.since began
        end
    in
      {offer = fn value =>
         if Recursion.improve isBetter (best, value) then edition := !edition + 1 else (),
       newsFor = fn heard => if !heard = !edition then NONE else (heard := !edition; !best),
       (* Publishes what is due, and gives a choice for what is not. *)
       update = fn () =>
         if !published = !edition then []
         else if Clock.now () >= !due then (publish (); [])
         else [Clock.after (!due - Clock.now (), ignore)]}
    end

  fun direct (method : ('a, 'b, 'v) Tree.method, problem : 'a, {leaves, openWeight} : tally,
              progress) : 'b =
    let
      val began = Clock.now ()
      val plan = Plan.forTasks NONE
      val pool = Pool.new (plan, InternalFarmLink.crew (Recursion.work method))
      val news = newsdesk (pool, #isBetter method)
      val workerCount = Plan.size plan
      val workers : ('a, 'b) worker vector =
        Vector.tabulate (workerCount, fn number =>
          {number = number, running = ref NONE, jobs = ref [], asked = ref false,
           isVictim = ref false, isUnasked = ref false, heard = ref 0})
      val (rootJob, answer) = Frames.root problem
      val spare = ref 0               (* parts in the workers' lists *)
      val busy = ref 0                (* workers that run a job *)
      val victims = Queue.new ()      (* all who have jobs, by the depth of the last, and others *)
      val unasked = ref []            (* all who run a job and are not asked, and others *)
      val leafTime = ref (valOf Int.maxInt)
      val orderTime = ref leastPatience  (* the least that sending an order has taken *)

      fun hire urgent =
        Option.map (fn number => Vector.sub (workers, number)) (Pool.hire (pool, {urgent = urgent}))

      fun expose (worker as {jobs, isVictim, ...} : ('a, 'b) worker) =
        if !isVictim orelse null (!jobs) then ()
        else (isVictim := true; Queue.add (victims, Frames.depth (List.last (!jobs)), worker))

      fun offer ({jobs, ...} : ('a, 'b) worker, offered) =
        (jobs := offered @ !jobs;
         List.app (fn job => (spare := !spare + Frames.count job;
                              openWeight := !openWeight + Frames.weight job))
                  offered)

      (* How long the caller would take to serve all the workers that there are jobs for. *)
      fun roundTime () = ordersPerJob * !orderTime * Int.min (workerCount, !busy + !spare)

      (* A job under which cells have died is not asked for, and is given longer: if it is the
         cause, it must come to the same point again. *)
      fun order (worker as {number, running, asked, isUnasked, heard, ...} : ('a, 'b) worker,
                 job, blame) =
        let
          val now = Clock.now ()
          val deaths = Blame.count blame
          val wanted = deaths = 0 andalso workerCount > 1 andalso !spare < workerCount
          val slowLeaf = Int.max (leastPatience, roundTime ())
          val run =
            Tree.Run
              {trees = Frames.trees job, wanted = wanted,
               patience = Int.max (slowLeaf, (now - began) div patiencesPerRun),
               longest = (1 + deaths) * Int.max (checkpointTime, roundsPerCheckpoint * slowLeaf),
               slowLeaf = slowLeaf, leafTime = !leafTime, best = #newsFor news heard,
               share = Plan.shareAmong (plan, !spare)}
        in
          if deaths = 0 then Pool.send (pool, number, run)
          else Pool.sendSuspect (pool, number, run);
          orderTime := Int.min (!orderTime, Clock.since now);
          running := SOME (job, blame);
          asked := (wanted orelse deaths > 0);
          if !asked orelse !isUnasked then ()
          else (isUnasked := true; unasked := worker :: !unasked)
        end

      fun start (worker, job) =
        (spare := !spare - Frames.count job; busy := !busy + 1; order (worker, job, Blame.none))

      (* A wide job is shared out bit by bit. *)
      fun portion job = 1 + (Frames.count job - 1) div (2 * workerCount)
      fun ifAny job = if Frames.count job = 0 then [] else [job]

      fun takeFront (owner as {jobs, ...} : ('a, 'b) worker) =
        let val (taken, left) = Frames.split (hd (!jobs), portion (hd (!jobs)))
        in jobs := ifAny left @ tl (!jobs); expose owner; taken end

      fun takeBack (owner as {jobs, ...} : ('a, 'b) worker) =
        let val job = List.last (!jobs)
            val (left, taken) = Frames.split (job, Frames.count job - portion job)
        in jobs := List.take (!jobs, length (!jobs) - 1) @ ifAny left; expose owner; taken end

      fun resume (worker as {number, jobs, ...} : ('a, 'b) worker) =
        if null (!jobs) then Pool.rest (pool, number) else start (worker, takeFront worker)

      fun steal (thief, victim) =
        start (thief, if #isSearch method then takeFront victim else takeBack victim)

      fun ask ({number, running, asked, isUnasked, ...} : ('a, 'b) worker) =
        (isUnasked := false;
         if !asked orelse not (isSome (!running)) then ()
         else (asked := true; Pool.send (pool, number, Tree.Want)))

      fun employ () =
        case (hire false, Queue.first victims) of
          (NONE, _) => ()
        | (SOME thief, NONE) =>
            (Pool.rest (pool, #number thief); List.app ask (!unasked); unasked := [])
        | (SOME thief, SOME (_, victim as {jobs, isVictim, ...})) =>
            (Queue.dropFirst victims;
             isVictim := false;
             if null (!jobs) then Pool.rest (pool, #number thief) else steal (thief, victim);
             employ ())

      fun accept (worker as {running, ...} : ('a, 'b) worker, trees) =
        let val (job, _) = valOf (!running)
        in
          running := NONE;
          busy := !busy - 1;
          openWeight := !openWeight - Frames.weight job;
          offer (worker, Frames.record (job, trees));
          resume worker
        end

      (* An idle worker inherits the job and the list; if there is none, they wait for the cell. *)
      fun redo (dead as {number, running, jobs, ...} : ('a, 'b) worker, job, blame) =
        case hire false of
          NONE => order (dead, job, blame)
        | SOME heir =>
            (#jobs heir := !jobs;
             jobs := [];
             running := NONE;
             Pool.rest (pool, number);
             expose heir;
             order (heir, job, blame))

      fun mourn (worker as {running, heard, ...} : ('a, 'b) worker, death) =
        (heard := 0;
         case !running of
           NONE => ()
         | SOME (job, blame) =>
             let val blame = Blame.add (blame, death)
             in
               if not (Blame.isGuilty blame) then redo (worker, job, blame)
               else accept (worker, [Tree.Failure (Blame.verdict (blame, Frames.name job))])
             end)

      fun await () =
        case Pool.receive (pool, #update news () @ Progress.update progress) of
          Pool.Report (number, Tree.Trees report) =>
            (if #leaves report > 0 then leafTime := #leafTime report else ();
             leaves := !leaves + #leaves report;
             accept (Vector.sub (workers, number), #trees report))
        | Pool.Report (_, Tree.Offer value) => #offer news value
        | Pool.Died (number, death) => mourn (Vector.sub (workers, number), death)
        | Pool.Other => ()

      fun loop () =
        case answer () of
          SOME answer => answer
        | NONE => (employ (); await (); loop ())

      val first = valOf (hire true)
    in
      offer (first, [rootJob]);
      resume first;
      loop ()
    end

  fun run (method : ('a, 'b, 'v) Tree.method) (problem : 'a) : 'b =
    let
      val tally as {leaves, openWeight} = {leaves = ref 0, openWeight = ref 0.0}
      (* The total is a guess, and too wild a one at first. *)
      fun progress () =
        {done = !leaves,
         total = if !leaves = 0 orelse !openWeight > 0.999 then NONE
                 else SOME (Real.round (real (!leaves) / (1.0 - !openWeight)))}
    in
      Progress.during {unit = "tasks", progress = progress} (fn progress =>
        Process.scope (fn () => direct (method, problem, tally, progress)))
    end
end
