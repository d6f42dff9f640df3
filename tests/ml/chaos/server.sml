(* paraml: --simulate 3 --faults 6 *)
(* Whenever cells die, the address stays good, and each call gets its own answer or Restarted. *)
fun serve ((n, reply), ()) = Server.answer (reply, 1000 div n)
val server = Server.supervise {restarts = 1000, within = NONE} {init = ignore, serve = serve}

fun ask n =
  Server.callWithin (Time.fromSeconds 100) (server, fn reply => (n, reply))
  handle Server.Restarted (Process.Lost _) => ask n
fun client first = List.all (fn n => ask n = 1000 div n) (List.tabulate (15, fn n => first + n))
fun remote first =
  Process.result (Process.spawn (fn () => client first)) handle Process.Lost _ => remote first

val () = print (Bool.toString (List.all (fn n => client n andalso remote n) [1, 20, 40, 60]) ^ "\n")
val () = (Server.stop server; ignore (ask 1)) handle Server.Dead _ => print "dead\n"
(* expect: true *)
(* expect: dead *)
