(* Time as the farms count it: whole nanoseconds, virtual in a simulation. *)
signature INTERNAL_FARM_CLOCK =
sig
  val millisecond : int
  val second : int
  val now : unit -> int
  val since : int -> int

  val after : int * (unit -> 'r) -> 'r Channel.choice

  (* Ready after a quarter of a second, except in a simulation. It hides no deadlock. *)
  val tick : (unit -> 'r) -> 'r Channel.choice
end

structure InternalFarmClock :> INTERNAL_FARM_CLOCK =
struct
  val millisecond = 1000000
  val second = 1000 * millisecond

  fun now () : int = (_prim "time_now" : unit -> int) ()
  fun since (time : int) : int = now () - time

  fun after (delay : int, action : unit -> 'r) : 'r Channel.choice =
    Channel.after (Time.fromNanoseconds (Int.toLarge delay), action)

  fun tick (action : unit -> 'r) : 'r Channel.choice =
    let val choice = (InternalRuntime.Tick, InternalRuntime.nanoseconds (second div 4), action)
    in hd ((_prim "Move" : 'r InternalRuntime.choice list -> 'r Channel.choice list) [choice]) end
end
