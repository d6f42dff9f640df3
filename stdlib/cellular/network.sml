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

  (* `arrays` is for the debugger. *)
  type 's group =
    {span : span, coding : 's InternalCellularNodeType.coding, arrays : InternalArray.t list ref}
  val typed : 's nodeType * span -> 's group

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

  val gridOf : span -> InternalCellularPopulation.grid
  val same : t * t -> bool

  (* The number of the tap for an output's slot and a period. *)
  val tapOf : span * int * int -> int

  val pin : span * int -> unit
  val weigh : span * int -> unit
end

structure InternalCellularNetwork :> INTERNAL_CELLULAR_NETWORK =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure NodeType = InternalCellularNodeType
  structure Population = InternalCellularPopulation

  type population = Population.t
  type 's nodeType = 's NodeType.typed

  (* `loose` are the populations that are not grids. `parent` is the aggregate that is being
     filled. *)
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
  type 's group = {span : span, coding : 's NodeType.coding, arrays : InternalArray.t list ref}

  fun typed (nodeType : 's nodeType, span : span) : 's group =
    {span = span, coding = #coding nodeType, arrays = #arrays (#population span)}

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
    else if count > mostNodes then
      Column.refuse ["a grid or a type can have at most 500 million nodes"]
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
      Population.extend (population, {first = first, parent = #parent network, origin = origin},
                         count, fillAll);
      {network = network, population = population, first = first, count = count}
    end

  fun place (network : t, {untyped, coding} : 's nodeType, state : 's,
             origin : Population.origin option) : span =
    extend (network, looseOf (network, untyped), coding, 1, origin) (fn store => store (0, state))

  fun add (network : t, nodeType : 's nodeType, state : 's) : 's group =
    typed (nodeType, place (network, nodeType, state, NONE))

  fun group (network : t, nodeType as {untyped, coding} : 's nodeType, count : int,
             state : int -> 's) : 's group =
    typed (nodeType, extend (network, looseOf (network, untyped), coding, count, NONE)
                            (fn store => Flat.for (0, count) (fn i => store (i, state i))))

  fun grid (network : t, nodeType as {untyped, coding} : 's nodeType,
            grid as {rows, cols, ...} : Population.grid, state : int * int -> 's) : 's group =
    let
      val () = if rows < 1 orelse cols < 1 then raise Size else app checkCount [rows, cols]
      fun fill store =
        Flat.for (0, rows) (fn row =>
          Flat.for (0, cols) (fn col => store (row * cols + col, state (row, col))))
    in
      typed (nodeType,
             extend (network, found (network, untyped, SOME grid), coding, rows * cols, NONE) fill)
    end

  fun watch (network : t, nodeType : NodeType.t) : unit -> span =
    let val population = looseOf (network, nodeType)
        val first = !(#count population)
    in
      fn () => {network = network, population = population, first = first,
                count = !(#count population) - first}
    end

  fun size (group : 's group) : int = #count (#span group)

  fun node ({span = {network, population, first, count}, coding, arrays} : 's group, i : int)
      : 's group =
    if i < 0 orelse i >= count then raise Subscript
    else {span = {network = network, population = population, first = first + i, count = 1},
          coding = coding, arrays = arrays}

  fun gridOf ({population, count, ...} : span) : Population.grid =
    case #grid population of
      SOME grid => if count = !(#count population) then grid
                   else Column.refuse ["one node of a grid is not a grid"]
    | NONE =>
        Column.refuse ["these nodes of type ", #name (#nodeType population), " are not a grid"]

  fun at (group : 's group, row : int, col : int) : 's group =
    let val {rows, cols, ...} = gridOf (#span group)
    in
      if row < 0 orelse row >= rows orelse col < 0 orelse col >= cols then raise Subscript
      else node (group, row * cols + col)
    end

  fun within ({network, population, first, ...} : span) : t =
    {whole = #whole network, parent = SOME (#number population, first)}

  fun same (one : t, other : t) : bool = #loose (#whole one) = #loose (#whole other)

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

  fun note settings ({first, count, ...} : span, value) =
    settings := {first = first, count = count, value = value} :: !settings

  fun pin (span : span, cell : int) : unit =
    if cell < 0 orelse cell >= InternalIndices.greatest then raise Subscript
    else note (#pins (#population span)) (span, cell + 1)

  fun weigh (span : span, load : int) : unit =
    if load < 1 orelse load > 1000000000 then raise Domain
    else note (#weights (#population span)) (span, load)
end
