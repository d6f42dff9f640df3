(* L's small-step rules, one at a time, in the caller alone. A state is the program that remains,
   the environment and the stack of contexts. It never changes, so any may be kept and resumed.
   A vector has a value for each element, row by row. *)
signature L_STEPPER =
sig
  type program
  type state
  type place = {line : int, column : int, first : int, after : int}

  (* Raises Size unless both are 1 or more. *)
  val start : program * {rows : int, cols : int} -> state

  (* The rule that applies, the place of its statement, and the next state; NONE at the end.
     docs/l.md has the rules. Raises L.DivisionByZero. *)
  val step : state -> {rule : string, place : place, next : state} option

  (* Where the next step is. *)
  val place : state -> place option

  (* The last state. *)
  val finish : state -> state

  val grid : state -> {rows : int, cols : int}
  val remaining : state -> string

  (* The innermost first. With none, all elements are active. *)
  val contexts : state -> bool vector list
  val active : state -> bool vector

  (* A variable that was never set is 0. `set` keeps 32 bits, and raises Size for a wrong length. *)
  val variables : state -> string list
  val get : state * string -> int vector
  val set : state * string * int vector -> state

  (* An expression's value on every element, idle ones too. ACTIF is 1 on those that are active.
     Raises L.Error or L.DivisionByZero. *)
  val evaluate : state * string -> int vector
end
