(* paraml: --cells 8 *)
(* Cell 4 passes on large broadcasts, and dies with some that it has not. The others get all. *)
val rounds = 6
fun signal name = OS.Process.system ("kill -" ^ name ^ " " ^ Int.toString (#pid (Cell.describe 4)))
val listener =
  Process.form Channel.new (fn inbox => fn () =>
    List.tabulate (2 * rounds, fn _ => Word8.toInt (Word8Array.sub (Channel.recv inbox, 0))))
val listeners = List.tabulate (8, fn cell => Process.on cell listener ())
val boxes = map Process.channels listeners

fun send round =
  ( if round = 2 then ignore (signal "STOP") else ()
  ; Channel.broadcast (boxes, Word8Array.array (500000, Word8.fromInt (2 * round)))
  ; Channel.broadcast (boxes, Word8Array.array (1, Word8.fromInt (2 * round + 1)))
  ; if round = 4 then ignore (signal "KILL") else ()
  )
val () = app send (List.tabulate (rounds, fn round => round))

fun fate process =
  case Process.outcome process of
    Process.Returned heard => if heard = List.tabulate (2 * rounds, fn n => n) then "all" else "wrong"
  | _ => "died"
val () = print (String.concatWith " " (map fate listeners) ^ "\n")
(* expect: all all all all died all all all *)
(* stderr: cell 4 died *)
