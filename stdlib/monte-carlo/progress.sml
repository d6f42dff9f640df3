(* The state of a run, and the farm that takes it further. *)
signature INTERNAL_MONTE_CARLO_PROGRESS =
sig
  type summary = InternalMonteCarloMoments.summary

  (* Marks are the counts 1 to 16, and then eight for each doubling. They are where a run may stop
     for its precision, and `marks` has the totals at those that it has passed, the latest first. *)
  type t =
    {forest : InternalMonteCarloMoments.forest ref, marks : summary list ref, counts : int array}
  val new : InternalMonteCarloTask.job -> t
  val count : t -> int

  (* Takes samples up to `target`, or to the first mark whose total is `enough`. `stepped` is called
     after each of the steps in between. `expected` guesses from the marks where that will be. *)
  val advance : InternalMonteCarloTask.job * t
                -> {target : int, enough : summary -> bool, stepped : unit -> unit,
                    expected : summary list -> int option}
                -> unit
end

structure InternalMonteCarloProgress :> INTERNAL_MONTE_CARLO_PROGRESS =
struct
  structure Moments = InternalMonteCarloMoments
  structure Task = InternalMonteCarloTask

  type summary = Moments.summary
  type t = {forest : Moments.forest ref, marks : summary list ref, counts : int array}

  fun new (job : Task.job) : t =
    {forest = ref [], marks = ref [], counts = Array.array (Task.counters job, 0)}

  fun count ({forest, ...} : t) : int = foldl (fn (tree, sum) => sum + #count tree) 0 (!forest)

  (* The greatest power of two that is at most n, or else 1. *)
  fun powerWithin n =
    let fun grow power = if power > n div 2 then power else grow (2 * power) in grow 1 end

  fun markSpacing count = powerWithin (count div 8)

  (* The greatest subtree that begins at `first`, passes no mark, and has at most `most` samples. *)
  fun spanAt (first, most) =
    let fun aligned size = if first mod size = 0 then size else aligned (size div 2)
    in aligned (Int.min (markSpacing first, powerWithin most)) end

  (* How long a task should take. The more cells there are, the longer each must be kept busy for
     the caller to keep up. Beyond that it is a small part of the run, as the last is awaited. *)
  fun taskSeconds {elapsed, work} =
    let val cells = real (Cell.count ())
    in
      foldl Real.max 0.001 [Real.min (0.5, elapsed / 64.0),
                            Real.min (cells * 0.0005, work / (4.0 * cells))]
    end

  fun advance (job : Task.job, progress as {forest, marks, counts} : t)
              {target : int, enough : summary -> bool, stepped : unit -> unit,
               expected : summary list -> int option} : unit =
    let
      exception Enough
      val began = Time.now ()
      val start = count progress
      val (issued, taken) = (ref start, ref start)
      val busySeconds = ref 0.0
      val taskSize = ref 1

      fun next () =
        if !issued >= target then NONE
        else
          let val span = {first = !issued,
                          count = spanAt (!issued, Int.min (!taskSize, target - !issued))}
          in issued := !issued + #count span; SOME span end

      fun resize () =
        let
          val each = Real.max (1E~9, !busySeconds / real (!taken - start))
          val seconds = taskSeconds {elapsed = Time.toReal (Time.- (Time.now (), began)),
                                     work = each * real (target - start)}
        in
          taskSize := trunc (seconds / each)
        end

      fun emit ({summary, hits, seconds} : Task.report) =
        (forest := Moments.extend (!forest, summary);
         Task.addHits (counts, hits);
         taken := !taken + #count summary;
         busySeconds := !busySeconds + seconds;
         resize ();
         if !taken mod markSpacing (!taken) <> 0 then ()
         else
           (marks := Moments.total (!forest) :: !marks;
            if enough (hd (!marks)) then raise Enough else ());
         stepped ())

      fun shown () = {done = !taken, total = expected (!marks)}
    in
      if start >= target then ()
      else
        InternalFarm.streamShowing {unit = "samples", progress = shown} (Task.perform job)
                                   {next = next, emit = emit}
        handle Enough => ()
    end
end
