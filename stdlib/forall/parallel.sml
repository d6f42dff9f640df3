(* FORALL IN PARALLEL: at most one worker on each cell, which runs its bodies in turn.

   Foralls and farms nest within one share of workers (InternalFarmPlan). One whose share is spent
   runs its bodies in the caller, so a recursion of any size has a bounded number of workers. *)
signature INTERNAL_PARALLEL =
sig
  type domain = InternalStatement.range list

  (* Runs the body for each point of a box, which has a run for each axis, and after each calls the
     function, if there is one. The caller writes this loop, so that its body is inlined there. *)
  type sweep = InternalCut.run list * (unit -> unit) option -> unit

  (* A body runs where an array of the domain's extents would have its element; or where the given
     array has it, and then raises Subscript unless it has them all. *)
  val run : domain * InternalArray.t option -> sweep -> unit

  val each : InternalCut.run * (int -> unit) -> unit
end

structure InternalParallel :> INTERNAL_PARALLEL =
struct
  structure Cut = InternalCut
  structure Plan = InternalFarmPlan
  structure Session = InternalSession
  structure Task = InternalFarmTask

  type domain = InternalStatement.range list
  type sweep = Cut.run list * (unit -> unit) option -> unit

  fun each ({first, step, count} : Cut.run, body : int -> unit) : unit =
    let
      val last = first + (count - 1) * step
      fun from index = (body index; if index = last then () else from (index + step))
    in
      if count > 0 then from first else ()
    end

  fun whole ({first, count} : InternalStatement.range) = {first = first, step = 1, count = count}

  fun boxWith (domain, axis, run) =
    List.tabulate (length domain, fn other =>
      if other = axis then run else whole (List.nth (domain, other)))

  fun points (domain : domain) =
    foldl (fn ({count, ...}, product) => count * product handle Overflow => valOf Int.maxInt)
          1 domain

  (* These give the box of each cell, from cell 0 on. *)
  fun evenly (domain : domain, workers) =
    let
      fun search (axis, {count, ...} :: later : domain) =
            if count > 1 orelse null later then axis else search (axis + 1, later)
        | search (axis, []) = axis
      val axis = search (0, domain)
      val {first, count} = List.nth (domain, axis)
      val cut = {extent = count, parts = Int.min (count, workers), cyclic = false}
      fun box part =
        let val run = Cut.part (cut, part)
        in boxWith (domain, axis, {first = first + #first run, step = 1, count = #count run})
        end
    in
      List.tabulate (#parts cut, box)
    end

  fun aligned (domain : domain, array) =
    let
      val (axis, cut) = (InternalArray.axis array, InternalArray.cut array)
      val range = List.nth (domain, axis)
      fun box part =
        let
          val {first, step, count} = Cut.part (cut, part)
          fun ahead index = Int.max (0, Int.min (count, (index - first + step - 1) div step))
          val (skipped, reached) = (ahead (#first range), ahead (#first range + #count range))
        in
          boxWith (domain, axis,
                   {first = first + skipped * step, step = step, count = reached - skipped})
        end
    in
      List.tabulate (#parts cut, box)
    end

  fun covers (domain : domain) array =
    ListPair.allEq (fn ({first, count}, extent) => 0 <= first andalso first + count <= extent)
                   (domain, InternalArray.shape array)

  (* Each worker's box, and its cell unless any will do. *)
  fun deal (domain, array, plan) : (int option * Cut.run list) list =
    let
      fun placed boxes =
        ListPair.zip (List.tabulate (length boxes, Option.filter Cell.alive), boxes)
      fun hasPoints (_, box) = List.all (fn {count, ...} : Cut.run => count > 0) box
    in
      case (array, Plan.size plan, Cell.self ()) of
        (_, 1, SOME own) => [(SOME own, map whole domain)]
      | (SOME array, _, _) => List.filter hasPoints (placed (aligned (domain, array)))
      | (NONE, workers, caller) =>
          let val boxes = evenly (domain, workers)
          in
            if isSome caller andalso length boxes < Cell.count ()
            then map (fn box => (NONE, box)) boxes
            else placed boxes
          end
    end

  (* Each body is a task, at whose end its changes to what it captured are undone. *)
  fun work (sweep : sweep, box) =
    if Task.reachesMutable sweep then Task.protect sweep (box, SOME (Task.protect ignore))
    else sweep (box, NONE)

  fun spread (domain, array, plan, sweep) =
    let
      val share = Plan.shareAmong (plan, points domain)
      val worker =
        Process.form ignore (fn () => fn box =>
          (Plan.takeShare share; Session.batching {isFresh = true} (fn () => work (sweep, box))))
      fun start (SOME cell, box) = Process.on cell worker box
        | start (NONE, box) = worker box
    in
      ignore (Process.results (map start (deal (domain, array, plan))))
    end

  fun run (domain : domain, array : InternalArray.t option) (sweep : sweep) : unit =
    if points domain = 0 then ()
    else if not (getOpt (Option.map (covers domain) array, true)) then raise Subscript
    else
      let val plan = Plan.forTasks (SOME (points domain))
      in
        (* A body that reaches no ref or array cannot tell that it is not a copy. *)
        if Plan.size plan = 1 andalso isSome (Cell.self ()) andalso not (Task.reachesMutable sweep)
        then Session.batching {isFresh = false} (fn () => sweep (map whole domain, NONE))
        else Process.scope (fn () => spread (domain, array, plan, sweep))
      end
end
