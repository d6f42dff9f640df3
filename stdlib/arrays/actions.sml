(* Statements without branches, scopes or calls within terms. Each process is active where a term
   says so, and a Variable is a slot: a temporary with one element for each process. *)
signature INTERNAL_ACTIONS =
sig
  (* A slot belongs to the processes of a domain's first `depth` axes. *)
  type slot = {number : int, kind : InternalKind.t, depth : int}
  type slots
  val slots : unit -> slots
  val newSlot : slots -> InternalKind.t * int -> slot
  val slotOf : slots -> int -> slot
  val read : slot -> InternalTerm.t

  type invocation =
    {call : InternalTerm.call, inputs : slot list, mask : slot option, into : slot,
     mark : int option}

  (* A Let sets its slot for all processes, and only its checks heed `active`. A Loop goes on while
     the latest Flag was true for any process. If each process leaves it alone, `alive` says who is
     still in. *)
  datatype t =
      Let of {slot : slot, value : InternalTerm.t, active : InternalTerm.t}
    | Assign of {array : InternalArray.t, indices : InternalTerm.t list, value : InternalTerm.t,
                 active : InternalTerm.t}
    | Flag of {test : InternalTerm.t, active : InternalTerm.t}
    | Invoke of invocation
    | Loop of {alive : slot option, body : t list}
    | Times of int * t list
    | Inner of InternalStatement.range * t list

  val ofStatement : slots * InternalLinear.ranges -> InternalStatement.t -> t list

  (* What must be done first, and the terms without their calls. *)
  val ofTerms : slots * InternalLinear.ranges -> InternalTerm.t list -> t list * InternalTerm.t list

  val isTrue : InternalTerm.t -> bool
  val both : InternalTerm.t * InternalTerm.t -> InternalTerm.t

  (* `masked (active, new, old)` *)
  val masked : InternalTerm.t * InternalTerm.t * InternalTerm.t -> InternalTerm.t
end

structure InternalActions :> INTERNAL_ACTIONS =
struct
  structure Kind = InternalKind
  structure Operator = InternalOperator
  structure Statement = InternalStatement
  structure Term = InternalTerm

  type slot = {number : int, kind : Kind.t, depth : int}
  type slots = {count : int ref, table : slot IntRedBlackMap.map ref}
  type invocation =
    {call : Term.call, inputs : slot list, mask : slot option, into : slot, mark : int option}

  datatype t =
      Let of {slot : slot, value : Term.t, active : Term.t}
    | Assign of {array : InternalArray.t, indices : Term.t list, value : Term.t, active : Term.t}
    | Flag of {test : Term.t, active : Term.t}
    | Invoke of invocation
    | Loop of {alive : slot option, body : t list}
    | Times of int * t list
    | Inner of Statement.range * t list

  fun slots () : slots = {count = ref 0, table = ref IntRedBlackMap.empty}

  fun newSlot ({count, table} : slots) (kind : Kind.t, depth : int) : slot =
    let val slot = {number = !count, kind = kind, depth = depth}
    in table := IntRedBlackMap.insert (!table, !count, slot); count := !count + 1; slot
    end

  fun slotOf ({table, ...} : slots) (number : int) : slot = IntRedBlackMap.lookup (!table, number)
  fun read ({number, kind, ...} : slot) : Term.t = Term.make (Term.Variable (kind, number))

  fun isTrue (term : Term.t) : bool =
    case Term.node term of Term.Constant (_, bits) => bits <> 0w0 | _ => false

  fun both (one : Term.t, other : Term.t) : Term.t =
    if isTrue one then other else Term.apply (Operator.And, [one, other])

  fun negation term = Term.apply (Operator.Not, [term])

  fun masked (active : Term.t, new : Term.t, old : Term.t) : Term.t =
    if isTrue active then new else Term.apply (Operator.Select, [active, new, old])

  (* `going` is false for the rest of a turn after Break or Continue. *)
  type place =
    {slots : slots, ranges : InternalLinear.ranges, variables : (int * slot) list,
     active : Term.t, loop : {alive : slot, going : slot} option, output : t list ref}

  fun outermost (slots, ranges) : place =
    {slots = slots, ranges = ranges, variables = [], active = Term.bool true, loop = NONE,
     output = ref []}

  fun within ({slots, ranges, variables, active, loop, output} : place, test) : place =
    {slots = slots, ranges = ranges, variables = variables, active = both (active, test),
     loop = loop, output = output}

  fun emit (place : place) action = #output place := action :: !(#output place)

  fun collect (place : place) work : t list =
    let val earlier = !(#output place)
    in #output place := []; work (); rev (!(#output place)) before #output place := earlier
    end

  fun fresh (place : place) kind = newSlot (#slots place) (kind, length (#ranges place))
  fun set (place : place) (slot, value) =
    emit place (Let {slot = slot, value = value, active = #active place})
  fun keep place value =
    let val slot = fresh place (Term.kind value) in set place (slot, value); slot end

  fun lookUp (place : place) number =
    case List.find (fn (known, _) => known = number) (#variables place) of
      SOME (_, slot) => slot
    | NONE => raise Fail "a variable is used outside its forall"

  (* Calls are made first, each for just the processes that reach it. *)
  fun prepare (place : place) (term : Term.t) : Term.t =
    let
      val hasCall = Term.memo (fn again => fn term =>
        case Term.node term of Term.Call _ => true | _ => List.exists again (Term.parts term))

      fun rewrite (place, mark) = Term.memo (fn again => fn term =>
        let
          fun keepPart part =
            keep place (case mark of
                          SOME mark => Term.make (Term.Marked (mark, again part))
                        | NONE => again part)
          fun plain () = Term.withParts (term, map again (Term.parts term))
        in
          case Term.node term of
            Term.Variable (_, number) => read (lookUp place number)
          | Term.Index axis =>
              if axis < length (#ranges place) then term
              else raise Fail "an index is used outside its forall"
          | Term.Call (kind, inputs, call) =>
              let val (inputs, into) = (map keepPart inputs, fresh place kind)
              in
                emit place (Invoke {call = call, inputs = inputs, into = into, mark = mark,
                                    mask = if isTrue (#active place) then NONE
                                           else SOME (keep place (#active place))});
                read into
              end
          | Term.Choose (test, yes, no) =>
              if hasCall yes orelse hasCall no then
                let val test = read (keepPart test)
                in
                  Term.make (Term.Choose (test, rewrite (within (place, test), mark) yes,
                                          rewrite (within (place, negation test), mark) no))
                end
              else plain ()
          | Term.Marked (inner, marked) =>
              if hasCall marked then Term.withParts (term, [rewrite (place, SOME inner) marked])
              else plain ()
          | _ => plain ()
        end)
    in
      rewrite (place, NONE) term
    end

  fun jumps (statement : Statement.t) : bool =
    case statement of
      Statement.Break => true
    | Statement.Continue => true
    | Statement.Declare (_, _, body) => jumps body
    | Statement.Sequence statements => List.exists jumps statements
    | Statement.If (_, yes, no) => jumps yes orelse jumps no
    | Statement.WhileAny (_, body) => jumps body
    | Statement.Repeat (_, body) => jumps body
    | _ => false

  fun declare ({slots, ranges, variables, active, loop, output} : place, variable) : place =
    {slots = slots, ranges = ranges, variables = variable :: variables, active = active,
     loop = loop, output = output}

  (* In deeply nested branches, one slot stands for all the tests so far. *)
  fun shortened (place as {slots, ranges, variables, active, loop, output} : place) : place =
    let
      fun tests term =
        case Term.node term of Term.Apply (Operator.And, [outer, _]) => 1 + tests outer | _ => 1
      fun still mask = case loop of SOME {going, ...} => both (mask, read going) | NONE => mask
    in
      if tests active < 8 then place
      else {slots = slots, ranges = ranges, variables = variables, loop = loop, output = output,
            active = still (read (keep place active))}
    end

  fun leave (place : place) choose =
    case #loop place of
      SOME loop =>
        app (fn slot => set place (slot, both (read slot, negation (#active place)))) (choose loop)
    | NONE => raise Fail "break or continue outside a loop"

  fun translate (place as {slots, ranges, variables, active, output, ...} : place) statement =
    case statement of
      Statement.Assign (array, indices, value) =>
        emit place (Assign {array = array, indices = map (prepare place) indices,
                            value = prepare place value, active = active})
    | Statement.Declare (number, value, body) =>
        translate (declare (place, (number, keep place (prepare place value)))) body
    | Statement.Set (number, value) =>
        let val slot = lookUp place number
        in
          if #depth slot < length ranges then raise Fail "a nested forall sets an outer variable"
          else set place (slot, masked (active, prepare place value, read slot))
        end
    | Statement.Sequence statements => app (translate place) statements
    | Statement.If (test, yes, no) =>
        let
          val test = read (keep place (prepare place test))
          val place = shortened place
        in
          translate (within (place, test)) yes;
          translate (within (place, negation test)) no
        end
    | Statement.While (test, body) => privateLoop place (test, body)
    | Statement.Break => leave place (fn {alive, going} => [alive, going])
    | Statement.Continue => leave place (fn {going, ...} => [going])
    | Statement.WhileAny (test, body) =>
        let fun ask () = emit place (Flag {test = prepare place test, active = active})
        in
          ask ();
          emit place (Loop {alive = NONE,
                            body = collect place (fn () => (translate place body; ask ()))})
        end
    | Statement.Repeat (turns, body) =>
        if turns <= 0 then ()
        else emit place (Times (turns, collect place (fn () => translate place body)))
    | Statement.Forall (range, body) =>
        if #count range <= 0 then ()
        else
          let val inner = {slots = slots, ranges = ranges @ [range], variables = variables,
                           active = active, loop = NONE, output = output}
          in emit place (Inner (range, collect place (fn () => translate inner body)))
          end

  and privateLoop (place as {slots, ranges, variables, output, ...} : place) (test, body) =
    let
      val alive = fresh place Kind.Bool
      val going = if jumps body then fresh place Kind.Bool else alive
      fun under slot : place =
        {slots = slots, ranges = ranges, variables = variables, active = read slot,
         loop = SOME {alive = alive, going = going}, output = output}
      fun ask (place : place) =
        (set place (alive, both (#active place, prepare place test));
         emit place (Flag {test = read alive, active = Term.bool true}))
      fun turn () =
        (if going = alive then () else set place (going, read alive);
         translate (under going) body;
         ask (under alive))
    in
      ask place;
      emit place (Loop {alive = SOME alive, body = collect place turn})
    end

  fun ofStatement (start : slots * InternalLinear.ranges) (statement : Statement.t) : t list =
    let val place = outermost start
    in collect place (fn () => translate place statement)
    end

  fun ofTerms (start : slots * InternalLinear.ranges) (terms : Term.t list) : t list * Term.t list =
    let
      val place = outermost start
      val terms = map (prepare place) terms
    in
      (rev (!(#output place)), terms)
    end
end
