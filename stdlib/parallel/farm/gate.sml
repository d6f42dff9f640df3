(* Lets the two processes of a worker take turns with one state. It is the only mutable state that
   any processes share. A cell runs one of them at a time, and may preempt either anywhere.

   The runner has the turn except while it is in a task or waits. *)
signature INTERNAL_FARM_GATE =
sig
  type t

  (* For the steward. Starts the runner on this cell, with the function itself and not a copy. *)
  val start : (t -> unit) -> t * (unit, unit) Process.t
  val interrupt : t * (unit -> unit) -> unit

  (* For the runner. *)
  val leave : t -> unit
  val enter : t -> unit
  val waitUntil : t * (unit -> bool) -> unit
end

structure InternalFarmGate :> INTERNAL_FARM_GATE =
struct
  datatype box = datatype InternalRuntime.box
  type name = InternalRuntime.name

  (* Each sets its own flag before it looks at the other's, and a bell may ring for nothing. The
     runner's rare ways are closures, which keeps them out of the loops over tasks. *)
  type t =
    {isBusy : bool ref, isClaimed : bool ref, stewardBell : unit Channel.t,
     runnerBell : unit Channel.t option ref,      (* while the runner may be waiting *)
     ring : unit -> unit, waitUntil : (unit -> bool) -> unit}

  fun new () : t =
    let
      val (isBusy, isClaimed) = (ref false, ref false)
      val (stewardBell, runnerBell) = (Channel.new (), ref NONE)
      fun ring () = Channel.send (stewardBell, ())
      fun try (bell, isReady) =
        (isBusy := true;
         if not (!isClaimed) andalso isReady () then runnerBell := NONE
         else (isBusy := false;
               if !isClaimed then ring () else ();
               Channel.recv bell;
               try (bell, isReady)))
      fun waitUntil isReady =
        let val bell = Channel.new () in runnerBell := SOME bell; try (bell, isReady) end
    in
      {isBusy = isBusy, isClaimed = isClaimed, stewardBell = stewardBell, runnerBell = runnerBell,
       ring = ring, waitUntil = waitUntil}
    end

  fun start (run : t -> unit) : t * (unit, unit) Process.t =
    let
      val gate = new ()
      val share = (_prim "share_new" : int -> name) 0
      val keep = _prim "share_keep" : name * (t * (t -> unit)) box * int -> unit
      fun runKept () =
        let val (gate, run) =
              InternalRuntime.unbox ((_prim "share_kept" : name -> (t * (t -> unit)) box) share)
        in keep (share, Empty, 0); run gate end
    in
      keep (share, Box (gate, run), 0);
      (gate, Process.on (valOf (Cell.self ())) Process.spawn runKept)
    end

  fun interrupt ({isBusy, isClaimed, stewardBell, runnerBell, ...} : t, action : unit -> unit)
      : unit =
    (isClaimed := true;
     while !isBusy do Channel.recv stewardBell;
     action ();
     isClaimed := false;
     Option.app (fn bell => Channel.send (bell, ())) (!runnerBell))

  fun waitUntil (gate : t, isReady : unit -> bool) : unit = #waitUntil gate isReady

  fun leave (gate : t) : unit =
    (#isBusy gate := false; if !(#isClaimed gate) then #ring gate () else ())

  fun enter (gate : t) : unit =
    (#isBusy gate := true; if !(#isClaimed gate) then waitUntil (gate, fn () => true) else ())
end
