(* Chooses a cell for each node: where it is pinned, or else by METIS. *)
signature INTERNAL_CELLULAR_PLACEMENT =
sig
  (* For each population, its units and the cell of each. One with no step has no units. *)
  val place : InternalCellularWiring.t * int -> (InternalCellularUnits.t * (int -> int)) vector
end

structure InternalCellularPlacement :> INTERNAL_CELLULAR_PLACEMENT =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Population = InternalCellularPopulation
  structure Rectangle = InternalCellularRectangle
  structure Units = InternalCellularUnits
  structure Wiring = InternalCellularWiring

  datatype numbers = datatype Population.numbers
  val numberOf = Population.numberOf

  (* Without a pin of its own, a node has its aggregate's. *)
  fun pinOf (populations, pins : numbers vector) (number, node) =
    case numberOf (Vector.sub (pins, number)) node of
      0 => (case #parent (Population.segment (Vector.sub (populations, number), node)) of
              SOME parent => pinOf (populations, pins) parent
            | NONE => 0)
    | pin => pin

  fun listsOf ({listed, ...} : Wiring.t, {number, ...} : Population.t) : Indices.rows list =
    Vector.foldr (fn (SOME rows, rest) => rows :: rest | (NONE, rest) => rest) []
                 (Vector.sub (listed, number))

  (* The load of the nodes from `first` up to `stop`: their weights, and 1 for each channel read. *)
  fun loadOf (wiring, population : Population.t) : int * int -> int =
    let
      val weights = Population.weights population
      val (regular, lists) =
        (length (Population.allShifts population), listsOf (wiring, population))
      fun own (first, stop) =
        case weights of
          Uniform weight => (weight + regular) * (stop - first)
        | Varied each =>
            Flat.fold (first, stop) (fn (i, sum) => sum + Indices.sub (each, i) + regular) 0
      fun channels ({starts, ...} : Indices.rows, first, stop) =
        Indices.sub (starts, stop) - Indices.sub (starts, first)
    in
      fn (first, stop) =>
        foldl (fn (rows, sum) => sum + channels (rows, first, stop)) (own (first, stop)) lists
    end

  (* About the bytes of a channel in 8 supersteps. *)
  fun trafficOf (populations, {population, slot, period} : Population.tap) =
    let val {outlets, ...} =
          #all (#ports (#nodeType (Vector.sub (populations, population) : Population.t)))
        val kind = #kind (#storage (#port (Vector.sub (outlets, slot))))
    in Int.max (1, 8 * getOpt (Option.map InternalKind.width kind, 32) div period) end

  fun appNodes (Units.Nodes _, unit) visit = visit (unit, unit + 1)
    | appNodes (units as Units.Blocks {cols, ...}, unit) visit =
        Rectangle.appRows (Units.rectangle (units, unit), cols) visit

  (* Its vertices are the units of all populations, those of each from its place in `firsts`. *)
  fun graphOf (wiring as {populations, taps, bases, ...} : Wiring.t, units, firsts, loads)
      : InternalClustering.graph =
    let
      fun locate vertex =
        let val number = Flat.last (Vector.length units) (fn i => Vector.sub (firsts, i) <= vertex)
        in (number, vertex - Vector.sub (firsts, number)) end
      val ends = Vector.map (fn tap as {population, ...} =>
                               (Vector.sub (units, population), Vector.sub (firsts, population),
                                trafficOf (populations, tap)))
                            taps
      val lists = Vector.map (fn population => listsOf (wiring, population)) populations
      val shifts = Vector.map Population.allShifts populations

      fun listed (report, {starts, items} : Indices.rows) (first, stop) =
        Flat.for (Indices.sub (starts, first), Indices.sub (starts, stop)) (fn i =>
          let
            val item = Indices.sub (items, i)
            val tap = Wiring.tapOf (wiring, item)
            val (units, first, traffic) = Vector.sub (ends, tap)
          in
            report (first + Units.unitOf (units, item - Vector.sub (bases, tap)), traffic)
          end)
      fun regular (report, number, unit) ({tap, down, right} : Population.shift) =
        let
          val area =
            Rectangle.moved (Units.rectangle (Vector.sub (units, number), unit), (down, right))
          fun overlaps (part, _) =
            Units.appOverlaps (Vector.sub (units, #population tap), part) (fn (other, count) =>
              report (Vector.sub (firsts, #population tap) + other,
                      count * trafficOf (populations, tap)))
        in
          app overlaps (Units.wrapped (valOf (#grid (Vector.sub (populations, number))), area))
        end
      fun edges (vertex, report) =
        let val (number, unit) = locate vertex
        in
          app (fn rows => appNodes (Vector.sub (units, number), unit) (listed (report, rows)))
              (Vector.sub (lists, number));
          app (regular (report, number, unit)) (Vector.sub (shifts, number))
        end
      fun load vertex =
        let val ((number, unit), sum) = (locate vertex, ref 0)
        in
          appNodes (Vector.sub (units, number), unit) (fn row =>
            sum := !sum + Vector.sub (loads, number) row);
          !sum
        end
      val all = Vector.tabulate (Vector.sub (firsts, Vector.length units), load)
    in
      {vertices = Vector.length all, edges = edges, load = fn vertex => Vector.sub (all, vertex)}
    end

  (* With pins, the free vertices are cut in this many pieces for each cell, to fill the gaps. *)
  val piecesPerCell = 16

  (* `pins` has a cell, or ~1, for each vertex. *)
  fun splitAround ({vertices, load, edges} : InternalClustering.graph, pins, cells) : int -> int =
    let
      fun pin vertex = Vector.sub (pins, vertex)
      val free = Flat.select vertices (fn vertex => pin vertex < 0)
      val places = Indices.new vertices
      val () = Vector.appi (fn (place, vertex) => Indices.update (places, vertex, place)) free
      val pieces = piecesPerCell * cells
      fun freeEdges (place, report) =
        edges (Vector.sub (free, place), fn (other, weight) =>
          if pin other < 0 then report (Indices.sub (places, other), weight) else ())
      val pieceOf = InternalClustering.split ({vertices = Vector.length free, edges = freeEdges,
                                               load = fn place => load (Vector.sub (free, place))},
                                              pieces)
      val (held, sizes) = (Array.array (cells, 0), Array.array (pieces, 0))
      fun gain (loads, i, more) = Array.update (loads, i, Array.sub (loads, i) + more)
      val () = Flat.for (0, vertices) (fn vertex =>
        if pin vertex < 0 then gain (sizes, pieceOf (Indices.sub (places, vertex)), load vertex)
        else gain (held, pin vertex, load vertex))

      (* The cells are filled to one level, in order, since pieces with near numbers are near. *)
      val total = Array.foldl op + 0 sizes
      fun roomBelow level = Array.foldl (fn (load, sum) => sum + Int.max (0, level - load)) 0 held
      val level =
        Flat.last (total + Array.foldl Int.max 0 held + 1) (fn level => roomBelow level <= total)
      val (cell, room) = (ref 0, ref (Int.max (0, level - Array.sub (held, 0))))
      fun assign size =
        if 2 * !room >= size orelse !cell = cells - 1 then (room := !room - size; !cell)
        else (cell := !cell + 1; room := !room + Int.max (0, level - Array.sub (held, !cell));
              assign size)
      val owners = Vector.map assign (Array.vector sizes)
    in
      fn vertex => if pin vertex >= 0 then pin vertex
                   else Vector.sub (owners, pieceOf (Indices.sub (places, vertex)))
    end

  (* Enough blocks of grids for each cell that METIS can balance them, and for all cells
     together. *)
  val blocksPerCell = 32
  val blocksInAll = 1024

  fun hasStep ({nodeType, count, ...} : Population.t) = isSome (#engine nodeType) andalso !count > 0

  fun placeOnMany (wiring as {populations, ...} : Wiring.t, cells) =
    let
      val pins = Vector.map Population.pins populations
      val loads = Vector.map (fn population => loadOf (wiring, population)) populations
      fun totalOf (number, population) =
        if hasStep population then Vector.sub (loads, number) (0, !(#count population)) else 0
      val totals = Vector.mapi totalOf populations
      val total = Vector.foldl op + 0 totals
      fun unitsOf (number, population) =
        let
          fun share blocks = ceil (real blocks * real (Vector.sub (totals, number)) / real total)
          val pins = case Vector.sub (pins, number) of Uniform _ => NONE
                                                     | varied => SOME (numberOf varied)
        in
          if not (hasStep population) then Units.Nodes 0
          else Units.cut (population, {few = share (blocksPerCell * cells),
                                       many = share blocksInAll, pins = pins})
        end
      val units = Vector.mapi unitsOf populations
      val firsts = Flat.starts (Vector.map Units.count units)
      val graph = graphOf (wiring, units, firsts, loads)

      fun pinsOf (number, units) =
        Vector.tabulate (Units.count units, fn unit =>
          let val {row, col, ...} = Units.rectangle (units, unit)
              val cols = #cols (Population.whole (Vector.sub (populations, number)))
          in
            case pinOf (populations, pins) (number, row * cols + col) of
              0 => ~1
            | pin => (pin - 1) mod cells
          end)
      val owner =
        if Vector.all (null o ! o #pins) populations then InternalClustering.split (graph, cells)
        else splitAround (graph, Vector.concat (Vector.foldr op :: [] (Vector.mapi pinsOf units)),
                          cells)
    in
      Vector.mapi (fn (number, units) =>
                     let val first = Vector.sub (firsts, number)
                     in (units, fn unit => owner (first + unit)) end)
                  units
    end

  fun placeOnOne population =
    (if hasStep population then Units.cut (population, {few = 1, many = 1, pins = NONE})
     else Units.Nodes 0,
     fn _ => 0)

  fun place (wiring : Wiring.t, cells : int) : (Units.t * (int -> int)) vector =
    if cells > 1 then placeOnMany (wiring, cells) else Vector.map placeOnOne (#populations wiring)
end
