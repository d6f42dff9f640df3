(* A worker is two processes on one cell: a runner, and this steward. The steward takes the orders,
   and so can give back what has not been begun, however long a task takes. *)
signature INTERNAL_FARM_WORKER =
sig
  val work : ('w, 'r, 'v) InternalFarmRunner.trade -> ('w, 'r, 'v) InternalFarmWork.link -> unit
end

structure InternalFarmWorker :> INTERNAL_FARM_WORKER =
struct
  structure Clock = InternalFarmClock
  structure Gate = InternalFarmGate
  structure Runner = InternalFarmRunner
  structure Work = InternalFarmWork

  fun work (trade : ('w, 'r, 'v) Runner.trade) (link : ('w, 'r, 'v) Work.link) : unit =
    let
      val desk as {grants, queue, unprotected, current, wanted, soonest, heard, ...} =
        {trade = trade, link = link, tally = {tasks = ref 0, weight = ref 0}, grants = ref 0,
         queue = ref [], unprotected = ref [], current = ref NONE, wanted = ref 0, soonest = ref 0,
         heard = ref NONE}
      val (gate, runner) = Gate.start (Runner.run desk)

      (* Timers: for a Want that has come too soon, and for lots that wait behind a long task. *)
      val retry = ref []
      val stall = ref []
      fun timer (time, action) = [Clock.at (time, fn () => Gate.interrupt (gate, action))]

      fun meetWant () =
        let val isEarly = Clock.now () < !soonest
        in
          Runner.give (desk, {isMidTask = true});
          retry := (if isEarly andalso !wanted > 0 then timer (!soonest, meetWant) else [])
        end

      fun unblock () = (stall := []; Runner.returnQueue desk)

      fun take (lots, terms : Work.terms) =
        let val isIdle = null (!queue) andalso not (isSome (!current))
        in
          if isIdle then soonest := Clock.now () + #patience terms else ();
          stall := (if isIdle andalso null (tl lots) then []
                    else timer (Clock.now () + InternalFarmPace.stall, unblock));
          queue := !queue @ map (fn lot => (lot, terms)) lots;
          unprotected := map #work lots @ !unprotected;
          grants := !grants + 1;
          wanted := 0;
          retry := []
        end

      fun obey (Work.Grant {lots, terms, news}) =
            (if isSome news then heard := news else ();
             Gate.interrupt (gate, fn () => take (lots, terms)))
        | obey (Work.Want others) = Gate.interrupt (gate, fn () => (wanted := others; meetWant ()))
        | obey (Work.News value) = heard := SOME value

      val always = [InternalFarmLink.onOrder (link, obey),
                    Process.ended (runner, fn () => Process.result runner)]
    in
      while true do Channel.select (always @ !retry @ !stall)
    end
end
