(* What the processes of a synchronous forall do in lock-step. A statement is a value: making one
   does nothing, and it can be kept, combined with those of any rank, and run many times. *)
signature FORALL_STATEMENTS =
sig
  type statement

  (* Two processes gave different values to the element with these indices, in one assignment. *)
  exception Conflict of int list

  (* An index, a variable, `break` or `continue` is outside the statement to which it belongs. It is
     raised before anything runs. *)
  exception Scope of string

  (* Nothing; and each in turn. *)
  val skip : statement
  val seq : statement list -> statement

  (* The processes for which the test holds run the first statement, and then the others run the
     second. *)
  val ifThen : bool Exp.t * statement -> statement
  val ifElse : bool Exp.t * statement * statement -> statement

  (* Each process leaves when its own test fails, or after the last of its own indices. *)
  val whileDo : bool Exp.t * statement -> statement
  val for : int Exp.t * int Exp.t -> (int Exp.t -> statement) -> statement

  (* Of the innermost whileDo or for. *)
  val break : statement
  val continue : statement

  (* All go on together: so many times, or while the test holds for any of them. *)
  val repeat : int * statement -> statement
  val whileAny : bool Exp.t * statement -> statement

  (* A variable that is private to each process, with its first value. A nested forall may read it,
     but not set it. *)
  type 'a variable
  val var : 'a Exp.t -> ('a variable -> statement) -> statement
  val get : 'a variable -> 'a Exp.t
  val set : 'a variable * 'a Exp.t -> statement

  (* An expression is evaluated wherever it is used. This evaluates it once, and names the value. *)
  val bind : 'a Exp.t -> ('a Exp.t -> statement) -> statement
end
