(* paraml: --cells 2 *)
(* Timers, commands and messages on their way are all life, while the host only waits. *)
fun onCell action = Process.result (Process.spawn action)
val () = onCell (fn () => OS.Process.sleep (Time.fromMilliseconds 500))
val _ = onCell (fn () => OS.Process.isSuccess (OS.Process.system "sleep 0.5"))
val echo =
  Process.form Channel.new (fn inbox => fn () =>
    while true do Channel.send (Channel.recv inbox, ()))
fun rally () =
  let
    val (other, back) = (Process.channels (Process.on 1 echo ()), Channel.new ())
    val finish = Time.+ (Time.now (), Time.fromMilliseconds 500)
  in
    while Time.< (Time.now (), finish) do (Channel.send (other, back); Channel.recv back)
  end
val () = Process.result (Process.on 0 Process.spawn rally)
val () = print "done\n"
(* expect: done *)
