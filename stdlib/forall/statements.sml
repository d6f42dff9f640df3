signature INTERNAL_FORALL_STATEMENTS =
sig
  include FORALL_STATEMENTS

  val assignAt : InternalArray.t * InternalTerm.t list * InternalTerm.t -> statement

  (* With a name for the index along each axis. *)
  type box = {domain : InternalStatement.range list, names : InternalScope.name list}
  val nest : box * statement -> statement
  val run : box * statement -> unit

  (* For work on the cells that the caller awaits. Raises the cause of an InternalEngine.Fault. *)
  val onCells : (unit -> 'a) -> 'a
end

structure InternalForallStatements :> INTERNAL_FORALL_STATEMENTS =
struct
  structure Core = InternalStatement
  structure Scope = InternalScope
  structure Term = InternalTerm

  type statement = Scope.t -> Core.t
  type box = {domain : Core.range list, names : Scope.name list}
  type 'a variable = Scope.name

  exception Conflict = InternalEngine.Conflict
  exception Scope = Scope.Scope

  fun close scope exp = Scope.close scope (InternalExp.term exp)

  fun skip (_ : Scope.t) : Core.t = Core.Sequence []

  fun seq (statements : statement list) : statement =
    fn scope => Core.Sequence (map (fn statement => statement scope) statements)

  fun assignAt (array : InternalArray.t, indices : Term.t list, value : Term.t) : statement =
    fn scope => Core.Assign (array, map (Scope.close scope) indices, Scope.close scope value)

  fun ifElse (test : bool Exp.t, yes : statement, no : statement) : statement =
    fn scope => Core.If (close scope test, yes scope, no scope)

  fun ifThen (test : bool Exp.t, yes : statement) : statement = ifElse (test, yes, skip)

  fun whileDo (test : bool Exp.t, body : statement) : statement =
    fn scope => Core.While (close scope test, body (Scope.withinLoop scope))

  fun break (scope : Scope.t) : Core.t = (Scope.requireLoop (scope, "break"); Core.Break)
  fun continue (scope : Scope.t) : Core.t = (Scope.requireLoop (scope, "continue"); Core.Continue)

  fun repeat (times : int, body : statement) : statement =
    fn scope => Core.Repeat (Int.max (0, times), body scope)

  fun whileAny (test : bool Exp.t, body : statement) : statement =
    fn scope => Core.WhileAny (close scope test, body scope)

  fun get (variable : 'a variable) : 'a Exp.t = InternalExp.fromTerm variable

  fun set (variable : 'a variable, value : 'a Exp.t) : statement =
    fn scope => Core.Set (Scope.settable (scope, variable), close scope value)

  fun declare (name : Scope.name, first : 'a Exp.t, body : statement) : statement =
    fn scope =>
      let val (inner, number) = Scope.withVariable (scope, name)
      in Core.Declare (number, close scope first, body inner)
      end

  fun var (first : 'a Exp.t) (build : 'a variable -> statement) : statement =
    let val name = Scope.newName (Term.kind (InternalExp.term first))
    in declare (name, first, build name)
    end

  fun bind (value : 'a Exp.t) (build : 'a Exp.t -> statement) : statement = var value (build o get)

  (* Whether it has a `break` or a `continue` of a loop outside it. *)
  fun leaves Core.Break = true
    | leaves Core.Continue = true
    | leaves (Core.Declare (_, _, body)) = leaves body
    | leaves (Core.Sequence statements) = List.exists leaves statements
    | leaves (Core.If (_, yes, no)) = leaves yes orelse leaves no
    | leaves (Core.WhileAny (_, body)) = leaves body
    | leaves (Core.Repeat (_, body)) = leaves body
    | leaves _ = false

  fun constant scope (exp : int Exp.t) : int option =
    case InternalLinear.ofTerm (Scope.domain scope) (close scope exp) of
      SOME {offset, factors} =>
        if List.all (fn factor => factor = 0) factors then SOME offset else NONE
    | NONE => NONE

  (* In a copy of a loop's body for each turn, an index such as `i + k` is seen to be linear, and
     needs no gather. Planning and compiling a copy pays only if it has many processes. *)
  val leastPointsToUnroll = 32768
  val mostCopies = 1024

  fun unrolled (scope, index, first, last, body : statement) : Core.t option =
    let
      val turns = last - first + 1
      fun turn number =
        body (Scope.withinLoop
                (Scope.withConstant (scope, index, {value = first + number, copies = turns})))
      val points = foldl (fn ({count, ...}, all) => real count * all) 1.0 (Scope.domain scope)
    in
      if turns < 1 orelse turns > mostCopies div Scope.copies scope
         orelse points < real leastPointsToUnroll orelse leaves (turn 0)
      then NONE
      else SOME (Core.Sequence (List.tabulate (turns, turn)))
    end

  fun for (first : int Exp.t, last : int Exp.t) (build : int Exp.t -> statement) : statement =
    let
      val index = Scope.newName InternalKind.Int
      val body = build (get index)
      (* The step comes first, so that `continue` does not skip it. *)
      val loop = declare (index, first - 1, bind last (fn last =>
        whileDo (Exp.lt (get index, last), seq [set (index, get index + 1), body])))
    in
      fn scope =>
        case (constant scope first, constant scope last) of
          (SOME first, SOME last) =>
            (case unrolled (scope, index, first, last, body) of
               SOME copies => copies
             | NONE => loop scope)
        | _ => loop scope
    end

  fun nest ({domain, names} : box, body : statement) : statement =
    fn scope => foldr Core.Forall (body (Scope.withIndices (scope, names, domain))) domain

  fun onCells (work : unit -> 'a) : 'a =
    InternalSession.delegating work
    handle InternalEngine.Fault {cause, ...} => InternalRuntime.passOn cause

  fun run ({domain, names} : box, body : statement) : unit =
    let val statement = body (Scope.withIndices (Scope.outermost (), names, domain))
    in onCells (fn () => InternalEngine.run (domain, statement))
    end
end
