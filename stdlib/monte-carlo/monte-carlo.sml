structure MonteCarlo :> MONTE_CARLO =
struct
  structure Stream = InternalMonteCarloStream
  structure Task = InternalMonteCarloTask
  structure Goal = InternalMonteCarloGoal
  structure Estimate = InternalMonteCarloEstimate

  open InternalMonteCarloDraws
  val stream = Stream.single
  val bits = Stream.next

  exception Imprecise = Goal.Imprecise
  exception BadSample = Task.BadSample
  exception BadCheckpoint = InternalMonteCarloCheckpoint.BadCheckpoint

  (* The way to run is part of the plan, so only programs with checkpoints compile that code. *)
  type plan = {seed : int, goal : Goal.t, run : string -> Goal.t -> Task.job -> Goal.result}
  datatype precision = datatype Goal.precision

  fun newPlan (seed, atMost, within) : plan =
    if atMost < 1 then raise Size
    else {seed = seed, goal = {atMost = atMost, within = within}, run = fn _ => Goal.run}

  fun samples {seed : int, count : int} : plan = newPlan (seed, count, NONE)

  fun until {seed : int, within : precision, atMost : int} : plan =
    if (case within of Absolute amount => amount | Relative fraction => fraction) > 0.0
    then newPlan (seed, atMost, SOME within)
    else raise Domain

  fun checkpoint (place : {file : string, label : string}) ({seed, goal, ...} : plan) : plan =
    {seed = seed, goal = goal, run = InternalMonteCarloResume.run place}

  type estimate = Estimate.t
  val interval = Estimate.interval
  val toString = Estimate.toString

  fun carryOut ({seed, goal, run} : plan) (kind, sampler, histogram) =
    run kind goal {seed = seed, sampler = sampler, histogram = histogram}

  fun estimates plan (kind, sampler) = #estimates (carryOut plan (kind, sampler, NONE))

  fun mean (plan : plan) (draw : stream -> real) : estimate =
    hd (estimates plan ("mean", Task.One draw))

  fun means (plan : plan) (draw : stream -> real list) : estimate list =
    estimates plan ("means", Task.Several draw)

  (* No two reals have the same text. *)
  fun exact x =
    let val brief = Real.fmt (StringCvt.GEN (SOME 15)) x
    in if Real.== (valOf (Real.fromString brief), x) then brief else Real.fmt StringCvt.EXACT x end

  fun range (low, high) = concat [" [", exact low, ", ", exact high, "]"]

  fun integrate (plan : plan) (box : (real * real) list)
                (integrand : real vector -> real) : estimate =
    let
      val volume = foldl (fn ((low, high), volume) => volume * (high - low)) 1.0 box
      val sides = Vector.fromList box
      fun draw stream = volume * integrand (Vector.map (fn side => between side stream) sides)
    in
      if Real.isFinite volume
      then hd (estimates plan (concat ("integral over" :: map range box), Task.One draw))
      else raise Domain
    end

  fun histogram (plan : plan) (axis as {low : real, high : real, bins : int})
                (draw : stream -> real) =
    let
      val () = if bins < 1 then raise Size else ()
      val () = if low < high andalso Real.isFinite ((high - low) * real bins) then ()
               else raise Domain
      val {estimates, counts} =
        carryOut plan (concat ["histogram of ", Int.toString bins, " bins in", range (low, high)],
                       Task.One draw, SOME axis)
    in
      {counts = ArraySlice.vector (ArraySlice.slice (counts, 1, SOME bins)),
       below = Array.sub (counts, 0), above = Array.sub (counts, bins + 1), estimate = hd estimates}
    end

  fun tabulate {seed : int, count : int} (draw : stream -> 'a) : 'a vector =
    Farm.tabulate (count, fn index => draw (stream {seed = seed, index = index}))

  fun philox {counter = (first, second, third, fourth), key} =
    let
      fun join (low, high) = Word64.orb (Word32.toLarge low, Word64.<< (Word32.toLarge high, 0w32))
      fun half (word, shift) = Word32.fromLarge (Word64.>> (word, shift))
      val (low, high) =
        Stream.block {key = join key, low = join (first, second), high = join (third, fourth)}
    in
      (half (low, 0w0), half (low, 0w32), half (high, 0w0), half (high, 0w32))
    end
end
