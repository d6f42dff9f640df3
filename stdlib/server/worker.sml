(* The process that serves. It outlives an exception and starts again by itself, so that waiting
   requests are kept and callers go on using its mailbox. Each of those starts is a life. *)
signature INTERNAL_SERVER_WORKER =
sig
  (* Ends with a life. If another follows, it raises the exception, which is thus reported like that
     of any process unless a caller asks for it. *)
  type witness = (InternalRuntime.failure Channel.t, unit) Process.t

  (* A caller that has no answer when `serve` is done is told which life holds its call. *)
  datatype 'answer notice = Answer of 'answer | HeldBy of witness
  type 'answer reply = {box : 'answer notice Channel.t, answered : bool ref}
  val answer : 'answer reply * 'answer -> unit

  type 'request letter
  val call : 'request * 'answer reply -> 'request letter
  val cast : 'request -> 'request letter
  val stop : 'request letter

  (* Returns after `stop`, and raises the server's exception once `mayRestart` says no. *)
  type 'request t = ('request letter Channel.t, unit) Process.t
  val launch : {init : unit -> 'state, serve : 'request * 'state -> 'state}
               -> {mayRestart : (unit -> bool) option} -> 'request t
end

structure InternalServerWorker :> INTERNAL_SERVER_WORKER =
struct
  type witness = (InternalRuntime.failure Channel.t, unit) Process.t

  datatype 'answer notice = Answer of 'answer | HeldBy of witness
  type 'answer reply = {box : 'answer notice Channel.t, answered : bool ref}

  fun answer ({box, answered} : 'answer reply, value : 'answer) : unit =
    (Channel.send (box, Answer value); answered := true)

  (* The function tells the caller who holds its call, if it still waits. It shares
     `answered` with the request, since they travel as one value. *)
  datatype 'request letter = Call of 'request * (witness -> unit) | Cast of 'request | Stop

  fun call (request : 'request, {box, answered} : 'answer reply) : 'request letter =
    Call (request, fn witness => if !answered then () else Channel.send (box, HeldBy witness))
  val cast = Cast
  val stop = Stop

  type 'request t = ('request letter Channel.t, unit) Process.t

  fun newWitness () : witness =
    let fun testify box () = InternalRuntime.resume (Channel.recv box)
    in Process.on (valOf (Cell.self ())) (Process.form Channel.new testify) () end

  fun live (inbox, witness) {init, serve} =
    let
      fun loop state =
        case Channel.recv inbox of
          Stop => ()
        | Cast request => loop (serve (request, state))
        | Call (request, hold) =>
            let val next = serve (request, state) handle failure => (hold witness; raise failure)
            in hold witness; loop next end
    in
      Process.scope (fn () => loop (init ()))
    end

  fun bury (witness, failure) =
    (Channel.send (Process.channels witness, failure)
     handle why as Marshal.Unsendable _ =>
       Channel.send (Process.channels witness, InternalRuntime.wrap (fn _ => why) failure);
     Channel.select [Process.ended (witness, ignore)])

  fun launch behaviour {mayRestart : (unit -> bool) option} : 'request t =
    let
      fun lives inbox =
        let
          val witness = newWitness ()
          fun fresh () = if isSome mayRestart then Marshal.copy behaviour else behaviour
        in
          case (live (inbox, witness) (fresh ()); NONE)
               handle failure => SOME (InternalRuntime.capture failure) of
            NONE => ()
          | SOME failure =>
              if isSome mayRestart andalso valOf mayRestart ()
              then (bury (witness, failure); lives inbox)
              else InternalRuntime.resume failure
        end
    in
      Process.form Channel.new (fn inbox => fn () => Process.scope (fn () => lives inbox)) ()
    end
end
