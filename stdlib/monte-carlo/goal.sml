(* When a run stops, and what it gives. *)
signature INTERNAL_MONTE_CARLO_GOAL =
sig
  datatype precision = Absolute of real | Relative of real
  type t = {atMost : int, within : precision option}
  type result = {estimates : InternalMonteCarloEstimate.t list, counts : int array}

  exception Imprecise of InternalMonteCarloEstimate.t list

  (* Whether a run with this total is over. *)
  val isEnd : t -> InternalMonteCarloMoments.summary -> bool
  val result : t -> InternalMonteCarloMoments.summary * int array -> result

  (* Goes on from a state that is not beyond the end. The function is called after each step. *)
  val finish : t -> InternalMonteCarloTask.job * InternalMonteCarloProgress.t
               -> (unit -> unit) -> unit
  val resultOf : t -> InternalMonteCarloProgress.t -> result

  (* The whole run, from nothing. *)
  val run : t -> InternalMonteCarloTask.job -> result
end

structure InternalMonteCarloGoal :> INTERNAL_MONTE_CARLO_GOAL =
struct
  structure Moments = InternalMonteCarloMoments
  structure Estimate = InternalMonteCarloEstimate
  structure Progress = InternalMonteCarloProgress

  datatype precision = Absolute of real | Relative of real
  type t = {atMost : int, within : precision option}
  type result = {estimates : Estimate.t list, counts : int array}

  exception Imprecise of Estimate.t list

  (* With fewer samples, a variance that is low by chance would often end a run. *)
  val fewestSamples = 1024

  (* Samples that are all equal have no variance, but may have missed a rare event: with 95%
     confidence, one that is rarer than 3 in their number. It is taken to be of their size, or 1. *)
  fun isWithin precision (estimate as {mean, min, max, samples, ...} : Estimate.t) =
    (if min < max then Estimate.margin estimate
     else 3.0 / real samples * (if abs mean > 0.0 then abs mean else 1.0))
    <= (case precision of Absolute amount => amount | Relative fraction => fraction * abs mean)

  fun isPrecise (precision, total) = List.all (isWithin precision) (Estimate.ofSummary total)

  fun isEnd ({atMost, within} : t) (total as {count, ...} : Moments.summary) : bool =
    count = atMost orelse
    (case within of
       SOME precision =>
         count >= fewestSamples andalso count < atMost andalso isPrecise (precision, total)
     | NONE => false)

  fun result ({within, ...} : t) (total : Moments.summary, counts : int array) : result =
    if (case within of SOME precision => isPrecise (precision, total) | NONE => true)
    then {estimates = Estimate.ofSummary total, counts = counts}
    else raise Imprecise (Estimate.ofSummary total)

  fun finish (goal : t) (state : InternalMonteCarloTask.job * Progress.t)
             (stepped : unit -> unit) : unit =
    Progress.advance state {target = #atMost goal, enough = isEnd goal, stepped = stepped}

  fun resultOf (goal : t) ({forest, counts, ...} : Progress.t) : result =
    result goal (Moments.total (!forest), counts)

  fun run (goal : t) (job : InternalMonteCarloTask.job) : result =
    let val progress = Progress.new job
    in finish goal (job, progress) ignore; resultOf goal progress end
end
