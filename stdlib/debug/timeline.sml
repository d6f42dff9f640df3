(* A run of an L program, with enough of its past to go back by replay. *)
signature INTERNAL_L_TIMELINE =
sig
  type t
  type use = {rule : string, place : InternalLSyntax.place}

  val start : InternalLStepper.state -> t
  val state : t -> InternalLStepper.state
  val steps : t -> int
  val last : t -> use option

  (* How often each rule has applied to each statement, and to how many active elements in all. *)
  val counts : t -> {use : use, times : int, elements : int} list

  (* NONE at the end. Raises InternalLSyntax.DivisionByZero. *)
  val advance : t -> t option

  (* The latest moment that is remembered of those with at most so many steps. *)
  val rewind : t * int -> t

  (* Gives variables other values. Rewinding to an earlier step undoes that. *)
  val edit : t * InternalLStepper.state -> t
end

structure InternalLTimeline :> INTERNAL_L_TIMELINE =
struct
  structure Stepper = InternalLStepper
  structure Counts =
    RedBlackMapFn (type ord_key = int * string
                   fun compare ((offset, rule), (otherOffset, otherRule)) =
                     case Int.compare (offset, otherOffset) of
                       EQUAL => String.compare (rule, otherRule)
                     | order => order)

  type use = {rule : string, place : InternalLSyntax.place}
  type count = {use : use, times : int, elements : int}

  (* Replay cannot make an edited moment again. *)
  type moment = {state : Stepper.state, steps : int, last : use option, counts : count Counts.map,
                 edited : bool}

  (* The present, and the remembered past with the latest first. That ends with step 0. *)
  type t = moment * moment list

  fun start (state : Stepper.state) : t =
    ({state = state, steps = 0, last = NONE, counts = Counts.empty, edited = false}, [])

  fun state ((now, _) : t) : Stepper.state = #state now
  fun steps ((now, _) : t) : int = #steps now
  fun last ((now, _) : t) : use option = #last now
  fun counts ((now, _) : t) : count list = Counts.listItems (#counts now)

  (* The last two multiples of each power of 8 stay. So n steps keep about 2 log n moments, and a
     walk backwards replays about 4 log n steps for each of its own. *)
  fun worthKeeping present ({steps, edited, ...} : moment) =
    let fun unit n = if n mod 8 = 0 then 8 * unit (n div 8) else 1
    in edited orelse steps = 0 orelse present - steps < 2 * unit steps
    end

  fun counted (now : moment, use as {rule, place} : use) =
    let
      val key = (#first place, rule)
      val {rows, cols} = Stepper.grid (#state now)
      val active =
        case Stepper.contexts (#state now) of
          context :: _ => InternalLOutline.countActive context
        | [] => rows * cols
      val {times, elements, ...} =
        getOpt (Counts.find (#counts now, key), {use = use, times = 0, elements = 0})
    in
      Counts.insert (#counts now, key, {use = use, times = times + 1, elements = elements + active})
    end

  fun advance ((now, past) : t) : t option =
    case Stepper.step (#state now) of
      NONE => NONE
    | SOME {rule, place, next} =>
        let val (use, steps) = ({rule = rule, place = place}, #steps now + 1)
        in
          SOME ({state = next, steps = steps, last = SOME use, counts = counted (now, use),
                 edited = false},
                List.filter (worthKeeping steps) (now :: past))
        end

  fun rewind (timeline as (now, past) : t, most : int) : t =
    case past of
      earlier :: rest => if #steps now <= most then timeline else rewind ((earlier, rest), most)
    | [] => timeline

  fun edit (({steps, last, counts, ...}, past) : t, state : Stepper.state) : t =
    ({state = state, steps = steps, last = last, counts = counts, edited = true}, past)
end
