(* Confidence intervals, and their text. *)
signature INTERNAL_MONTE_CARLO_ESTIMATE =
sig
  type t =
    {mean : real, variance : real, error : real, low : real, high : real,
     min : real, max : real, samples : int}

  val ofSummary : InternalMonteCarloMoments.summary -> t list
  val interval : real -> t -> {low : real, high : real}

  (* Half the width of the 95% interval, without the rounding of its ends. *)
  val margin : t -> real
  val toString : t -> string
end

structure InternalMonteCarloEstimate :> INTERNAL_MONTE_CARLO_ESTIMATE =
struct
  type t =
    {mean : real, variance : real, error : real, low : real, high : real,
     min : real, max : real, samples : int}

  (* Where a rising function reaches the goal. *)
  fun solve (rising, goal) (low, high) =
    let val middle = (low + high) / 2.0
    in
      if middle <= low orelse middle >= high then middle
      else solve (rising, goal) (if rising middle < goal then (middle, high) else (low, middle))
    end

  (* The chance that a standard normal is within z of 0, by a series of positive terms. *)
  fun normalWithin z =
    let fun sum (odd, term, total) =
          if term <= total * 1E~17 then total else sum (odd + 2.0, term * z * z / odd, total + term)
    in Math.sqrt (2.0 / Math.pi) * Math.exp (~0.5 * z * z) * sum (3.0, z, 0.0) end

  (* The chance that Student's t is within sqrt freedom * tan angle of 0, as a finite sum. *)
  fun studentWithin freedom angle =
    let
      val (sin, cos) = (Math.sin angle, Math.cos angle)
      fun sum (power, term, total) =
        if power > freedom - 2 then total
        else sum (power + 2, term * cos * cos * real (power + 1) / real (power + 2), total + term)
    in
      if freedom mod 2 = 0 then sin * sum (0, 1.0, 0.0)
      else 2.0 / Math.pi * (angle + sin * sum (1, cos, 0.0))
    end

  val usualConfidence = 0.95
  fun normalQuantile confidence =
    if Real.== (confidence, usualConfidence) then 1.959963984540054
    else solve (normalWithin, confidence) (0.0, 9.0)

  (* How many standard errors the interval reaches. With many samples, Fisher's expansion in
     1 / freedom is good to nine digits. *)
  fun reach (confidence, samples) =
    let val freedom = samples - 1
    in
      if freedom = 0 then Real.posInf
      else if freedom <= 200 then
        Math.sqrt (real freedom)
        * Math.tan (solve (studentWithin freedom, confidence) (0.0, Math.pi / 2.0))
      else
        let
          val z = normalQuantile confidence
          fun term (coefficients, divisor) =
            z * foldl (fn (coefficient, sum) => sum * z * z + coefficient) 0.0 coefficients
            / divisor
          val terms = [([79.0, 776.0, 1482.0, ~1920.0, ~945.0], 92160.0),
                       ([3.0, 19.0, 17.0, ~15.0], 384.0), ([5.0, 16.0, 3.0], 96.0),
                       ([1.0, 1.0], 4.0)]
        in
          z + foldl (fn (next, sum) => (sum + term next) / real freedom) 0.0 terms
        end
    end

  fun ofSummary ({count, quantities} : InternalMonteCarloMoments.summary) : t list =
    let
      val reach = reach (usualConfidence, count)
      fun estimate ({mean, squares, min, max, ...} : InternalMonteCarloMoments.moments) =
        let
          val variance = if count = 1 then Real.posInf else squares / real (count - 1)
          val error = Math.sqrt (variance / real count)
        in
          {mean = mean, variance = variance, error = error, low = mean - reach * error,
           high = mean + reach * error, min = min, max = max, samples = count}
        end
    in
      map estimate (Vector.foldr op:: [] quantities)
    end

  fun interval (confidence : real) ({mean, error, samples, ...} : t) : {low : real, high : real} =
    if confidence > 0.0 andalso confidence < 1.0 then
      let val margin = reach (confidence, samples) * error
      in {low = mean - margin, high = mean + margin} end
    else raise Domain

  fun margin ({error, samples, ...} : t) : real = reach (usualConfidence, samples) * error

  (* The margin gets two digits, and the mean ends at the same place. *)
  fun toString (estimate as {mean, ...} : t) : string =
    let
      val margin = margin estimate
      fun magnitude x = floor (Math.log10 (Real.max (abs x, margin)))
      fun scientific digits = Real.fmt (StringCvt.SCI (SOME (Int.min (digits, 16))))
      val (showMean, showMargin) =
        if not (margin > 0.0 andalso Real.isFinite margin andalso Real.isFinite mean)
        then (Real.toString, Real.toString)
        else
          let val last = magnitude margin - 1
              val fixed = Real.fmt (StringCvt.FIX (SOME (Int.max (0, ~last))))
          in
            if magnitude mean >= ~4 andalso last <= 3 then (fixed, fixed)
            else (scientific (magnitude mean - last), scientific 1)
          end
    in
      showMean mean ^ " +/- " ^ showMargin margin
    end
end
