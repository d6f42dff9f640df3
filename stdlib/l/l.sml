structure L :> L =
struct
  structure Machine = InternalLMachine
  structure Syntax = InternalLSyntax
  structure Stepper = InternalLStepper

  type program = Syntax.program
  type place = Syntax.place
  exception Error = Syntax.Error
  exception DivisionByZero = Syntax.DivisionByZero

  val parse : string -> program = InternalLParser.program
  fun variables (program : program) : string list = #variables program
  fun toString (program : program) : string =
    InternalLPrinter.items (map Syntax.Statement (#statements program))

  fun run (program : program, grid : {rows : int, cols : int}, first : (string * int vector) list)
      : string -> int vector =
    let val machine = Machine.new grid
    in
      app (fn (name, values) => Machine.set (machine, name, values)) first;
      Machine.run (machine, program, fn _ => true);
      fn name => Machine.get (machine, name)
    end

  fun main () : unit =
    InternalLRequest.serve
      (fn {onlyCheck = true, ...} => ()
        | request as {program, shown, ...} =>
            let val machine = InternalLRequest.machine request
            in
              Machine.run (machine, program, fn name => List.exists (fn each => each = name) shown);
              app (fn name => Machine.show (machine, name)) shown
            end)

  fun debug () : unit =
    InternalLRequest.serve
      (fn request => InternalLService.serve (request, InternalLRequest.firstState request))
end
