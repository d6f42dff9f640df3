(* Stopwatches. Processor time is that of the caller's whole cell. A timer of it that was started on
   another cell, or the host, counts from the start of this one. *)
signature TIMER =
sig
  type cpu_timer
  type real_timer

  (* A timer of processor time that starts now. *)
  val startCPUTimer : unit -> cpu_timer

  (* Since the timer started: apart from and within garbage collection, together, and the user time
     of collection alone. *)
  val checkCPUTimes : cpu_timer -> {nongc : {usr : Time.time, sys : Time.time},
                                    gc : {usr : Time.time, sys : Time.time}}
  val checkCPUTimer : cpu_timer -> {usr : Time.time, sys : Time.time}
  val checkGCTime : cpu_timer -> Time.time

  (* A timer of processor time that started with the cell. *)
  val totalCPUTimer : unit -> cpu_timer

  (* A timer of elapsed time that starts now. *)
  val startRealTimer : unit -> real_timer

  (* The time since the timer started. *)
  val checkRealTimer : real_timer -> Time.time

  (* A timer of elapsed time that started with the cell. *)
  val totalRealTimer : unit -> real_timer
end

structure Timer :> TIMER =
struct
  (* Nanoseconds of user time, of system time, and of collection; and whose they are. *)
  type cpu_timer = int * int * int * int
  type real_timer = Time.time
  type times = {usr : Time.time, sys : Time.time}

  fun time nanoseconds = Time.fromNanoseconds (Int.toLarge nanoseconds)

  val startCPUTimer = _prim "time_processor" : unit -> cpu_timer
  fun totalCPUTimer () : cpu_timer = (0, 0, 0, 0)

  (* Collections are timed by the wall clock, and counted as user time. *)
  fun checkCPUTimes (timer : cpu_timer) : {nongc : times, gc : times} =
    let
      val (userNow, systemNow, collectionNow, here) = startCPUTimer ()
      val (user, system, collection, _) = if #4 timer = here then timer else totalCPUTimer ()
      val collecting = Int.min (collectionNow - collection, userNow - user)
    in
      {nongc = {usr = time (userNow - user - collecting), sys = time (systemNow - system)},
       gc = {usr = time collecting, sys = Time.zeroTime}}
    end

  fun checkCPUTimer (timer : cpu_timer) : times =
    let val {nongc, gc} = checkCPUTimes timer
    in {usr = Time.+ (#usr nongc, #usr gc), sys = #sys nongc}
    end

  fun checkGCTime (timer : cpu_timer) : Time.time = #usr (#gc (checkCPUTimes timer))

  val startRealTimer = Time.now
  fun checkRealTimer (start : real_timer) : Time.time = Time.- (Time.now (), start)
  fun totalRealTimer () : real_timer = time ((_prim "time_started" : unit -> int) ())
end
