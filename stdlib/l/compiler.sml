(* Statements of L as one statement for a Simd machine. *)
signature INTERNAL_L_COMPILER =
sig
  (* `storage` is asked for each variable that is assigned, and `read` for those not known.
     Either may be of Bools.
     A fault's mark is the index of its place among `divisions`. *)
  val compile : {machine : InternalSimdMachine.t, storage : string -> InternalArray.t,
                 read : string -> InternalTerm.t}
                -> InternalLConstants.known * InternalLSyntax.statement list
                -> {statement : InternalStatement.t, divisions : InternalLSyntax.place vector,
                    known : InternalLConstants.known}
end

structure InternalLCompiler :> INTERNAL_L_COMPILER =
struct
  structure Constants = InternalLConstants
  structure Kind = InternalKind
  structure Operator = InternalOperator
  structure Statement = InternalStatement
  structure Term = InternalTerm
  open InternalLSyntax

  (* `divisions` has its latest first. *)
  type target = {machine : InternalSimdMachine.t, storage : string -> InternalArray.t,
                 read : string -> Term.t, divisions : place list ref, marks : int ref}

  val longLoop = 16

  (* A comparison stays a Bool until a number is needed. *)
  fun constant n = InternalExp.term (InternalSimd.int n)
  fun number term =
    if Term.kind term = Kind.Bool then Term.apply (Operator.ToInt32, [term]) else term
  fun truth term =
    if Term.kind term = Kind.Bool then term else Term.apply (Operator.NotEqual, [term, constant 0])
  fun choose branches = Term.make (Term.Choose branches)

  fun binary ({divisions, marks, ...} : target, place, operator, left, right) =
    let
      fun numeric operator = Term.apply (operator, [number left, number right])
      (* The divisor's own mark keeps apart two divisions that look the same. *)
      fun division operator =
        let
          val mark = !marks
          fun marked term = Term.make (Term.Marked (mark, term))
        in
          divisions := place :: !divisions;
          marks := mark + 1;
          marked (Term.apply (operator, [number left, marked (number right)]))
        end
      (* Operands are evaluated from the left, which decides between two faults. *)
      fun greater inverse = Term.apply (Operator.Not, [numeric inverse])
    in
      case operator of
        Multiply => numeric Operator.Multiply
      | Divide => division Operator.Quot
      | Remainder => division Operator.Rem
      | Add => numeric Operator.Add
      | Subtract => numeric Operator.Subtract
      | ShiftLeft => numeric Operator.ShiftLeft
      | ShiftRight => numeric Operator.ShiftRight
      | Less => numeric Operator.Less
      | LessEqual => numeric Operator.LessEqual
      | Greater => greater Operator.LessEqual
      | GreaterEqual => greater Operator.Less
      | Equal => numeric Operator.Equal
      | NotEqual => numeric Operator.NotEqual
      | BitAnd => numeric Operator.And
      | BitXor => numeric Operator.Xor
      | BitOr => numeric Operator.Or
      | AndAlso => choose (truth left, truth right, Term.bool false)
      | OrElse => choose (truth left, Term.bool true, truth right)
      | Comma => choose (truth left, right, right)
    end

  fun expression (target : target, known) term : Term.t =
    let val again = expression (target, known)
    in
      case term of
        Number n => constant n
      | Variable (_, name) =>
          (case Names.find (known, name) of SOME n => constant n | NONE => #read target name)
      | Unary (Plus, operand) => again operand
      | Unary (Negate, operand) => Term.apply (Operator.Negate, [number (again operand)])
      | Unary (Complement, operand) => Term.apply (Operator.Not, [number (again operand)])
      | Unary (Not, operand) => Term.apply (Operator.Not, [truth (again operand)])
      | Binary (place, operator, left, right) =>
          binary (target, place, operator, again left, again right)
      | Conditional (test, yes, no) =>
          choose (truth (again test), number (again yes), number (again no))
    end

  (* A long Repeat in a context must not run where the rules would take no turn. *)
  fun repeat (masked, turns, body) =
    if not masked orelse turns < longLoop then Statement.Repeat (turns, body)
    else
      Statement.Declare
        (0, Term.bool true,
         Statement.WhileAny
           (Term.make (Term.Variable (Kind.Bool, 0)),
            Statement.Sequence [Statement.Set (0, Term.bool false),
                                Statement.Repeat (turns, body)]))

  (* `masked`: some elements may be idle. *)
  fun block (target : target, masked) (known, statements) : Statement.t * Constants.known =
    let
      fun add (statement, (done, known)) =
        let val (compiled, after) = compileOne (target, masked) (known, statement)
        in (compiled :: done, after)
        end
      val (done, after) = foldl add ([], known) statements
    in
      (Statement.Sequence (rev done), after)
    end

  and compileOne (target as {machine, storage, ...}, masked) (known, statement as (_, action)) =
    let
      val steady = Constants.despite (known, [statement])
      fun assign (name, value) =
        Statement.Assign (storage name, InternalSimdMachine.own machine,
                          if InternalArray.kind (storage name) = Kind.Bool then truth value
                          else number value)
      fun inner masked (known, body) = #1 (block (target, masked) (known, body))
      fun loop masked (test, body) =
        (truth (expression (target, steady) test), inner masked (steady, body))
    in
      case action of
        Assign (name, term) =>
          (case Constants.value (known, term) of
             SOME n => (assign (name, constant n), Names.insert (known, name, n))
           | NONE => (assign (name, expression (target, known) term), steady))
      | Shift (name, direction) =>
          let
            val {down, right} = origin direction
            val neighbour = InternalSimdMachine.indices (machine, 0, [down, right])
          in
            (assign (name, Term.make (Term.Read (storage name, neighbour))), steady)
          end
      | Where (test, body, otherwise) =>
          (Statement.If (truth (expression (target, known) test), inner true (known, body),
                         inner true (known, getOpt (otherwise, []))),
           steady)
      | While (test, body) =>
          (case Constants.count (known, test, body) of
             SOME {turns = 0, ...} => (Statement.Sequence [], known)
           | SOME {turns, body, finally} =>
               let
                 val repeated = repeat (masked, turns, inner masked (steady, body))
                 val (settling, after) = block (target, masked) (steady, finally)
               in
                 (Statement.Sequence [repeated, settling], after)
               end
           | NONE => (Statement.WhileAny (loop masked (test, body)), steady))
      | PluralWhile parts => (Statement.While (loop true parts), steady)
      | Break => (Statement.Break, known)
      | Continue => (Statement.Continue, known)
    end

  fun compile {machine, storage, read} (known : Constants.known, statements : statement list) =
    let
      val target = {machine = machine, storage = storage, read = read, divisions = ref [],
                    marks = ref 0}
      val (statement, after) = block (target, false) (known, statements)
    in
      {statement = statement, divisions = Vector.fromList (rev (! (#divisions target))),
       known = after}
    end
end
