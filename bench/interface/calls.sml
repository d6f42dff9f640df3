(* Times each function of the parallel interface, called from the host and from cell 0, with values
   of several shapes and sizes. What is sent goes to cell 1 unless the row says "here". *)

fun repeat (0, _) = ()
  | repeat (count, action) = (action (); repeat (count - 1, action))

(* For each call, once enough have been made to fill 20 ms. *)
fun nanoseconds action =
  let
    fun try count =
      let
        val timer = Timer.startRealTimer ()
        val () = repeat (count, action)
        val seconds = Time.toReal (Timer.checkRealTimer timer)
      in
        if seconds < 0.02 then try (3 * count) else seconds * 1E9 / real count
      end
  in
    action (); try 1
  end

fun there action = Process.on 1 Process.spawn action

val echo =
  fn () =>
    Process.form Channel.new (fn inbox => fn back =>
      while true do (ignore (Channel.recv inbox); Channel.send (back, ())))

(* The rows that move a value. `value ()` may make a new one, which then counts. *)
fun moving (shape, make : unit -> 'a) =
  let
    fun row (name, prepare) = (name ^ " " ^ shape, fn () => prepare (make ()))
    fun sending (copies, send) value =
      let
        val back = Channel.new ()
        val boxes = List.tabulate (copies, fn _ => Process.channels (Process.on 1 (echo ()) back))
      in
        fn () => (send (boxes, value); repeat (copies, fn () => Channel.recv back))
      end
    fun sendingHere value =
      let val box = Channel.new ()
      in fn () => (Channel.send (box, value); ignore (Channel.recv box)) end
    fun meeting value =
      let val point = Sync.new {parties = 2, combine = #1}
      in there (fn () => while true do ignore (Sync.meet (point, 1, value)));
         fn () => ignore (Sync.meet (point, 0, value))
      end
    fun instantiating value =
      let val form = Process.form ignore (fn () => fn () => Marshal.same (value, value))
      in fn () => ignore (Process.result (Process.on 1 form ())) end
  in
    map row
      [ ("send, answer", sending (1, fn (boxes, value) => Channel.send (hd boxes, value)))
      , ("broadcast to 8", sending (8, Channel.broadcast))
      , ("send, recv here", sendingHere)
      , ("spawn, result", fn value => fn () => ignore (Process.result (there (fn () => value))))
      , ("form instance", instantiating)
      , ("meet", meeting)
      , ("Marshal.copy", fn value => fn () => ignore (Marshal.copy value))
      , ("Marshal.size", fn value => fn () => ignore (Marshal.size value))
      ]
  end

fun plain (name, action) = (name, fn () => action)
fun idle () : unit = Channel.select []

fun selecting count () =
  let
    val boxes = List.tabulate (count, fn _ => Channel.new ())
    val choices = map (fn box => Channel.on (box, ignore)) boxes
    val last = List.last boxes
  in
    fn () => (Channel.send (last, ()); Channel.select choices)
  end

val rows =
  map plain
    [ ("Cell.count, self, hops", fn () => ignore (Cell.count (), Cell.self (), Cell.hops (0, 1)))
    , ("Cell.alive", fn () => ignore (Cell.alive 1))
    , ("Cell.describe", fn () => ignore (Cell.describe 1))
    , ("Cell.traffic", fn () => ignore (Cell.traffic ()))
    , ("Channel.new", fn () => ignore (Channel.new ()))
    , ("select, at once", fn () => Channel.select [Channel.after (Time.zeroTime, ignore)])
    , ("select, 100 us", fn () => Channel.select [Channel.after (Time.fromMicroseconds 100, ignore)])
    , ("Process.form", fn () => ignore (Process.form ignore (fn () => fn () => ())))
    , ("spawn, cancel", fn () => let val process = there idle
                                 in Process.cancel process; ignore (Process.outcome process) end)
    , ("spawn, ended", fn () => Channel.select [Process.ended (there ignore, ignore)])
    , ("spawn, raise", fn () => ignore (Process.outcome (there (fn () => raise Div))))
    , ("results of 1,000",
       fn () => ignore (Process.results (List.tabulate (1000, fn _ => Process.spawn ignore))))
    , ("scope, empty", fn () => Process.scope ignore)
    , ("scope of 1,000", fn () => Process.scope (fn () => repeat (1000, fn () => ignore (there idle))))
    , ("Sync.barrier, meet", fn () => Sync.meet (Sync.barrier 1, 0, ()))
    , ("Farm.map of 2", fn () => ignore (Farm.map (fn n => n + 1) [1, 2]))
    ]
  @ [ ("poll, empty", fn () => let val box = Channel.new () in fn () => ignore (Channel.poll box) end)
    , ("select of 2", selecting 2), ("select of 1,000", selecting 1000)
    ]
  @ moving ("a record", fn () => {name = Int.toString 12345, weight = 2.5, parts = List.tabulate (3, real)})
  @ moving ("500 strings", fn () => List.tabulate (500, fn n => StringCvt.padLeft #"x" 40 (Int.toString n)))
  @ moving ("10,000 refs", fn () => List.tabulate (10000, ref))
  @ moving ("100,000 pairs", fn () => Vector.tabulate (100000, fn n => (n, real n)))
  @ moving ("1M ints, array", fn () => Array.tabulate (1000000, fn n => n * 7919))
  @ moving ("1M reals, array", fn () => Array.tabulate (1000000, real))

fun measure prepare = Process.scope (fn () => nanoseconds (prepare ()))
fun column ns = StringCvt.padLeft #" " 12 (Real.fmt (StringCvt.FIX (SOME 0)) ns)

fun show (name, prepare) =
  let
    val fromHost = measure prepare
    val fromCell = Process.result (Process.on 0 Process.spawn (fn () => measure prepare))
  in
    print (StringCvt.padRight #" " 34 name ^ column fromHost ^ column fromCell ^ "\n")
  end

val () = print (StringCvt.padRight #" " 34 "nanoseconds, from" ^ "    the host      a cell\n")
val () = app show rows;
