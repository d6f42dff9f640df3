(* Joins the units of one population that share a cell into tiles. *)
signature INTERNAL_CELLULAR_TILING =
sig
  (* `members` is where a tile's nodes are among all. `area` is its place in a grid, or else a
     row. *)
  type tile =
    {cell : int, area : InternalCellularRectangle.t, members : InternalCellularColumn.piece}

  (* `locate` gives a node's tile, and its row and column there. `near` gives the tiles of a grid
     that overlap a rectangle. *)
  type t = {tiles : tile vector, locate : int -> int * int * int,
            near : InternalCellularRectangle.t -> int list}

  val new : InternalCellularUnits.t * (int -> int) * int -> t

  (* The numbers `first, stop` of each run of a tile's nodes, in order. *)
  val appRuns : InternalCellularColumn.piece -> (int * int -> unit) -> unit
end

structure InternalCellularTiling :> INTERNAL_CELLULAR_TILING =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Rectangle = InternalCellularRectangle
  structure Units = InternalCellularUnits

  type tile = {cell : int, area : Rectangle.t, members : Column.piece}
  type t = {tiles : tile vector, locate : int -> int * int * int, near : Rectangle.t -> int list}

  fun appRuns (Column.Picks nodes : Column.piece) (visit : int * int -> unit) : unit =
        Indices.app (fn node => visit (node, node + 1)) nodes
    | appRuns (Column.Box {offset, stride, rows, cols}) visit =
        Flat.for (0, rows) (fn row => visit (offset + row * stride, offset + row * stride + cols))

  fun ofNodes (count, owner, cells) : t =
    let
      val owners = Indices.tabulate (count, owner)
      val byCell = Indices.rows (cells, fn report =>
        Flat.for (0, count) (fn node => report (Indices.sub (owners, node), node)))
      val used = Flat.select cells (fn cell => op < (Indices.span (byCell, cell)))
      val places = Indices.new count
      fun tile (number, cell) =
        let
          val (first, stop) = Indices.span (byCell, cell)
          fun take i =
            let val node = Indices.sub (#items byCell, first + i)
            in Indices.update (owners, node, number); Indices.update (places, node, i); node end
        in
          {cell = cell, area = Rectangle.ofSize (1, stop - first),
           members = Column.Picks (Indices.tabulate (stop - first, take))}
        end
    in
      {tiles = Vector.mapi tile used, near = fn _ => [],
       locate = fn node => (Indices.sub (owners, node), 0, Indices.sub (places, node))}
    end

  (* Each tile starts at the first free block, and takes all that it can across, and then down. *)
  fun ofBlocks (units, bands, strips, cols, owner) : t =
    let
      val tileOf = Array.array (bands * strips, ~1)
      val tiles = Flat.buffer ()
      fun claim unit =
        let
          val cell = owner unit
          fun fits other = Array.sub (tileOf, other) < 0 andalso owner other = cell
          fun widen n =
            if unit mod strips + n < strips andalso fits (unit + n) then widen (n + 1) else n
          val width = widen 1
          fun deepen first =
            if first < bands * strips andalso Flat.all (first, first + width) fits then
              (Flat.for (first, first + width) (fn i => Array.update (tileOf, i, Flat.count tiles));
               deepen (first + strips))
            else first - strips + width - 1
          val (first, last) = (Units.rectangle (units, unit), Units.rectangle (units, deepen unit))
          val area =
            {row = #row first, col = #col first, rows = #row last + #rows last - #row first,
                      cols = #col last + #cols last - #col first}
        in
          Flat.push (tiles, {cell = cell, area = area,
                             members = Column.Box (InternalCellularTile.box (cols, 0) area)})
        end
      val () = Flat.for (0, bands * strips) (fn unit =>
        if Array.sub (tileOf, unit) < 0 then claim unit else ())
      val tiles : tile vector = Flat.contents tiles

      fun locate node =
        let val tile = Array.sub (tileOf, Units.unitOf (units, node))
            val {row, col, ...} = #area (Vector.sub (tiles, tile))
        in (tile, node div cols - row, node mod cols - col) end
      fun near area =
        let val found = ref IntRedBlackSet.empty
        in
          Units.appOverlaps (units, area) (fn (unit, _) =>
            found := IntRedBlackSet.add (!found, Array.sub (tileOf, unit)));
          IntRedBlackSet.listItems (!found)
        end
    in
      {tiles = tiles, locate = locate, near = near}
    end

  fun new (units : Units.t, owner : int -> int, cells : int) : t =
    case units of
      Units.Blocks {down, across, cols} =>
        ofBlocks (units, Units.spans down, Units.spans across, cols, owner)
    | Units.Nodes count =>
        if cells > 1 orelse count = 0 then ofNodes (count, owner, cells)
        else {tiles = #[{cell = 0, area = Rectangle.ofSize (1, count),
                         members = Column.run (0, count)}],
              locate = fn node => (0, 0, node), near = fn _ => []}
end
