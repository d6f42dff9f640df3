(* What the parallel structures and the cell (cellrt/primitive_calls.hpp) agree on. The cell builds
   and reads these values, so the order of their constructors and fields matters. *)
signature INTERNAL_RUNTIME =
sig
  (* A mailbox, process, form or meeting point. *)
  type name = Builtin.external
  val sameName : name * name -> bool

  (* Values reach the cell in boxes, so that it need not know their representation. *)
  datatype 'a box = Empty | Box of 'a
  val unbox : 'a box -> 'a

  (* For a primitive that finds that it would wait for ever. *)
  exception Deadlock of string
  val deadlock : unit -> 'a

  (* The answer of a primitive that marshals. Only those that send mail give the last two. *)
  datatype 'a attempt = Done of 'a | Refused of string | Paused | Jammed
  exception Unsendable of string
  val done : 'a attempt -> 'a

  (* How a process or a meeting ended. *)
  datatype 'a verdict =
    Pending | Stopped | Returned of 'a box | Raised of exn | Unsent of string
  | Died of int box | Deadlocked

  (* Raises the exception of a verdict, and so continues its trace. *)
  val passOn : exn -> 'a

  (* An exception with its trace, for one that is caught in one process and raised in another.
     `capture` is for the handler that has just caught it. *)
  type failure
  val capture : exn -> failure
  val resume : failure -> 'a
  val wrap : (exn -> exn) -> failure -> failure

  (* A process that mirrors other cells' elements (forall/session.sml) keeps here how to complete
     its writes and forget its reads, and its state. `settleElements` calls that, if it is there. *)
  val elementAccess : unit -> ((unit -> unit) * 'state ref) option ref
  val settleElements : unit -> unit

  (* A choice is its source, its subject and what to do when it is taken. A Tick is an After that
     does not keep a deadlock from being found, and that never comes in a simulation. *)
  datatype source = Mail | End | Closing | After | At | Tick
  type subject
  val named : name -> subject
  val nanoseconds : int -> subject
  type 'r choice = source * subject * (unit -> 'r)
end

structure InternalRuntime :> INTERNAL_RUNTIME =
struct
  type name = Builtin.external
  val sameName = _prim "name_same" : name * name -> bool

  datatype 'a box = Empty | Box of 'a
  fun unbox (Box value) = value
    | unbox Empty = raise Match

  exception Deadlock of string
  fun deadlock () : 'a = raise Deadlock ((_prim "deadlock_text" : unit -> string) ())

  datatype 'a attempt = Done of 'a | Refused of string | Paused | Jammed
  exception Unsendable of string
  fun done (Done value) = value
    | done (Refused why) = raise Unsendable why
    | done _ = deadlock ()

  datatype 'a verdict =
    Pending | Stopped | Returned of 'a box | Raised of exn | Unsent of string
  | Died of int box | Deadlocked

  fun passOn (failure : exn) : 'a = raise failure

  type failure = exn * string
  fun capture (caught : exn) : failure = (caught, (_prim "exception_origin" : exn -> string) caught)
  fun wrap (outer : exn -> exn) ((caught, trace) : failure) : failure = (outer caught, trace)
  fun resume (failure : failure) : 'a =
    ((_prim "exception_relay" : exn * string -> unit) failure; passOn (#1 failure))

  fun elementAccess () : ((unit -> unit) * 'state ref) option ref =
    (_prim "private_ref_of_process" : unit -> ((unit -> unit) * 'state ref) option ref) ()

  fun settleElements () : unit =
    Option.app (fn (settle, _ : unit ref) => settle ()) (!(elementAccess ()))

  datatype source = Mail | End | Closing | After | At | Tick
  type subject = name
  fun named (name : name) : subject = name
  val nanoseconds = _prim "Move" : int -> subject
  type 'r choice = source * subject * (unit -> 'r)
end
