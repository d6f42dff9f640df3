(* paraml: --cells 1 *)
(* Mail within a cell need not be copied, but whatever reaches a ref or an array always is. *)
fun trip value = let val box = Channel.new () in Channel.send (box, value); Channel.recv box end
fun say holds = print (Bool.toString holds ^ "\n")

fun bury (0, rest) = rest
  | bury (depth, rest) = bury (depth - 1, NONE :: rest)
fun copiesRefAt depth =
  let val cell = ref 0
  in valOf (List.last (trip (bury (depth, [SOME cell])))) := 1; !cell = 0 end
val () = say (List.all copiesRefAt [0, 1, 4000, 4100, 9000])

val counter = let val count = ref 0 in fn () => (count := !count + 1; !count) end
val () = say (trip counter () = 1 andalso counter () = 1)

(* It outlives collections while it is unread. *)
val box = Channel.new ()
fun words n = List.tabulate (n mod 50, Int.toString)
val numbers = List.tabulate (3000, fn n => n)
val () = app (fn n => Channel.send (box, words n)) numbers
val () = say (List.all (fn n => Channel.recv box = words n) numbers)

val file = TextIO.openOut "open.txt"
val () = say ((ignore (trip [file]); false) handle Marshal.Unsendable _ => true)
(* expect: true *)
(* expect: true *)
(* expect: true *)
(* expect: true *)
