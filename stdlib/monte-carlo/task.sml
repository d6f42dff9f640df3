(* What a worker does: it takes a span of samples, and summarises them. *)
signature INTERNAL_MONTE_CARLO_TASK =
sig
  type stream = InternalMonteCarloStream.t
  datatype sampler = One of stream -> real | Several of stream -> real list
  type bins = {low : real, high : real, bins : int}
  type job = {seed : int, sampler : sampler, histogram : bins option}

  exception BadSample of string

  (* How many counters the job has: one for below the bins, the bins, and one for above them. *)
  val counters : job -> int

  (* The quantities of one sample. *)
  val sample : job -> int -> real list

  (* What a task adds to the counters. *)
  type hits
  val addHits : int array * hits -> unit

  (* The count is a power of two that divides `first`. *)
  type report = {summary : InternalMonteCarloMoments.summary, hits : hits, seconds : real}
  val perform : job -> {first : int, count : int} -> report
end

structure InternalMonteCarloTask :> INTERNAL_MONTE_CARLO_TASK =
struct
  structure Stream = InternalMonteCarloStream
  structure Moments = InternalMonteCarloMoments

  type stream = Stream.t
  datatype sampler = One of stream -> real | Several of stream -> real list
  type bins = {low : real, high : real, bins : int}
  type job = {seed : int, sampler : sampler, histogram : bins option}

  (* Whichever is shorter: the hits of each counter, or the counter of each sample. *)
  datatype hits = ByCounter of int array | BySample of int array
  type report = {summary : Moments.summary, hits : hits, seconds : real}

  fun add counts (counter, hits) =
    Array.update (counts, counter, Array.sub (counts, counter) + hits)

  fun addHits (counts : int array, ByCounter hits : hits) : unit = Array.appi (add counts) hits
    | addHits (counts, BySample counters) =
        Array.app (fn counter => add counts (counter, 1)) counters

  exception BadSample of string

  fun refuse (index, why) = raise BadSample ("sample " ^ Int.toString index ^ " " ^ why)

  fun finite (index, x) =
    if abs x <= Real.maxFinite then x else refuse (index, "is " ^ Real.toString x)

  fun counters ({histogram, ...} : job) : int =
    case histogram of SOME {bins, ...} => bins + 2 | NONE => 0

  (* Multiplying first keeps whole numbers on whole edges exact. *)
  fun counterOf ({low, high, bins} : bins) x =
    if x < low then 0
    else if x >= high then bins + 1
    else Int.min (bins, 1 + trunc ((x - low) * real bins / (high - low)))

  fun sample ({seed, sampler, ...} : job) (index : int) : real list =
    let val stream = Stream.single {seed = seed, index = index}
    in
      map (fn x => finite (index, x))
          (case sampler of One draw => [draw stream] | Several draw => draw stream)
    end

  (* State that one sample leaves to the next would make the result depend on the tasks' sizes. It
     shows when a sample is taken again, which small tasks are spared. A function with few values
     may agree by chance, so the very first sample is taken often if that is quick. *)
  val leastCheckedTask = 64
  val firstRetakes = 32
  val retakeMilliseconds : LargeInt.int = 20

  fun retake job (index, values) times =
    let
      val deadline = Time.+ (Time.now (), Time.fromMilliseconds retakeMilliseconds)
      fun again left =
        if not (ListPair.allEq Real.== (values, sample job index)) then
          refuse (index, "differs when it is taken again: it must depend on its stream alone, \
                         \and not on a captured Random.rand, ref or clock")
        else if left > 1 andalso Time.< (Time.now (), deadline) then again (left - 1)
        else ()
    in
      again times
    end

  (* Samples are summarised so many at a time, with a row of a table for each quantity. *)
  val leafSize = 256

  fun perform (job as {seed, sampler, histogram} : job) {first : int, count : int} : report =
    let
      val began = Time.now ()
      val opening = sample job first
      val rows = length opening
      val width = Int.min (count, leafSize)
      val values = Array.array (rows * width, 0.0)
      val hits = if counters job <= count then ByCounter (Array.array (counters job, 0))
                 else BySample (Array.array (count, 0))
      val stream = Stream.movable seed

      fun storeAll (index, column) quantities =
        let fun store (x, place) =
              if place >= rows * width then raise Size
              else (Array.update (values, place, finite (index, x)); place + width)
        in if foldl store column quantities = column + rows * width then () else raise Size end

      fun eachColumn take (start, column) =
        if column >= width then ()
        else (Stream.moveTo (stream, start + column);
              take (start + column, column);
              eachColumn take (start, column + 1))
      fun fill from =
        case sampler of
          One draw =>
            eachColumn (fn (index, column) =>
                          Array.update (values, column, finite (index, draw stream)))
                       from
        | Several draw => eachColumn (fn place => storeAll place (draw stream)) from

      fun tally start bins =
        case hits of
          ByCounter counts => Array.app (fn x => add counts (counterOf bins x, 1)) values
        | BySample counters =>
            Array.appi (fn (i, x) => Array.update (counters, start - first + i, counterOf bins x))
                       values

      fun leaf start =
        (if start = first then (storeAll (first, 0) opening; fill (start, 1)) else fill (start, 0);
         Option.app (tally start) histogram;
         {count = width,
          quantities = Vector.tabulate (rows, fn row =>
            Moments.measure {values = values, offset = row * width, count = width, first = start})})

      fun summarise (start, count) =
        if count = width then leaf start
        else
          let val early = summarise (start, count div 2)
          in Moments.merge (early, summarise (start + count div 2, count div 2)) end
      val summary = summarise (first, count)
    in
      if first = 0 then retake job (first, opening) firstRetakes
      else if count >= leastCheckedTask then retake job (first, opening) 1
      else ();
      {summary = summary, hits = hits, seconds = Time.toReal (Time.- (Time.now (), began))}
    end
end
