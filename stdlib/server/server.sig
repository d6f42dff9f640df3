(* A process that keeps a state, and serves requests one at a time. *)
signature SERVER =
sig
  (* An address. It can be sent anywhere, and stays good when the server is restarted. *)
  type 'request t

  (* `init` runs in the server, at each start, in a fresh copy of what the functions captured.
     `serve` gives the next state. The server fails if either raises, or if its cell dies. *)
  type ('request, 'state) behaviour = {init : unit -> 'state, serve : 'request * 'state -> 'state}

  (* Both return at once. A supervised server that fails starts again from `init`, at most
     `restarts` times in all, or within any period of the given length. Size if that is negative.
     What it had created is cancelled. Requests that wait are kept if it raised an exception. *)
  val start : ('request, 'state) behaviour -> 'request t
  val supervise : {restarts : int, within : Time.time option}
                  -> ('request, 'state) behaviour -> 'request t

  (* `on cell start behaviour` chooses the first cell, as Process.on does. *)
  val on : int -> ('a -> 'request t) -> 'a -> 'request t

  (* A request that wants an answer carries a reply, whose type is that of the answer. It may be
     kept for later, or handed to another process. Only its first answer counts, and only for the
     call that made it. *)
  type 'answer reply
  val answer : 'answer reply * 'answer -> unit

  (* `call (server, request)` sends `request reply`, and waits for the answer. *)
  val call : 'request t * ('answer reply -> 'request) -> 'answer
  val callWithin : Time.time -> 'request t * ('answer reply -> 'request) -> 'answer

  (* Does not wait. The requests of one process are served in order, and none twice. *)
  val send : 'request t * 'request -> unit

  (* Slow: the server lives, and may yet serve the request. *)
  exception Timeout

  (* The server failed while the call was open, and has been started again. The request may or may
     not have been served. The cause is its exception, Process.Lost or Process.Cancelled. *)
  exception Restarted of exn

  (* The server has ended for good, with such a cause. Raised at once, by `send` too. *)
  exception Dead of exn

  (* Lets the server finish the requests that it has, and waits for its end. *)
  val stop : 'request t -> unit

  (* Ends it at once, even in a loop. That is a failure, after which a supervisor restarts it. *)
  val kill : 'request t -> unit
end
