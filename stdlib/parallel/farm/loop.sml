(* A loop over numbered items, as its caller sees it: items go in, and the results of chunks come
   out. All of it must be within a Process.scope. *)
signature INTERNAL_FARM_LOOP =
sig
  (* `take n` gives up to n further items, and none at the end. `left` gives how many more there
     are, or many of them; without it, `take` is called only a bounded way ahead. `finished` is told
     of items as they are done. *)
  type 'a source =
    {left : (unit -> int) option, take : int -> 'a vector, finished : int -> unit,
     progress : InternalFarmProgress.t}

  (* Waits for the next result; NONE is the end. If a task fails, it raises the exception of the
     earliest that does, once it has given the results of all before that. *)
  type 'result results = unit -> 'result option

  (* Both are made in other processes. `merger` joins the results of consecutive chunks. *)
  type ('a, 'state, 'result) body =
    {fold : unit -> ('a, 'state, 'result) InternalFarmItems.fold,
     merger : unit -> 'result list -> 'result}

  datatype order = InOrder | AsTheyCome
  val start : order * ('a, 'state, 'result) body -> 'a source -> 'result results

  val app : ('result -> unit) -> 'result results -> unit

  (* The most items in a chunk of a stream. *)
  val streamChunk : int
end

structure InternalFarmLoop :> INTERNAL_FARM_LOOP =
struct
  structure Book = InternalFarmBook
  structure Items = InternalFarmItems
  structure Plan = InternalFarmPlan
  structure Queue = InternalFarmQueue

  type 'a source =
    {left : (unit -> int) option, take : int -> 'a vector, finished : int -> unit,
     progress : InternalFarmProgress.t}
  type 'result results = unit -> 'result option
  type ('a, 'state, 'result) body =
    {fold : unit -> ('a, 'state, 'result) Items.fold, merger : unit -> 'result list -> 'result}
  datatype order = InOrder | AsTheyCome

  val listChunk = 16384
  val streamChunk = 256

  (* For each worker, a stream reads at most so many items ahead. It reads none while the results
     that wait for an earlier one are of so many chunks, and so many bytes too. *)
  val itemsAhead = 8 * streamChunk
  val waitingChunks = 6
  val waitingBytes = 1000000

  fun received () = #receivedBytes (Cell.traffic ())

  fun 'result start (order : order, {fold, merger} : ('a, 'state, 'result) body)
                    ({left, take, finished, progress} : 'a source) : 'result results =
    let
      val plan = Plan.forTasks (Option.map (fn left => left ()) left)
      val workers = Plan.size plan
      val waiting = Queue.new ()      (* results that are not delivered, with their bytes *)
      val (chunks, bytes, bytesSeen) = (ref 0, ref 0, ref (received ()))
      val taken = ref 0               (* these two count items *)
      val delivered = ref 0
      val exhausted = ref false

      fun arrive {position, count, result} =
        let val size = received () - !bytesSeen
        in
          Queue.add (waiting, position, (count, size, hd result));
          chunks := !chunks + 1;
          bytes := !bytes + size;
          bytesSeen := !bytesSeen + size;
          finished count
        end

      val kind = Items.kind merger
      val book = Book.new (kind, SOME arrive)

      (* An endless input is guessed to go on for as long again. *)
      fun untaken () =
        case left of
          SOME left => left ()
        | NONE => if !exhausted then 0 else !taken + workers

      fun hasRoom () =
        isSome left orelse
        !taken - !delivered < itemsAhead * workers andalso
        (!chunks < waitingChunks * workers orelse !bytes < waitingBytes * workers)

      fun replenish most =
        if !exhausted orelse Book.hasFailure book orelse not (hasRoom ()) then ()
        else
          let val items = VectorSlice.full (take most)
          in
            if VectorSlice.isEmpty items then ()
            else Book.append (book, {start = !taken, items = items}, InternalFarmBlame.none);
            taken := !taken + VectorSlice.length items;
            exhausted := VectorSlice.isEmpty items
          end

      val advance =
        InternalFarmCaller.start
          {kind = kind, book = book, plan = plan, replenish = replenish, elsewhere = untaken,
           tally = {tasks = ref 0, weight = ref 0}, progress = progress,
           work = InternalFarmWorker.work
                    {kind = kind, largest = if isSome left then listChunk else streamChunk,
                     prepare = fn {gate, ...} => Items.method (fold (), gate)}}

      fun deliver (count, size, result) =
        (Queue.dropFirst waiting;
         chunks := !chunks - 1;
         bytes := !bytes - size;
         delivered := !delivered + count;
         SOME result)

      fun next () =
        case Queue.first waiting of
          SOME (position, chunk) =>
            if order = AsTheyCome orelse position = !delivered then deliver chunk else wait ()
        | NONE => wait ()
      and wait () = if advance () then next () else NONE
    in
      next
    end

  fun app (deliver : 'result -> unit) (next : 'result results) : unit =
    case next () of
      SOME result => (deliver result; app deliver next)
    | NONE => ()
end
