(* The process that serves. It outlives an exception and starts again by itself, so that waiting
   requests are kept and callers go on using its mailbox. Each of those starts is a life. *)
signature INTERNAL_SERVER_WORKER =
sig
  (* Ends with a life, and returns the exception if another life follows. *)
  type witness = (exn Channel.t, exn) Process.t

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
  type witness = (exn Channel.t, exn) Process.t

  datatype 'answer notice = Answer of 'answer | HeldBy of witness
  type 'answer reply = {box : 'answer notice Channel.t, answered : bool ref}

  fun answer ({box, answered} : 'answer reply, value : 'answer) : unit =
    (Channel.send (box, Answer value); answered := true)

  (* The function tells the caller who holds its call, if it still waits, and says whether it did.
     It shares `answered` with the request, since they travel as one value. *)
  datatype 'request letter = Call of 'request * (witness -> bool) | Cast of 'request | Stop

  fun call (request : 'request, {box, answered} : 'answer reply) : 'request letter =
    Call (request, fn witness => not (!answered) andalso (Channel.send (box, HeldBy witness); true))
  val cast = Cast
  val stop = Stop

  type 'request t = ('request letter Channel.t, unit) Process.t

  fun newWitness () : witness =
    Process.on (valOf (Cell.self ()))
               (Process.form Channel.new (fn box => fn () => Channel.recv box)) ()

  fun live (inbox, witness, callerKnows) {init, serve} =
    let
      fun loop state =
        case Channel.recv inbox of
          Stop => ()
        | Cast request => loop (serve (request, state))
        | Call (request, hold) =>
            let val next = serve (request, state)
                           handle failure => (callerKnows := hold witness; raise failure)
            in ignore (hold witness); loop next end
    in
      Process.scope (fn () => loop (init ()))
    end

  fun bury (witness, failure, callerKnows) =
    (if callerKnows then ()
     else TextIO.output (TextIO.stdErr, concat ["paraml: a server is restarted after exception ",
                                                exnMessage failure, "\n"]);
     Channel.send (Process.channels witness, failure)
     handle why as Marshal.Unsendable _ => Channel.send (Process.channels witness, why);
     ignore (Process.outcome witness))

  fun launch behaviour {mayRestart : (unit -> bool) option} : 'request t =
    let
      fun lives inbox =
        let
          val (witness, callerKnows) = (newWitness (), ref false)
          val again =
            (live (inbox, witness, callerKnows)
                  (if isSome mayRestart then Marshal.copy behaviour else behaviour);
             false)
            handle failure =>
              if isSome mayRestart andalso valOf mayRestart ()
              then (bury (witness, failure, !callerKnows); true)
              else raise failure
        in
          if again then lives inbox else ()
        end
    in
      Process.form Channel.new (fn inbox => fn () => Process.scope (fn () => lives inbox)) ()
    end
end
