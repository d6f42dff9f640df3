(* paraml: --cells 2 *)
datatype request = Add of int | Read of int Server.reply | Crash of int Server.reply
                 | Spin of int Server.reply

fun serve (Add n, total) = total + n
  | serve (Read reply, total) = (Server.answer (reply, total); total)
  | serve (Crash _, _) = raise Domain
  | serve spinning = serve spinning
val counter = {init = fn () => 0, serve = serve}

fun try action =
  print ((Int.toString (action ())
          handle Server.Timeout => "timeout"
               | Server.Restarted cause => "restarted: " ^ exnName cause
               | Server.Dead cause => "dead: " ^ exnName cause) ^ "\n")
fun call server request = try (fn () => Server.call (server, request))
val (moment, age) = (Time.fromMilliseconds 5, Time.fromSeconds 1000)

fun crash server = call server Crash

val server = Server.supervise {restarts = 3, within = NONE} counter
val () = (Server.send (server, Add 5); crash server; call server Read)
(* expect: restarted: Domain *)
(* expect: 0 *)

(* A new worker takes over the address, for those who copied it before too. *)
val other =
  Process.form Channel.new (fn go => fn () => (Channel.recv go; Server.call (server, Read))) ()
val () = try (fn () => Server.callWithin moment (server, Spin))
val () = (Server.kill server; Server.send (server, Add 4); call server Read)
val () = (Channel.send (Process.channels other, ()); try (fn () => Process.result other))
(* expect: timeout *)
(* expect: 4 *)
(* expect: 4 *)

val () = (crash server; crash server; call server Read)
(* expect: restarted: Domain *)
(* expect: dead: Domain *)
(* expect: dead: Domain *)

(* Each start has fresh copies. Waiting requests are kept, held calls fail, and children stop. *)
datatype order =
  Count of int Server.reply | Keep of int Server.reply | Fall
| Child of (unit, unit) Process.t Server.reply
val kept : unit Channel.t = Channel.new ()
fun fragile () =
  let
    val count = ref 0
    fun obey (Count reply, ()) = (count := !count + 1; Server.answer (reply, !count))
      | obey (Keep _, ()) = Channel.send (kept, ())
      | obey (Fall, ()) = raise Empty
      | obey (Child reply, ()) = Server.answer (reply, Process.spawn (fn () => Channel.select []))
  in
    {init = ignore, serve = obey}
  end
val server = Server.supervise {restarts = 1, within = NONE} (fragile ())
val child = Server.call (server, Child)
val holder = Process.spawn (fn () => Server.call (server, Keep))
val () = (Channel.recv kept; call server Count; call server Count)
val () = (Server.send (server, Fall); call server Count)
val () = try (fn () => Process.result holder)
val () = Process.result child handle Process.Cancelled => print "child stopped\n"
(* expect: 1 *)
(* expect: 2 *)
(* expect: 1 *)
(* expect: restarted: Empty *)
(* expect: child stopped *)

(* A failure that no caller learns of is reported. *)
val unheard = Server.supervise {restarts = 1, within = NONE}
                               {init = ignore, serve = fn (text, ()) => raise Fail text}
val () = (Server.send (unheard, "unheard"); Server.stop unheard)
(* stderr: unheard *)

(* Failures count only within the period. *)
val server = Server.supervise {restarts = 1, within = SOME moment} counter
val () = (crash server; OS.Process.sleep (Time.+ (moment, moment)); crash server)
val server = Server.supervise {restarts = 1, within = SOME age} counter
val () = (crash server; crash server)
(* expect: restarted: Domain *)
(* expect: restarted: Domain *)
(* expect: restarted: Domain *)
(* expect: dead: Domain *)

val () = call (Server.supervise {restarts = 2, within = NONE}
                                {init = fn () => raise Span, serve = serve}) Read
(* expect: dead: Span *)

(* An exception that cannot travel. *)
exception Holding of TextIO.outstream
fun hoard (_ : int Server.reply, ()) = raise Holding (TextIO.openOut "file")
val () = call (Server.supervise {restarts = 1, within = NONE} {init = ignore, serve = hoard})
              (fn r => r)
(* expect: restarted: Unsendable *)

(* It outlives the process that started it. *)
val server =
  Process.result (Process.spawn (fn () => Server.supervise {restarts = 1, within = NONE} counter))
val () = (Server.kill server; call server Read; Server.stop server; call server Read)
(* expect: 0 *)
(* expect: dead: Cancelled *)
