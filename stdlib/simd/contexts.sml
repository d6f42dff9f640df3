(* Which elements are active, and the scalars that come from those that are. *)
signature INTERNAL_SIMD_CONTEXTS =
sig
  type machine = InternalSimdMachine.t

  (* Calls the body in a new context, of the active elements on which the test holds. *)
  val enter : machine * InternalSimdMachine.role * InternalTerm.t -> (unit -> 'a) -> 'a
  val branch : machine * InternalTerm.t -> (unit -> unit) * (unit -> unit) -> unit

  (* Leaves active, in the innermost context, only those on which the test holds. *)
  val narrow : machine * InternalTerm.t -> unit

  (* Makes the active elements idle in all contexts up to the innermost with that role. *)
  val leave : machine * InternalSimdMachine.role -> unit

  val active : machine -> InternalTerm.t
  val reduce : machine * InternalCollective.operator * InternalTerm.t -> Word64.word
  val any : machine * InternalTerm.t -> bool
end

structure InternalSimdContexts :> INTERNAL_SIMD_CONTEXTS =
struct
  structure Machine = InternalSimdMachine
  structure Operator = InternalOperator
  structure Term = InternalTerm
  structure Values = InternalSimdValues

  type machine = Machine.t

  fun termOf machine ({array, ...} : Machine.storage) =
    Term.make (Term.Read (array, Machine.own machine))

  fun current machine = Option.map (termOf machine) (Machine.mask machine)

  fun assign (machine, mask as {array, ...} : Machine.storage, value, effect) =
    (Machine.changed mask;
     Machine.issue (machine, InternalStatement.Assign (array, Machine.own machine, value), effect))

  fun resolved (machine, term) =
    let val {resolve, effect} = Values.resolver (machine, 0)
    in (resolve (Values.here machine) term, effect ())
    end

  (* Sets the innermost mask. The test is not evaluated where the outer term is false. *)
  fun restrict (machine, outer, (test, effect)) =
    assign (machine, valOf (Machine.mask machine),
            case outer of
              SOME active => Term.make (Term.Choose (active, test, Term.bool false))
            | NONE => test,
            effect)

  fun enter (machine : machine, role : Machine.role, test : Term.t) (body : unit -> 'a) : 'a =
    let val (outer, ready) = (current machine, resolved (machine, test))
    in
      Machine.within (machine, role) (fn () =>
        let val mask = valOf (Machine.mask machine)
        in restrict (machine, outer, ready); body () before Machine.changed mask
        end)
    end

  fun narrow (machine : machine, test : Term.t) : unit =
    restrict (machine, current machine, resolved (machine, test))

  fun others machine = Term.apply (Operator.Not, [valOf (current machine)])

  (* Those that broke out of the first branch are idle in the outer context too. *)
  fun branch (machine : machine, test : Term.t) (yes : unit -> unit, no : unit -> unit) : unit =
    let val outer = current machine
    in
      enter (machine, Machine.Where, test) (fn () =>
        (yes (); restrict (machine, outer, (others machine, Machine.Pure)); no ()))
    end

  fun leave (machine : machine, last : Machine.role) : unit =
    let
      fun masks ({role, mask = SOME mask} :: outer) =
            mask :: (if role = last then [] else masks outer)
        | masks _ = raise Machine.Misuse "break and continue belong within pluralWhile"
      fun clear mask =
        assign (machine, mask, Term.apply (Operator.And, [termOf machine mask, others machine]),
                Machine.Pure)
    in
      app clear (rev (masks (Machine.contexts machine)))
    end

  fun active (machine : machine) : Term.t =
    case Machine.mask machine of
      SOME mask => Values.read (machine, {storage = mask, by = Values.here machine, indices = []})
    | NONE => Term.bool true

  fun reduce (machine : machine, operator : InternalCollective.operator, term : Term.t)
      : Word64.word =
    let val (mask, (value, effect)) = (current machine, resolved (machine, term))
    in
      Machine.trip (machine, effect) (fn first =>
        InternalCollective.reduce
          {domain = Machine.domain (machine, []), first = first, mask = mask} (operator, value))
    end

  fun any (machine : machine, test : Term.t) : bool =
    reduce (machine, InternalCollective.Or, test) <> 0w0
end
