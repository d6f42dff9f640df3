(* Divide and conquer, as its caller sees it. *)
signature INTERNAL_FARM_DIVIDE =
sig
  (* `prepare` runs in each worker. *)
  val run : {prepare : 'v InternalFarmRunner.context -> ('a, 'b) InternalFarmRecursion.steps,
             isBetter : 'v * 'v -> bool}
            -> 'a -> 'b
end

structure InternalFarmDivide :> INTERNAL_FARM_DIVIDE =
struct
  structure Book = InternalFarmBook
  structure Chain = InternalFarmChain
  structure Recursion = InternalFarmRecursion
  structure Tree = InternalFarmTree
  structure Worker = InternalFarmWorker

  val largestLot = 16384

  (* The total is a guess, and too wild a one at first. *)
  fun guess ({tasks, weight} : InternalFarmWork.tally) =
    let val part = Real.min (1.0, real (!weight) / real Tree.wholeWidth)
    in
      {done = !tasks, total = if part < 0.001 then NONE else SOME (round (real (!tasks) / part))}
    end

  fun run {prepare : 'v InternalFarmRunner.context -> ('a, 'b) Recursion.steps,
           isBetter : 'v * 'v -> bool}
          (problem : 'a) : 'b =
    let
      val kind = Tree.kind isBetter
      val book = Book.new (kind, NONE)
      val tally = {tasks = ref 0, weight = ref 0}
      val work = Worker.work {kind = kind, largest = largestLot,
                              prepare = fn context => Recursion.method (prepare context, context)}
      fun direct progress =
        let val advance =
              InternalFarmCaller.start
                {kind = kind, book = book, plan = InternalFarmPlan.forTasks NONE, work = work,
                 replenish = ignore, elsewhere = fn () => 0, tally = tally, progress = progress}
        in while advance () do () end
    in
      Book.append (book, Tree.root problem, InternalFarmBlame.none);
      InternalFarmProgress.during {unit = "tasks", progress = fn () => guess tally} (fn progress =>
        Process.scope (fn () => direct progress));
      case !(Chain.contents (Chain.next (Book.cover book))) of
        Book.Finished {result = {tokens = [Tree.Answer answer], ...}, ...} => answer
      | _ => raise Match
    end
end
