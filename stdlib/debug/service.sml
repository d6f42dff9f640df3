(* Steps an L program for the debugger, and obeys host/debug/l_debugger.cpp between two steps. *)
signature INTERNAL_L_SERVICE =
sig
  (* Returns when the debugger ends. *)
  val serve : InternalLRequest.t * InternalLStepper.state -> unit
end

structure InternalLService :> INTERNAL_L_SERVICE =
struct
  structure Syntax = InternalLSyntax
  structure Stepper = InternalLStepper
  structure Timeline = InternalLTimeline
  structure Outline = InternalLOutline
  structure Answers = InternalLAnswers

  (* A command is a line of words, and may have text after that. It is "" if none has come and the
     caller does not wait. Each gets one Reply or Refusal. host/debug/l_link.hpp has this order. *)
  datatype message = Reply | Refusal | News
  val take = _prim "l_debugger_take" : bool -> string
  val give = _prim "l_debugger_give" : message * string -> unit

  exception Refused of string

  (* Statements are known by their offsets in the source. *)
  datatype goal = Stopped | Breakpoint | Leaving of int | Steps of int

  type service = {request : InternalLRequest.t, first : Stepper.state, timeline : Timeline.t ref,
                  goal : goal ref, breakpoints : IntRedBlackSet.set ref}

  fun statements (service : service) = #statements (#program (#request service))
  fun present (service : service) = Timeline.state (!(#timeline service))
  fun offsets service = map (#first o #1) (Outline.path (statements service, present service))

  (* The first line says how things stand, and the program that remains follows. *)
  fun announce (service : service, cause, text) =
    let
      val (timeline, state) = (!(#timeline service), present service)
      val last = Timeline.last timeline
      val heading =
        Answers.place (Stepper.place state) @ Answers.place (Option.map #place last) @
        [cause, text, Int.toString (Timeline.steps timeline), getOpt (Option.map #rule last, "")]
    in
      give (News, Answers.table [heading] ^ Stepper.remaining state)
    end

  fun stop (service : service, cause, text) =
    (#goal service := Stopped;
     announce (service, if isSome (Stepper.place (present service)) then cause else "end", text))

  (* The end of a block has the place of its start, but is not a second coming to that. *)
  fun beginsStatement (Syntax.Statement (_, Syntax.PluralWhile _) :: _) = false
    | beginsStatement (Syntax.Begin (_, inner, _) :: _) = beginsStatement inner
    | beginsStatement (Syntax.Loop (_, _, _, SOME inner) :: _) = beginsStatement inner
    | beginsStatement items = not (null items)

  fun atBreakpoint (service : service) =
    case Stepper.place (present service) of
      SOME {first, ...} =>
        IntRedBlackSet.member (!(#breakpoints service), first) andalso
        beginsStatement (Stepper.items (present service))
    | NONE => false

  fun stopIfThere (service : service) =
    case !(#goal service) of
      Steps count =>
        if Timeline.steps (!(#timeline service)) >= count then stop (service, "step", "") else ()
    | goal =>
        if atBreakpoint service then stop (service, "breakpoint", "")
        else
          case goal of
            Leaving statement =>
              if List.exists (fn round => round = statement) (offsets service) then ()
              else stop (service, "step", "")
          | _ => ()

  fun proceed (service as {timeline, ...} : service) =
    (case Timeline.advance (!timeline) of
       SOME next => (timeline := next; stopIfThere service)
     | NONE => stop (service, "end", ""))
    handle Syntax.DivisionByZero fault =>
      stop (service, "fault", Syntax.describeDivision fault)

  fun resume (service as {timeline, goal, ...} : service, motion) =
    let val steps = Timeline.steps (!timeline)
    in
      goal := (case (motion, offsets service) of
                 ("in", _) => Steps (steps + 1)
               | ("over", statement :: _) => Leaving statement
               | ("out", _ :: round :: _) => Leaving round
               | ("back", _) => Steps (steps - 1)
               | _ => Breakpoint);
      announce (service, "running", "");
      if motion = "back" then (timeline := Timeline.rewind (!timeline, steps - 1);
                               stopIfThere service)
      else ()
    end

  (* Each moves to the first statement on its line or below. The lines are in order. *)
  fun setBreakpoints (service : service, lines) =
    let
      fun settle (lines as line :: later, places as (place : Syntax.place) :: others) =
            if #line place < line then settle (lines, others) else place :: settle (later, places)
        | settle _ = []
      val places = settle (lines, map #1 (Outline.all (statements service)))
    in
      #breakpoints service := IntRedBlackSet.fromList (map #first places);
      Answers.table (map (Answers.place o SOME) places)
    end

  fun set (service as {timeline, ...} : service, name, chosen, text) =
    let
      val state = present service
      val (old, new) = (Stepper.get (state, name), Stepper.evaluate (state, text))
      val values = Vector.mapi (fn (u, n) => if chosen u then Vector.sub (new, u) else n) old
    in
      timeline := Timeline.edit (!timeline, Stepper.set (state, name, values));
      ""
    end
    handle Syntax.Error {message, ...} => raise Refused message
         | Syntax.DivisionByZero fault =>
             raise Refused (Syntax.describeDivision fault)

  fun obey (service : service, words, text) : string =
    let
      val number = valOf o Int.fromString
      fun run (first, step, count) =
        {first = number first, step = number step, count = number count}
    in
      case words of
        ["text"] => #text (#request service)
      | ["places"] =>
          Answers.table (map (Answers.place o SOME o #1) (Outline.all (statements service)))
      | "breakpoints" :: lines => setBreakpoints (service, map number lines)
      | ["resume", motion] => (resume (service, motion); "")
      | ["interrupt"] =>
          (if !(#goal service) = Stopped then () else stop (service, "break", ""); "")
      | ["restart"] =>
          (#timeline service := Timeline.start (#first service); stop (service, "start", ""); "")
      | ["activities"] => Answers.activities (statements service, present service)
      | ["counts"] => Answers.counts (!(#timeline service))
      | ["variables"] => Answers.variables (present service)
      | ["sample", name, row, down, rows, column, across, columns] =>
          Answers.sample (present service, name,
                          run (row, down, rows), run (column, across, columns))
      | ["set", name] => set (service, name, fn _ => true, text)
      | ["set", name, element] =>
          let val only = number element in set (service, name, fn u => u = only, text) end
      | _ => raise Refused "unknown command"
    end

  fun answer (service, command) =
    let
      val (line, rest) = Substring.position "\n" (Substring.full command)
      val words = String.tokens Char.isSpace (Substring.string line)
    in
      give (Reply, obey (service, words, Substring.string (Substring.triml 1 rest)))
      handle Refused why => give (Refusal, why)
    end

  fun serve (request : InternalLRequest.t, first : Stepper.state) : unit =
    let
      val service = {request = request, first = first, timeline = ref (Timeline.start first),
                     goal = ref Stopped, breakpoints = ref IntRedBlackSet.empty}
      fun loop () =
        case take (!(#goal service) = Stopped) of
          "quit" => ()
        | "" => (proceed service; loop ())
        | command => (answer (service, command); loop ())
    in
      stop (service, "start", "");
      loop ()
    end
end
