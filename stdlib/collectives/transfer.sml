structure InternalTransfer :> INTERNAL_TRANSFER =
struct
  structure Axes = InternalAxes
  structure Array = InternalArray
  structure Backlog = InternalBacklog
  structure Boxes = InternalBoxes
  structure Buffer = InternalBuffer
  structure Kind = InternalKind
  structure Moves = InternalMoves

  type box = Boxes.t
  type run = {first : int, count : int}

  (* What crosses in one message stays in the cache while it is copied. *)
  val slabBytes : int = 192 * 1024

  fun whole (array : Array.t) : box = Boxes.whole (Array.shape array)

  fun check (array, box) =
    let
      fun isWithin (extent, {first, step, count}) =
        step >= 1 andalso first >= 0 andalso
        (if count > 0 then first < extent andalso count - 1 <= (extent - 1 - first) div step
         else count = 0 andalso first <= extent)
    in
      if ListPair.allEq isWithin (Array.shape array, box) then () else raise Subscript
    end

  fun extract kind (view, extents) =
    let val buffer = Buffer.new (kind, Axes.product extents)
    in
      Moves.copy kind {from = view, into = Moves.dense ((buffer, 0), extents), extents = extents};
      buffer
    end

  fun insert kind (buffer, view, extents) =
    Moves.copy kind {from = Moves.dense ((buffer, 0), extents), into = view, extents = extents}

  (* `theirs` gives a view of the piece, on its cell. *)
  type part = {cell : int, ours : Moves.view, theirs : unit -> Moves.view, extents : int list}

  (* A step matters only between two points, and a great one would overflow in a stride. *)
  fun tidy (run as {first, count, ...}) =
    if count > 1 then run else {first = first, step = 1, count = count}

  fun eachPart (array, box, view) {here : part -> unit, there : part -> unit} =
    let
      fun visit {cell, points, elements} =
        let
          val (ours, extents) = (Moves.narrow (view, points), Boxes.extents points)
          fun theirs () = Moves.narrow (Boxes.piece array, elements)
          fun slab (_, box) =
            there {cell = cell, ours = Moves.narrow (ours, box), extents = Boxes.extents box,
                   theirs = fn () => Moves.narrow (theirs (), box)}
        in
          if Cell.self () = SOME cell
          then here {cell = cell, ours = ours, theirs = theirs, extents = extents}
          else Boxes.eachRun {count = Axes.product extents,
                              size = slabBytes div Kind.width (Array.kind array)}
                             (fn run => app slab (Boxes.ofRun (extents, run)))
        end
    in
      check (array, box);
      app visit (Boxes.shares (array, map tidy box))
    end

  fun get (backlog : Backlog.t) (request as (array, _, _) : Array.t * box * Moves.view) : unit =
    let
      val kind = Array.kind array
      fun here ({ours, theirs, extents, ...} : part) =
        Moves.copy kind {from = theirs (), into = ours, extents = extents}
      fun there {cell, ours, theirs, extents} =
        let val reader = Process.on cell Process.spawn (fn () => extract kind (theirs (), extents))
        in
          Backlog.add backlog (Axes.product extents * Kind.width kind,
                               fn () => insert kind (Process.result reader, ours, extents))
        end
    in
      eachPart request {here = here, there = there}
    end

  fun put (backlog : Backlog.t) (request as (array, _, _) : Array.t * box * Moves.view) : unit =
    let
      val kind = Array.kind array
      fun here ({ours, theirs, extents, ...} : part) =
        Moves.copy kind {from = ours, into = theirs (), extents = extents}
      fun there {cell, ours, theirs, extents} =
        let
          val isAll = #offset ours = 0 andalso #strides ours = Axes.strides extents andalso
                      Buffer.length (kind, #buffer ours) = Axes.product extents
          val slab = if isAll then #buffer ours else extract kind (ours, extents)
          val writer =
            Process.on cell Process.spawn (fn () => insert kind (slab, theirs (), extents))
        in
          Backlog.add backlog (Axes.product extents * Kind.width kind,
                               fn () => Process.result writer)
        end
    in
      eachPart request {here = here, there = there}
    end

  fun read (array : Array.t, box : box) : Buffer.t =
    let
      val extents = (check (array, box); Boxes.extents box)
      val buffer = Buffer.new (Array.kind array, Axes.product extents)
    in
      Backlog.within (fn backlog => get backlog (array, box, Moves.dense ((buffer, 0), extents)));
      buffer
    end

  fun write (array : Array.t, box : box, buffer : Buffer.t) : unit =
    let val extents = (check (array, box); Boxes.extents box)
    in
      if Buffer.length (Array.kind array, buffer) <> Axes.product extents then raise Size
      else Backlog.within (fn backlog =>
             put backlog (array, box, Moves.dense ((buffer, 0), extents)))
    end

  fun alongRun move (array, run : run, place) =
    app (fn (first, box) =>
           move (array, box,
                 Moves.dense (Moves.advance (first - #first run) place, Boxes.extents box)))
        (Boxes.ofRun (Array.shape array, run))

  fun readRun (array : Array.t, run : run) : Buffer.t =
    let val buffer = Buffer.new (Array.kind array, #count run)
    in Backlog.within (fn backlog => alongRun (get backlog) (array, run, (buffer, 0))); buffer
    end

  fun putRun (backlog : Backlog.t) : Array.t * run * Moves.place -> unit = alongRun (put backlog)

  fun values (request as (domain, _, terms)
              : InternalStatement.range list * InternalStatement.t * InternalTerm.t list)
      : Buffer.t list =
    let
      val kinds = map InternalTerm.kind terms
      fun allocate count = map (fn kind => (kind, Buffer.new (kind, count))) kinds
      fun append (buffers, origin) ({first, count, values} : InternalEngine.block) =
        ListPair.app (fn ((kind, into), (from, position)) =>
                        Buffer.copy kind {from = from, first = position, count = count, into = into,
                                          at = first - origin})
                     (buffers, values)
      fun collect _ ({first, count, blocks} : InternalEngine.portion) : InternalEngine.block =
        let val buffers = allocate count
        in
          blocks (append (buffers, first));
          {first = first, count = count, values = map (fn (_, buffer) => (buffer, 0)) buffers}
        end
    in
      case InternalEngine.consume request collect of
        [{values, ...}] => map #1 values
      | portions =>
          let val buffers = allocate (Axes.product (map #count domain))
          in app (append (buffers, 0)) portions; map #2 buffers
          end
    end
end
