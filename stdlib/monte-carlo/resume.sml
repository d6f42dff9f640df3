(* A run with a checkpoint: whether the file is this run's, and when to save. *)
signature INTERNAL_MONTE_CARLO_RESUME =
sig
  (* `kind` says what is computed, with those of its parameters that the library knows. *)
  val run : {file : string, label : string} -> string
            -> InternalMonteCarloGoal.t -> InternalMonteCarloTask.job
            -> InternalMonteCarloGoal.result
end

structure InternalMonteCarloResume :> INTERNAL_MONTE_CARLO_RESUME =
struct
  structure Moments = InternalMonteCarloMoments
  structure Task = InternalMonteCarloTask
  structure Progress = InternalMonteCarloProgress
  structure Goal = InternalMonteCarloGoal
  structure Checkpoint = InternalMonteCarloCheckpoint

  fun secondsSince time = Time.toReal (Time.- (Time.now (), time))

  (* A function has no identity that survives an edit of the program round it, so it is known by its
     values. Its extremes are taken again, which are the rare events if there are any. So are the
     first samples: a fixed part of them, and then as many as a moment allows. *)
  val replayedPart = 64
  val replayedSeconds = 0.25
  val replayedQuantities = 8

  fun verify (file, job, saved : Progress.t) =
    let
      fun differs what =
        Checkpoint.refuseAsOtherRun (file, "this function gives other values for " ^ what)
      val total as {count, quantities} = Moments.total (!(#forest saved))

      fun extremes (quantity, {min, minAt, max, maxAt, ...} : Moments.moments, others) =
        if quantity >= replayedQuantities then others
        else (minAt, quantity, min) :: (maxAt, quantity, max) :: others
      fun changed (index, quantity, value) =
        let val values = Task.sample job index
        in
          if length values = Vector.length quantities
             andalso Real.== (List.nth (values, quantity), value) then NONE
          else SOME index
        end
      val () = Option.app (fn index => differs ("sample " ^ Int.toString index))
                          (Farm.find changed (Vector.foldri extremes [] quantities))

      val began = Time.now ()
      val replay = Progress.new job
      fun compare (found : Moments.summary) =
        if List.exists (fn mark => #count mark = #count found andalso Moments.same (mark, found))
                       (total :: !(#marks saved)) then ()
        else differs ("the first " ^ Int.toString (#count found) ^ " samples")
      fun enough mark =
        (compare mark;
         #count mark >= count div replayedPart andalso secondsSince began >= replayedSeconds)
    in
      Progress.advance (job, replay) {target = count, enough = enough, stepped = ignore,
                                      expected = fn _ => NONE};
      compare (Moments.total (!(#forest replay)))
    end

  (* Saves are a second apart, or further if they would take over a fiftieth of the time. *)
  fun saving (save : unit -> unit) (work : (unit -> unit) -> unit) =
    let
      val last = ref (Time.now ())
      val pause = ref 0.0
      fun saveNow () =
        let val began = Time.now ()
        in save (); pause := Real.max (1.0, 50.0 * secondsSince began); last := Time.now () end
    in
      saveNow ();
      work (fn () => if secondsSince (!last) >= !pause then saveNow () else ())
      handle failure => (save () handle IO.Io _ => (); raise failure);
      save ()
    end

  (* A file may hold more than this run would take. It is then left as it is. *)
  fun run {file : string, label : string} (kind : string)
          (goal : Goal.t) (job : Task.job) : Goal.result =
    let
      val place = (file, {kind = kind, seed = #seed job, label = label})
      val progress = Progress.new job
      val () = Checkpoint.load place progress
      val held = Progress.count progress
    in
      if held > 0 then verify (file, job, progress) else ();
      case List.find (Goal.isEnd goal) (rev (!(#marks progress))) of
        SOME mark =>
          if #count mark = held orelse not (isSome (#histogram job))
          then Goal.result goal (mark, #counts progress)
          else Goal.run goal job
      | NONE =>
          if held > #atMost goal then Goal.run goal job
          else
            (if held = #atMost goal then ()
             else saving (fn () => Checkpoint.save place progress)
                         (Goal.finish goal (job, progress));
             Goal.resultOf goal progress)
    end
end
