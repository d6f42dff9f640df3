(* work.sml NAME COUNT: does much of one thing, and prints the greatest peak of memory, in megabytes,
   among the host and the cells; or waits for a fault, and prints the milliseconds that it took. *)

fun repeat (0, _) = ()
  | repeat (count, action) = (action count; repeat (count - 1, action))

fun check holds = if holds then () else raise Fail "a wrong answer"

fun onCell cell action = Process.result (Process.on cell Process.spawn action)

fun ownPeak () =
  let
    val file = TextIO.openIn "/proc/self/status"
    val (_, line) = Substring.position "VmHWM:" (Substring.full (TextIO.inputAll file))
  in
    TextIO.closeIn file;
    valOf (Int.fromString (Substring.string (Substring.triml 6 line))) div 1024
  end

fun peakAfter work count =
  (work count; foldl Int.max (ownPeak ()) (List.tabulate (Cell.count (), fn cell => onCell cell ownPeak)))

(* A third party is sent each handle, and asks for the result too. *)
fun spawns count =
  let
    val batch = 100
    val expected = List.tabulate (batch, fn n => n + 1)
    val judge =
      Process.form Channel.new (fn inbox => fn () =>
        repeat (count div batch, fn _ => check (Process.results (Channel.recv inbox) = expected)))
    val other = Process.on 1 judge ()
    fun round _ =
      let val processes = List.tabulate (batch, fn n => Process.spawn (fn () => n + 1))
      in Channel.send (Process.channels other, processes); check (Process.results processes = expected)
      end
  in
    repeat (count div batch, round);
    Process.result other
  end

(* Each request brings a new mailbox for its answer. *)
fun messages count =
  let
    val batch = 100
    val server =
      Process.form Channel.new (fn inbox => fn () =>
        while true do let val (n, back) = Channel.recv inbox in Channel.send (back, n : int) end)
    val inbox = Process.channels (Process.on 1 server ())
    fun ask n = let val back = Channel.new () in Channel.send (inbox, (n, back)); (n, back) end
    fun round _ = app (fn (n, back) => check (Channel.recv back = n)) (List.tabulate (batch, ask))
  in
    onCell 0 (fn () => repeat (count div batch, round))
  end

(* The receiver takes ten times as long over a megabyte as the sender did over the first few. *)
fun flood make megabytes =
  let
    fun timeOf action =
      let val timer = Timer.startRealTimer () in action (); Timer.checkRealTimer timer end
    val delay = timeOf (fn () => repeat (10, ignore o Marshal.size o make))
    val receiver =
      Process.form Channel.new (fn inbox => fn () =>
        repeat (megabytes, fn _ => (ignore (Channel.recv inbox); OS.Process.sleep delay)))
    val process = Process.on 1 receiver ()
  in
    onCell 0 (fn () => repeat (megabytes, fn n => Channel.send (Process.channels process, make n)));
    Process.result process
  end

fun bytes n = Word8Array.array (1000000, Word8.fromInt n)

fun huge megabytes =
  let
    val size = megabytes * 1000000
    val array = Word8Array.array (size, 0w1)
  in
    Word8Array.update (array, size - 1, 0w7);
    check (onCell 1 (fn () => (Word8Array.length array, Word8Array.sub (array, size - 1))) = (size, 0w7))
  end

fun milliseconds wait =
  let val timer = Timer.startRealTimer ()
  in wait (); LargeInt.toInt (Time.toMilliseconds (Timer.checkRealTimer timer)) end

fun deadlock waiting =
  let fun idle () : unit = Channel.select []
  in
    repeat (waiting, fn _ => ignore (Process.spawn idle));
    app (fn cell => onCell cell ignore) [0, 1];
    milliseconds (fn () => idle () handle Process.Deadlock _ => ())
  end

fun loss _ =
  let
    val victim = Process.on 1 Process.spawn (fn () => OS.Process.sleep (Time.fromSeconds 60))
    val kill = "kill -9 " ^ Int.toString (#pid (Cell.describe 1))
  in
    milliseconds (fn () =>
      (OS.Process.system kill; Process.result victim handle Process.Lost _ => ()))
  end

val works =
  [ ("spawns", peakAfter spawns), ("messages", peakAfter messages)
  , ("arrays", peakAfter (flood bytes)), ("strings", peakAfter (flood (Word8Array.vector o bytes)))
  , ("huge", peakAfter huge), ("deadlock", deadlock), ("loss", loss)
  ]

val () =
  case CommandLine.arguments () of
    [name, digits] =>
      let val (_, work) = valOf (List.find (fn (each, _) => each = name) works)
      in print (Int.toString (work (valOf (Int.fromString digits))) ^ "\n") end
  | _ => raise Fail "expected a name and a count"
