(* Lays a placed network out in the memory of its cells. *)
signature INTERNAL_CELLULAR_PLAN =
sig
  type tile =
    {population : int, members : InternalCellularColumn.piece, tile : InternalCellularTile.t}
  type part = {tiles : tile list, traffic : InternalCellularTraffic.share}

  (* The sorts of the pools, and a part for each cell. The wiring is used up. *)
  val make : InternalCellularWiring.t * int -> InternalCellularColumn.storage vector * part list
end

structure InternalCellularPlan :> INTERNAL_CELLULAR_PLAN =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Population = InternalCellularPopulation
  structure Rectangle = InternalCellularRectangle
  structure Tile = InternalCellularTile
  structure Tiling = InternalCellularTiling
  structure Traffic = InternalCellularTraffic
  structure Wiring = InternalCellularWiring

  type tile = {population : int, members : Column.piece, tile : Tile.t}
  type part = {tiles : tile list, traffic : Traffic.share}

  (* A tile, with the place of its outputs. `field` takes room for one more in a pool. *)
  type frame = {population : Population.t, tile : Tiling.tile, stride : int, field : int -> int,
                outputs : Tile.output vector}
  type layout = {wiring : Wiring.t, traffic : Traffic.t, tilings : Tiling.t vector,
                 frames : frame vector vector}

  fun toList items = Vector.foldr op :: [] items

  (* What the shifts read, for the nodes of an area. *)
  fun reach (shifts : Population.shift list, {row, col, rows, cols} : Rectangle.t) : Rectangle.t =
    let fun most by = foldl (fn (shift, sofar) => Int.max (by shift, sofar)) 0 shifts
        val (up, left) = (most (~ o #down), most (~ o #right))
    in
      {row = row - up, col = col - left, rows = up + rows + most #down,
       cols = left + cols + most #right}
    end

  (* Rows this long start on a line of the cache, as does the 8-byte header of a large pool. *)
  val wideRow = 256
  val cacheLine = 64

  fun aligned ({kind, ...} : Column.storage, position) =
    let val width = getOpt (Option.map InternalKind.width kind, 8)
    in position + ~ (8 + width * position) mod cacheLine div width end

  fun frame (traffic, population : Population.t) (tile as {cell, area, ...} : Tiling.tile) : frame =
    let
      val padded =
        reach (Population.allShifts population, Rectangle.ofSize (#rows area, #cols area))
      val isWide = #cols area >= wideRow
      val stride = if isWide then #cols padded + ~ (#cols padded) mod cacheLine else #cols padded
      fun field pool =
        let
          val room = #rows padded * stride + (if isWide then cacheLine else 0)
          val first = Traffic.reserve (traffic, {cell = cell, pool = pool}, room)
                      - #row padded * stride - #col padded
        in
          if isWide then aligned (Vector.sub (Traffic.storages traffic, pool), first) else first
        end
      fun output {port : InternalCellularPort.t, period = _} =
        let val pool = Traffic.pool (traffic, #storage port)
        in {pool = pool, offset = field pool} end
    in
      {population = population, tile = tile, stride = stride, field = field,
       outputs = Vector.map output (#outlets (#face (#nodeType population)))}
    end

  (* Where a rectangle of the grid lies in a field of a frame. *)
  fun pieceOf ({tile = {cell, area, ...}, stride, ...} : frame, offset, part) =
    (cell, Column.Box (Tile.box (stride, offset)
                                (Rectangle.moved (part, (~ (#row area), ~ (#col area))))))

  (* Takes out of the calm rows of a tile those whose shifts reach a part of its margin. *)
  fun disturb (calm, area : Rectangle.t, needed : Rectangle.t, margin : Rectangle.t) =
    let
      val (top, bottom) = !calm
      val up = #row area - #row needed
      val down = #rows needed - #rows area - up
      val first = #row margin - #row area - down
    in
      calm := (if first <= 0 then (Int.max (top, first + down + #rows margin + up), bottom)
               else (top, Int.min (bottom, first)))
    end

  (* The field in which a frame's shifts read a tap. A grid reads its own outputs where they lie, so
     only their margins have to be filled. Anything else is copied to a field of its own. *)
  fun fieldFor ({traffic, tilings, frames, ...} : layout, frame : frame, calm)
               (tap as {population = source, slot, period} : Population.tap) : int =
    let
      val {population, tile = {cell, area, ...}, ...} = frame
      val sources = Vector.sub (frames, source)
      val pool = #pool (Vector.sub (#outputs (Vector.sub (sources, 0)), slot))
      fun offsetIn (frame : frame) = #offset (Vector.sub (#outputs frame, slot))
      val isOwn = source = #number population andalso period = 1
      val offset = if isOwn then offsetIn frame else #field frame pool
      val shifts = List.filter (fn shift => #tap shift = tap) (Population.allShifts population)
      val needed = reach (shifts, area)
      fun fill (part, by as (down, right)) number =
        let
          val giver = Vector.sub (sources, number)
          val shared = valOf (Rectangle.overlap (part, #area (#tile giver)))
          val margin = Rectangle.moved (shared, (~down, ~right))
        in
          if #cell (#tile giver) = cell then () else disturb (calm, area, needed, margin);
          if isOwn andalso by = (0, 0) andalso #area (#tile giver) = area then ()
          else Traffic.add (traffic, {pool = pool, period = period},
                            pieceOf (giver, offsetIn giver, shared),
                            pieceOf (frame, offset, margin))
        end
    in
      app (fn part => app (fill part) (#near (Vector.sub (tilings, source)) (#1 part)))
          (InternalCellularUnits.wrapped (valOf (#grid population), needed));
      offset
    end

  (* The rows of a tile's nodes. *)
  fun slice ({area, members, ...} : Tiling.tile) (rows as {starts, items} : Indices.rows) =
    if Rectangle.area area = Indices.length starts - 1 then SOME rows
    else
      let
        val (own, node) = (Indices.zeros (Rectangle.area area + 1), ref 0)
        fun count i =
          let val (first, stop) = Indices.span (rows, i)
          in
            Indices.update (own, !node + 1, Indices.sub (own, !node) + stop - first);
            node := !node + 1
          end
        val () = Tiling.appRuns members (fn run => Flat.for run count)
        val (taken, at) = (Indices.new (Indices.sub (own, !node)), ref 0)
        fun copy (i, at) = (Indices.update (taken, at, Indices.sub (items, i)); at + 1)
        fun take (first, stop) =
          at := Flat.fold (Indices.sub (starts, first), Indices.sub (starts, stop)) copy (!at)
      in
        if Indices.length taken = 0 then NONE
        else (Tiling.appRuns members take; SOME {starts = own, items = taken})
      end

  (* Its listed channels are still items. *)
  fun tileOf (layout as {wiring, traffic, ...} : layout) (frame : frame) : tile =
    let
      val {population, tile as {area, members, ...}, stride, outputs, ...} = frame
      val (fields, calm) = (ref [], ref (0, #rows area))
      fun fieldOf tap =
        case List.find (fn (known, _) => known = tap) (!fields) of
          SOME (_, offset) => offset
        | NONE => (fields := (tap, fieldFor (layout, frame, calm) tap) :: !fields; fieldOf tap)
      fun regular (shift as {tap, down, right} : Population.shift) =
        {offset = fieldOf tap + down * stride + right,
         valid = Rectangle.moved (Population.served population shift,
                                  (~ (#row area), ~ (#col area)))}
      val listed = Vector.sub (#listed wiring, #number population)
      fun input (slot, {port, ...} : InternalCellularPort.inlet) =
        {pool = Traffic.pool (traffic, #storage port),
         shifts = map regular (Array.sub (#shifts population, slot)),
         listed = Option.mapPartial (slice tile) (Vector.sub (listed, slot))}
      val {face, states = storages, ...} = #nodeType population
      val inputs = Vector.mapi input (#inlets face)
    in
      {population = #number population, members = members,
       tile = {rows = #rows area, cols = #cols area, stride = stride, outputs = outputs,
               inputs = inputs, calm = !calm,
               states = ListPair.map (fn (storage, column) => Column.pack storage (column, members))
                                     (storages, !(#states population))}}
    end

  (* The frame that holds an item, and the item's position there. *)
  fun locate ({wiring as {taps, bases, ...}, tilings, frames, ...} : layout) (item : int) =
    let
      val tap = Wiring.tapOf (wiring, item)
      val {population, slot, period} = Vector.sub (taps, tap)
      val (tile, row, col) =
        #locate (Vector.sub (tilings, population)) (item - Vector.sub (bases, tap))
      val {tile = {cell, ...}, stride, outputs, ...} =
        Vector.sub (Vector.sub (frames, population), tile)
      val {pool, offset} = Vector.sub (outputs, slot)
    in
      {cell = cell, pool = pool, period = period, position = offset + row * stride + col}
    end

  (* Notes in `positions` where a cell finds the items that it needs from one owner. They get
     ghosts, unless they are its own and have no period. *)
  fun route (layout as {traffic, ...} : layout, positions, cell) (owner, items) =
    let
      val lanes = ref []
      fun ghostsOf (pool, period) =
        case List.find (fn (lane, _) => lane = (pool, period)) (!lanes) of
          SOME (_, ghosts) => ghosts
        | NONE => (lanes := ((pool, period), Flat.buffer ()) :: !lanes; ghostsOf (pool, period))
      fun note item =
        let val {pool, period, position, ...} = locate layout item
        in
          Indices.update (positions, item, position);
          if owner = cell andalso period = 1 then () else Flat.push (ghostsOf (pool, period), item)
        end
      fun order ((pool, period), ghosts) =
        let
          val ghosts = Flat.contents ghosts
          val first = Traffic.reserve (traffic, {cell = cell, pool = pool}, Vector.length ghosts)
          fun pick i =
            let val item = Vector.sub (ghosts, i)
            in Indices.sub (positions, item) before Indices.update (positions, item, first + i) end
        in
          Traffic.add (traffic, {pool = pool, period = period},
                       (owner, Column.Picks (Indices.tabulate (Vector.length ghosts, pick))),
                       (cell, Column.run (first, Vector.length ghosts)))
        end
    in
      Indices.app note items;
      app order (!lanes)
    end

  (* Turns the items of listed channels into positions. *)
  fun link (layout as {wiring, ...} : layout, tiles : tile list array) =
    let
      fun itemsOf ({tile, ...} : tile) =
        List.mapPartial (Option.map #items o #listed) (toList (#inputs tile))
      fun reads cell = List.concat (map itemsOf (Array.sub (tiles, cell)))
      val positions = Indices.new (Wiring.items wiring)
      fun translate items =
        Flat.for (0, Indices.length items) (fn i =>
          Indices.update (items, i, Indices.sub (positions, Indices.sub (items, i))))
      fun settle (cell, routes) =
        (app (route (layout, positions, cell)) routes; app translate (reads cell))
    in
      Vector.appi settle
        (InternalNeeds.find {parts = Array.length tiles, items = Wiring.items wiring,
                             owner = #cell o locate layout, reads = reads})
    end

  fun make (wiring as {populations, ...} : Wiring.t, cells : int)
      : Column.storage vector * part list =
    let
      val traffic = Traffic.new cells
      val tilings = Vector.map (fn (units, owner) => Tiling.new (units, owner, cells))
                               (InternalCellularPlacement.place (wiring, cells))
      val frames = Vector.mapi (fn (number, {tiles, ...}) =>
                                  Vector.map (frame (traffic, Vector.sub (populations, number)))
                                             tiles)
                               tilings
      val layout = {wiring = wiring, traffic = traffic, tilings = tilings, frames = frames}
      val tiles = Array.array (cells, [])
      fun add (frame as {tile = {cell, ...}, ...} : frame) =
        Array.update (tiles, cell, tileOf layout frame :: Array.sub (tiles, cell))
    in
      Vector.app (Vector.app add) frames;
      link (layout, tiles);
      (Traffic.storages traffic,
       List.tabulate (cells, fn cell =>
         {tiles = rev (Array.sub (tiles, cell)), traffic = Traffic.share (traffic, cell)}))
    end
end
