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

  (* Why it has. *)
  val cause : 'request t -> exn
  val causeOfEnd : 'request worker -> exn
end

structure InternalServerSupervisor :> INTERNAL_SERVER_SUPERVISOR =
struct
  structure Worker = InternalServerWorker
  type 'request worker = 'request Worker.t

  datatype 'request question =
    MayRestart of bool Channel.t
  | Successor of 'request worker * 'request worker Channel.t

  type 'request channels =
    {first : 'request worker Channel.t, questions : 'request question Channel.t}
  type 'request t = ('request channels, exn) Process.t

  fun causeOfEnd (worker : 'request worker) : exn =
    (Process.result worker; Process.Cancelled) handle failure => failure

  fun cause (supervisor : 'request t) : exn = Process.result supervisor handle failure => failure

  fun ask (questions, question) =
    let val box = Channel.new ()
    in
      Channel.send (questions, question box);
      Channel.select [Channel.on (box, SOME), Channel.closed (questions, fn () => NONE)]
    end

  fun successor (supervisor : 'request t, ended : 'request worker) : 'request worker option =
    ask (#questions (Process.channels supervisor), fn box => Successor (ended, box))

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
  fun watch (questions, grant, launch) worker : exn =
    let
      fun replace (worker, continue) =
        case Process.outcome worker of
          Process.Returned () => Process.Cancelled
        | Process.Raised _ => (Process.result worker; Process.Cancelled)
        | _ => if grant () then continue (launch ()) else causeOfEnd worker
      fun loop worker =
        Channel.select [Process.ended (worker, fn () => replace (worker, loop)),
                        Channel.on (questions, fn question => respond question worker)]
      and respond (MayRestart box) worker = (Channel.send (box, grant ()); loop worker)
        | respond (question as Successor (ended, box)) worker =
            if Process.same (ended, worker) then replace (worker, respond question)
            else (Channel.send (box, worker); loop worker)
    in
      loop worker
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
      fun supervise {first, questions} () =
        watch (questions, allowance limit, fn () => launch questions) (Channel.recv first)
      val supervisor =
        onHost (Process.form (fn () => {first = Channel.new (), questions = Channel.new ()})
                             supervise)
      val {first, questions} = Process.channels supervisor
      val worker = launch questions
    in
      Channel.send (first, worker);
      (supervisor, worker)
    end
end
