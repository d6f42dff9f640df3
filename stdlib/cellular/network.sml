(* Networks under construction, which Cellular's signature describes. *)
signature INTERNAL_CELLULAR_NETWORK =
sig
  type population = InternalCellularPopulation.t
  type 's nodeType = 's InternalCellularNodeType.typed

  type t
  val new : unit -> t
  val identity : t -> InternalCellularColumn.identity
  val populations : t -> population vector
  val taps : t -> InternalCellularPopulation.tap vector

  (* Nodes of one population. A single node is a span too. *)
  type span = {network : t, population : population, first : int, count : int}
  type 's group = {span : span, coding : 's InternalCellularNodeType.coding}

  val place : t * 's nodeType * 's * InternalCellularPopulation.origin option -> span
  val add : t * 's nodeType * 's -> 's group
  val group : t * 's nodeType * int * (int -> 's) -> 's group
  val grid : t * 's nodeType * InternalCellularPopulation.grid * (int * int -> 's) -> 's group

  (* The function then gives the nodes of that type that have been added since, outside grids. *)
  val watch : t * InternalCellularNodeType.t -> unit -> span

  val size : 's group -> int
  val node : 's group * int -> 's group
  val at : 's group * int * int -> 's group
  val within : span -> t

  (* A channel between two slots, with its period. *)
  val join : (span * int * int) * (span * int) -> unit

  val connect : ('s group * 'a InternalCellularPort.output)
                * ('t group * ('a, 'r) InternalCellularPort.input) -> unit
  val connectAll : ('s group * 'a InternalCellularPort.output)
                   * ('t group * ('a, 'r) InternalCellularPort.input)
                   -> ((int * int -> unit) -> unit) -> unit
  val connectGrids : ('s group * 'a InternalCellularPort.output)
                     * ('t group * ('a, 'r) InternalCellularPort.input) -> int * int -> unit

  val pin : span * int -> unit
  val weigh : span * int -> unit
end

structure InternalCellularNetwork :> INTERNAL_CELLULAR_NETWORK =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure NodeType = InternalCellularNodeType
  structure Population = InternalCellularPopulation
  structure Port = InternalCellularPort

  type population = Population.t
  type 's nodeType = 's NodeType.typed

  (* `loose` are the populations that are not grids. `parent` is the aggregate that is being filled. *)
  type whole = {identity : Column.identity, populations : population Flat.buffer,
                loose : population list ref, taps : Population.tap Flat.buffer}
  type t = {whole : whole, parent : Population.address option}

  fun new () : t =
    {whole = {identity = Column.identity (), populations = Flat.buffer (), loose = ref [],
              taps = Flat.buffer ()},
     parent = NONE}

  fun identity (network : t) : Column.identity = #identity (#whole network)
  fun populations (network : t) : population vector = Flat.contents (#populations (#whole network))
  fun taps (network : t) : Population.tap vector = Flat.contents (#taps (#whole network))

  type span = {network : t, population : population, first : int, count : int}
  type 's group = {span : span, coding : 's NodeType.coding}

  fun found ({whole = {populations, ...}, ...} : t, nodeType, grid) =
    let val population = Population.new (Flat.count populations, nodeType, grid)
    in Flat.push (populations, population); population end

  fun looseOf (network as {whole = {loose, ...}, ...} : t, nodeType : NodeType.t) : population =
    case List.find (fn {nodeType = other, ...} => Column.same (#identity nodeType, #identity other))
                   (!loose) of
      SOME population => population
    | NONE => (loose := found (network, nodeType, NONE) :: !loose; hd (!loose))

  (* Leaves room for the margins of a grid in a position. *)
  val mostNodes = 500000000

  fun checkCount count =
    if count < 0 then raise Size
    else if count > mostNodes then Column.refuse ["a grid or a type can have at most 500 million nodes"]
    else ()

  (* `fill` is given what stores the state of each new node. *)
  fun extend (network : t, population : population, {set, ...} : 's NodeType.coding, count, origin)
             fill : span =
    let
      val first = !(#count population)
      fun fillAll columns =
        let val store = set columns
        in
          fill (fn (i, state) => store (first + i, state));
          if !(#count population) = first then ()
          else Column.refuse ["nodes were added by the function that gives the states of others"]
        end
    in
      checkCount count;
      checkCount (first + count);
      Population.extend (population, {first = first, parent = #parent network, origin = origin}, count,
                         fillAll);
      {network = network, population = population, first = first, count = count}
    end

  fun place (network : t, {untyped, coding} : 's nodeType, state : 's,
             origin : Population.origin option) : span =
    extend (network, looseOf (network, untyped), coding, 1, origin) (fn store => store (0, state))

  fun add (network : t, nodeType : 's nodeType, state : 's) : 's group =
    {span = place (network, nodeType, state, NONE), coding = #coding nodeType}

  fun group (network : t, {untyped, coding} : 's nodeType, count : int, state : int -> 's) : 's group =
    {span = extend (network, looseOf (network, untyped), coding, count, NONE)
                   (fn store => Flat.for (0, count) (fn i => store (i, state i))),
     coding = coding}

  fun grid (network : t, {untyped, coding} : 's nodeType, grid as {rows, cols, ...} : Population.grid,
            state : int * int -> 's) : 's group =
    let
      val () = if rows < 1 orelse cols < 1 then raise Size else app checkCount [rows, cols]
      fun fill store =
        Flat.for (0, rows) (fn row =>
          Flat.for (0, cols) (fn col => store (row * cols + col, state (row, col))))
    in
      {span = extend (network, found (network, untyped, SOME grid), coding, rows * cols, NONE) fill,
       coding = coding}
    end

  fun watch (network : t, nodeType : NodeType.t) : unit -> span =
    let val population = looseOf (network, nodeType)
        val first = !(#count population)
    in
      fn () => {network = network, population = population, first = first,
                count = !(#count population) - first}
    end

  fun size (group : 's group) : int = #count (#span group)

  fun node ({span = {network, population, first, count}, coding} : 's group, i : int) : 's group =
    if i < 0 orelse i >= count then raise Subscript
    else {span = {network = network, population = population, first = first + i, count = 1},
          coding = coding}

  fun gridOf ({population, count, ...} : span) : Population.grid =
    case #grid population of
      SOME grid => if count = !(#count population) then grid
                   else Column.refuse ["one node of a grid is not a grid"]
    | NONE => Column.refuse ["these nodes of type ", #name (#nodeType population), " are not a grid"]

  fun at (group : 's group, row : int, col : int) : 's group =
    let val {rows, cols, ...} = gridOf (#span group)
    in
      if row < 0 orelse row >= rows orelse col < 0 orelse col >= cols then raise Subscript
      else node (group, row * cols + col)
    end

  fun within ({network, population, first, ...} : span) : t =
    {whole = #whole network, parent = SOME (#number population, first)}

  fun describe ({population, first, count, ...} : span) : string =
    if count = 1 then Population.describe (population, first)
    else "the type " ^ #name (#nodeType population)

  fun slotOf (find, direction) (span : span, port) =
    case find (#ports (#nodeType (#population span)), port) of
      SOME slot => slot
    | NONE => Column.refuse [describe span, " has no ", direction, " ", Port.describe port]

  fun slots (({span = from, ...} : 's group, output), ({span = to, ...} : 't group, input)) =
    let val {port, period} = Port.outletOf output
    in
      ((from, slotOf (NodeType.outlet, "output") (from, port), period),
       (to, slotOf (NodeType.inlet, "input") (to, #port (Port.inletOf input))))
    end

  fun checkSorts ((from : span, output, _), (to : span, input)) =
    let
      fun portsOf (span : span) = #all (#ports (#nodeType (#population span)))
      val giver = #port (Vector.sub (#outlets (portsOf from), output))
      val taker = #port (Vector.sub (#inlets (portsOf to), input))
      val (given, taken) = (#storage giver, #storage taker)
    in
      if #loose (#whole (#network from)) <> #loose (#whole (#network to)) then
        Column.refuse [describe from, " and ", describe to, " are in different networks"]
      else if Column.same (#identity given, #identity taken) then ()
      else Column.refuse ["the output ", Port.describe giver, " of ", describe from, " gives ",
                          #name given, ", but the input ", Port.describe taker, " of ", describe to,
                          " takes ", if #name given = #name taken then "another " else "", #name taken]
    end

  fun checkWalls (one : population, i, other : population, j) =
    let val (outer, others) = (#parent (Population.segment (one, i)), #parent (Population.segment (other, j)))
    in
      if outer = others orelse outer = SOME (#number other, j) orelse others = SOME (#number one, i)
      then ()
      else Column.refuse ["the channel from ", Population.describe (one, i), " to ",
                          Population.describe (other, j), " crosses the wall of an aggregate"]
    end

  fun tapOf ({network, population = {number, taps, ...}, ...} : span, slot, period) : int =
    case List.find (fn (known, _) => known = period) (Array.sub (taps, slot)) of
      SOME (_, tap) => tap
    | NONE =>
        let val all = #taps (#whole network)
        in
          Array.update (taps, slot, (period, Flat.count all) :: Array.sub (taps, slot));
          Flat.push (all, {population = number, slot = slot, period = period});
          Flat.count all - 1
        end

  fun logOf ({population, ...} : span, slot) = Vector.sub (#logs population, slot)

  fun join (ends as (giver as (from, _, _), taker as (to, _)) : (span * int * int) * (span * int)) : unit =
    (checkSorts ends;
     checkWalls (#population from, #first from, #population to, #first to);
     Population.record (logOf taker, #first to, tapOf giver, #first from))

  fun parentOfAll ({population, first, count, ...} : span) =
    if count = 0 then NONE else Population.commonParent (population, first, count)

  fun joiner (ends as (giver as (from : span, _, _), taker as (to : span, _))) : int * int -> unit =
    let
      val () = checkSorts ends
      val (log, tap) = (logOf taker, tapOf giver)
      val parent = parentOfAll from
      val areSiblings = isSome parent andalso parent = parentOfAll to
    in
      fn (i, j) =>
        if not (InternalUnsafe.below (i, #count from) andalso InternalUnsafe.below (j, #count to))
        then raise Subscript
        else
          (if areSiblings then ()
           else checkWalls (#population from, #first from + i, #population to, #first to + j);
           Population.record (log, #first to + j, tap, #first from + i))
    end

  fun connect ends : unit = join (slots ends)
  fun connectAll ends (each : (int * int -> unit) -> unit) : unit = each (joiner (slots ends))

  fun connectGrids ends (down : int, right : int) : unit =
    let
      val ends as ((from, output, period), (to, input)) = slots ends
      val (given, grid as {rows, cols, wrap}) = (gridOf from, gridOf to)
      val () = if #rows given = rows andalso #cols given = cols then ()
               else Column.refuse ["the grids of ", describe from, " and ", describe to, " differ in shape"]
      val (source, target) = (#population from, #population to)

      (* The shortest way round keeps the margins narrow. *)
      fun shortest (wraps, by, extent) =
        if wraps then (by mod extent + extent div 2) mod extent - extent div 2 else by
      val shift = {tap = {population = #number source, slot = output, period = period},
                   down = shortest (wrap = Population.Torus, down, rows),
                   right = shortest (wrap <> Population.Plane, right, cols)}
      val served = Population.served target shift
      val isPassage = output >= Vector.length (#outlets (#face (#nodeType source)))
                      orelse input >= Vector.length (#inlets (#face (#nodeType target)))
    in
      checkSorts ends;
      app (fn node => checkWalls (source, node, target, node)) [0, rows * cols - 1];
      if #rows served <= 0 orelse #cols served <= 0 then ()
      else if isPassage then
        let val link = joiner ends
        in
          InternalCellularRectangle.appRows (served, cols) (fn row =>
            Flat.for row (fn node => link (Population.source (grid, shift, node), node)))
        end
      else Array.update (#shifts target, input, Array.sub (#shifts target, input) @ [shift])
    end

  fun note settings ({first, count, ...} : span, value) =
    settings := {first = first, count = count, value = value} :: !settings

  fun pin (span : span, cell : int) : unit =
    if cell < 0 orelse cell >= InternalIndices.greatest then raise Subscript
    else note (#pins (#population span)) (span, cell + 1)

  fun weigh (span : span, load : int) : unit =
    if load < 1 orelse load > 1000000000 then raise Domain
    else note (#weights (#population span)) (span, load)
end
