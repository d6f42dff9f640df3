(* The units in which a population is placed: single nodes, or the blocks of a grid. *)
signature INTERNAL_CELLULAR_UNITS =
sig
  (* One axis in spans. `cuts` has the start of each, and then the extent. *)
  type axis = {cuts : int vector, spanOf : int -> int}
  val spans : axis -> int

  (* Blocks are numbered row by row. *)
  datatype t = Nodes of int | Blocks of {down : axis, across : axis, cols : int}

  (* A grid gets about `few` blocks or more, and up to `many` where that leaves its rows whole. If
     pins are given, they are the same throughout a block. *)
  val cut : InternalCellularPopulation.t * {few : int, many : int, pins : (int -> int) option} -> t

  val count : t -> int
  val unitOf : t * int -> int
  val rectangle : t * int -> InternalCellularRectangle.t

  (* Each unit that a rectangle of a grid overlaps, with the area. *)
  val appOverlaps : t * InternalCellularRectangle.t -> (int * int -> unit) -> unit

  (* The parts of the grid that a rectangle covers once it is wrapped, each with how far it
     moved. *)
  val wrapped : InternalCellularPopulation.grid * InternalCellularRectangle.t
                -> (InternalCellularRectangle.t * (int * int)) list
end

structure InternalCellularUnits :> INTERNAL_CELLULAR_UNITS =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Population = InternalCellularPopulation
  structure Rectangle = InternalCellularRectangle

  type axis = {cuts : int vector, spanOf : int -> int}
  fun spans ({cuts, ...} : axis) : int = Vector.length cuts - 1

  datatype t = Nodes of int | Blocks of {down : axis, across : axis, cols : int}

  fun axis (extent, wanted, isForced) : axis =
    let
      val count = Int.max (1, Int.min (extent, wanted))
      fun isCut i =
        i = 0 orelse i = extent orelse i * count div extent > (i - 1) * count div extent
        orelse isForced i
      val cuts = Flat.select (extent + 1) isCut
      val table = Indices.new extent
    in
      Flat.for (0, Vector.length cuts - 1) (fn span =>
        Flat.for (Flat.span (cuts, span)) (fn i => Indices.update (table, i, span)));
      {cuts = cuts, spanOf = fn i => Indices.sub (table, i)}
    end

  fun cut ({grid = NONE, count, ...} : Population.t, _) : t = Nodes (!count)
    | cut ({grid = SOME {rows, cols, ...}, ...}, {few : int, many : int, pins}) =
        let
          fun differs (count, step, back) first =
            case pins of
              NONE => false
            | SOME (pin : int -> int) =>
                not (Flat.all (0, count) (fn i =>
                       pin (first + i * step) = pin (first + i * step - back)))
        in
          Blocks {down = axis (rows, Int.max (few, many),
                               fn row => differs (cols, 1, cols) (row * cols)),
                  across = axis (cols, few div rows, differs (rows, cols, 1)), cols = cols}
        end

  fun count (Nodes count : t) : int = count
    | count (Blocks {down, across, ...}) = spans down * spans across

  fun unitOf (Nodes _ : t, node : int) : int = node
    | unitOf (Blocks {down, across, cols}, node) =
        #spanOf down (node div cols) * spans across + #spanOf across (node mod cols)

  fun rectangle (Nodes _ : t, unit : int) : Rectangle.t = {row = 0, col = unit, rows = 1, cols = 1}
    | rectangle (Blocks {down, across, ...}, unit) =
        let val (row, below) = Flat.span (#cuts down, unit div spans across)
            val (col, beyond) = Flat.span (#cuts across, unit mod spans across)
        in {row = row, col = col, rows = below - row, cols = beyond - col} end

  fun appOverlaps (Nodes _ : t, {col, cols, ...} : Rectangle.t) (visit : int * int -> unit) : unit =
        Flat.for (col, col + cols) (fn node => visit (node, 1))
    | appOverlaps (units as Blocks {down, across, ...}, area as {row, col, rows, cols}) visit =
        Flat.for (#spanOf down row, #spanOf down (row + rows - 1) + 1) (fn band =>
          Flat.for (#spanOf across col, #spanOf across (col + cols - 1) + 1) (fn strip =>
            let val unit = band * spans across + strip
            in visit (unit,
                      Rectangle.area (valOf (Rectangle.overlap (area, rectangle (units, unit)))))
            end))

  fun wrapped ({rows, cols, wrap} : Population.grid, area : Rectangle.t)
      : (Rectangle.t * (int * int)) list =
    let
      fun turns (wraps, extent) = if wraps then [0, extent, ~extent] else [0]
      fun part by =
        Option.map (fn found => (found, by))
                   (Rectangle.overlap (Rectangle.moved (area, by), Rectangle.ofSize (rows, cols)))
      fun band down =
        List.mapPartial (fn right => part (down, right)) (turns (wrap <> Population.Plane, cols))
    in
      List.concat (map band (turns (wrap = Population.Torus, rows)))
    end
end
