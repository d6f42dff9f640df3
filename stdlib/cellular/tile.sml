(* A tile is some nodes of one type on one cell: a rectangle of a grid, or else one row.

   A cell has two pools for each sort of value, which are read and written by turns. Each output of
   a tile is a rectangle in a pool, with a margin for the neighbours' values. So a regular channel
   is only an offset, and any other is a position in the pool. *)
signature INTERNAL_CELLULAR_TILE =
sig
  type rectangle = InternalCellularRectangle.t

  (* Offsets are those for the tile's first node, and rows are `stride` apart in the pools. A shift
     serves the nodes that are within `valid`. States have no margin. In the rows from the first of
     `calm` up to the second, no shift reads what comes from another cell. *)
  type input = {pool : int, shifts : {offset : int, valid : rectangle} list,
                listed : InternalIndices.rows option}
  type output = {pool : int, offset : int}
  type t = {rows : int, cols : int, stride : int, states : InternalBuffer.t list, calm : int * int,
            inputs : input vector, outputs : output vector}

  (* The two sets of pools. Superstep s + 1 reads set s mod 2. *)
  type pools = InternalBuffer.t vector vector
  val pool : pools * int * int -> InternalBuffer.t

  (* A tile at work. Each function is given the number of the set of pools that is to be read next.
     `early` takes the steps of the calm regions, which need not wait for messages, and `late` the
     rest. `states` gives those from `first` up to `stop`, row by row, in columns of their own. *)
  type engine =
    {early : int -> unit, late : int -> unit, states : int -> int * int -> InternalBuffer.t list}

  (* Where a rectangle lies, if rows are that far apart and the first node is at that offset. *)
  val box : int * int -> rectangle -> InternalCellularColumn.box

  (* Within a region, the same shifts serve all nodes. It says whether any has a listed channel.
     The calm ones are given apart, and first. *)
  val regions : t -> (rectangle * bool) list * (rectangle * bool) list
  val shifts : t * rectangle -> input -> int list

  (* A region in pieces that fit the cache, each one node high or wide. *)
  val lines : rectangle -> rectangle list

  (* From one node of a line to the next, where rows are that far apart. *)
  val along : int * rectangle -> int

  (* Makes one input ready for lines. For each of those and each set of pools, it then gives where
     the nodes read, and what must be done first if anything. *)
  type supply = {window : InternalCellularPort.window, fill : (unit -> unit) option}
  val supplier : t * pools -> InternalCellularPort.inlet * input -> rectangle -> supply vector
end

structure InternalCellularTile :> INTERNAL_CELLULAR_TILE =
struct
  structure Column = InternalCellularColumn
  structure Delivery = InternalCellularDelivery
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Port = InternalCellularPort
  structure Rectangle = InternalCellularRectangle

  type rectangle = Rectangle.t
  type input = {pool : int, shifts : {offset : int, valid : rectangle} list,
                listed : Indices.rows option}
  type output = {pool : int, offset : int}
  type t = {rows : int, cols : int, stride : int, states : Column.t list, inputs : input vector,
            outputs : output vector, calm : int * int}

  type pools = Column.t vector vector
  fun pool (pools : pools, set : int, number : int) : Column.t =
    Vector.sub (Vector.sub (pools, set), number)

  type engine =
    {early : int -> unit, late : int -> unit, states : int -> int * int -> Column.t list}

  fun box (stride : int, offset : int) ({row, col, rows, cols} : rectangle) : Column.box =
    {offset = offset + row * stride + col, stride = stride, rows = rows, cols = cols}

  fun regions (tile as {inputs, calm = (top, bottom), ...} : t)
      : (rectangle * bool) list * (rectangle * bool) list =
    let
      val calm = {row = top, col = 0, rows = Int.max (0, bottom - top), cols = #cols tile}
      val cutters =
        Vector.foldr (fn ({shifts, ...}, rest) => map #valid shifts @ rest) [calm] inputs
      val lists = List.mapPartial #listed (Vector.foldr op :: [] inputs)
      fun split ({row, col, rows, cols} : rectangle) =
        let
          fun isListed r =
            let val first = r * #cols tile + col
                fun has {starts, items = _} =
                  Indices.sub (starts, first) < Indices.sub (starts, first + cols)
            in List.exists has lists end
          fun band (first, r, listed) =
            if r < row + rows andalso isListed r = listed then band (first, r + 1, listed)
            else ({row = first, col = col, rows = r - first, cols = cols}, listed)
                 :: (if r < row + rows then band (r, r + 1, not listed) else [])
        in
          band (row, row + 1, isListed row)
        end
      val whole = Rectangle.ofSize (#rows tile, #cols tile)
    in
      List.partition (fn (region, listed) => not listed andalso Rectangle.contains (calm, region))
                     (List.concat (map split (Rectangle.regions (whole, cutters))))
    end

  fun shifts (tile : t, region : rectangle) ({shifts, ...} : input) : int list =
    List.mapPartial (fn {offset, valid} =>
                       if Rectangle.contains (valid, region)
                       then SOME (#offset (box (#stride tile, offset) region))
                       else NONE)
                    shifts

  val longestLine = 2048
  val shortestRow = 16

  fun lines ({row, col, rows, cols} : rectangle) : rectangle list =
    let
      fun cut (length, piece) =
        List.tabulate ((length + longestLine - 1) div longestLine, fn k =>
          piece (k * longestLine, Int.min (longestLine, length - k * longestLine)))
      fun ofRow r = cut (cols, fn (c, n) => {row = row + r, col = col + c, rows = 1, cols = n})
      fun ofColumn c = cut (rows, fn (r, n) => {row = row + r, col = col + c, rows = n, cols = 1})
    in
      List.concat (if cols >= Int.min (rows, shortestRow) then List.tabulate (rows, ofRow)
                   else List.tabulate (cols, ofColumn))
    end

  fun along (stride : int, line : rectangle) : int = if #rows line > 1 then stride else 1

  (* Nodes with more channels than this are left in their order. *)
  val mostSorted = 63

  (* The nodes go by their number of channels, so that the processor can foresee the loops. *)
  fun series (rows as {items, ...} : Indices.rows, first, step, count) : Indices.t * bool =
    let
      fun degree i =
        let val (start, stop) = Indices.span (rows, first + i * step) in stop - start end
      val places = Array.array (mostSorted + 1, 0)
      fun reserve i =
        let val class = Int.min (degree i, mostSorted)
            val at = Array.sub (places, class)
        in Array.update (places, class, at + Delivery.room (degree i)); at end
      val () = Flat.for (0, count) (ignore o reserve)
      val complete = Array.sub (places, 0) = 0
      fun accumulate (class, at) =
        at + Array.sub (places, class) before Array.update (places, class, at)
      val listed = Indices.new (Flat.fold (1, mostSorted + 1) accumulate 0)
      fun write i =
        let val at = reserve i
            val (start, stop) = Indices.span (rows, first + i * step)
        in
          Indices.update (listed, at, i);
          Indices.update (listed, at + 1, stop - start);
          Flat.for (0, stop - start) (fn k =>
            Indices.update (listed, at + 2 + Delivery.place (k, stop - start),
                            Indices.sub (items, start + k)))
        end
    in
      Flat.for (0, count) (fn i => if degree i > 0 then write i else ());
      (listed, complete)
    end

  (* The one position that each node of a line reads, if that is how it is. *)
  fun singles (rows : Indices.rows, first, step, count) : Indices.t option =
    let fun span i = Indices.span (rows, first + i * step)
    in
      if Flat.all (0, count) (fn i => #2 (span i) - #1 (span i) = 1)
      then SOME (Indices.tabulate (count, fn i => Indices.sub (#items rows, #1 (span i))))
      else NONE
    end

  (* How the nodes of a line get an input. *)
  datatype way = Initial | InPlace of {offset : int, stride : int} | Picked of Indices.t
               | Delivered of Delivery.feed

  (* Channels that were connected one by one are often regular all the same. *)
  fun ofSingles positions : way =
    let
      val (count, offset) = (Indices.length positions, Indices.sub (positions, 0))
      val stride = if count > 1 then Indices.sub (positions, 1) - offset else 1
    in
      if Flat.all (0, count) (fn i => Indices.sub (positions, i) = offset + i * stride)
      then InPlace {offset = offset, stride = stride}
      else Picked positions
    end

  fun wayOf (tile : t, isSet, input : input, line) : way =
    let
      val (count, stride) = (Rectangle.area line, along (#stride tile, line))
      val shifts = shifts (tile, line) input
      fun within rows = (rows, #offset (box (#cols tile, 0) line), along (#cols tile, line), count)
      val rows = Option.map within (#listed input)
      fun general () =
        let val (listed, complete) = case rows of SOME rows => series rows
                                                | NONE => (Indices.new 0, false)
        in
          case (shifts, Indices.length listed, isSet) of
            ([], 0, _) => Initial
          | ([shift], 0, false) => InPlace {offset = shift, stride = stride}
          | _ => Delivered {count = count, stride = stride, shifts = shifts, listed = listed,
                            complete = complete}
        end
    in
      case if isSet orelse not (null shifts) then NONE else Option.mapPartial singles rows of
        SOME positions => ofSingles positions
      | NONE => general ()
    end

  type supply = {window : Port.window, fill : (unit -> unit) option}

  fun supplier (tile : t, pools : pools)
               ({manner, deliver, reading, initial, ...} : Port.inlet, input : input)
      : rectangle -> supply vector =
    let
      val stage = #new reading (Int.min (longestLine, Int.max (#rows tile, #cols tile)))
      fun supply (way, count) set : supply =
        let
          val pool = pool (pools, set, #pool input)
          fun window (column, offset, stride) =
            {column = column, offset = offset, stride = stride, count = count}
          fun staged fill = {window = window (stage, 0, 1), fill = SOME fill}
          fun spread stride = Column.Box {offset = 0, stride = stride, rows = count, cols = 1}
          fun prime ({complete, shifts, ...} : Delivery.feed) =
            if complete orelse not (null shifts) then ()
            else #move reading ((valOf initial, spread 0), (stage, spread 1))
        in
          case way of
            Initial => {window = window (valOf initial, 0, 0), fill = NONE}
          | InPlace {offset, stride} => {window = window (pool, offset, stride), fill = NONE}
          | Picked positions =>
              staged (fn () =>
                #move reading ((pool, Column.Picks positions), (stage, Column.run (0, count))))
          | Delivered feed =>
              staged (fn () => (prime feed; deliver {pool = pool, feed = feed, stage = stage}))
        end
    in
      fn line =>
        Vector.tabulate (2, supply (wayOf (tile, manner = Port.Set, input, line),
                                    Rectangle.area line))
    end
end
