(* Turns terms into a kernel's values and checks. *)
signature INTERNAL_LOWERING =
sig
  (* The caller's meaning for a term, from the values of some others. Where it is `bad`, the term
     raises Subscript. *)
  type leaf =
    {operands : InternalTerm.t list,
     make : InternalKernel.value list
            -> {value : InternalKernel.value, bad : InternalKernel.value option}}

  type site = {cause : exn, mark : int option}

  (* `leaf` is asked first, and must answer for every Index, Variable, Read and Call. `site` numbers
     the checks, in the order of evaluation. They apply at the points where `active` is true. *)
  val lower : {builder : InternalKernel.builder, leaf : InternalTerm.t -> leaf option,
               site : site -> int}
              -> {active : InternalKernel.value} -> InternalTerm.t -> InternalKernel.value
end

(* No operation traps, so each part of a term is computed once and everywhere. Only its checks need
   to know where it is wanted, which is wherever any of its users wants it. *)
structure InternalLowering :> INTERNAL_LOWERING =
struct
  structure Kernel = InternalKernel
  structure Kind = InternalKind
  structure Operator = InternalOperator
  structure Term = InternalTerm

  type leaf =
    {operands : Term.t list,
     make : Kernel.value list -> {value : Kernel.value, bad : Kernel.value option}}
  type site = {cause : exn, mark : int option}

  datatype use = Always | When of Kernel.value | Unless of Kernel.value

  (* `operands` has only those within which something can fault. *)
  datatype part =
    Part of {value : Kernel.value, operands : (use * part) list,
             check : (Kernel.value -> unit) option, wanted : Kernel.value option ref}

  fun valueOf (Part {value, ...}) = value
  fun isRisky (Part {operands, check, ...}) = isSome check orelse not (null operands)

  fun want builder (Part {wanted, ...}, active) =
    wanted := SOME (case !wanted of
                      SOME other => Kernel.apply builder (Operator.Or, [other, active])
                    | NONE => active)

  fun passDown builder (Part {operands, wanted, ...}) =
    let
      val active = valOf (!wanted)
      fun within test = Kernel.apply builder (Operator.And, [active, test])
      fun pass (Always, operand) = want builder (operand, active)
        | pass (When test, operand) = want builder (operand, within test)
        | pass (Unless test, operand) =
            want builder (operand, within (Kernel.apply builder (Operator.Not, [test])))
    in
      app pass operands
    end

  fun lower {builder : Kernel.builder, leaf : Term.t -> leaf option, site : site -> int}
            {active : Kernel.value} (term : Term.t) : Kernel.value =
    let
      val risky = ref []                       (* users ahead of their operands *)
      val innermost = ref NONE

      fun part (value, operands, check) =
        let val made = Part {value = value, operands = List.filter (isRisky o #2) operands,
                             check = check, wanted = ref NONE}
        in if isRisky made then risky := made :: !risky else (); made
        end

      fun always parts = map (fn operand => (Always, operand)) parts
      fun siteHere () =
        let val mark = !innermost in fn cause => site {cause = cause, mark = mark} end

      fun ofLeaf (make, parts) =
        let
          val {value, bad} = make (map valueOf parts)
          val site = siteHere ()
          fun check bad active =
            Kernel.check builder {site = site Subscript,
                                  bad = Kernel.apply builder (Operator.And, [active, bad])}
        in
          part (value, always parts, Option.map check bad)
        end

      fun ofOperation (operator, kind, parts) =
        let
          val operation = (operator, map valueOf parts)
          val site = siteHere ()
          fun check active =
            ignore (Kernel.checked builder {active = active, site = site} operation)
        in
          part (Kernel.apply builder operation, always parts,
                if kind = Kind.Int orelse kind = Kind.Int32 then SOME check else NONE)
        end

      fun ofChoice (test, yes, no) =
        part (Kernel.apply builder (Operator.Select, map valueOf [test, yes, no]),
              [(Always, test), (When (valueOf test), yes), (Unless (valueOf test), no)], NONE)

      fun visit again term =
        case (leaf term, Term.node term) of
          (SOME {operands, make}, _) => ofLeaf (make, map again operands)
        | (_, Term.Constant constant) => part (Kernel.constant builder constant, [], NONE)
        | (_, Term.Apply (operator, operands)) =>
            ofOperation (operator, Term.kind term, map again operands)
        | (_, Term.Choose (test, yes, no)) => ofChoice (again test, again yes, again no)
        | (_, Term.Marked (mark, marked)) =>
            let val outer = !innermost
            in innermost := SOME mark; again marked before innermost := outer
            end
        | _ => raise Fail "this expression has no meaning here"

      val root = Term.memo visit term
      fun check (Part {check, wanted, ...}) = Option.app (fn check => check (valOf (!wanted))) check
    in
      want builder (root, active);
      app (passDown builder) (!risky);
      app check (rev (!risky));
      valueOf root
    end
end
