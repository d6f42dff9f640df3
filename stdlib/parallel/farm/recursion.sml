(* A worker of divide and conquer. It runs a job by plain recursion. When others have nothing to do,
   or the job has gone on for long, it stops and gives back the tree as far as it has got. *)
signature INTERNAL_FARM_RECURSION =
sig
  (* Keeps the better of the two, and gives whether that is the new one. *)
  val improve : ('v * 'v -> bool) -> 'v option ref * 'v -> bool

  val work : ('a, 'b, 'v) InternalFarmTree.method
             -> (('a, 'b, 'v) InternalFarmTree.order, ('a, 'b, 'v) InternalFarmTree.report)
                InternalFarmLink.t
             -> unit
end

structure InternalFarmRecursion :> INTERNAL_FARM_RECURSION =
struct
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Task = InternalFarmTask

  open InternalFarmTree

  (* A tree that is dear to give back is kept this many times as long as the last report took: one
     that the caller could not open to the end, and any that nobody wants. *)
  val dearPatience = 100

  val pollInterval = Clock.millisecond div 10

  fun improve (isBetter : 'v * 'v -> bool) (best : 'v option ref, value : 'v) : bool =
    (case !best of SOME known => isBetter (value, known) | NONE => true)
    andalso (best := SOME value; true)

  (* Evaluates from left to right, and leaves open each problem from the first that `stops`. *)
  fun advance ({split, solve, join} : ('a, 'b) steps) (stops : {beforeSolving : bool} -> bool) =
    let
      fun tree (Problem problem) =
            if stops {beforeSolving = false} then Problem problem
            else
              (case split problem of
                 Whole leaf => if stops {beforeSolving = true} then Leaf leaf
                               else Answer (solve leaf)
               | Parts parts => (Task.protectShared parts; gather (map Problem parts, [])))
        | tree (Leaf problem) = Answer (solve problem)
        | tree (Join parts) = gather (parts, [])
        | tree other = other
      and gather ([], answers) = Answer (join (rev answers))
        | gather (part :: rest, answers) =
            case tree part of
              Answer answer => gather (rest, answer :: answers)
            | unfinished =>
                Join (foldl (fn (answer, later) => Answer answer :: later)
                            (unfinished :: rest) answers)
      fun siblings [] = []
        | siblings (first :: rest) =
            case tree first of
              answer as Answer _ => answer :: siblings rest
            | unfinished => unfinished :: rest
    in
      siblings
    end

  fun work ({prepare, isBetter, ...} : ('a, 'b, 'v) method)
           (link : (('a, 'b, 'v) order, ('a, 'b, 'v) report) Link.t) : unit =
    let
      val best = ref NONE
      fun hear value = ignore (improve isBetter (best, value))
      fun offer value =
        if improve isBetter (best, value) then Link.report (link, Offer value) else ()
      val {split, solve, join} = prepare {best = fn () => !best, offer = offer}
      val leaves = ref 0
      val steps =
        {split = split, join = join, solve = fn leaf => (leaves := !leaves + 1; solve leaf)}

      val ownLeafTime = ref NONE
      val reportTime = ref 0
      val wanted = ref false

      fun listen () =
        case Link.poll link of
          NONE => ()
        | SOME (Best value) => (hear value; listen ())
        | SOME _ => (wanted := true; listen ())

      fun tell (trees, leaves, leafTime) =
        let val began = Clock.now ()
            fun send trees =
              Link.report (link, Trees {trees = trees, leaves = leaves, leafTime = leafTime})
        in
          send trees
          handle failure as Marshal.Unsendable _ =>
            send [Failure (InternalRuntime.capture failure)];
          reportTime := Clock.since began
        end

      fun run (job as {trees, patience, longest, slowLeaf, leafTime, ...}) =
        let
          val began = Clock.now ()
          val isDeep = List.exists (fn Join _ => true | _ => false) trees
          val dear = dearPatience * !reportTime
          val soonest = ref (began + patience)
          val latest = ref (began + Int.max (longest, dear))
          val leafTime = getOpt (!ownLeafTime, leafTime)
          val slowLeaves = ref (leafTime > slowLeaf)
          val nextPoll = ref began
          val stepCount = ref (case trees of Leaf _ :: _ => 1 | _ => 0)
          (* A lone problem that proves to be a leaf has nothing to give back. *)
          val isLone = case trees of [Problem _] => true | _ => false

          (* To climb out of a deep tree takes as long as it took to come to its first step. *)
          fun noteDescent () =
            (soonest := Int.max (!soonest, began + dear + dearPatience * Clock.since began);
             latest := Int.max (!latest, !soonest);
             slowLeaves := leafTime > !soonest - began)

          fun isTime beforeSolving =
            let val now = Clock.now ()
            in
              if now >= !nextPoll then (listen (); nextPoll := now + pollInterval) else ();
              now > !latest orelse
              !wanted andalso (beforeSolving andalso !slowLeaves orelse now > !soonest)
            end
          fun stops {beforeSolving} =
            (if !stepCount > (if isLone andalso beforeSolving then 1 else 0)
             then isTime beforeSolving
             else (if isDeep then noteDescent () else (); false))
            orelse (stepCount := !stepCount + 1; false)

          val () = (leaves := 0; wanted := #wanted job; Option.app hear (#best job))
          val () = (InternalFarmPlan.takeShare (#share job); Task.protectShared trees)
          val trees = advance steps stops trees handle failure => [Failure (Task.failure failure)]
        in
          if !leaves = 0 then () else ownLeafTime := SOME (Clock.since began div !leaves);
          tell (trees, !leaves, getOpt (!ownLeafTime, leafTime))
        end

      fun serve () =
        (case Link.receive link of
           Run job => run job
         | Best value => hear value
         | Want => ();
         serve ())
    in
      serve ()
    end
end
