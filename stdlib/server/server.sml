structure Server :> SERVER =
struct
  structure Worker = InternalServerWorker
  structure Supervisor = InternalServerSupervisor

  (* An address never changes, so that the tasks of a farm may capture it. *)
  type 'request t = {supervisor : 'request Supervisor.t, first : 'request Worker.t}
  type ('request, 'state) behaviour = {init : unit -> 'state, serve : 'request * 'state -> 'state}
  type 'answer reply = 'answer Worker.reply

  exception Timeout
  exception Restarted of exn
  exception Dead of exn

  fun supervise (limit : {restarts : int, within : Time.time option})
                (behaviour : ('request, 'state) behaviour) : 'request t =
    if #restarts limit < 0 then raise Size
    else
      let val (supervisor, first) = Supervisor.start limit behaviour
      in {supervisor = supervisor, first = first} end

  fun start (behaviour : ('request, 'state) behaviour) : 'request t =
    supervise {restarts = 0, within = NONE} behaviour

  fun on (cell : int) (create : 'a -> 'request t) (argument : 'a) : 'request t =
    let
      val made = ref NONE
      fun firstWorker () = (made := SOME (create argument); #first (valOf (!made)))
    in
      ignore (Process.on cell firstWorker ());
      valOf (!made)
    end

  fun answer (reply : 'answer reply, value : 'answer) : unit = Worker.answer (reply, value)

  fun timeOutAt (deadline : Time.time option) : 'a Channel.choice list =
    case deadline of SOME time => [Channel.at (time, fn () => raise Timeout)] | NONE => []

  (* A cell's first look at a worker waits for word from the worker's cell. That may be frozen, so
     the look has a deadline too, but never one so close that a dead server would seem slow. *)
  val leastPatienceMilliseconds : LargeInt.int = 250

  fun current ({supervisor, first} : 'request t, deadline) : 'request Worker.t option =
    let
      fun successor worker = Option.mapPartial from (Supervisor.successor (supervisor, worker))
      and from worker =
        Channel.select (timeOutAt deadline
                        @ [Process.ended (worker, fn () => successor worker),
                           Channel.after (Time.zeroTime, fn () => SOME worker)])
    in
      from first
    end

  (* The trace goes on from where the server failed. *)
  fun blame (outer, cause) = InternalRuntime.resume (InternalRuntime.wrap outer cause)

  fun dead (server : 'request t) = blame (Dead, Supervisor.cause (#supervisor server))

  fun deliver (server, letter, deadline) =
    case current (server, deadline) of
      SOME worker => (Channel.send (Process.channels worker, letter); worker)
    | NONE => dead server

  fun send (server : 'request t, request : 'request) : unit =
    ignore (deliver (server, Worker.cast request, NONE))

  (* Each call has a mailbox of its own, so a late answer has nowhere else to go. *)
  fun callUntil {firstLookBy, answerBy} (server : 'request t, request) : 'answer =
    let
      val reply as {box, ...} = {box = Channel.new (), answered = ref false}
      val worker = deliver (server, Worker.call (request reply, reply), firstLookBy)
      fun workerEnded () =
        case Supervisor.successor (#supervisor server, worker) of
          SOME _ => blame (Restarted, Supervisor.causeOfEnd worker)
        | NONE => dead server
      fun lifeEnded witness () =
        case Process.outcome witness of
          Process.Raised _ => blame (Restarted, Supervisor.causeOfEnd witness)
        | _ => workerEnded ()
      fun wait ended = Channel.select (Channel.on (box, notified) :: ended :: timeOutAt answerBy)
      and notified (Worker.Answer value) = value
        | notified (Worker.HeldBy witness) = wait (Process.ended (witness, lifeEnded witness))
    in
      wait (Process.ended (worker, workerEnded))
    end

  fun call (server : 'request t, request : 'answer reply -> 'request) : 'answer =
    callUntil {firstLookBy = NONE, answerBy = NONE} (server, request)

  fun callWithin (limit : Time.time)
                 (server : 'request t, request : 'answer reply -> 'request) : 'answer =
    let
      val now = Time.now ()
      val least = Time.fromMilliseconds leastPatienceMilliseconds
    in
      callUntil {firstLookBy = SOME (Time.+ (now, if Time.< (limit, least) then least else limit)),
                 answerBy = SOME (Time.+ (now, limit))}
                (server, request)
    end

  fun awaitEnd worker = Channel.select [Process.ended (worker, ignore)]

  (* The order is lost if the worker's cell dies first, and is then given to the next. *)
  fun stop (server : 'request t) : unit =
    case current (server, NONE) of
      NONE => ()
    | SOME worker =>
        (Channel.send (Process.channels worker, Worker.stop); awaitEnd worker; stop server)

  fun kill (server : 'request t) : unit =
    Option.app (fn worker => (Process.cancel worker; awaitEnd worker)) (current (server, NONE))
end
