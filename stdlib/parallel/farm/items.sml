(* The work of a loop: consecutive items, each of which is one task. *)
signature INTERNAL_FARM_ITEMS =
sig
  type 'a work = {start : int, items : 'a VectorSlice.slice}

  (* Those of consecutive chunks, the latest first. Between processes there is just one. *)
  type 'result results = 'result list

  (* The function is made in a foreman, and joins the results of consecutive chunks. *)
  val kind : (unit -> 'result list -> 'result)
             -> ('a work, 'result results, unit) InternalFarmWork.kind

  (* A chunk is folded from `initial` by `step`, which is given the position of the item, and then
     made into a result by `finish`. If a step fails, the result is of all before it. *)
  type ('a, 'state, 'result) fold =
    {initial : 'state, step : int * 'a * 'state -> 'state, finish : 'state -> 'result}

  val method : ('a, 'state, 'result) fold * InternalFarmGate.t
               -> ('a work, 'result results) InternalFarmRunner.method
end

structure InternalFarmItems :> INTERNAL_FARM_ITEMS =
struct
  structure Blame = InternalFarmBlame
  structure Gate = InternalFarmGate
  structure Work = InternalFarmWork

  type 'a work = {start : int, items : 'a VectorSlice.slice}
  type 'result results = 'result list
  type ('a, 'state, 'result) fold =
    {initial : 'state, step : int * 'a * 'state -> 'state, finish : 'state -> 'result}

  (* A worker gives back the rest of a chunk that has taken this many times too long. *)
  val overrun = 3

  fun size ({items, ...} : 'a work) = VectorSlice.length items

  fun cut ({start, items} : 'a work, count) =
    ({start = start, items = VectorSlice.subslice (items, 0, SOME count)},
     {start = start + count, items = VectorSlice.subslice (items, count, NONE)})

  (* A slice would take all of its vector along. *)
  fun packWork (work as {start, items} : 'a work) =
    if Vector.length (#1 (VectorSlice.base items)) = size work then work
    else {start = start, items = VectorSlice.full (VectorSlice.vector items)}

  fun kind (merger : unit -> 'result list -> 'result)
      : ('a work, 'result results, unit) Work.kind =
    {size = size, position = #start, weight = size, cut = cut, packWork = packWork,
     spare = fn work => size work - size work div 2,
     name = fn work => Blame.nameTasks {start = #start work, count = size work},
     meet = fn (earlier, later) => Work.Joined (later @ earlier),
     packer = fn () => let val merge = merger () in fn results => [merge (rev results)] end,
     growth = NONE, isBetter = fn _ => false}

  fun protect [work] = if size work > 1 then InternalFarmTask.protectShared work else ()
    | protect works = InternalFarmTask.protectShared works

  fun method ({initial, step, finish} : ('a, 'state, 'result) fold, gate : Gate.t)
      : ('a work, 'result results) InternalFarmRunner.method =
    let
      fun begin {number, work = work as {start, items}, terms : Work.terms} =
        let
          val count = ref 0
          val limit = ref (size work)
          val state = ref initial
          val (vector, first, _) = VectorSlice.base items
          fun from (index, stop) =
            let val () = Gate.leave gate
                val next = step (start + index, Vector.sub (vector, first + index), !state)
            in
              Gate.enter gate;
              state := next;
              count := index + 1;
              if index + 1 < Int.min (stop, !limit) then from (index + 1, stop) else ()
            end
          fun steps most = let val index = !count in from (index, index + most); !count - index end
          fun doneAnd rest =
            if !count = 0 then rest
            else Work.Done {position = start, count = !count, result = [finish (!state)]} :: rest
          fun failed failure =
            [Work.Failed {position = start + !count, count = !limit - !count, failure = failure}]
          fun openFrom index = Work.Open (Work.Next (!limit - index), Blame.none)
          fun spare {others, isMidTask = _} =
            let val kept = !count + 1 + (!limit - !count - 1) div (others + 1)
            in
              if kept = !limit then NONE
              else
                SOME ([Work.Kept (Work.Next kept, number), openFrom kept], fn () => limit := kept)
            end
        in
          {steps = steps, isDone = fn () => !count = !limit, spare = spare,
           longest = overrun * #chunkTime terms,
           pause = fn () => (doneAnd [openFrom (!count)], ignore),
           finish = fn NONE => doneAnd [] | SOME failure => doneAnd (failed failure)}
        end
    in
      {protect = protect, begin = begin}
    end
end
