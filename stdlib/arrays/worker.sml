(* One cell's run of a plan. Cells meet only where a dependence or a loop's test needs it. *)
signature INTERNAL_WORKER =
sig
  (* Faults are compared by `order`. *)
  type fault = {order : int list, cause : exn, mark : int option, process : int list}

  (* The cause of a fault in a Call: what it raised, with its trace. *)
  exception Called of InternalRuntime.failure

  val earlier : fault option * fault option -> fault option

  type counts = {kept : int, possible : int, exchanges : int}
  datatype 'r outcome = Done of 'r * counts | Faulted of fault option

  type block = {first : int, count : int, values : (InternalBuffer.t * int) list}
  type portion = {first : int, count : int, blocks : (block -> unit) -> unit}

  (* The body for all ranks, each on the cell of its number. Unless `usesResults`, the function may
     be called on one rank though another has a fault. *)
  val body : InternalPlan.t * InternalPlan.results * {usesResults : bool}
             -> (Ranks.t -> portion -> 'r)
             -> Ranks.t -> InternalWindows.block list vector -> 'r outcome
end

structure InternalWorker :> INTERNAL_WORKER =
struct
  structure Buffer = InternalBuffer
  structure Frame = InternalFrame
  structure Memory = InternalMemory
  structure Patches = InternalPatches
  structure Plan = InternalPlan
  structure Tiles = InternalTiles

  type fault = {order : int list, cause : exn, mark : int option, process : int list}
  exception Called of InternalRuntime.failure
  type counts = {kept : int, possible : int, exchanges : int}
  datatype 'r outcome = Done of 'r * counts | Faulted of fault option
  type block = {first : int, count : int, values : (Buffer.t * int) list}
  type portion = {first : int, count : int, blocks : (block -> unit) -> unit}

  fun earlier (SOME one : fault option, SOME other : fault option) : fault option =
        SOME (if List.collate Int.compare (#order other, #order one) = LESS then other else one)
    | earlier (NONE, other) = other
    | earlier (one, NONE) = one

  (* A long Times looks for faults this often. *)
  val turnsBetweenMeetings = 256
  val blockPoints = 8192

  (* Some cell has a fault, and all know it. *)
  exception Stop

  (* A pass with what this cell works out for it once. *)
  type prepared = {patches : Patches.t, rows : int, rowBytes : int}

  (* A cell with a `fault` runs no more kernels, but still gives its rows to others. The cells are
     `inDoubt` if any may have one. `clock` counts the steps, alike on all. *)
  type t =
    {plan : Plan.t, memory : Memory.t, link : InternalWindows.link,
     news : (bool * bool) Ranks.topic, prepared : prepared option array,
     fault : fault option ref, inDoubt : bool ref, flagged : bool ref, clock : int ref,
     kept : int ref, possible : int ref, exchanges : int ref}

  fun add (counter, more) = counter := !counter + more
  fun boxOf ({link = (rank, _), ...} : t) frame = Frame.box (frame, Ranks.id rank)

  fun note ({fault, clock, ...} : t) (order, {cause, mark}, process) =
    fault := earlier (!fault, SOME {order = !clock :: order, cause = cause, mark = mark,
                                    process = process})

  (* Gives whether any cell has flagged. *)
  fun meet ({memory, link = (rank, _), news, fault, inDoubt, flagged, kept, ...} : t) : bool =
    let
      val () = Tiles.flush (Memory.tiles memory)
      fun either ((a, b), (c, d)) = (a orelse c, b orelse d)
      val (anyFault, anyFlag) = Ranks.allReduce (rank, news) either (isSome (!fault), !flagged)
    in
      add (kept, 1);
      inDoubt := false;
      flagged := false;
      if anyFault then raise Stop else anyFlag
    end

  fun makeSure (worker : t) = if !(#inDoubt worker) then ignore (meet worker) else ()

  fun bytesPerPoint ({arrays, windows, ...} : Plan.t, views) =
    let
      fun ofArray ({window, ...} : Plan.access, copy) =
        let val array = #array (Vector.sub (windows, window))
        in [(~1 - 2 * array - copy, InternalArray.kind (Vector.sub (arrays, array)))]
        end
      fun buffer (Plan.Element access) = ofArray (access, 0)
        | buffer (Plan.Spare access) = ofArray (access, 1)
        | buffer (Plan.Slot {number, kind, ...}) = [(number, kind)]
        | buffer _ = []
      fun compare ((one, _), (other, _)) = Int.compare (one, other)
      val mentioned = Vector.foldl (fn (view, all) => buffer view @ all) [] views
      val buffers = ListMergeSort.uniqueSort compare mentioned
    in
      foldl (fn ((_, kind), sum) => sum + InternalKind.width kind) 0 buffers
    end

  fun prepare (worker as {plan, memory, ...} : t) ({frame, views, ...} : Plan.pass) : prepared =
    let
      val row = InternalAxes.replace (map #count (#ranges frame), #axis frame, 1)
    in
      {patches = Memory.patches memory frame views,
       rows = #count (List.nth (boxOf worker frame, #axis frame)),
       rowBytes = bytesPerPoint (plan, views) * InternalAxes.product row}
    end

  (* What is used only once is not kept. *)
  fun recall (worker as {prepared, ...} : t) (pass as {number, ...} : Plan.pass, inLoop) =
    case Array.sub (prepared, number) of
      SOME known => known
    | NONE =>
        let val made = prepare worker pass
        in if inLoop then Array.update (prepared, number, SOME made) else (); made
        end

  fun runRows (worker : t) ({kernel, sites, ...} : Plan.pass, patches, bindings) rows =
    let
      val {faults, flagged} = Patches.run (patches, kernel, bindings) rows
      fun report {turn, site, process} =
        note worker (turn :: site :: process, Vector.sub (sites, site), process)
    in
      app report faults;
      if flagged then #flagged worker := true else ()
    end

  fun compute (worker as {memory, fault, ...} : t)
              (pass as {frame, kernel, radius, ...} : Plan.pass, inLoop) =
    let
      val {patches, rows, rowBytes} = recall worker (pass, inLoop)
      val {bindings, exchange, moved} = Memory.begin memory pass
      fun run rows = if isSome (!fault) then () else runRows worker (pass, patches, bindings) rows
    in
      add (#possible worker, #barriers pass);
      add (#exchanges worker, moved);
      case radius of
        SOME radius =>
          Tiles.add (Memory.tiles memory) {frame = frame, rows = rows}
                    {exchange = exchange, run = run, radius = radius, rowBytes = rowBytes}
      | NONE => (Tiles.flush (Memory.tiles memory); exchange (); run (0, rows));
      if InternalKernel.canFault kernel then #inDoubt worker := true else ()
    end

  fun batchOf (worker as {plan, memory, link, kept, ...} : t)
              ({frame, array, addresses, values, isLocal} : Plan.route) : InternalRoutes.batch =
    (if isLocal then () else (makeSure worker; add (kept, 1));
     {link = if isLocal then NONE else SOME link, piece = Memory.piece memory array,
      kind = InternalArray.kind (Vector.sub (#arrays plan, array)),
      addresses = if isSome (!(#fault worker)) then Buffer.new (InternalKind.Int, 0)
                  else Memory.slot memory frame addresses,
      values = Memory.slot memory frame values})

  fun send (worker as {plan, link = (rank, _), ...} : t)
           (route : Plan.route, risk : {mayConflict : bool}) =
    let
      val array = Vector.sub (#arrays plan, #array route)
      fun conflict position =
        let
          fun whole extent = {first = 0, step = 1, count = extent}
          val all = map whole (InternalArray.shape array)
          val rows = InternalCut.part (InternalArray.cut array, Ranks.id rank)
          val piece = InternalAxes.replace (all, InternalArray.axis array, rows)
          val element = Frame.process (piece, position)
        in
          note worker (element, {cause = Plan.Conflict element, mark = NONE}, [])
        end
    in
      Option.app conflict (InternalRoutes.send (batchOf worker route, risk));
      if #mayConflict risk then #inDoubt worker := true else ()
    end

  (* The function may read any element, so all cells finish before and after it. *)
  fun invoke (worker as {memory, ...} : t) (frame, {call, inputs, mask, into, mark}) =
    let
      val () = (Memory.publish memory; ignore (meet worker))
      val (box, slot) = (boxOf worker frame, Memory.slot memory frame)
      val (count, at) = (Frame.volume box, ref 0)
      fun each (apply, isActive) point =
        if point = count then ()
        else (if isActive point then (at := point; apply point) else ();
              each (apply, isActive) (point + 1))
      fun all apply =
        case Option.map slot mask of
          SOME mask => each (apply, fn point => Buffer.bool (mask, point)) 0
        | NONE => each (apply, fn _ => true) 0
    in
      if count = 0 then ()
      else all (call (map slot inputs, slot into))
           handle cause =>
             let val failure = Called (InternalRuntime.capture cause)
                 val process = Frame.process (box, !at)
             in note worker (process, {cause = failure, mark = mark}, process)
             end;
      add (#possible worker, 2);
      ignore (meet worker)
    end

  fun perform (worker : t, inLoop) (step : Plan.step) : unit =
    (add (#clock worker, 1);
     case step of
       Plan.Compute pass => compute worker (pass, inLoop)
     | Plan.Fetch route => (add (#possible worker, 1); InternalRoutes.fetch (batchOf worker route))
     | Plan.Send route => send worker route
     | Plan.Invoke invocation => invoke worker invocation
     | Plan.Keep slots => Memory.keepSlots (#memory worker) slots
     | Plan.While body => while meet worker do app (perform (worker, true)) body
     | Plan.Times (turns, body) =>
         let
           fun repeat left =
             if left = 0 then ()
             else (app (perform (worker, true)) body;
                   if left mod turnsBetweenMeetings = 0 then makeSure worker else ();
                   repeat (left - 1))
         in
           repeat turns
         end)

  fun portionOf (worker as {memory, fault, ...} : t)
                ({frame, pass, sources} : Plan.results) : portion =
    let
      val box = boxOf worker frame
      val {first = firstRow, count = rows, ...} = List.nth (box, #axis frame)
      val width = Frame.volume (List.drop (box, #axis frame + 1))
      val first = (firstRow + #shift frame) * width
      val tile = Int.min (rows, Int.max (1, blockPoints div Int.max (1, width)))

      fun bufferOf (Plan.Piece array) = Memory.piece memory array
        | bufferOf (Plan.Block (slot as {kind, ...})) =
            let val buffer = Buffer.new (kind, tile * width)
            in Memory.setSlot memory (slot, buffer); buffer
            end
      val buffers = map bufferOf sources
      fun value row (Plan.Piece _, buffer) = (buffer, row * width)
        | value _ (Plan.Block _, buffer) = (buffer, 0)

      fun filler (pass as {views, writes, ...} : Plan.pass) =
        let
          val {patches, ...} = prepare worker pass
          val {bindings, exchange, moved} = Memory.begin memory pass
          fun bind row (number, binding as {own, ghosts, ...}) =
            if List.exists (fn view => view = Vector.sub (views, number)) writes
            then {own = own, ghosts = ghosts, skipped = row * width} else binding
        in
          exchange ();
          add (#exchanges worker, moved);
          fn rows => runRows worker (pass, patches, Vector.mapi (bind (#1 rows)) bindings) rows
        end
      val fill = case pass of SOME pass => filler pass | NONE => ignore

      fun blocks visit =
        let
          fun from row =
            if row >= rows orelse Frame.volume box = 0 then ()
            else
              let val past = Int.min (rows, row + tile)
              in
                fill (row, past);
                if isSome (!fault) then ()
                else visit {first = first + row * width, count = (past - row) * width,
                            values = ListPair.map (value row) (sources, buffers)};
                from past
              end
          fun canFault ({kernel, ...} : Plan.pass) = InternalKernel.canFault kernel
        in
          from 0;
          if getOpt (Option.map canFault pass, false) then ignore (meet worker) else ()
        end
    in
      {first = first, count = Frame.volume box, blocks = blocks}
    end

  fun body (plan : Plan.t, results : Plan.results, {usesResults : bool})
           (consumer : Ranks.t -> portion -> 'r) =
    let
      val (rows, news) = (Ranks.topic (), Ranks.topic ())
      fun work (worker as {memory, fault, kept, possible, exchanges, ...} : t) rank =
        let
          val () = app (perform (worker, false)) (#steps plan)
          val () = Memory.publish memory
          val () = if usesResults then makeSure worker else ()
          val answer = consumer rank (portionOf worker results)
        in
          if isSome (!fault) then Faulted (!fault)
          else Done (answer, {kept = !kept, possible = !possible, exchanges = !exchanges})
        end
        handle Stop => Faulted (!fault)
    in
      fn rank => fn gifts =>
        work {plan = plan, link = (rank, rows), news = news,
              memory = Memory.new {plan = plan, link = (rank, rows), gifts = gifts},
              prepared = Array.array (#passes plan, NONE), fault = ref NONE, inDoubt = ref false,
              flagged = ref false, clock = ref 0, kept = ref 0, possible = ref 0, exchanges = ref 0}
             rank
    end
end
