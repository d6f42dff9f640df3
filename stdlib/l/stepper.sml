(* The rules are written for reading: they define L, and the compiler is tested against them. *)
structure InternalLStepper :>
sig
  include L_STEPPER where type program = InternalLSyntax.program
  val items : state -> InternalLSyntax.item list
end =
struct
  open InternalLSyntax InternalLArithmetic

  type context = bool vector
  type environment = {rows : int, cols : int, names : string list, values : int vector Names.map}
  type state = {remaining : item list, environment : environment, contexts : context list}

  fun everywhere ({rows, cols, ...} : environment, value) = Vector.tabulate (rows * cols, value)
  fun pairwise f (xs, ys) = Vector.mapi (fn (u, x) => f (x, Vector.sub (ys, u))) xs
  fun both contexts = pairwise (fn (a, b) => a andalso b) contexts
  fun without contexts = pairwise (fn (a, b) => a andalso not b) contexts
  fun anywhere context = Vector.exists (fn holds => holds) context
  fun choose (test, yes, no) = Vector.mapi (fn (u, t) => Vector.sub (if t then yes else no, u)) test

  fun lookUp (environment : environment, name) =
    case Names.find (#values environment, name) of
      SOME values => values
    | NONE => everywhere (environment, fn u => if name = position then u else 0)

  fun bind ({rows, cols, names, values} : environment, name, vector) : environment =
    {rows = rows, cols = cols, names = names, values = Names.insert (values, name, vector)}

  fun top (environment, []) = everywhere (environment, fn _ => true)
    | top (_, context :: _) = context

  (* Expressions. *)

  fun truth numbers = Vector.map (fn n => n <> 0) numbers

  (* All elements do each operation together, from left to right. Only those of `live` can fault,
     and only their values mean anything. *)
  fun value (environment : environment, live : context, term) : int vector =
    case term of
      Number n => everywhere (environment, fn _ => n)
    | Variable (_, name) => lookUp (environment, name)
    | Unary (operator, operand) => Vector.map (unary operator) (value (environment, live, operand))
    | Conditional (test, yes, no) =>
        let val holds = truth (value (environment, live, test))
        in
          choose (holds, value (environment, both (live, holds), yes),
                  value (environment, without (live, holds), no))
        end
    | Binary (place, operator, left, right) =>
        let
          val first = value (environment, live, left)
          val needed =
            case operator of
              AndAlso => both (live, truth first)
            | OrElse => without (live, truth first)
            | _ => live
          val second = value (environment, needed, right)
          fun check (u, faults) =
            if faults then
              raise DivisionByZero {place = place, element = u, row = u div #cols environment,
                                    col = u mod #cols environment}
            else ()
        in
          if operator = Divide orelse operator = Remainder then
            Vector.appi check (without (live, truth second))
          else ();
          pairwise (binary operator) (first, second)
        end

  (* Statements. *)

  fun moved (environment as {rows, cols, ...} : environment, name, direction) =
    let
      val ({down, right}, old) = (origin direction, lookUp (environment, name))
      fun from u = (u div cols + down) mod rows * cols + (u mod cols + right) mod cols
    in
      everywhere (environment, fn u => Vector.sub (old, from u))
    end

  (* One step of the item at the head. `depth` counts the `begin`s within the innermost turn. *)
  fun transition (item, rest, environment, contexts, depth) : string * state =
    let
      val active = top (environment, contexts)
      fun holds test = both (active, truth (value (environment, active, test)))
      fun goOn (rule, items, contexts) =
        (rule, {remaining = items @ rest, environment = environment, contexts = contexts})
      fun store (rule, name, new) =
        (rule, {remaining = rest, contexts = contexts,
                environment =
                  bind (environment, name, choose (active, new, lookUp (environment, name)))})
      fun idleIn count =
        map (fn context => without (context, active)) (List.take (contexts, count)) @
        List.drop (contexts, count)
      fun within (rebuild, inner, others, depth) =
        let val (rule, next) = transition (inner, others, environment, contexts, depth)
        in
          (rule, {remaining = rebuild (#remaining next) :: rest, environment = #environment next,
                  contexts = #contexts next})
        end
      val block = map Statement
    in
      case item of
        Statement (_, Assign (name, term)) =>
          store ("assign", name, value (environment, active, term))
      | Statement (_, Shift (name, direction)) =>
          store ("shift", name, moved (environment, name, direction))

      | Statement (_, While (test, body)) =>
          if anywhere (holds test) then goOn ("while-true", block body @ [item], contexts)
          else goOn ("while-false", [], contexts)

      | Statement (place, Where (test, body, otherwise)) =>
          goOn ("where", [Begin (place, block body, otherwise)], holds test :: contexts)
      | Begin (place, inner :: others, otherwise) =>
          within (fn left => Begin (place, left, otherwise), inner, others, depth + 1)
      | Begin (place, [], SOME other) =>
          goOn ("elsewhere", [Begin (place, block other, NONE)],
                without (top (environment, tl contexts), active) :: tl contexts)
      | Begin (_, [], NONE) => goOn ("end", [], tl contexts)

      (* A loop has a context of those that have not left it, and a turn has another above that. *)
      | Statement (place, PluralWhile (test, body)) =>
          goOn ("plural-while", [Loop (place, test, body, NONE)], active :: contexts)
      | Loop (place, test, body, NONE) =>
          let val staying = holds test
          in
            if anywhere staying then
              goOn ("turn", [Loop (place, test, body, SOME (block body))],
                    staying :: staying :: tl contexts)
            else goOn ("leave", [], tl contexts)
          end
      | Loop (place, test, body, SOME (inner :: others)) =>
          within (fn left => Loop (place, test, body, SOME left), inner, others, 0)
      | Loop (place, test, body, SOME []) =>
          goOn ("end-turn", [Loop (place, test, body, NONE)], tl contexts)
      | Statement (_, Continue) => goOn ("continue", [], idleIn (depth + 1))
      | Statement (_, Break) => goOn ("break", [], idleIn (depth + 2))
    end

  fun placeOf (Statement (place, _)) = place
    | placeOf (Begin (_, inner :: _, _)) = placeOf inner
    | placeOf (Begin (place, [], _)) = place
    | placeOf (Loop (_, _, _, SOME (inner :: _))) = placeOf inner
    | placeOf (Loop (place, _, _, _)) = place

  fun start ({statements, variables} : program, {rows : int, cols : int}) : state =
    if rows < 1 orelse cols < 1 then raise Size
    else {remaining = map Statement statements, contexts = [],
          environment = {rows = rows, cols = cols, names = variables, values = Names.empty}}

  fun step ({remaining = [], ...} : state) : {rule : string, place : place, next : state} option =
        NONE
    | step {remaining = item :: rest, environment, contexts} =
        let val (rule, next) = transition (item, rest, environment, contexts, 0)
        in SOME {rule = rule, place = placeOf item, next = next}
        end

  fun place (state : state) : place option =
    Option.map (placeOf o #1) (List.getItem (#remaining state))

  fun finish (state : state) : state =
    case step state of
      SOME {next, ...} => finish next
    | NONE => state

  fun grid ({environment = {rows, cols, ...}, ...} : state) : {rows : int, cols : int} =
    {rows = rows, cols = cols}

  fun items (state : state) : item list = #remaining state
  fun remaining (state : state) : string = InternalLPrinter.items (#remaining state)
  fun contexts (state : state) : bool vector list = #contexts state
  fun active (state : state) : bool vector = top (#environment state, #contexts state)

  fun variables ({environment = {names, values, ...}, ...} : state) : string list =
    names @ List.filter (fn name => List.all (fn known => known <> name) names)
                        (Names.listKeys values)

  fun get (state : state, name : string) : int vector = lookUp (#environment state, name)

  fun set ({remaining, environment, contexts} : state, name : string, new : int vector) : state =
    if Vector.length new <> #rows environment * #cols environment then raise Size
    else {remaining = remaining, contexts = contexts,
          environment = bind (environment, name, Vector.map (wrap o Word.fromInt) new)}

  fun evaluate (state as {environment, ...} : state, text : string) : int vector =
    value (bind (environment, activity, Vector.map number (active state)), top (environment, []),
           InternalLParser.expression text)
end
