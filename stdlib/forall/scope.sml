(* The indices and private variables that a statement of Forall may use, where it stands.

   A statement is a value, built before its place is known. So each binder stands for a name that
   no other has, and a scope puts the axis or the variable's number in its place. *)
signature INTERNAL_SCOPE =
sig
  exception Scope of string

  type name = InternalTerm.t
  val newName : InternalKind.t -> name

  type t
  val outermost : unit -> t
  val withIndices : t * name list * InternalStatement.range list -> t
  val withVariable : t * name -> t * int
  val withinLoop : t -> t

  (* For one of so many copies of a statement, in which the name stands for a constant. *)
  val withConstant : t * name * {value : int, copies : int} -> t
  val copies : t -> int

  (* The ranges of all its indices. *)
  val domain : t -> InternalStatement.range list

  (* These raise Scope. *)
  val close : t -> InternalTerm.t -> InternalTerm.t
  val settable : t * name -> int
  val requireLoop : t * string -> unit
end

structure InternalScope :> INTERNAL_SCOPE =
struct
  structure Term = InternalTerm

  exception Scope of string

  type name = Term.t

  fun newName (kind : InternalKind.t) : name =
    Term.make (Term.Variable (kind, (_prim "exception_stamp" : unit -> int) ()))

  fun stampOf name =
    case Term.node name of
      Term.Variable (_, stamp) => stamp
    | _ => raise Match

  (* `axes` is the number of them at the binder. *)
  type binding = {stamp : int, meaning : Term.t, axes : int}
  type t = {bindings : binding list, domain : InternalStatement.range list, copies : int,
            inLoop : bool, close : Term.t -> Term.t}

  fun lookUp (bindings : binding list, wanted) =
    case List.find (fn {stamp, ...} => stamp = wanted) bindings of
      SOME binding => binding
    | NONE => raise Scope "an index or a variable is used outside the statement that binds it"

  fun make (bindings, domain, copies, inLoop) : t =
    let
      fun visit again term =
        case Term.node term of
          Term.Constant _ => term
        | Term.Variable (_, stamp) => #meaning (lookUp (bindings, stamp))
        | Term.Index _ =>
            raise Scope "a forall uses an expression of a Simd machine or an automaton"
        | _ => Term.withParts (term, map again (Term.parts term))
    in
      {bindings = bindings, domain = domain, copies = copies, inLoop = inLoop,
       close = Term.memo visit}
    end

  fun outermost () : t = make ([], [], 1, false)
  fun domain (scope : t) : InternalStatement.range list = #domain scope
  fun copies (scope : t) : int = #copies scope

  fun withIndices ({bindings, domain, copies, ...} : t, names : name list,
                   ranges : InternalStatement.range list) : t =
    let
      fun bind (name, (bindings, axis)) =
        ({stamp = stampOf name, meaning = Term.make (Term.Index axis), axes = axis} :: bindings,
         axis + 1)
    in
      make (#1 (foldl bind (bindings, length domain) names), domain @ ranges, copies, false)
    end

  fun withMeaning ({bindings, domain, copies, inLoop, ...} : t, name, meaning, times) =
    make ({stamp = stampOf name, meaning = meaning, axes = length domain} :: bindings, domain,
          copies * times, inLoop)

  fun withVariable (scope : t, name : name) : t * int =
    let val number = length (#bindings scope)
    in (withMeaning (scope, name, Term.make (Term.Variable (Term.kind name, number)), 1), number)
    end

  fun withConstant (scope : t, name : name, {value : int, copies : int}) : t =
    withMeaning (scope, name, Term.int value, copies)

  fun withinLoop ({bindings, domain, copies, close, ...} : t) : t =
    {bindings = bindings, domain = domain, copies = copies, inLoop = true, close = close}

  fun close (scope : t) : Term.t -> Term.t = #close scope

  fun settable (scope : t, name : name) : int =
    let val {meaning, axes, ...} = lookUp (#bindings scope, stampOf name)
    in
      if axes = length (#domain scope) then stampOf meaning
      else raise Scope "a nested forall sets a variable that all its processes share"
    end

  fun requireLoop (scope : t, statement : string) : unit =
    if #inLoop scope then () else raise Scope (statement ^ " is in no loop of its own forall")
end
