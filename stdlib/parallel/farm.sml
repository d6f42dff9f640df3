structure Farm :> FARM =
struct
  structure Clock = InternalFarmClock
  structure Loop = InternalFarmLoop
  structure Task = InternalFarmTask
  structure Recursion = InternalFarmRecursion

  open InternalFarm

  exception Fatal = InternalFarmBlame.Fatal

  (* ---- Loops of known length ---- *)

  (* A list is counted only this many times as far as it is read, so that work starts at once. *)
  val countAhead = 2

  (* Runs a loop over items that `next` gives, and consumes the results of its chunks. `count n`
     gives their number if that is under n, and otherwise at least n. *)
  fun overItems (count : int -> int, next : unit -> 'a)
                (loop : Loop.order * ('a, 'state, 'result) Loop.body)
                (consume : 'result Loop.results -> 'b) : 'b =
    let
      val began = Clock.now ()
      val taken = ref 0
      val done = ref 0
      fun left () = count (countAhead * (!taken + Cell.count ())) - !taken
      fun take most =
        let val size = Int.min (most, left ())
        in taken := !taken + size; Vector.tabulate (size, fn _ => next ()) end
      fun measure () =
        {done = !done,
         total = if Clock.since began < Clock.second div 2 then NONE
                 else SOME (count (valOf Int.maxInt))}
      fun run progress =
        consume (Loop.start loop {left = SOME left, take = take, progress = progress,
                                  finished = fn count => done := !done + count})
    in
      InternalFarmProgress.during {unit = "tasks", progress = measure} (fn progress =>
        Process.scope (fn () => run progress))
    end

  fun overList (list : 'a list) =
    let
      val (rest, uncounted, counted) = (ref list, ref list, ref 0)
      fun count most =
        let fun from (items, seen) =
              if seen < most andalso not (null items) then from (tl items, seen + 1)
              else (uncounted := items; counted := seen; seen)
        in from (!uncounted, !counted) end
    in
      overItems (count, fn () => hd (!rest) before rest := tl (!rest))
    end

  (* The list is built from the front while later results are still to come, and takes no stack. *)
  fun elements (next : 'b vector Loop.results) : 'b list =
    let
      fun from (chunk, index) =
        if index < Vector.length chunk then Vector.sub (chunk, index) :: from (chunk, index + 1)
        else case next () of SOME chunk => from (chunk, 0) | NONE => []
    in
      from (Vector.fromList [], 0)
    end

  fun map (task : 'a -> 'b) (list : 'a list) : 'b list =
    let val body = collecting (task, fn task => fn (_, item) => task item)
    in overList list (Loop.InOrder, body) elements end

  fun tabulate (length : int, task : int -> 'b) : 'b vector =
    let val () = if length < 0 orelse length > Vector.maxLen then raise Size else ()
        val body = collecting (task, fn task => fn (index, ()) => task index)
        fun chunks next = case next () of SOME chunk => chunk :: chunks next | NONE => []
    in
      overItems (fn _ => length, ignore) (Loop.InOrder, body) (Vector.concat o chunks)
    end

  (* `emit` may change what the items reach, while some have yet to be sent. *)
  fun unordered (task : 'a -> 'b) {items : 'a list, emit : int * 'b -> unit} : unit =
    let val body = collecting (task, fn task => fn (index, item) => (index, task item))
    in overList (Task.snapshot items) (Loop.AsTheyCome, body) (Loop.app (Vector.app emit)) end

  (* A success ends the loop just as a failure does. *)
  fun find (task : 'a -> 'b option) (list : 'a list) : 'b option =
    let
      exception Found of 'b
      fun fold () =
        let val task = Task.protect task
            fun step (_, item, ()) = Option.app (fn found => raise Found found) (task item)
        in {initial = (), step = step, finish = ignore} end
    in
      (overList list (Loop.InOrder, {fold = fold, merger = fn () => ignore}) (Loop.app ignore);
       NONE)
      handle Found found => SOME found
    end

  (* ---- Reduction ---- *)

  (* The value of `size` items from `start`, where `size` is a power of two that divides `start`.
     Such spans make one binary tree, so the bracketing is the same whoever combines them. *)
  type 'b span = {start : int, size : int, value : 'b}

  (* Adds a span to those before it, the latest first, and combines all that can be. *)
  fun extend (combine : 'b * 'b -> 'b) (right : 'b span, spans : 'b span list) : 'b span list =
    case spans of
      {start, size, value} :: earlier =>
        if size = #size right andalso Word.andb (Word.fromInt start, Word.fromInt size) = 0w0 then
          extend combine ({start = start, size = 2 * size, value = combine (value, #value right)},
                          earlier)
        else right :: spans
    | [] => [right]

  fun total (combine : 'b * 'b -> 'b) (last : 'b span, earlier : 'b span list) : 'b =
    foldl (fn (span : 'b span, later) => combine (#value span, later)) (#value last) earlier

  fun mapReduce {map = task : 'a -> 'b, combine : 'b * 'b -> 'b, zero : 'b} (list : 'a list) : 'b =
    let
      fun fold () =
        let val task = Task.protect task
            val combine = Task.protect combine
            fun step (index, item, spans) =
              extend combine ({start = index, size = 1, value = task item}, spans)
        in {initial = [], step = step, finish = rev} end
      fun gather combine spans = foldl (extend combine) [] spans
      fun merger () =
        let val combine = Task.protect combine
        in fn chunks => rev (gather combine (List.concat chunks)) end

      (* Nothing would undo what `combine` changed here, so if it could, a worker does the rest. *)
      val isPure = not (Task.reachesMutable combine)
      fun finishInWorker spans =
        let val combine = Task.protect combine
            val spans = gather combine spans
        in total combine (hd spans, tl spans) end

      val spans = ref []
      val add = if isPure then extend combine else op::
    in
      overList list (Loop.InOrder, {fold = fold, merger = merger})
               (Loop.app (fn chunk => spans := foldl add (!spans) chunk));
      case !spans of
        [] => zero
      | last :: earlier =>
          if isPure then total combine (last, earlier) else hd (map finishInWorker [rev (!spans)])
    end

  (* ---- Trees ---- *)

  (* A leaf is solved as `split` left it. *)
  datatype 'a parts = Whole of 'a | Parts of 'a list

  fun divide {split : 'a -> 'a list, solve : 'a -> 'b, join : 'b list -> 'b} (problem : 'a) : 'b =
    let
      fun prepare (_ : unit InternalFarmRunner.context) =
        let
          val split = Task.protect (fn problem =>
                        case split problem of [] => Whole problem | parts => Parts parts)
          val solve = Task.protect solve
          fun visit problem =
            case split problem of
              Whole leaf => Recursion.Solved (solve leaf)
            | Parts parts => Recursion.Split parts
        in
          {visit = visit, join = Task.protect join, isSearch = false}
        end
    in
      InternalFarmDivide.run {prepare = prepare, isBetter = fn _ => false} problem
    end

  val best = InternalFarmSearch.best

  (* ---- Within tasks ---- *)

  val perWorker = Task.perWorker
  val within = InternalFarmLimit.within
end
