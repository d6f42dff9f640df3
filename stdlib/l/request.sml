(* What `paraml run FILE.l` was asked for, as host/l_program.cpp passes it, and how faults are told.
   Only the main program can use this. *)
signature INTERNAL_L_REQUEST =
sig
  type t = {path : string, text : string, program : InternalLSyntax.program, onlyCheck : bool,
            grid : {rows : int, cols : int} option, loads : (string * string) list,
            shown : string list}

  (* Reads and parses the program, and calls the function. If anything fails in a way that is the
     user's to mend, says so and exits. *)
  val serve : (t -> unit) -> unit

  (* With the files loaded. *)
  val machine : t -> InternalLMachine.t
  val firstState : t -> InternalLStepper.state
end

structure InternalLRequest :> INTERNAL_L_REQUEST =
struct
  structure Syntax = InternalLSyntax

  type t = {path : string, text : string, program : Syntax.program, onlyCheck : bool,
            grid : {rows : int, cols : int} option, loads : (string * string) list,
            shown : string list}

  exception Refused of string

  val mostMegabytes = 16

  fun read path =
    let
      val stream = TextIO.openIn path
      val most = mostMegabytes * 1024 * 1024
      val text = TextIO.inputN (stream, most + 1) before TextIO.closeIn stream
    in
      if size text <= most then text
      else
        raise Refused (path ^ " is larger than the limit of " ^ Int.toString mostMegabytes ^ " MB")
    end

  fun say message = TextIO.output (TextIO.stdErr, "paraml: " ^ message ^ "\n")
  fun giveUp message = (say message; OS.Process.exit OS.Process.failure)

  fun blame (path, text, {line, column, first, after} : Syntax.place, message) =
    ((_prim "report_error" : string * string * int * int * int * int * string -> unit)
       (path, text, line, column, first, after, message);
     OS.Process.exit OS.Process.failure)

  fun understand (path, text) : t =
    let
      val words = CommandLine.arguments ()
      val number = valOf o Int.fromString
      fun gather ("--grid" :: rows :: cols :: rest, _, loads, shown) =
            gather (rest, SOME {rows = number rows, cols = number cols}, loads, shown)
        | gather ("--load" :: name :: file :: rest, grid, loads, shown) =
            gather (rest, grid, (name, file) :: loads, shown)
        | gather ("--show" :: name :: rest, grid, loads, shown) =
            gather (rest, grid, loads, name :: shown)
        | gather (rest, grid, loads, shown) =
            {path = path, text = text, program = InternalLParser.program text,
             onlyCheck = rest = ["--check"], grid = grid, loads = rev loads, shown = rev shown}
    in
      gather (words, NONE, [], [])
    end

  (* Every variable starts at 0, so a misspelt one would pass unseen. *)
  fun warnOfStrangers ({path, program, loads, shown, ...} : t) =
    let
      fun check (option, others) name =
        if List.exists (fn known => known = name) (others @ #variables program) then ()
        else say ("warning: " ^ option ^ " names " ^ name ^ ", which " ^ path ^ " does not mention")
    in
      app (check ("--load", shown) o #1) loads;
      app (check ("--show", map #1 loads)) shown
    end

  fun gridOf ({grid = SOME grid, ...} : t) = grid
    | gridOf {loads, ...} =
        case #shape (InternalArrayFile.inspect (#2 (hd loads))) of
          [rows, cols] => {rows = rows, cols = cols}
        | _ => raise Refused (#2 (hd loads) ^ " does not have rows and columns: give --grid")

  fun machine (request : t) : InternalLMachine.t =
    let val made = InternalLMachine.new (gridOf request)
    in app (fn (name, path) => InternalLMachine.load (made, name, path)) (#loads request); made
    end

  fun firstState (request : t) : InternalLStepper.state =
    let
      val loaded = machine request
      fun take ((name, _), state) =
        InternalLStepper.set (state, name, InternalLMachine.get (loaded, name))
    in
      foldl take (InternalLStepper.start (#program request, InternalLMachine.grid loaded))
            (#loads request)
    end

  fun serve (work : t -> unit) : unit =
    let
      val path = CommandLine.name ()
      fun attempt text =
        let val request = understand (path, text)
        in warnOfStrangers request; work request
        end
        handle Syntax.Error {place, message} => blame (path, text, place, message)
             | Syntax.DivisionByZero fault =>
                 blame (path, text, #place fault, Syntax.describeDivision fault)
    in
      attempt (read path)
      handle Refused why => giveUp why
           | InternalArrayFile.Format why => giveUp why
           | Process.Lost cell => giveUp ("the variables were lost with cell " ^ Int.toString cell)
           | Size => giveUp "the grid must have from 1 to 2147483647 elements"
           | OutOfMemory => giveUp "there is not enough memory for a grid so large"
           | IO.Io {name, cause = OS.SysErr (why, _), ...} =>
               giveUp ("cannot read " ^ name ^ ": " ^ why)
    end
end
