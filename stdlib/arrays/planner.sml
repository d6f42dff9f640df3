(* From a statement to a plan, which stores only what something will read. *)
signature INTERNAL_PLANNER =
sig
  (* The statement, and then all but the last pass of the terms. *)
  val plan : InternalLinear.ranges * InternalStatement.t * InternalTerm.t list
             -> InternalPlan.t * InternalPlan.results
end

structure InternalPlanner :> INTERNAL_PLANNER =
struct
  structure Access = InternalAccess
  structure Actions = InternalActions
  structure Frame = InternalFrame
  structure Groups = InternalGroups
  structure Places = IntRedBlackSet
  structure Plan = InternalPlan
  structure Term = InternalTerm

  (* `arrays` are the places of them all. *)
  type context = {arrays : int list, passes : int ref}

  fun through {uses, kills} live = Places.addList (Places.subtractList (live, kills), uses)

  (* The places that are live ahead of a block, given those that are after it. *)
  fun liveAhead (context : context) (block, live) =
    case block of
      Groups.Group {uses, kills, ...} => through {uses = uses, kills = kills} live
    | Groups.Step (Plan.Fetch {array, addresses, values, ...}) =>
        through {uses = [Groups.placeOf array, #number addresses], kills = [#number values]} live
    | Groups.Step (Plan.Send ({addresses, values, ...}, _)) =>
        through {uses = [#number addresses, #number values], kills = []} live
    | Groups.Step (Plan.Invoke (_, {inputs, mask, into, ...})) =>
        through {uses = #arrays context @ map #number (case mask of SOME slot => slot :: inputs
                                                                  | NONE => inputs),
                 kills = [#number into]} live
    | Groups.Step _ => live
    | Groups.Loop {body, ...} => Places.union (live, exposed context body)
    | Groups.Times (_, body) => foldr (liveAhead context) live body

  and exposed context body = foldr (liveAhead context) Places.empty body

  fun pass ({passes, ...} : context) (group, live, alive) =
    InternalPasses.make {number = !passes, live = fn place => Places.member (live, place),
                         alive = alive} group
    before passes := !passes + 1

  fun isLoop (Groups.Loop _) = true
    | isLoop (Groups.Times _) = true
    | isLoop _ = false

  fun stepsOf (context : context) (block, live) : Plan.step list =
    case block of
      Groups.Group group => [Plan.Compute (pass context (group, live, NONE))]
    | Groups.Step step => [step]
    | Groups.Loop {alive, body} =>
        let val live = liveAhead context (block, live)
        in
          case (alive, body) of
            (SOME _, [Groups.Group (group as {displaced = [], ...})]) =>
              [Plan.While [Plan.Compute (pass context (group, live, alive))]]
          | _ => [Plan.While (sequence context (fn _ => []) (body, live))]
        end
    | Groups.Times (turns, body) =>
        let
          fun turn live = sequence context (fn _ => []) (body, live)
          val between = Places.union (exposed context body, liveAhead context (block, live))
        in
          (* Only the last turn stores what each turn overwrites unread. *)
          if Places.isSubset (live, between) orelse List.exists isLoop body
          then [Plan.Times (turns, turn (Places.union (live, between)))]
          else Plan.Times (turns - 1, turn between) :: turn live
        end

  and sequence context after (blocks, live) =
    let
      fun prepend (block, (steps, live)) =
        (stepsOf context (block, live) @ after live @ steps, liveAhead context (block, live))
    in
      #1 (foldr prepend ([], live) blocks)
    end

  fun keepSlots live = [Plan.Keep (List.filter (fn place => place >= 0) (Places.listItems live))]

  fun sourceOf (scope as {tables, frame, ...} : Access.scope) term : Plan.source =
    let
      val ranges = #ranges frame
      fun isItsOwn (array, indices) =
        InternalAxes.whole (InternalArray.shape array) = ranges
        andalso InternalArray.axis array = #axis frame andalso InternalArray.cut array = #cut frame
        andalso map (Option.mapPartial InternalLinear.asShift o #linear scope) indices
                = List.tabulate (length ranges, fn axis => SOME {axis = axis, by = 0})
      fun block () =
        Plan.Block (Actions.newSlot (Access.slots tables) (Term.kind term, length ranges))
    in
      case Term.node term of
        Term.Read element =>
          if isItsOwn element then Plan.Piece (Access.numberOf tables (#1 element)) else block ()
      | _ => block ()
    end

  (* An ML function may write any array. *)
  fun isSteadyIn (actions : Actions.t list) : InternalArray.t -> bool =
    let
      val (loops, invokes, written) = (ref false, ref false, ref [])
      fun isWritten array = List.exists (fn other => InternalArray.same (array, other)) (!written)
      fun note (Actions.Assign {array, ...}) =
            if isWritten array then () else written := array :: !written
        | note (Actions.Invoke _) = invokes := true
        | note (Actions.Loop {body, ...}) = (loops := true; app note body)
        | note (Actions.Times (_, body)) = (loops := true; app note body)
        | note (Actions.Inner (_, body)) = app note body
        | note _ = ()
    in
      app note actions;
      fn array => !loops andalso not (!invokes) andalso not (isWritten array)
    end

  fun plan (ranges : InternalLinear.ranges, statement : InternalStatement.t, terms : Term.t list) =
    let
      val start as (slots, _) = (Actions.slots (), ranges)
      val actions = InternalForwarding.forward ranges (Actions.ofStatement start statement)
      val tables = Access.tables (slots, {isSteady = isSteadyIn actions})
      val main = Groups.ofActions (Access.scope (tables, Frame.aligned (ranges, actions))) actions

      val scope = Access.scope (tables, Frame.plain ranges)
      val (calls, terms) = Actions.ofTerms start terms
      val sources = map (sourceOf scope) terms
      val computed = List.mapPartial (fn (Plan.Block slot, term) => SOME (slot, term) | _ => NONE)
                                     (ListPair.zip (sources, terms))
      val ahead = main @ Groups.ofActions scope calls
      val (blocks, last) =
        case rev (Groups.ofResults scope computed) of
          Groups.Group last :: fetches => (ahead @ rev fetches, SOME last)
        | _ => (ahead, NONE)

      val arrays = Access.arrays tables
      val context = {arrays = List.tabulate (Vector.length arrays, Groups.placeOf), passes = ref 0}
      val uses = case last of SOME {uses, ...} => uses | NONE => []
      val steps = sequence context keepSlots (blocks, Places.fromList (#arrays context @ uses))
      val wanted = Places.fromList (map (#number o #1) computed)
      val last = Option.map (fn group => pass context (group, wanted, NONE)) last
    in
      ({arrays = arrays, windows = Access.windows tables, passes = !(#passes context),
        steps = steps},
       {frame = #frame scope, pass = last, sources = sources})
    end
end
