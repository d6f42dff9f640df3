(* Makes the kernel of a group. *)
signature INTERNAL_PASSES =
sig
  (* Only the places that are `live` afterwards are stored. With `alive`, the group is a turn of a
     loop, and the kernel runs many, in registers. *)
  val make : {number : int, live : int -> bool, alive : InternalPlan.slot option}
             -> InternalGroups.group -> InternalPlan.pass
end

structure InternalPasses :> INTERNAL_PASSES =
struct
  structure Access = InternalAccess
  structure Groups = InternalGroups
  structure Kernel = InternalKernel
  structure Kind = InternalKind
  structure Linear = InternalLinear
  structure Operator = InternalOperator
  structure Plan = InternalPlan
  structure Term = InternalTerm

  (* After so many turns the cells compare faults, so an endless loop hides none. *)
  val turnsAtOnce = 4096

  val widestRadius = 8

  (* A slot, or each process's own element of an array. *)
  type target = {place : int, kind : Kind.t, view : Plan.view}

  (* `current` has the targets that have been set, and `distances` those of all that is read. *)
  type state =
    {scope : Access.scope, builder : Kernel.builder, views : (Plan.view * int) list ref,
     sites : InternalLowering.site list ref, current : (target * Kernel.value) list ref,
     distances : int option list ref}

  fun viewNumber ({views, ...} : state) view =
    case List.find (fn (known, _) => known = view) (!views) of
      SOME (_, number) => number
    | NONE => length (!views) before views := (view, length (!views)) :: !views

  fun ofSlot (slot as {number, kind, ...} : Plan.slot) : target =
    {place = number, kind = kind, view = Plan.Slot slot}

  fun ofAccess ({way = Access.Requested slot, ...} : Access.t) = ofSlot slot
    | ofAccess {way = Access.Direct access, array, number, ...} =
        {place = Groups.placeOf number, kind = InternalArray.kind array, view = Plan.Element access}

  fun valueOf (state as {builder, current, ...} : state) (target as {kind, view, ...} : target) =
    case List.find (fn (known, _) => known = target) (!current) of
      SOME (_, value) => value
    | NONE => Kernel.load builder (kind, viewNumber state view)

  fun set ({current, ...} : state) (target, value) =
    current := (target, value) :: List.filter (fn (known, _) => known <> target) (!current)

  fun integer builder n = Kernel.constant builder (Kind.Int, Word64.fromInt n)

  (* Rows differ in length from buffer to buffer only along the axes ahead of the cut one. *)
  fun gather (state as {builder, ...} : state)
             (array, access as {window, ...} : Plan.access, computed) =
    let
      fun stride axis =
        if axis < InternalArray.axis array
        then Kernel.ramp builder (viewNumber state (Plan.Stride {window = window, axis = axis}))
        else integer builder (List.nth (InternalAxes.strides (InternalArray.shape array), axis))
      fun offset (axis, index) = Kernel.apply builder (Operator.Multiply, [index, stride axis])
      fun add (one, other) = Kernel.apply builder (Operator.Add, [one, other])
      val offsets = map offset computed
    in
      Kernel.gather builder (InternalArray.kind array, viewNumber state (Plan.Element access),
                             foldl add (hd offsets) (tl offsets))
    end

  fun readLeaf (state as {builder, distances, ...} : state)
               (access as {array, way, indices, distance, ...} : Access.t) : InternalLowering.leaf =
    let
      fun isNeeded (_, {coordinate, isSafe, ...}) = coordinate = Linear.Computed orelse not isSafe
      val needed = List.filter isNeeded (InternalAxes.mapi (fn numbered => numbered) indices)
      fun operation operator (one, other) = Kernel.apply builder (operator, [one, other])
      val either = operation Operator.Or
      fun outside ((_, {extent, isSafe, ...}), index) =
        if isSafe then NONE
        else SOME (either (operation Operator.Less (index, integer builder 0),
                           operation Operator.LessEqual (integer builder extent, index)))
      fun computed ((axis, {coordinate, ...}), index) =
        if coordinate = Linear.Computed then SOME (axis, index) else NONE
      fun make values =
        let val known = ListPair.zip (needed, values)
        in
          {value = case (way, List.mapPartial computed known) of
                     (Access.Direct direct, computed as _ :: _) =>
                       gather state (array, direct, computed)
                   | _ => valueOf state (ofAccess access),
           bad = case List.mapPartial outside known of
                   [] => NONE
                 | first :: rest => SOME (foldl either first rest)}
        end
    in
      distances := distance :: !distances;
      {operands = map (#term o #2) needed, make = make}
    end

  fun leafOf (state as {scope, builder, ...} : state) term : InternalLowering.leaf option =
    let
      fun plain value = SOME {operands = [], make = fn _ => {value = value, bad = NONE}}
      val slotOf = InternalActions.slotOf (Access.slots (#tables scope))
    in
      case (Term.node term, #linear scope term) of
        (Term.Variable (_, number), _) => plain (valueOf state (ofSlot (slotOf number)))
      | (Term.Read _, _) => SOME (readLeaf state (#ofRead scope term))
      | (_, SOME (linear as {offset, factors})) =>
          if List.all (fn factor => factor = 0) factors then plain (integer builder offset)
          else plain (Kernel.ramp builder (viewNumber state (Plan.Ramp linear)))
      | _ => NONE
    end

  fun perform (state as {builder, sites, distances, ...} : state, flag)
              ({effect, value = term, active} : Groups.item) =
    let
      fun site new = length (!sites) before sites := new :: !sites
      val lower = InternalLowering.lower {builder = builder, leaf = leafOf state, site = site}
      val active = lower {active = Kernel.constant builder (Kind.Bool, 0w0)} active
      val value = lower {active = active} term
    in
      case effect of
        Groups.Define slot => set state (ofSlot slot, value)
      | Groups.Put access =>
          (* On a single cell a process can store to any row. *)
          (if #distance access = SOME 0 then () else distances := NONE :: !distances;
           set state (ofAccess access, value))
      | Groups.Flag => flag value
      | Groups.Refuse mark =>
          Kernel.check builder
            {bad = Kernel.apply builder (Operator.And, [active, value]),
             site = site {cause = Subscript, mark = mark}}
    end

  fun targetOf ({effect, ...} : Groups.item) : target option =
    case effect of
      Groups.Define slot => SOME (ofSlot slot)
    | Groups.Put access => SOME (ofAccess access)
    | _ => NONE

  fun loop (state as {builder, current, ...} : state) (alive, items, live) =
    let
      fun add (target : target, known) =
        if live (#place target) andalso not (List.exists (fn other => other = target) known)
        then known @ [target] else known
      val carried = foldl add [ofSlot alive] (List.mapPartial targetOf items)
      fun turn values =
        (current := ListPair.zip (carried, values);
         app (perform (state, ignore)) items;
         map (valueOf state) carried)
      val last =
        Kernel.loop builder {turns = turnsAtOnce, start = map (valueOf state) carried, turn = turn}
    in
      current := ListPair.zip (carried, last);
      Kernel.flag builder (hd last)
    end

  fun radiusOf ({cut = {cyclic, ...}, ...} : InternalFrame.t, distances) : int option =
    let
      fun widen (SOME distance, SOME radius) = SOME (Int.max (distance, radius))
        | widen _ = NONE
      fun isNear radius = radius <= (if cyclic then 0 else widestRadius)
    in
      Option.mapPartial (Option.filter isNear) (foldl widen (SOME 0) distances)
    end

  fun make {number : int, live : int -> bool, alive : Plan.slot option}
           ({scope, items, displaced, barriers, ...} : Groups.group) : Plan.pass =
    let
      val state as {builder, views, sites, current, distances, ...} : state =
        {scope = scope, builder = Kernel.builder (), views = ref [], sites = ref [],
         current = ref [], distances = ref []}
      fun isDisplaced place = List.exists (fn array => Groups.placeOf array = place) displaced
      fun destination ({place, view = view as Plan.Element access, ...} : target) =
            if isDisplaced place then Plan.Spare access else view
        | destination {view, ...} = view
      fun store (target, value) =
        (Kernel.store builder (viewNumber state (destination target), value); destination target)
      val () =
        case alive of
          SOME alive => loop state (alive, items, live)
        | NONE => app (perform (state, Kernel.flag builder)) items
      val writes = map store (List.filter (live o #place o #1) (!current))
      val kernel = Kernel.finish builder
      val flags = List.exists (fn {effect = Groups.Flag, ...} => true | _ => false) items
    in
      {number = number, frame = #frame scope, kernel = kernel, writes = writes, barriers = barriers,
       views = Vector.fromList (rev (map #1 (!views))), sites = Vector.fromList (rev (!sites)),
       radius = if flags orelse Kernel.canFault kernel then NONE
                else radiusOf (#frame scope, !distances)}
    end
end
