(* Each member of a ring waits for a token before it passes one on, and nobody sends the first. *)
val size = 1000

fun member {next, token, news} number =
  let
    val neighbour = Channel.recv next
    val passes = ref 0
  in
    passes := Channel.recv token + 1;
    Channel.send (neighbour, !passes);
    Channel.recv news
  end

fun mailboxes () = {next = Channel.new (), token = Channel.new (), news = Channel.new ()}
val members = Vector.tabulate (size, Process.form mailboxes member)

fun introduce (number, process) =
  let
    val {next, news, ...} = Process.channels process
    val neighbour = Vector.sub (members, (number + 1) mod size)
  in
    Channel.send (news, "<b>you are " ^ Int.toString number ^ "</b>");
    Channel.send (next, #token (Process.channels neighbour))
  end

val () = Vector.appi introduce members
val () = print "The ring is closed.\n"
val last = Process.result (Vector.sub (members, size - 1))
