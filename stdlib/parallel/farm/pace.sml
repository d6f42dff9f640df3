(* How much work goes at once, and how soon it may come back. *)
signature INTERNAL_FARM_PACE =
sig
  (* How long a lot should take at least: long beside a message, and short beside a whole loop. *)
  val leastTime : int

  (* These two grow with the time that a boss takes to send an order, so that it keeps up. *)
  val chunkTime : {orderTime : int, staff : int} -> int
  val patience : {orderTime : int, busy : int} -> int

  (* A foreman's workers soon give back the outer parts of a tree. They then all work near the
     front of its share, and it has large parts in stock for other foremen. *)
  val slice : {chunkTime : int, isForeman : bool} -> int

  (* The size of a lot that should take `time`, after `count` tasks have taken `taken`. *)
  val nextSize : {time : int, former : int, count : int, taken : int} -> int

  (* For one that has yet to time a task. *)
  val firstRequest : {staff : int, capacity : int} -> InternalFarmWork.request

  (* How many tasks of those left a request may have, idle workers apart. *)
  val fair : InternalFarmWork.request * {left : int, staff : int} -> int

  (* Work that has lain in stock for so long may be waiting for tasks that never end. *)
  val stall : int
end

structure InternalFarmPace :> INTERNAL_FARM_PACE =
struct
  structure Clock = InternalFarmClock

  val leastTime = 4 * Clock.millisecond
  val leastPatience = Clock.millisecond div 2
  val stall = Clock.second

  val ordersPerChunk = 40
  val leastStaff = 10                 (* since a lot costs its worker time too *)
  val ordersPerPatience = 4

  fun chunkTime {orderTime : int, staff : int} : int =
    Int.max (leastTime, ordersPerChunk * Int.max (staff, leastStaff) * orderTime)

  fun patience {orderTime : int, busy : int} : int =
    Int.max (leastPatience, ordersPerPatience * busy * orderTime)

  (* It bounds what a death loses, and moves the progress bar. *)
  val checkpointTime = 250 * Clock.millisecond

  fun slice {chunkTime : int, isForeman : bool} : int =
    if isForeman then 2 * chunkTime else Int.max (checkpointTime, 16 * chunkTime)

  val fastestGrowth = 8
  val firstLoneSize = 256

  fun nextSize {time : int, former : int, count : int, taken : int} : int =
    Int.max (1, Int.min (fastestGrowth * Int.max (count, former),
                         time div (1 + taken div Int.max (1, count))))

  fun firstRequest {staff : int, capacity : int} : InternalFarmWork.request =
    let val tasks = if staff = 1 then firstLoneSize else 2 * capacity - 1
    in {grants = 0, idle = capacity, tasks = tasks, chunk = tasks} end

  (* Lots shrink towards the end, but not so far that the boss could not keep up. *)
  val grantsPerPortion = 3
  val mostShrinking = 8

  fun fair ({tasks, chunk, ...} : InternalFarmWork.request, {left : int, staff : int}) : int =
    let val portion = left div staff
    in
      if staff = 1 then tasks
      else Int.min (tasks, Int.max ((portion + grantsPerPortion - 1) div grantsPerPortion,
                                    Int.min (portion, chunk div mostShrinking)))
    end
end
