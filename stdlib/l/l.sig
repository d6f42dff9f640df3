(* The data-parallel language L, from ML: see docs/l.md. *)
signature L =
sig
  type program

  (* A token's line and column, counted from 1, and its bytes in the text: first .. after - 1. *)
  type place = {line : int, column : int, first : int, after : int}

  exception Error of {place : place, message : string}
  exception DivisionByZero of {place : place, element : int, row : int, col : int}

  (* Raises Error. *)
  val parse : string -> program
  val toString : program -> string

  (* POSITION, and then the others in the order of their first mention. *)
  val variables : program -> string list

  (* Compiles the program for a Simd machine, and runs it from these first values, which are row by
     row. The result gives each variable's last ones. Raises Size or DivisionByZero. *)
  val run : program * {rows : int, cols : int} * (string * int vector) list -> string -> int vector

  structure Stepper : L_STEPPER where type program = program

  (* What `paraml run FILE.l` and `paraml debug FILE.l` do, with a command line of theirs. *)
  val main : unit -> unit
  val debug : unit -> unit
end
