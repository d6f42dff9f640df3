(* Where a state of an L program stands among the statements of its source. *)
signature INTERNAL_L_OUTLINE =
sig
  type statement = InternalLSyntax.statement

  (* Every statement, in the order of the source. *)
  val all : statement list -> statement list

  (* The statement of the next step, and then those round it. At the end there are none. *)
  val path : statement list * InternalLStepper.state -> statement list

  val countActive : bool vector -> int

  (* The path from the outside in, with how many elements have come to each statement. *)
  datatype sort = Branch | Loop | Next
  type node = {sort : sort, label : string, place : InternalLSyntax.place, elements : int}
  val activities : statement list * InternalLStepper.state -> node list
end

structure InternalLOutline :> INTERNAL_L_OUTLINE =
struct
  structure Stepper = InternalLStepper
  open InternalLSyntax

  datatype sort = Branch | Loop | Next
  type node = {sort : sort, label : string, place : place, elements : int}

  fun inside (While (_, body)) = body
    | inside (PluralWhile (_, body)) = body
    | inside (Where (_, body, NONE)) = body
    | inside (Where (_, body, SOME other)) = body @ other
    | inside _ = []

  fun all (statements : statement list) : statement list =
    let fun add (statement as (_, action), later) = statement :: foldr add later (inside action)
    in foldr add [] statements
    end

  fun startsBy (offset, (place : place, _)) = #first place <= offset

  fun path (statements : statement list, state : Stepper.state) : statement list =
    let
      fun search (offset, statement :: (rest as next :: _), outer) =
            search (offset, if startsBy (offset, next) then rest else [statement], outer)
        | search (offset, [statement as (_, action)], outer) =
            if startsBy (offset, statement) then search (offset, inside action, statement :: outer)
            else outer
        | search (_, [], outer) = outer
    in
      case Stepper.place state of
        SOME place => search (#first place, statements, [])
      | NONE => []
    end

  val countActive : bool vector -> int =
    Vector.foldl (fn (active, count) => if active then count + 1 else count) 0

  fun heading statement = #text (hd (InternalLPrinter.lines [Statement statement]))

  fun activities (statements : statement list, state : Stepper.state) : node list =
    let
      fun node (sort, label, (place, _), elements) =
        {sort = sort, label = label, place = place, elements = elements}

      (* A `where` has one context, and a turn of a `plural while` has two. *)
      fun descend ([], _, _) = []
        | descend ([last], _, _) =
            [node (Next, heading last, last, countActive (Stepper.active state))]
        | descend (statement :: (inner as (next, _) :: _), arrived, contexts) =
            let
              fun enter (sort, label, used) =
                node (sort, label, statement, arrived) ::
                descend (inner,
                         if used = 0 then arrived else countActive (List.nth (contexts, used - 1)),
                         List.drop (contexts, used))
            in
              case #2 statement of
                While _ => enter (Loop, heading statement, 0)
              | PluralWhile _ => enter (Loop, heading statement, 2)
              | Where (_, _, SOME (other :: _)) =>
                  if startsBy (#first next, other) then
                    enter (Branch, heading statement ^ " ... elsewhere", 1)
                  else enter (Branch, heading statement, 1)
              | _ => enter (Branch, heading statement, 1)
            end
      val {rows, cols} = Stepper.grid state
    in
      descend (rev (path (statements, state)), rows * cols, rev (Stepper.contexts state))
    end
end
