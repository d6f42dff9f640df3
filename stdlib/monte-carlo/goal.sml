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
  fun margin (estimate as {mean, min, max, samples, ...} : Estimate.t) =
    if min < max then Estimate.margin estimate
    else 3.0 / real samples * (if abs mean > 0.0 then abs mean else 1.0)

  fun allowed (Absolute amount) _ = amount
    | allowed (Relative fraction) ({mean, ...} : Estimate.t) = fraction * abs mean

  fun isPrecise (precision, total) =
    List.all (fn each => margin each <= allowed precision each) (Estimate.ofSummary total)

  (* For the progress bar. A margin shrinks as the square root of the count, and the run then goes
     on to the next mark. *)
  fun expected ({atMost, within = NONE} : t) _ = SOME atMost
    | expected _ [] = NONE
    | expected {atMost, within = SOME precision} ((total : Moments.summary) :: _) =
        let
          fun worse (each, excess) = Real.max (excess, margin each / allowed precision each)
          val excess = foldl worse 1.0 (Estimate.ofSummary total)
          val needed = real (#count total) * excess * excess * 1.125
        in
          SOME (if needed < real atMost then trunc needed else atMost)
        end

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
    Progress.advance state {target = #atMost goal, enough = isEnd goal, stepped = stepped,
                            expected = expected goal}

  fun resultOf (goal : t) ({forest, counts, ...} : Progress.t) : result =
    result goal (Moments.total (!forest), counts)

  fun run (goal : t) (job : InternalMonteCarloTask.job) : result =
    let val progress = Progress.new job
    in finish goal (job, progress) ignore; resultOf goal progress end
end
