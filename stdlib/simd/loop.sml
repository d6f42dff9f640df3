(* The plural while. It means: call the body once a turn, and ask after each whether any element is
   left. That costs a trip and a pass over memory for each turn, whereas the engine's own While
   keeps a loop in registers. So once a turn's statements are known, the elements *run ahead* with
   them, from a saved state. The body is then called for each of those turns, and its statements
   are only compared. At the first that differs, the elements go back to that very point. *)
signature INTERNAL_SIMD_LOOP =
sig
  val run : InternalSimdMachine.t * (unit -> InternalTerm.t) * (unit -> unit) -> unit
end

structure InternalSimdLoop :> INTERNAL_SIMD_LOOP =
struct
  structure Contexts = InternalSimdContexts
  structure Kind = InternalKind
  structure Machine = InternalSimdMachine
  structure Operator = InternalOperator
  structure Term = InternalTerm
  datatype statement = datatype InternalStatement.t

  (* Turns to run ahead for each that has been seen to repeat, which bounds the waste. *)
  val stride = 256
  val farthest = 0x1000000

  type trace = (statement * Machine.effect) list

  fun among arrays array = List.exists (fn each => InternalArray.same (each, array)) arrays

  (* Runs a turn, and gives its statements unless it needed more than those. *)
  fun record (machine, turn) : trace option =
    let
      val seen = ref (SOME [])
      fun absorbs (issued as (_, effect)) =
        (seen := (if effect = Machine.Opaque then NONE
                  else Option.map (fn earlier => issued :: earlier) (!seen));
         false)
    in
      Machine.watch (machine, SOME {absorbs = absorbs, interrupted = fn () => seen := NONE});
      turn () handle failure => (Machine.watch (machine, NONE); raise failure);
      Machine.watch (machine, NONE);
      Option.map rev (!seen)
    end

  fun sameTrace (these : trace, those : trace) =
    ListPair.allEq InternalSimdRounds.same (map #1 these, map #1 those)

  fun assigned (Assign (array, _, _), found) = if among found array then found else array :: found
    | assigned (If (_, yes, no), found) = foldl assigned found [yes, no]
    | assigned (Declare (_, _, scope), found) = assigned (scope, found)
    | assigned (Sequence parts, found) = foldl assigned found parts
    | assigned (_, found) = found

  exception Unsuitable

  (* The variables of a turn's own Declares are numbered from 0. *)
  val goesOn = 1000000
  val counter = 1000001
  val firstMask = 1000002
  fun private (kind, number) = Term.make (Term.Variable (kind, number))

  (* A turn in which the masks are private to each element. The first is the loop's own. *)
  fun privateTurn (machine, masks, statements) =
    let
      fun valueIn (known, mask) =
        Option.map #2 (List.find (fn (each, _) => InternalArray.same (each, mask)) known)
      fun isOwn indices = ListPair.allEq Term.same (indices, Machine.own machine)
      fun truthOf term =
        case Term.node term of Term.Constant (_, bits) => SOME (bits <> 0w0) | _ => NONE
      fun substitute known = Term.memo (fn again => fn term =>
        case Term.node term of
          Term.Read (array, indices) =>
            if not (among masks array) then Term.withParts (term, map again indices)
            else
              (case (valueIn (known, array), isOwn indices) of
                 (SOME value, true) => value
               | _ => raise Unsuitable)
        | Term.Choose (test, yes, _) =>
            if truthOf (again test) = SOME true then again yes
            else Term.withParts (term, map again (Term.parts term))
        | _ => Term.withParts (term, map again (Term.parts term)))
      fun rewrite again statement =
        case statement of
          Assign (array, indices, value) => Assign (array, map again indices, again value)
        | If (test, yes, no) =>
            if truthOf (again test) = SOME true then rewrite again yes
            else If (again test, rewrite again yes, rewrite again no)
        | Declare (number, value, scope) => Declare (number, again value, rewrite again scope)
        | Sequence parts => Sequence (map (rewrite again) parts)
        | other => other
      fun walk ([], known, _) = Set (goesOn, valOf (valueIn (known, hd masks)))
        | walk (statement :: rest, known, number) =
            case rewrite (substitute known) statement of
              done as Assign (array, _, value) =>
                if not (among masks array) then Sequence [done, walk (rest, known, number)]
                else if isSome (truthOf value) then walk (rest, (array, value) :: known, number)
                else
                  Declare (number, value,
                           walk (rest, (array, private (Kind.Bool, number)) :: known, number + 1))
            | done => Sequence [done, walk (rest, known, number)]
    in
      walk (statements, [(hd masks, Term.bool true)], firstMask)
    end

  (* To run ahead, and to come back. `ahead n` leaves each element's turns in `counts`. *)
  type plan = {save : statement, restore : statement, ahead : int -> statement, counts : Term.t}

  fun planOf (machine, trace : trace) : plan option =
    let
      val own = Machine.own machine
      fun read array = Term.make (Term.Read (array, own))
      fun int32 n = Term.make (Term.Constant (Kind.Int32, Word64.fromInt n))
      val masks = map #array (Machine.masksFrom (machine, length (Machine.contexts machine) - 1))
      val variables = List.filter (not o among masks) (foldl assigned [] (map #1 trace))
      (* Saving a whole local array could cost far more than the turns do. *)
      fun isLocal array = InternalArray.shape array <> Machine.shape machine
      val () = if List.exists isLocal variables then raise Unsuitable else ()
      val turn = privateTurn (machine, masks, map #1 trace)
      val state = hd masks :: variables
      val spares = Machine.scratch (machine, Kind.Int32 :: map InternalArray.kind state)
      fun copy pairs =
        Sequence (ListPair.map (fn (into, from) => Assign (into, own, read from)) pairs)
      val (going, count) = (private (Kind.Bool, goesOn), private (Kind.Int32, counter))
      fun loop turns =
        While (Term.apply (Operator.And, [going, Term.apply (Operator.Less, [count, int32 turns])]),
               Sequence [Set (counter, Term.apply (Operator.Add, [count, int32 1])), turn])
      fun ahead turns =
        Declare (goesOn, read (hd masks),
                 Declare (counter, int32 0,
                          Sequence [loop turns, Assign (hd masks, own, going),
                                    Assign (hd spares, own, count)]))
    in
      SOME {save = copy (tl spares, state), restore = copy (state, tl spares), ahead = ahead,
            counts = read (hd spares)}
    end
    handle Unsuitable => NONE

  (* Gives the most turns that any element took; or NONE, with nothing changed, if one faulted. *)
  fun runAhead (machine, trace : trace, {save, restore, ahead, counts} : plan, turns) =
    let
      val effect = getOpt (List.find (fn each => each <> Machine.Pure) (map #2 trace), Machine.Pure)
      fun longest first =
        InternalCollective.reduce
          {domain = Machine.domain (machine, []), mask = NONE,
           first = Sequence [first, ahead turns]}
          (InternalCollective.Max, counts)
    in
      Machine.issue (machine, save, Machine.Pure);
      SOME (Word64.toInt (Machine.trip (machine, effect) longest))
      handle Machine.Fault _ => (Machine.issue (machine, restore, Machine.Pure); NONE)
    end

  (* Calls the turn that the elements have taken after `taken` others. Gives whether it matched. *)
  fun verify (machine, trace : trace, {restore, ahead, ...} : plan, turn, taken) =
    let
      val expected = ref trace
      val matched = ref true
      fun goBack () =
        if not (!matched) then ()
        else
          (matched := false;
           Machine.watch (machine, NONE);
           app (fn statement => Machine.issue (machine, statement, Machine.Pure))
               (restore :: ahead taken ::
                map #1 (List.take (trace, length trace - length (!expected)))))
      fun absorbs (statement, _) =
        case !expected of
          (next, _) :: later =>
            if InternalSimdRounds.same (next, statement) then (expected := later; true)
            else (goBack (); false)
        | [] => (goBack (); false)
    in
      Machine.watch (machine, SOME {absorbs = absorbs, interrupted = goBack});
      turn () handle failure => (goBack (); raise failure);
      if null (!expected) then Machine.watch (machine, NONE) else goBack ();
      !matched
    end

  fun run (machine : Machine.t, test : unit -> Term.t, body : unit -> unit) : unit =
    let
      val always = Term.bool true
      fun turn () =
        (Contexts.enter (machine, Machine.Turn, always) body; Contexts.narrow (machine, test ()))

      (* The last `streak` turns were all `last`. `patience` grows whenever that misleads. *)
      fun byTurns (last, streak, patience) =
        if not (Contexts.any (machine, always)) then ()
        else
          case record (machine, turn) of
            NONE => byTurns ([], 0, patience)
          | SOME trace =>
              let val streak = if sameTrace (trace, last) then streak + 1 else 1
              in
                if streak < patience orelse Machine.eager machine then
                  byTurns (trace, streak, patience)
                else
                  case planOf (machine, trace) of
                    SOME plan => inLeaps (trace, plan, streak, patience)
                  | NONE => byTurns (trace, streak, 4 * patience)
              end

      and inLeaps (trace, plan, streak, patience) =
        let
          val turns = Int.min (farthest, Int.max (1, stride div patience) * streak)
          fun follow (taken, total) =
            if taken < total then
              if verify (machine, trace, plan, turn, taken) then follow (taken + 1, total)
              else byTurns ([], 0, 2 * patience)
            else if total = turns then inLeaps (trace, plan, streak + total, patience)
            else ()
        in
          case runAhead (machine, trace, plan, turns) of
            SOME total => follow (0, total)
          | NONE => byTurns ([], 0, 2 * patience)
        end
    in
      Contexts.enter (machine, Machine.Loop, test ()) (fn () => byTurns ([], 0, 1))
    end
end
