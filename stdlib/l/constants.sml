(* Variables that have one known value on all active elements, and the loops that they count.
   Such a loop needs no global test, so the engine can run several of its turns at a time. *)
signature INTERNAL_L_CONSTANTS =
sig
  type known = int InternalLSyntax.Names.map

  (* NONE also if it would divide by zero. *)
  val value : known * InternalLSyntax.expression -> int option

  (* The variables that they assign or shift, each as often as they do. *)
  val written : InternalLSyntax.statement list -> string list

  (* What stays known whatever these statements do. *)
  val despite : known * InternalLSyntax.statement list -> known

  (* For `while test do body end`. The loop does the same as so many turns of `body`, which may lack
     the statements that only count, followed by `finally`. *)
  type counted = {turns : int, body : InternalLSyntax.statement list,
                  finally : InternalLSyntax.statement list}
  val count : known * InternalLSyntax.expression * InternalLSyntax.statement list -> counted option
end

structure InternalLConstants :> INTERNAL_L_CONSTANTS =
struct
  open InternalLSyntax

  type known = int Names.map
  type counted = {turns : int, body : statement list, finally : statement list}

  (* Counting takes time, and a loop may never end. *)
  val mostTurns = 20000000

  exception Unknown

  fun evaluate (known : known) term : int =
    case term of
      Number n => n
    | Variable (_, name) => (case Names.find (known, name) of SOME n => n | NONE => raise Unknown)
    | Unary (operator, operand) => InternalLArithmetic.unary operator (evaluate known operand)
    | Conditional (test, yes, no) => evaluate known (if evaluate known test <> 0 then yes else no)
    | Binary (_, operator, left, right) =>
        case (evaluate known left, evaluate known right) of
          operands as (_, divisor) =>
            if divisor = 0 andalso (operator = Divide orelse operator = Remainder)
            then raise Unknown
            else InternalLArithmetic.binary operator operands

  fun value (known : known, term : expression) : int option =
    SOME (evaluate known term) handle Unknown => NONE

  fun namesIn (term, found) =
    case term of
      Number _ => found
    | Variable (_, name) => name :: found
    | Unary (_, operand) => namesIn (operand, found)
    | Binary (_, _, left, right) => foldl namesIn found [left, right]
    | Conditional (test, yes, no) => foldl namesIn found [test, yes, no]

  fun written (statements : statement list) : string list =
    foldActions (fn (Assign (name, _), found) => name :: found
                  | (Shift (name, _), found) => name :: found
                  | (_, found) => found)
                [] statements

  fun mentioned statements =
    foldActions (fn (Assign (name, term), found) => namesIn (term, name :: found)
                  | (Shift (name, _), found) => name :: found
                  | (While (test, _), found) => namesIn (test, found)
                  | (PluralWhile (test, _), found) => namesIn (test, found)
                  | (Where (test, _, _), found) => namesIn (test, found)
                  | (_, found) => found)
                [] statements

  fun jumpsOut (_, Break) = true
    | jumpsOut (_, Continue) = true
    | jumpsOut (_, PluralWhile _) = false
    | jumpsOut (_, action) = List.exists jumpsOut (inside action)

  fun despite (known : known, statements : statement list) : known =
    foldl (fn (name, left) => forget (left, name)) known (written statements)

  fun among names name = List.exists (fn each => each = name) names

  (* The variables on which a test depends, through the assignments at the top of the body. *)
  fun countersOf (test, body) =
    let
      fun sources name ((_, Assign (target, term)), found) =
            if target = name then namesIn (term, found) else found
        | sources _ (_, found) = found
      fun close ([], found) = found
        | close (name :: others, found) =
            if among found name then close (others, found)
            else close (foldl (sources name) others body, name :: found)
    in
      close (namesIn (test, []), [])
    end

  fun count (known : known, test : expression, body : statement list) : counted option =
    let
      val isCounter = among (countersOf (test, body))
      val (counting, others) =
        List.partition (fn (_, Assign (name, _)) => isCounter name | _ => false) body
      fun step ((_, Assign (name, term)), known) = Names.insert (known, name, evaluate known term)
        | step (_, known) = known
      fun simulate (turns, known) =
        if evaluate known test = 0 then (turns, known)
        else if turns = mostTurns orelse null counting then raise Unknown
        else simulate (turns + 1, foldl step known counting)
      val () = if List.exists isCounter (written others) then raise Unknown else ()
      val (turns, last) = simulate (0, known)
      fun settled (place, Assign (name, _)) =
            (place, Assign (name, Number (Names.lookup (last, name))))
        | settled other = other
      val mustCount =
        List.exists (among (written counting)) (mentioned others) orelse List.exists jumpsOut others
    in
      SOME (if turns = 0 then {turns = 0, body = [], finally = []}
            else {turns = turns, body = if mustCount then body else others,
                  finally = map settled counting})
    end
    handle Unknown => NONE
end
