(* paraml: --simulate 2 --machine cluster *)
(* A fast sender gets only so far ahead of a slow receiver, on the same cell or another. *)
val count = 300
fun megabyte () = Word8Array.array (1000000, 0w0)
val receiver =
  Process.form Channel.new (fn inbox => fn () =>
    List.tabulate (count, fn _ =>
      (OS.Process.sleep (Time.fromMilliseconds 10); ignore (Channel.recv inbox); Time.now ())))
fun greatestLead cell =
  let
    val process = Process.on 1 receiver ()
    fun send _ = (Channel.send (Process.channels process, megabyte ()); Time.now ())
    val sent = Process.result (Process.on cell Process.spawn (fn () => List.tabulate (count, send)))
    val taken = Process.result process
    fun countUpTo time times = length (List.filter (fn each => Time.<= (each, time)) times)
  in
    foldl Int.max 0 (map (fn time => countUpTo time sent - countUpTo time taken) sent)
  end
val () = app (fn cell => print (Bool.toString (greatestLead cell < 50) ^ "\n")) [0, 1]
(* expect: true *)
(* expect: true *)
