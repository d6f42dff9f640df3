(* Other programs, run in the caller's working folder once all output is flushed. Each function
   raises OS.SysErr if the system refuses. *)
signature INTERNAL_CHILD =
sig
  type child

  (* A program's path, and its arguments from the zeroth on. It shares the standard streams. *)
  val start : string * string list -> child

  (* Also takes an environment, if not ours. Gives open files that read the child's standard
     output and write its standard input. *)
  val startPiped : string * string list * string list option
                   -> child * Builtin.external * Builtin.external

  (* Only the caller waits. Asked again, it gives the same: an exit code, or else minus the number
     of the signal that ended the child. *)
  val wait : child -> int

  val signal : child * int -> unit
end

structure InternalChild :> INTERNAL_CHILD =
struct
  type child = Builtin.external

  fun launch primitive command =
    ((_prim "program_flush" : unit -> unit) ();
     InternalOutcome.opening (fn () => primitive command))

  fun start command = launch (_prim "child_start" : string * string list -> child) command

  fun startPiped command =
    launch (_prim "child_start_piped" : string * string list * string list option
                                        -> child * Builtin.external * Builtin.external)
           command

  fun wait (child : child) : int =
    case InternalOutcome.await (fn () => (_prim "child_wait" : child -> int * int) child) of
      (code, 0) => code
    | (_, signal) => ~ signal

  fun signal (child : child, number : int) : unit =
    ignore (InternalOutcome.check ((_prim "child_signal" : child * int -> int) (child, number)))
end
