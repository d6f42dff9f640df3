(* paraml: --simulate 3 --machine cluster *)
(* Each of these needs more unread mail than the usual limit. *)
val count = 60
fun flood send = app (fn _ => send (Word8Array.array (1000000, 0w1))) (List.tabulate (count, ignore))
fun floodTo box = flood (fn bytes => Channel.send (box, bytes))
fun drain box = app (fn _ => ignore (Channel.recv box)) (List.tabulate (count, ignore))
fun nap () = OS.Process.sleep (Time.fromMilliseconds 1)

fun behind (name, await) =
  let
    val (data, signal) = (Channel.new (), Channel.new ())
    val sender = Process.spawn (fn () => (floodTo data; Channel.send (signal, ())))
  in
    await (sender, signal); drain data; print (name ^ "\n")
  end
fun poll (sender, signal) = if isSome (Channel.poll signal) then () else (nap (); poll (sender, signal))
val () = app behind
  [ ("polls", poll)
  , ("receives", fn (_, signal) => Channel.recv signal)
  , ("awaits the end", fn (sender, _) => Process.result sender)
  ]
(* expect: polls *)
(* expect: receives *)
(* expect: awaits the end *)

(* Cycles of paused senders are found at once, and not by waiting. *)
val link =
  Process.form (fn () => {next = Channel.new (), data = Channel.new ()})
    (fn {next, data} => fn () => (floodTo (Channel.recv next); drain data))
fun ring size =
  let
    val timer = Timer.startRealTimer ()
    val links = List.tabulate (size, fn i => Process.on (i mod 3) link ())
    fun connect (one, other) =
      Channel.send (#next (Process.channels one), #data (Process.channels other))
  in
    ListPair.app connect (links, tl links @ [hd links]);
    ignore (Process.results links);
    print (Bool.toString (Time.toMilliseconds (Timer.checkRealTimer timer) < 500) ^ "\n")
  end
val () = app ring [1, 2, 4]
(* expect: true *)
(* expect: true *)
(* expect: true *)

(* An owner that never looks, and one that ends. *)
fun sleeper seconds = Process.form Channel.new (fn _ => OS.Process.sleep) (Time.fromSeconds seconds)
val boxes = map (Process.channels o sleeper) [1000000, 1]
val () = (flood (fn bytes => Channel.broadcast (boxes, bytes)); print "sent\n")
(* expect: sent *)
