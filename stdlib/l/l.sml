structure L :> L =
struct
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

  fun main () : unit =
    InternalLRequest.serve
      (fn {onlyCheck = true, ...} => ()
        | {program, grid = SOME grid, loads = [], shown, ...} =>
            let
              val last = Stepper.finish (Stepper.start (program, grid))
              fun show (u, n) =
                print ((if n < 0 then "-" else "") ^ Int.toString (abs n) ^
                       (if (u + 1) mod #cols grid = 0 then "\n" else ","))
            in
              app (fn name => Vector.appi show (Stepper.get (last, name))) shown
            end
        | _ => raise InternalLRequest.Refused "--load needs the arrays' files")

  fun debug () : unit =
    InternalLRequest.serve
      (fn request as {program, grid = SOME grid, loads = [], ...} =>
            InternalLService.serve (request, Stepper.start (program, grid))
        | _ => raise InternalLRequest.Refused "--load needs the arrays' files")
end
