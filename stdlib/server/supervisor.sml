(* The process that counts a server's failures, and replaces its worker. It runs on the host, the
   one node whose death nothing outlives. Calls reach it only once the first worker is gone. *)
signature INTERNAL_SERVER_SUPERVISOR =
sig
  type 'request t
  type 'request worker = 'request InternalServerWorker.t

  (* Gives the supervisor, and its first worker. *)
  val start : {restarts : int, within : Time.time option}
              -> {init : unit -> 'state, serve : 'request * 'state -> 'state}
              -> 'request t * 'request worker

  (* The latest worker, given one that has ended. NONE if the server has ended for good. *)
  val successor : 'request t * 'request worker -> 'request worker option

  (* Why it has; and why a process of the server has ended. *)
  val cause : 'request t -> InternalRuntime.failure
  val causeOfEnd : ('channels, unit) Process.t -> InternalRuntime.failure
end

structure InternalServerSupervisor :> INTERNAL_SERVER_SUPERVISOR =
struct
  structure Worker = InternalServerWorker
  type 'request worker = 'request Worker.t

  datatype 'request question =
    Watch of 'request worker
  | MayRestart of bool Channel.t
  | Successor of 'request worker * 'request worker Channel.t

  type 'request t = ('request question Channel.t, InternalRuntime.failure) Process.t

  fun causeOfEnd (process : ('channels, unit) Process.t) : InternalRuntime.failure =
    (Process.result process; raise Process.Cancelled)
    handle failure => InternalRuntime.capture failure

  fun cause (supervisor : 'request t) : InternalRuntime.failure =
    Process.result supervisor handle failure => InternalRuntime.capture failure

  fun ask (questions, question) =
    let val box = Channel.new ()
    in
      Channel.send (questions, question box);
      Channel.select [Channel.on (box, SOME), Channel.closed (questions, fn () => NONE)]
    end

  fun successor (supervisor : 'request t, ended : 'request worker) : 'request worker option =
    ask (Process.channels supervisor, fn box => Successor (ended, box))

  (* A function that grants one more restart, or refuses it. *)
  fun allowance {restarts : int, within : Time.time option} : unit -> bool =
    let
      val used = ref 0
      val expiries = Queue.mkQueue ()
      fun forget () =
        case Queue.peek expiries of
          SOME expiry =>
            if Time.> (expiry, Time.now ()) then ()
            else (ignore (Queue.dequeue expiries); used := !used - 1; forget ())
        | NONE => ()
      fun spend () =
        (used := !used + 1;
         Option.app (fn period => Queue.enqueue (expiries, Time.+ (Time.now (), period))) within)
    in
      fn () => (forget (); !used < restarts andalso (spend (); true))
    end

  (* Gives the cause of the end, but raises an exception of the server's own, so that it is
     reported unless a caller learns of it. *)
  fun watch (questions, grant, launch) : InternalRuntime.failure =
    let
      fun replace (worker, continue) =
        case Process.outcome worker of
          Process.Returned () => causeOfEnd worker
        | Process.Raised _ => InternalRuntime.resume (causeOfEnd worker)
        | _ => if grant () then continue (launch ()) else causeOfEnd worker
      fun loop worker =
        Channel.select [Process.ended (worker, fn () => replace (worker, loop)),
                        Channel.on (questions, fn question => respond question worker)]
      and respond (Watch _) worker = loop worker
        | respond (MayRestart box) worker = (Channel.send (box, grant ()); loop worker)
        | respond (question as Successor (ended, box)) worker =
            if Process.same (ended, worker) then replace (worker, respond question)
            else (Channel.send (box, worker); loop worker)

      (* `Watch` may be overtaken, or be lost with the cell that started the server. *)
      fun begin () =
        case Channel.recv questions of
          Watch first => loop first
        | MayRestart box => (Channel.send (box, grant ()); begin ())
        | question as Successor (first, _) => respond question first
    in
      begin ()
    end

  (* The host's number follows those of the cells. *)
  fun onHost create =
    let
      val place = _prim "process_place" : int -> int
      val former = place (Cell.count ())
    in
      (create () before ignore (place former))
      handle failure => (ignore (place former); raise failure)
    end

  fun start (limit as {restarts, ...}) behaviour : 'request t * 'request worker =
    let
      fun launch questions =
        Worker.launch behaviour
          {mayRestart = if restarts = 0 then NONE
                        else SOME (fn () => getOpt (ask (questions, MayRestart), false))}
      fun supervise questions () = watch (questions, allowance limit, fn () => launch questions)
      val supervisor = onHost (Process.form Channel.new supervise)
      val worker = launch (Process.channels supervisor)
    in
      Channel.send (Process.channels supervisor, Watch worker);
      (supervisor, worker)
    end
end
