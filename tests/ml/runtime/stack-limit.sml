(* paraml: --max-stack 3M --cells 1 *)
(* An endless recursion raises StackOverflow, which is an exception like any other. *)
fun endless n = 1 + endless (n + 1)
fun attempt action = print ((Int.toString (action ()) handle StackOverflow => "overflow") ^ "\n")

val () = attempt (fn () => endless 0)
val () = attempt (fn () => endless 1)
(* expect: overflow *)
(* expect: overflow *)

(* It passes handlers that are not for it, and what the frames hold is intact for one that is. *)
fun guarded n = (1 + guarded (n + 1)) handle Div => 0
val () = attempt (fn () => guarded 0)
(* expect: overflow *)

fun deepest kept = (1 + deepest (0 :: kept)) handle StackOverflow => ~ (length kept)
val () = print (Bool.toString (abs (deepest []) <= 1) ^ "\n")
(* expect: true *)

(* The limit need not be a power of two. A frame takes at least a word. *)
fun depth n = (depth (n + 1) + 0 * Word.toInt (Word.fromInt n)) handle StackOverflow => n
val () = print (Bool.toString (depth 0 < 3 * 1024 * 1024 div 8) ^ "\n")
(* expect: true *)

(* It travels as a result, and a neighbour on the same cell goes on. *)
val neighbour = Process.form Channel.new (fn inbox => fn () => Channel.recv inbox + 1) ()
val () = attempt (fn () => Process.result (Process.spawn (fn () => endless 0)))
val () = Channel.send (Process.channels neighbour, 41)
val () = attempt (fn () => Process.result neighbour)
(* expect: overflow *)
(* expect: 42 *)

val _ = endless 0
(* stderr: uncaught exception StackOverflow *)
(* stderr: stack-limit.sml:3: *)
(* stderr: in endless *)
(* exit: 1 *)
