(* paraml: --cells 2 *)
(* A server on a frozen cell is slow, even for a cell that has never heard from it. *)
val server =
  Server.on 0 Server.start {init = ignore, serve = fn (r, ()) => Server.answer (r, "awake\n")}
fun signal name =
  ignore (OS.Process.system ("kill -" ^ name ^ " " ^ Int.toString (#pid (Cell.describe 0))))
fun ask () =
  Server.callWithin (Time.fromMilliseconds 10) (server, fn reply => reply)
  handle Server.Timeout => "slow\n"
val () = (signal "STOP"; print (Process.result (Process.on 1 Process.spawn ask)); signal "CONT")
val () = print (Server.call (server, fn reply => reply))
(* expect: slow *)
(* expect: awake *)
