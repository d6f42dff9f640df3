(* paraml: --cells 2 *)
datatype request = Count of int Server.reply | Die of int Server.reply
fun serve (Count reply, count) = (Server.answer (reply, count); count + 1)
  | serve (Die _, _) =
      (OS.Process.system ("kill -KILL " ^ Int.toString (#pid (Cell.describe (valOf (Cell.self ())))));
       Channel.select [])
val server = Server.supervise {restarts = 2, within = NONE} {init = fn () => 0, serve = serve}

fun try request =
  print (Int.toString (Server.callWithin (Time.fromSeconds 1000) (server, request)) ^ "\n")
  handle Server.Restarted (Process.Lost _) => print "restarted\n"
       | Server.Dead (Process.Lost _) => print "dead\n"
val () = app try [Count, Count, Die, Count, Die, Count, Die, Count]
(* expect: 0 *)
(* expect: 1 *)
(* expect: restarted *)
(* expect: 0 *)
(* expect: restarted *)
(* expect: 0 *)
(* expect: dead *)
(* expect: dead *)
(* stderr: died *)
