(* work.sml NAME: does one kind of work on all the cells, and prints its microseconds. *)

fun repeat (0, _) = ()
  | repeat (count, action) = (action (); repeat (count - 1, action))

fun microseconds (count, action) =
  let val timer = Timer.startRealTimer ()
  in repeat (count, action); Time.toReal (Timer.checkRealTimer timer) * 1E6 / real count end

val cells = Cell.count ()

(* Gives the time of the first cell. *)
fun onAll body =
  hd (Process.results (List.tabulate (cells, fn cell => Process.on cell Process.spawn (body cell))))

fun fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

fun farm () =
  ( onAll (fn _ => ignore)
  ; microseconds (1, fn () => ignore (Farm.tabulate (2000, fn n => fib (26 + n mod 5))))
  )

fun meeting work =
  let
    val point = Sync.new {parties = cells, combine = op+}
    fun step cell () = ignore (Sync.meet (point, cell, work ()))
  in
    onAll (fn cell => fn () => (step cell (); microseconds (2000, step cell)))
  end

fun sum () = meeting (fn () => 1)

(* The same work for each cell, so the time should not grow. *)
fun lockStep () = meeting (fn () => fib (23 + Cell.count () - cells))

fun broadcast () =
  let
    val back = Channel.new ()
    val listener =
      Process.form Channel.new (fn inbox => fn () =>
        while true do Channel.send (back, Word8Array.length (Channel.recv inbox)))
    val boxes = List.tabulate (cells, fn cell => Process.channels (Process.on cell listener ()))
    val bytes = Word8Array.array (4000000, 0w1)
    fun round () = (Channel.broadcast (boxes, bytes); repeat (cells, fn () => ignore (Channel.recv back)))
  in
    repeat (20, round); microseconds (40, round)
  end

val works = [("farm", farm), ("sum", sum), ("lock-step", lockStep), ("broadcast", broadcast)]

val () =
  case List.find (fn (name, _) => [name] = CommandLine.arguments ()) works of
    SOME (_, work) => print (Real.fmt (StringCvt.FIX (SOME 1)) (work ()) ^ "\n")
  | NONE => raise Fail "expected the name of some work"
