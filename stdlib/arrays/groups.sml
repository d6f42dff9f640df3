(* Fuses actions into groups, in which no process reads what another writes. Each is one kernel, so
   there is no barrier within it. *)
signature INTERNAL_GROUPS =
sig
  (* A place is a slot's number, or this of an array's. *)
  val placeOf : int -> int

  datatype effect =
      Define of InternalPlan.slot
    | Put of InternalAccess.t
    | Flag
    | Refuse of int option   (* Subscript with that mark, where the value is true *)

  type item = {effect : effect, value : InternalTerm.t, active : InternalTerm.t}

  (* `uses` are the places that are read before they are set, and `kills` those set completely.
     The `displaced` arrays are written, and also read by other processes. *)
  type group =
    {scope : InternalAccess.scope, items : item list, uses : int list, kills : int list,
     displaced : int list, barriers : int}

  datatype block =
      Group of group
    | Step of InternalPlan.step
    | Loop of {alive : InternalPlan.slot option, body : block list}
    | Times of int * block list

  val ofActions : InternalAccess.scope -> InternalActions.t list -> block list

  (* The last block is a group that sets all the slots. *)
  val ofResults : InternalAccess.scope -> (InternalPlan.slot * InternalTerm.t) list -> block list
end

structure InternalGroups :> INTERNAL_GROUPS =
struct
  structure Access = InternalAccess
  structure Actions = InternalActions
  structure Plan = InternalPlan
  structure Term = InternalTerm

  datatype effect = Define of Plan.slot | Put of Access.t | Flag | Refuse of int option
  type item = {effect : effect, value : Term.t, active : Term.t}
  type group =
    {scope : Access.scope, items : item list, uses : int list, kills : int list,
     displaced : int list, barriers : int}
  datatype block =
      Group of group
    | Step of Plan.step
    | Loop of {alive : Plan.slot option, body : block list}
    | Times of int * block list

  fun placeOf (array : int) : int = ~1 - array

  (* It bounds a kernel's size. *)
  val mostItems = 200

  (* The blocks so far and the open group, all with the latest first. *)
  type state =
    {scope : Access.scope, blocks : block list ref, items : item list ref, uses : int list ref,
     kills : int list ref, reads : Access.t list ref, writes : Access.t list ref,
     barriers : int ref}

  fun start scope : state =
    {scope = scope, blocks = ref [], items = ref [], uses = ref [], kills = ref [], reads = ref [],
     writes = ref [], barriers = ref 0}

  fun push (list, item) = list := item :: !list
  fun has (list, item : int) = List.exists (fn known => known = item) list

  fun differ (one : Access.t) (other : Access.t) =
    #number one = #number other andalso #way one <> #way other

  (* Whether a process may touch what another does. *)
  fun clashes scope one other = differ one other andalso not (Access.areApart scope (one, other))

  fun close ({scope, blocks, items, uses, kills, reads, writes, barriers} : state) =
    if null (!items) then ()
    else
      let fun isDisplaced write = List.exists (clashes scope write) (!reads)
      in
        push (blocks, Group {scope = scope, items = rev (!items), uses = !uses, kills = !kills,
                             displaced = map #number (List.filter isDisplaced (!writes)),
                             barriers = !barriers});
        items := []; uses := []; kills := []; reads := []; writes := []; barriers := 0
      end

  fun append (state : state) block = (close state; push (#blocks state, block))
  fun finish (state : state) = (close state; rev (!(#blocks state)))

  (* Calls `visit` on each distinct part of the terms, operands first. *)
  fun walk visit terms =
    app (Term.memo (fn again => fn term => (app again (Term.parts term); visit term))) terms

  fun inputsOf (scope : Access.scope) terms : {slots : int list, elements : Access.t list} =
    let
      val (slots, elements) = (ref [], ref [])
      fun visit term =
        case Term.node term of
          Term.Variable (_, number) => push (slots, number)
        | Term.Read _ =>
            (case #ofRead scope term of
               {way = Access.Requested {number, ...}, ...} => push (slots, number)
             | access => push (elements, access))
        | _ => ()
    in
      walk visit terms;
      {slots = !slots, elements = !elements}
    end

  fun enter (state as {scope, uses, kills, reads, writes, ...} : state)
            (item as {effect, ...} : item, {slots, elements}) =
    let
      fun use place =
        if has (!kills, place) orelse has (!uses, place) then () else push (uses, place)
      fun note list (access : Access.t) =
        if List.exists (fn known : Access.t => #way known = #way access) (!list) then ()
        else push (list, access)
    in
      app use slots;
      app (use o placeOf o #number) elements;
      app (note reads) elements;
      push (#items state, item);
      case effect of
        Define {number, ...} => push (kills, number)
      | Put access =>
          (note writes access;
           if Access.fills scope (access, {oneIn = 1}) then push (kills, placeOf (#number access))
           else ())
      | _ => ()
    end

  fun add (state as {scope, writes, ...} : state) (item as {effect, value, active} : item) =
    let
      val inputs = inputsOf scope [active, value]
      fun isStale access = List.exists (clashes scope access) (!writes)
      val writesElsewhere =
        case effect of Put access => List.exists (differ access) (!writes) | _ => false
    in
      if writesElsewhere orelse List.exists isStale (#elements inputs)
         orelse length (!(#items state)) >= mostItems
      then close state else ();
      enter state (item, inputs)
    end

  fun keep (state as {scope = {tables, frame, ...}, ...} : state) (value, active) : Plan.slot =
    let val slot = Actions.newSlot (Access.slots tables) (Term.kind value, length (#ranges frame))
    in add state {effect = Define slot, value = value, active = active}; slot
    end

  fun unchecked value = (value, Term.bool false)

  (* Has the elements that no window reaches sent ahead. *)
  fun request (state as {scope, ...} : state) (active, terms) =
    let
      fun fetch ({array, number, indices, way = Access.Requested values, ...} : Access.t) =
            let val {address, isLocal, ...} = Access.remote scope (active, array, map #term indices)
            in
              append state (Step (Plan.Fetch {frame = #frame scope, array = number, values = values,
                                              addresses = keep state (unchecked address),
                                              isLocal = isLocal}))
            end
        | fetch _ = ()
    in
      walk (fn term => case Term.node term of Term.Read _ => fetch (#ofRead scope term) | _ => ())
           terms
    end

  (* A pass can write what others read only to a second buffer, which pays for most of an array. *)
  fun put (state as {scope, reads, ...} : state) (access : Access.t, indices, value, active) =
    let
      val value = Actions.masked (active, value, Term.make (Term.Read (#array access, indices)))
      fun store (value, active) = add state {effect = Put access, value = value, active = active}
      fun isRead elements = List.exists (clashes scope access) elements
    in
      if Access.fills scope (access, {oneIn = 2}) then store (value, active)
      else if isRead (#elements (inputsOf scope [value])) then
        let val slot = keep state (value, active)
        in close state; store (unchecked (Actions.read slot))
        end
      else (if isRead (!reads) then close state else (); store (value, active))
    end

  fun scatter (state as {scope, ...} : state) {array, indices, value, active} =
    let
      val {outside, address, isLocal, isOneToOne} = Access.remote scope (active, array, indices)
      fun markOf index = case Term.node index of Term.Marked (mark, _) => SOME mark | _ => NONE
      val mark = Option.join (List.find isSome (map markOf indices))
      val () = add state {effect = Refuse mark, value = outside, active = active}
      val addresses = keep state (unchecked address)
      val values = keep state (value, active)
      val route = {frame = #frame scope, addresses = addresses, values = values, isLocal = isLocal,
                   array = Access.numberOf (#tables scope) array}
    in
      append state (Step (Plan.Send (route, {mayConflict = not isOneToOne})))
    end

  (* An assignment that needs no slot may as well run on the cells of its elements. *)
  fun ownScope ({tables, frame, ...} : Access.scope) assignment : Access.scope option =
    let
      val {array, indices, value, active} = assignment
      val usesSlot = Term.memo (fn again => fn term =>
        case Term.node term of Term.Variable _ => true | _ => List.exists again (Term.parts term))
      val aligned = InternalFrame.aligned (#ranges frame, [Actions.Assign assignment])
      val beside = Access.scope (tables, aligned)
    in
      if List.exists usesSlot (active :: value :: indices) then NONE
      else Option.map (fn _ => beside) (Access.own beside (array, indices))
    end

  fun count ({barriers, ...} : state) more = barriers := !barriers + more

  fun translate (state as {scope, ...} : state) (action : Actions.t) : unit =
    case action of
      Actions.Let {slot, value, active} =>
        (request state (active, [value]);
         count state 1;
         add state {effect = Define slot, value = value, active = active})
    | Actions.Flag {test, active} =>
        (request state (active, [test]);
         count state 1;
         add state {effect = Flag, value = Actions.both (active, test), active = active})
    | Actions.Assign (assignment as {array, indices, value, active}) =>
        let fun begin () = (request state (active, indices @ [value]); count state 2)
        in
          case Access.own scope (array, indices) of
            SOME access => (begin (); put state (access, indices, value, active))
          | NONE =>
              case ownScope scope assignment of
                SOME beside => app (append state) (ofActions beside [action])
              | NONE => (begin (); scatter state assignment)
        end
    | Actions.Invoke invocation => append state (Step (Plan.Invoke (#frame scope, invocation)))
    | Actions.Loop {alive, body} => append state (Loop {alive = alive, body = ofActions scope body})
    | Actions.Times (turns, body) => append state (Times (turns, ofActions scope body))
    | Actions.Inner (range, body) =>
        let val inner = Access.scope (#tables scope, InternalFrame.deeper (#frame scope, range))
        in app (append state) (ofActions inner body)
        end

  and ofActions (scope : Access.scope) (actions : Actions.t list) : block list =
    let val state = start scope
    in app (translate state) actions; finish state
    end

  fun ofResults (scope : Access.scope) (results : (Plan.slot * Term.t) list) : block list =
    let
      val state = start scope
      val everywhere = Term.bool true
      fun define (slot, value) =
        enter state ({effect = Define slot, value = value, active = everywhere},
                     inputsOf scope [value])
    in
      request state (everywhere, map #2 results);
      app define results;
      finish state
    end
end
