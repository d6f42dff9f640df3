(* A loop's worker, which runs chunks of consecutive items. One that meets slow items stops early
   and gives back all that it holds, so whoever sent a chunk keeps it until it has the report. *)
signature INTERNAL_FARM_CHUNK =
sig
  (* A chunk is folded from `initial` by `step`, which is given the position of the item, and then
     made into a result by `finish`. If a step fails, the result is of all before it. *)
  type ('a, 'state, 'result) fold =
    {initial : 'state, step : int * 'a * 'state -> 'state, finish : 'state -> 'result}

  (* A worker that has given back its chunks ignores those already on their way: `round` counts the
     times that it has done so. It begins no item once the chunk has taken `patience`. *)
  type 'a order =
    {round : int, share : InternalFarmPlan.share, patience : int, start : int, items : 'a vector}

  datatype ending = Complete | Overran | Failed of InternalRuntime.failure
  type 'result report = {count : int, time : int, result : 'result option, ending : ending}

  val run : ('a, 'state, 'result) fold -> 'a order -> 'result report

  (* Sends a report or, if that cannot travel, one of that failure. Gives the ending sent. *)
  val tell : ('result report -> unit) -> 'result report -> ending

  (* The fold is made in the worker. *)
  val work : (unit -> ('a, 'state, 'result) fold)
             -> ('a order, 'result report) InternalFarmLink.t -> unit

  (* How long a chunk should take at least: long beside a message, and short beside a whole loop. *)
  val leastTime : int

  (* The size of a chunk that should take `time`, after this report on one of size `former`. *)
  val nextSize : {time : int, former : int} * 'result report -> int
end

structure InternalFarmChunk :> INTERNAL_FARM_CHUNK =
struct
  structure Clock = InternalFarmClock
  structure Link = InternalFarmLink
  structure Task = InternalFarmTask

  type ('a, 'state, 'result) fold =
    {initial : 'state, step : int * 'a * 'state -> 'state, finish : 'state -> 'result}

  type 'a order =
    {round : int, share : InternalFarmPlan.share, patience : int, start : int, items : 'a vector}

  datatype ending = Complete | Overran | Failed of InternalRuntime.failure
  type 'result report = {count : int, time : int, result : 'result option, ending : ending}

  val leastTime = 4 * Clock.millisecond
  val largestSize = 16384
  val fastestGrowth = 8

  fun nextSize ({time, former}, report : 'result report) : int =
    let val most = Int.min (largestSize, fastestGrowth * Int.max (#count report, former))
    in Int.max (1, Int.min (most, time * #count report div Int.max (1, #time report))) end

  fun run ({initial, step, finish} : ('a, 'state, 'result) fold)
          ({share, patience, start, items, ...} : 'a order) : 'result report =
    let
      val began = Clock.now ()
      val count = ref 0
      val state = ref initial
      fun loop () =
        (state := step (start + !count, Vector.sub (items, !count), !state);
         count := !count + 1;
         if Clock.since began > patience then Overran
         else if !count = Vector.length items then Complete
         else loop ())
      val () = InternalFarmPlan.takeShare share
      val ending = loop () handle failure => Failed (Task.failure failure)
    in
      {count = !count, time = Clock.since began, result = SOME (finish (!state)), ending = ending}
    end

  fun tell (send : 'result report -> unit) (report : 'result report) : ending =
    (send report; #ending report)
    handle failure as Marshal.Unsendable _ =>
      tell send {count = 0, time = 0, result = NONE,
                 ending = Failed (InternalRuntime.capture failure)}

  fun work (prepare : unit -> ('a, 'state, 'result) fold)
           (link : ('a order, 'result report) Link.t) : unit =
    let
      val fold = prepare ()
      fun serve round =
        let val order = Link.receive link
        in
          if #round order <> round then serve round
          else
            (if Vector.length (#items order) > 1 then Task.protectShared (#items order) else ();
             case tell (fn report => Link.report (link, report)) (run fold order) of
               Complete => serve round
             | _ => serve (round + 1))
        end
    in
      serve 0
    end
end
