(* paraml: --cells 3 *)
(* What each kind of name does when its cell dies, and after that cell has been replaced. *)
fun check holds = if holds then () else raise Fail "wrong"
fun nap () = OS.Process.sleep (Time.fromMilliseconds 5)
fun onCell cell action = Process.result (Process.on cell Process.spawn action)
fun lost name action =
  (ignore (action ()); print (name ^ " went on\n"))
  handle Process.Lost cell => print (name ^ " lost " ^ Int.toString cell ^ "\n")
fun idle () : unit = OS.Process.sleep (Time.fromSeconds 1000)

val server = Process.on 1 (Process.form Channel.new (fn _ => idle)) ()
val watcher = Process.on 2 Process.spawn (fn () => Process.result server)
val early = Process.on 1 Process.spawn (fn () => 7)
val () = check (Process.result early = 7)
val (pointThere, formThere) =
  onCell 1 (fn () => (Sync.barrier 2, Process.form ignore (fn () => fn n => n + 1)))
val guest = Process.on 0 Process.spawn (fn () => Sync.meet (pointThere, 0, ()))
val pointHere = Sync.new {parties = 2, combine = op+}
val _ = Process.on 1 Process.spawn (fn () => Sync.meet (pointHere, 1, 1))
val () = check (Sync.meet (pointHere, 0, 1) = 2)

(* One is in a scope that the dead cell opened, and one in a scope of ours that it passed on. *)
val handles = Channel.new ()
fun parent () = (Channel.send (handles, Process.on 2 Process.spawn idle); idle ())
val _ = Process.on 1 Process.spawn (fn () => Process.scope parent)
val inTheirScope = Channel.recv handles
val pid = #pid (Cell.describe 1)
val inOurScope =
  Process.scope (fn () =>
    let
      val child = (Process.on 1 Process.spawn parent; Channel.recv handles)
    in
      Channel.select [Process.ended (child, ignore), Channel.after (Time.fromMilliseconds 50, ignore)];
      OS.Process.system ("kill -9 " ^ Int.toString pid);
      lost "result" (fn () => Process.result server);
      child
    end)
(* expect: result lost 1 *)
(* stderr: paraml: cell 1 died (signal 9 *)
val () = check (case Process.outcome inTheirScope of Process.Stopped => true | _ => false)
val () = check (case Process.outcome inOurScope of Process.Stopped => true | _ => false)
val () = check (Process.result early = 7)
val () = lost "watcher" (fn () => Process.result watcher)
val () = lost "guest" (fn () => Process.result guest)
val () = lost "meet here" (fn () => Sync.meet (pointHere, 0, 1))
(* expect: watcher lost 1 *)
(* expect: guest lost 1 *)
(* expect: meet here lost 1 *)

val () = while not (Cell.alive 1) do nap ()
val () = check (#pid (Cell.describe 1) <> pid)
val self = onCell 2 (fn () => (while not (Cell.alive 1) do nap (); onCell 1 Cell.self))
val () = check (self = SOME 1)
val () = onCell 1 (fn () => Channel.send (Process.channels server, ()))
val () = onCell 1 (fn () => Channel.select [Channel.closed (Process.channels server, ignore)])
val () = lost "asked there" (fn () => onCell 1 (fn () => Process.result server))
val () = lost "meet there" (fn () => onCell 1 (fn () => Sync.meet (pointThere, 1, ())))
val () = lost "form" (fn () => Process.result (Process.on 1 formThere 1))
(* expect: asked there lost 1 *)
(* expect: meet there lost 1 *)
(* expect: form lost 1 *)
