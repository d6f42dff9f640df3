(* paraml: --cells 2 *)
datatype request =
  Add of int | Read of int Server.reply | Name of string Server.reply
| Hold of int Server.reply | Release | Raise of exn * int Server.reply | Spin of int Server.reply

fun serve (Add n, (total, held)) = (total + n, held)
  | serve (Read reply, state as (total, _)) = (Server.answer (reply, total); state)
  | serve (Name reply, state) = (Server.answer (reply, "counter"); state)
  | serve (Hold reply, (total, held)) = (total, reply :: held)
  | serve (Release, (total, held)) = (app (fn reply => Server.answer (reply, ~1)) held; (total, []))
  | serve (Raise (failure, _), _) = raise failure
  | serve (request as Spin _, state) = serve (request, state)
val counter = {init = fn () => (0, []), serve = serve}

fun try action =
  print ((Int.toString (action ())
          handle Server.Timeout => "timeout"
               | Server.Restarted cause => "restarted: " ^ exnName cause
               | Server.Dead cause => "dead: " ^ exnName cause) ^ "\n")
fun call server request = try (fn () => Server.call (server, request))
val (moment, age) = (Time.fromMilliseconds 5, Time.fromSeconds 1000)

val server = Server.start counter
val () = (Server.send (server, Add 2); Server.send (server, Add 3); call server Read)
val () = print (Server.call (server, Name) ^ "\n")
(* expect: 5 *)
(* expect: counter *)

(* The address travels. *)
val _ = Farm.map (fn n => (Server.send (server, Add n); Server.call (server, Read))) [10, 20, 30]
val () = call server Read
(* expect: 65 *)

(* The late answer, ~1, does not reach the next call. *)
val () = try (fn () => Server.callWithin moment (server, Hold))
val () = (Server.send (server, Release); call server Read)
(* expect: timeout *)
(* expect: 65 *)

(* A busy server is slow, and a dead one is dead without waiting for the time-out. *)
val () = try (fn () => Server.callWithin moment (server, Spin))
val () = (Server.kill server; try (fn () => Server.callWithin age (server, Read)))
val () = try (fn () => (Server.send (server, Add 1); 0))
(* expect: timeout *)
(* expect: dead: Cancelled *)
(* expect: dead: Cancelled *)

val server = Server.start counter
val () = try (fn () => Server.callWithin age (server, fn reply => Raise (Domain, reply)))
val () = (call server Read; Server.stop server; Server.kill server)
(* expect: dead: Domain *)
(* expect: dead: Domain *)

(* `stop` comes after what was sent before it. *)
val printer = Server.start {init = ignore, serve = fn (text, ()) => print text}
val () = (Server.send (printer, "last words\n"); Server.stop printer; print "stopped\n")
(* expect: last words *)
(* expect: stopped *)

(* Another process may answer. *)
fun delegate (reply, ()) = ignore (Process.spawn (fn () => Server.answer (reply, 7)))
val () = call (Server.start {init = ignore, serve = delegate}) (fn reply => reply)
(* expect: 7 *)

fun locate (reply, ()) = Server.answer (reply, valOf (Cell.self ()))
val () = app (fn cell => call (Server.on cell Server.start {init = ignore, serve = locate})
                  (fn r => r))
             [1, 1, 0]
(* expect: 1 *)
(* expect: 1 *)
(* expect: 0 *)

val () = call (Process.scope (fn () => Server.supervise {restarts = 9, within = NONE} counter)) Read
(* expect: dead: Cancelled *)

(* A failure that no caller learns of is reported. *)
val unheard = Server.start {init = ignore, serve = fn ((), ()) => raise Fail "unheard"}
val () = (Server.send (unheard, ()); Server.stop unheard)
(* stderr: unheard *)
