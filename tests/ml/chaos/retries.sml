(* paraml: --simulate 4 --faults 6 *)
(* Whenever cells die, each attempt gives the right answer or raises Lost, and none hangs. *)
fun nap () = OS.Process.sleep (Time.fromMilliseconds 1)
fun retry attempt = Process.scope attempt handle Process.Lost _ => (nap (); retry attempt)
fun sum numbers = foldl op+ 0 numbers
fun say n = print (Int.toString n ^ "\n")

fun meetings () =
  let
    val point = Process.result (Process.spawn (fn () => Sync.new {parties = 12, combine = op+}))
    fun party i () = sum (List.tabulate (5, fn round => Sync.meet (point, i, i * round)))
  in
    sum (Process.results (List.tabulate (12, fn i => Process.spawn (party i))))
  end

fun tree 0 = 1
  | tree depth =
      Process.scope (fn () =>
        sum (Process.results (List.tabulate (2, fn _ => Process.spawn (fn () => tree (depth - 1))))))

val big = List.tabulate (5000, fn n => n)
fun forms () =
  let
    fun make () = Process.form Channel.new (fn inbox => fn n => n + sum big + Channel.recv inbox)
    val instances = List.tabulate (6, Process.result (Process.spawn make))
  in
    Channel.broadcast (map Process.channels instances, 1);
    sum (Process.results instances)
  end

fun trips 0 list = length list
  | trips left list = trips (left - 1) (Process.result (Process.spawn (fn () => left :: list)))

val work = [meetings, fn () => tree 4, forms, fn () => trips 8 big]
val () = app say (foldl (fn (_, _) => map retry work) [] [1, 2, 3])
(* expect: 7920 *)
(* expect: 16 *)
(* expect: 74985021 *)
(* expect: 5008 *)
