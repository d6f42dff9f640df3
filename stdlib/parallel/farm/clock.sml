(* Time as the farms count it: whole nanoseconds, virtual in a simulation. *)
signature INTERNAL_FARM_CLOCK =
sig
  val millisecond : int
  val second : int
  val never : int
  val now : unit -> int
  val since : int -> int

  val after : int * (unit -> 'r) -> 'r Channel.choice
  val at : int * (unit -> 'r) -> 'r Channel.choice

  (* Ready after a quarter of a second, except in a simulation. It hides no deadlock. *)
  val tick : (unit -> 'r) -> 'r Channel.choice
end

structure InternalFarmClock :> INTERNAL_FARM_CLOCK =
struct
  val millisecond = 1000000
  val second = 1000 * millisecond
  val never = valOf Int.maxInt

  fun now () : int = (_prim "time_now" : unit -> int) ()
  fun since (time : int) : int = now () - time

  fun timer (source, time, action : unit -> 'r) : 'r Channel.choice =
    hd ((_prim "Move" : 'r InternalRuntime.choice list -> 'r Channel.choice list)
          [(source, InternalRuntime.nanoseconds time, action)])

  fun after (delay : int, action : unit -> 'r) : 'r Channel.choice =
    timer (InternalRuntime.After, delay, action)

  fun at (time : int, action : unit -> 'r) : 'r Channel.choice =
    timer (InternalRuntime.At, time, action)

  fun tick (action : unit -> 'r) : 'r Channel.choice =
    timer (InternalRuntime.Tick, second div 4, action)
end
