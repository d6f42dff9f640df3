(* paraml: --cells 2 *)
(* The text says who waits for what, and where; and the program can go on afterwards. *)
exception Broke of string
val point = Sync.barrier 3
fun listen () : int = Channel.recv (Channel.new ())
val listeners = List.tabulate (6, fn i => Process.on (i mod 2) Process.spawn listen)
val guest = Process.on 0 Process.spawn (fn () => Sync.meet (point, 1, ()))
val watcher = Process.on 1 Process.spawn (fn () => Process.result guest)
val broken = Process.on 1 Process.spawn (fn () => raise Broke "badly")
val _ : unit Process.outcome = Process.outcome broken

fun withoutFolders line =
  String.concatWith " " (map OS.Path.file (String.fields Char.isSpace line))
fun withoutNumbers ("process" :: word :: rest) =
      "process" :: (if Char.isDigit (String.sub (word, 0)) then "N" else word) :: withoutNumbers rest
  | withoutNumbers (word :: rest) = word :: withoutNumbers rest
  | withoutNumbers [] = []
fun show line =
  let val words = String.tokens (fn c => c = #" " orelse c = #",") (withoutFolders line)
  in print (String.concatWith " " (withoutNumbers words) ^ "\n") end

val () =
  ignore (Process.results listeners)
  handle Process.Deadlock why => app show (List.take (String.tokens (fn c => c = #"\n") why, 8))
val () = print (Int.toString (Process.result (Process.spawn (fn () => 42))) ^ "\n")
(* expect: every process waits and nothing can wake any *)
(* expect: the main program waits for the end of processes 3 4 5 6 and 2 more at deadlock-text.sml:23:11 *)
(* expect: 6 processes on cells 0 1 wait for mail at deadlock-text.sml:5:23 in listen *)
(* expect: process N on cell 0 waits at a meeting point at deadlock-text.sml:7:50 *)
(* expect: process N on cell 1 waits for the end of process N at deadlock-text.sml:8:52 *)
(* expect: a meeting of 3 lacks parties 0 2 *)
(* expect: a process on cell 1 has failed: Broke "badly" *)
(* expect: raised at deadlock-text.sml:9:51 on cell 1 *)
(* expect: 42 *)
