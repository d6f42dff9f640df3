(* paraml: --max-heap 12M --cells 1 *)
(* The process that runs away is the one that is hit: not a neighbour that holds more, and that
   allocates all the while. *)
fun show process =
  print ((case Process.outcome process of
            Process.Returned n => Int.toString n
          | Process.Raised error => exnName error
          | _ => "lost") ^ "\n")

fun steady (ready, stop) =
  let
    val kept = List.tabulate (270000, fn i => i)
    fun churn () =
      case Channel.poll stop of
        SOME () => length kept
      | NONE => if length (List.tabulate (1000, fn i => i)) > 0 then churn () else 0
  in
    Channel.send (ready, ());
    churn ()
  end

val ready = Channel.new ()
val neighbour = Process.form Channel.new (fn stop => fn () => steady (ready, stop)) ()
val () = Channel.recv ready

fun fill kept : int = if null kept then 0 else fill (1 :: kept)
val () = show (Process.spawn (fn () => fill [0]))
(* expect: OutOfMemory *)

(* One that keeps its mail, and never runs for a whole slice. *)
fun hoard (inbox, kept) : int =
  if null kept then 0 else hoard (inbox, Channel.recv inbox :: kept)
val hoarder = Process.form Channel.new (fn inbox => fn () => hoard (inbox, [Vector.fromList []])) ()
fun feed () =
  ( Channel.send (Process.channels hoarder, Vector.tabulate (4000, fn i => i))
  ; Channel.select [Process.ended (hoarder, ignore), Channel.after (Time.zeroTime, feed)]
  )
val () = feed ()
val () = show hoarder
(* expect: OutOfMemory *)

(* One that handles the exception and keeps growing is ended all the same. *)
fun stubborn (kept : int list ref) : int =
  (while not (null (!kept)) do kept := 1 :: !kept; 0) handle OutOfMemory => stubborn kept
val () = show (Process.spawn (fn () => stubborn (ref [0])))
(* expect: OutOfMemory *)

val () = Channel.send (Process.channels neighbour, ())
val () = show neighbour
(* expect: 270000 *)
