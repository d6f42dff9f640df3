structure InternalEngine :> INTERNAL_ENGINE =
struct
  structure Plan = InternalPlan
  structure Worker = InternalWorker

  type domain = InternalStatement.range list
  type block = Worker.block
  type portion = Worker.portion

  exception Conflict = Plan.Conflict
  exception Fault of {cause : exn, mark : int option, process : int list}

  val countBarriers = _prim "count_barriers" : int * int * int -> unit

  (* No frame has more parts than the plain one, or than some array. *)
  fun teamFor ({arrays, ...} : Plan.t, {frame, ...} : Plan.results) : int =
    Vector.foldl (fn (array, most) => Int.max (most, #parts (InternalArray.cut array)))
                 (#parts (#cut frame)) arrays

  (* The end of the trip is a barrier too. *)
  fun record ({kept, possible, exchanges} : Worker.counts) =
    if possible = 0 then ()
    else countBarriers (kept + 1, Int.max (0, possible - kept - 1), exchanges)

  (* InternalRuntime.passOn then continues the trace of what a Call raised. *)
  fun plain (Worker.Called failure) = (InternalRuntime.resume failure handle cause => cause)
    | plain cause = cause

  fun trip (domain, statement, terms, use) consumer =
    let
      val (plan, results) = InternalPlanner.plan (domain, statement, terms)
      val outcomes =
        InternalRanks.mapOnCells (Worker.body (plan, results, use) consumer)
                                 (InternalWindows.gifts (plan, teamFor (plan, results)))
      fun faultOf (Worker.Faulted fault) = fault
        | faultOf (Worker.Done _) = NONE
      val done = List.mapPartial (fn Worker.Done done => SOME done | _ => NONE) outcomes
    in
      case foldl Worker.earlier NONE (map faultOf outcomes) of
        SOME {cause, mark, process, ...} =>
          raise Fault {cause = plain cause, mark = mark, process = process}
      | NONE => (record (#2 (hd done)); map #1 done)
    end

  val nothing = InternalStatement.Sequence []

  fun run (domain : domain, statement : InternalStatement.t) : unit =
    if InternalFrame.points domain = 0 then ()
    else ignore (trip (domain, statement, [], {usesResults = false}) (fn _ => ignore))

  fun consume (domain : domain, statement : InternalStatement.t, terms : InternalTerm.t list)
              (consumer : Ranks.t -> portion -> 'r) : 'r list =
    if InternalFrame.points domain = 0
    then trip ([{first = 0, count = 0}], nothing, [], {usesResults = true}) consumer
    else trip (domain, statement, terms, {usesResults = true}) consumer
end
