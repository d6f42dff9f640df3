(* paraml: --cells 2 *)
val numbers : int Ranks.topic = Ranks.topic ()
fun try n body =
  (ignore (Ranks.run n body); print "returned\n")
  handle Ranks.Mismatch why => print (why ^ "\n")
       | failure => print (exnMessage failure ^ "\n")
fun spin () = spin ()

(* The others stop, whether they compute or wait, and see no exception of their own. *)
val () = try 4 (fn rank =>
  case Ranks.id rank of
    0 => spin ()
  | 2 => raise Domain
  | _ => ignore (Ranks.receive (rank, numbers) 2) handle _ => print "handled\n")
(* expect: Domain *)

(* What the ranks created stops too. *)
val children = Channel.new ()
val () = try 1 (fn _ => (Channel.send (children, Process.spawn spin : (unit, unit) Process.t);
                         raise Empty))
val () = Process.result (Channel.recv children) handle Process.Cancelled => print "stopped\n"
(* expect: Empty *)
(* expect: stopped *)

(* Cancelling the caller stops its ranks quietly. *)
val started : unit Channel.t = Channel.new ()
val caller = Process.spawn (fn () => Ranks.run 3 (fn rank =>
  if Ranks.id rank = 0 then (Channel.send (started, ()); spin ()) else Ranks.barrier rank))
val () = (Channel.recv started; Process.cancel caller; ignore (Process.outcome caller))

val () = try 2 (fn rank => if Ranks.id rank = 0 then Ranks.barrier rank else ())
(* expect: rank 0 waits in barrier (collective 1) for rank 1, which has returned *)
val () = try 1 (fn rank => Ranks.receive (rank, numbers) 0)
(* expect: rank 0 waits in receive for rank 0, which is itself *)
val () = try 2 (fn rank => if Ranks.id rank = 0 then Ranks.scan (rank, numbers) op+ 1
                           else Ranks.broadcast (rank, numbers) 0 (fn () => 1))
(* expect: rank 1 is in broadcast with root 0 (collective 1), but rank 0 in scan (collective 1) *)
val () = try 2 (fn rank => Ranks.scan (rank, Ranks.topic ()) op+ 1)
(* expect: rank 1 is in scan (collective 1), but rank 0 has another topic (make topics before Ranks.run) *)

val () = try 0 ignore
val () = try 2 (fn rank => Ranks.scatter (rank, numbers) 0 (fn () => [1]))
val () = try 2 (fn rank => Ranks.allToAll (rank, numbers) [1, 2, 3])
(* expect: Size *)
(* expect: Size *)
(* expect: Size *)
val () = try 2 (fn rank => Ranks.send (rank, numbers) (2, 0))
val () = try 2 (fn rank => Ranks.receive (rank, numbers) ~1)
val () = try 2 (fn rank => Ranks.gather (rank, numbers) 2 0)
(* expect: Subscript *)
(* expect: Subscript *)
(* expect: Subscript *)
