(* Tasks with a time limit. Only a process can be stopped, so such a task runs in a deputy of its
   caller, on the same cell. A process keeps one deputy, while it calls the same function. *)
signature INTERNAL_FARM_LIMIT =
sig
  val within : Time.time -> ('a -> 'b) -> 'a -> 'b option
end

structure InternalFarmLimit :> INTERNAL_FARM_LIMIT =
struct
  structure Plan = InternalFarmPlan
  structure Task = InternalFarmTask

  datatype 'b reply = Ready | Returned of 'b | Failed of InternalRuntime.failure

  type ('a, 'b) deputy =
    {process : (('a * Plan.share) Channel.t, unit) Process.t, replies : 'b reply Channel.t}

  (* What is in a process's locker: some function's deputy, and how to stop it. *)
  exception Employed of exn * (unit -> unit)

  fun serve (task : 'a -> 'b) requests (replies : 'b reply Channel.t) : unit =
    let
      val task = Task.protect task
      fun run (item, share) =
        (Plan.takeShare share; Returned (task item)) handle failure => Failed (Task.failure failure)
      fun reply message =
        Channel.send (replies, message)
        handle failure as Marshal.Unsendable _ => reply (Failed (InternalRuntime.capture failure))
      fun loop () =
        Channel.select [Channel.on (requests, fn request => (reply (run request); loop ())),
                        Channel.closed (replies, ignore)]
    in
      reply Ready;
      Process.scope loop
    end

  fun within (limit : Time.time) (task : 'a -> 'b) : 'a -> 'b option =
    let
      exception Deputy of ('a, 'b) deputy
      val form = Process.form Channel.new (serve task)

      fun dismiss () =
        (case !(Task.locker ()) of SOME (Employed (_, stop)) => stop () | _ => ();
         Task.locker () := NONE)

      fun await ({process, replies} : ('a, 'b) deputy, onReply, others) =
        Channel.select
          (Channel.on (replies, onReply)
           :: Process.ended (process, fn () =>
                (dismiss (); Process.result process; raise Process.Cancelled))
           :: others)

      (* The time that it takes to start is not the task's. *)
      fun employ () =
        let
          val () = dismiss ()
          val replies = Channel.new ()
          val process =
            case Cell.self () of SOME cell => Process.on cell form replies | NONE => form replies
          val deputy = {process = process, replies = replies}
          fun stop () = (Process.cancel process; ignore (Process.outcome process))
        in
          Task.locker () := SOME (Employed (Deputy deputy, stop));
          await (deputy, fn _ => deputy, [])
        end

      (* The end of a scope may have stopped it since the last call. *)
      fun deputy () =
        case !(Task.locker ()) of
          SOME (Employed (Deputy deputy, _)) =>
            Channel.select [Process.ended (#process deputy, employ),
                            Channel.after (Time.zeroTime, fn () => deputy)]
        | _ => employ ()

      fun answer (Returned result) = SOME result
        | answer (Failed failure) = InternalRuntime.resume failure
        | answer Ready = raise Match
    in
      fn item =>
        let val deputy = deputy ()
        in
          Channel.send (Process.channels (#process deputy), (item, Plan.ownShare ()));
          await (deputy, answer, [Channel.after (limit, fn () => (dismiss (); NONE))])
        end
    end
end
