(* paraml: --max-heap 12M --cells 1 *)
(* What arrives and does not fit is its receiver's trouble, and not the cell's. *)
fun megabytes n = Word8Array.array (n * 1024 * 1024, 0w1)
fun total arrays = foldl (fn (array, sum) => Word8Array.length array div 1048576 + sum) 0 arrays
fun attempt action = print ((Int.toString (action ()) handle OutOfMemory => "full") ^ "\n")

fun receive inbox = let val own = megabytes 7 in total [own, Channel.recv inbox] end
val receiver = Process.form Channel.new (fn inbox => fn () => receive inbox) ()
val () = Channel.send (Process.channels receiver, megabytes 7)
val () = attempt (fn () => Process.result receiver)
val () = attempt (fn () => Process.result (Process.spawn (fn () => total [megabytes 7])))
(* expect: full *)
(* expect: 7 *)
