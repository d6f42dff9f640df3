(* The farms whose input comes from `next`, and whose results go to `emit`. *)
signature INTERNAL_FARM =
sig
  type ('a, 'b) ends = {next : unit -> 'a option, emit : 'b -> unit}

  val stream : ('a -> 'b) -> ('a, 'b) ends -> unit
  val streamUnordered : ('a -> 'b) -> ('a, 'b) ends -> unit

  (* For a library whose tasks mean nothing to its user: the progress bar shows this instead. *)
  val streamShowing : InternalFarmProgress.measure -> ('a -> 'b) -> ('a, 'b) ends -> unit

  type ('a, 'b) stage
  val parallel : ('a -> 'b) -> ('a, 'b) stage
  val serial : ('a -> 'b) -> ('a, 'b) stage
  val andThen : ('a, 'b) stage * ('b, 'c) stage -> ('a, 'c) stage
  val pipeline : ('a, 'b) stage -> ('a, 'b) ends -> unit

  (* A chunk's results travel as a vector: that is the least work for the caller. `step` is given
     the task once it is protected, and the item's position. *)
  val collecting : ('a -> 'b) * (('a -> 'b) -> int * 'item -> 'c)
                   -> ('item, 'c list, 'c vector) InternalFarmLoop.body
end

structure InternalFarm :> INTERNAL_FARM =
struct
  structure Loop = InternalFarmLoop
  structure Progress = InternalFarmProgress

  type ('a, 'b) ends = {next : unit -> 'a option, emit : 'b -> unit}

  (* A stage makes its output from its input, and works while it is asked for that. *)
  type ('a, 'b) stage = Progress.t * (unit -> 'a option) -> unit -> 'b option

  fun collecting (task : 'a -> 'b, step : ('a -> 'b) -> int * 'item -> 'c)
      : ('item, 'c list, 'c vector) Loop.body =
    let
      fun fold () =
        let val task = InternalFarmTask.protect task
        in
          {initial = [], step = fn (index, item, results) => step task (index, item) :: results,
           finish = fn results => Vector.fromList (rev results)}
        end
    in
      {fold = fold, merger = fn () => Vector.concat}
    end

  (* An exception from `next` waits until all before it has been given. *)
  fun stage (start : {take : int -> 'a vector, progress : Progress.t} -> 'b vector Loop.results)
      : ('a, 'b) stage =
    fn (progress, next) =>
      let
        val {take, check} = InternalFarmInput.new next
        val chunks = start {take = take, progress = progress}
        val chunk = ref (Vector.fromList [])
        val index = ref 0
        fun give () =
          if !index < Vector.length (!chunk) then
            SOME (Vector.sub (!chunk, !index)) before index := !index + 1
          else
            case chunks () of
              SOME results => (chunk := results; index := 0; give ())
            | NONE => (check (); NONE)
      in
        give
      end

  fun farmed order (task : 'a -> 'b) : ('a, 'b) stage =
    stage (fn {take, progress} =>
      Loop.start (order, collecting (task, fn task => fn (_, item) => task item))
                 {left = NONE, take = take, finished = ignore, progress = progress})

  fun parallel (task : 'a -> 'b) : ('a, 'b) stage = farmed Loop.InOrder task

  fun serial (step : 'a -> 'b) : ('a, 'b) stage = stage (InternalFarmSerial.start step)

  fun andThen (first : ('a, 'b) stage, second : ('b, 'c) stage) : ('a, 'c) stage =
    fn (progress, next) => second (progress, first (progress, next))

  fun drain measure (stage : ('a, 'b) stage) ({next, emit} : ('a, 'b) ends) =
    Progress.during measure (fn progress =>
      Process.scope (fn () => Loop.app emit (stage (progress, next))))

  fun pipeline (stage : ('a, 'b) stage) ({next, emit} : ('a, 'b) ends) : unit =
    let val emitted = ref 0
    in
      drain {unit = "items", progress = fn () => {done = !emitted, total = NONE}} stage
            {next = next, emit = fn result => (emitted := !emitted + 1; emit result)}
    end

  fun stream (task : 'a -> 'b) (ends : ('a, 'b) ends) : unit = pipeline (parallel task) ends

  fun streamUnordered (task : 'a -> 'b) (ends : ('a, 'b) ends) : unit =
    pipeline (farmed Loop.AsTheyCome task) ends

  fun streamShowing (measure : Progress.measure) (task : 'a -> 'b) (ends : ('a, 'b) ends) : unit =
    drain measure (parallel task) ends
end
