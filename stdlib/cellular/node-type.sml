(* Types of nodes, which Cellular's signature describes. *)
signature INTERNAL_CELLULAR_NODE_TYPE =
sig
  type column = InternalBuffer.t

  (* The ports that a step sees. A port's slot is its place here. *)
  type face = {inlets : InternalCellularPort.inlet vector,
               outlets : InternalCellularPort.outlet vector}

  (* After those of the face come the passages: the nth further inlet leads to the nth further
     outlet. `starts` gives the outputs of a tile their first values, from its states. *)
  type ports = {all : face, inlets : InternalFlat.rows, outlets : InternalFlat.rows}
  type engine = InternalCellularTile.t * InternalCellularTile.pools -> InternalCellularTile.engine
  type t =
    {name : string, identity : InternalCellularColumn.identity, face : face, ports : ports,
     states : InternalCellularColumn.storage list,
     starts : (column list -> column * InternalCellularColumn.box -> unit) vector,
     engine : engine option, captured : unit -> int}

  (* Slots, by a port or by its name and index. *)
  val inlet : ports * InternalCellularPort.t -> int option
  val outlet : ports * InternalCellularPort.t -> int option
  val inletNamed : ports * (string * int option) -> int option
  val outletNamed : ports * (string * int option) -> int option

  (* How a state lies in columns. *)
  type 's coding = {storages : InternalCellularColumn.storage list,
                    get : column list -> int -> 's, set : column list -> int * 's -> unit}
  val coding : 'a InternalCellularColumn.sort -> 'a coding
  val nothing : unit coding
  type 's typed = {untyped : t, coding : 's coding}

  type 's port
  val reads : ('a, 'r) InternalCellularPort.input -> 's port
  val readsEach : ('a, 'r) InternalCellularPort.input vector -> 's port
  val writes : 'a InternalCellularPort.output * ('s -> 'a) -> 's port
  val writesEach : 'a InternalCellularPort.output vector * ('s * int -> 'a) -> 's port
  val passes : ('a, 'a) InternalCellularPort.input * 'a InternalCellularPort.output -> 's port
  val passesEach :
    ('a, 'a) InternalCellularPort.input vector * 'a InternalCellularPort.output vector -> 's port

  (* `captured` gives a digest of what the step has captured. *)
  val define :
    {name : string, ports : 's port list, coding : 's coding,
     engine : face * ports -> engine option, captured : unit -> int}
    -> 's typed
  val aggregate : {name : string, ports : unit port list} -> unit typed
end

structure InternalCellularNodeType :> INTERNAL_CELLULAR_NODE_TYPE =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Port = InternalCellularPort
  structure Tile = InternalCellularTile

  type column = Column.t
  type face = {inlets : Port.inlet vector, outlets : Port.outlet vector}

  (* The rows are hash tables of slots. *)
  type ports = {all : face, inlets : Flat.rows, outlets : Flat.rows}
  type engine = Tile.t * Tile.pools -> Tile.engine
  type t =
    {name : string, identity : Column.identity, face : face, ports : ports,
     states : Column.storage list, starts : (column list -> column * Column.box -> unit) vector,
     engine : engine option, captured : unit -> int}

  fun bucket (buckets, key) = Word.toIntX (Word.andb (key, Word.fromInt (buckets - 1)))

  fun find ({starts, items} : Flat.rows, key, isWanted) : int option =
    let
      val (first, stop) = Flat.span (starts, bucket (Vector.length starts - 1, key))
      fun search i =
        if i >= stop then NONE
        else if isWanted (Vector.sub (items, i)) then SOME (Vector.sub (items, i))
        else search (i + 1)
    in
      search first
    end

  fun isCalled (name, index) (port : Port.t) = #index port = index andalso #name port = name

  fun table (typeName, direction, ports : Port.t vector) : Flat.rows =
    let
      fun atLeast n = if n >= Vector.length ports then n else atLeast (2 * n)
      val buckets = atLeast 1
      val rows = Flat.classes (buckets, Vector.map (fn {key, ...} => bucket (buckets, key)) ports)
      fun check (slot, port as {key, name, index, ...} : Port.t) =
        if find (rows, key, fn other => isCalled (name, index) (Vector.sub (ports, other)))
           = SOME slot then ()
        else Column.refuse ["the type ", typeName, " has two ", direction, " called ",
                            Port.describe port]
    in
      Vector.appi check ports;
      rows
    end

  fun inletPort ({all, ...} : ports) slot = #port (Vector.sub (#inlets all, slot))
  fun outletPort ({all, ...} : ports) slot = #port (Vector.sub (#outlets all, slot))

  fun inlet (ports : ports, {key, window, ...} : Port.t) : int option =
    find (#inlets ports, key, fn slot => #window (inletPort ports slot) = window)
  fun outlet (ports : ports, {key, window, ...} : Port.t) : int option =
    find (#outlets ports, key, fn slot => #window (outletPort ports slot) = window)
  fun inletNamed (ports : ports, name : string * int option) : int option =
    find (#inlets ports, Port.key name, isCalled name o inletPort ports)
  fun outletNamed (ports : ports, name : string * int option) : int option =
    find (#outlets ports, Port.key name, isCalled name o outletPort ports)

  type 's coding = {storages : Column.storage list, get : column list -> int -> 's,
                    set : column list -> int * 's -> unit}
  type 's typed = {untyped : t, coding : 's coding}

  fun coding ({storage, access} : 'a Column.sort) : 'a coding =
    {storages = [storage],
     get = fn columns => let val column = hd columns in fn i => Column.get access (column, i) end,
     set = fn columns =>
       let val column = hd columns in fn (i, value) => Column.set access (column, i, value) end}

  val nothing : unit coding = {storages = [], get = fn _ => ignore, set = fn _ => ignore}

  datatype 's entry =
      Reads of Port.inlet
    | Writes of Port.outlet * ((int -> 's) -> column * Column.box -> unit)
    | Passes of Port.inlet * Port.outlet
  type 's port = 's entry list

  fun each (entry, ports) =
    List.tabulate (Vector.length ports, fn i => entry (i, Vector.sub (ports, i)))

  fun reads (input : ('a, 'r) Port.input) : 's port = [Reads (Port.inletOf input)]
  fun readsEach (inputs : ('a, 'r) Port.input vector) : 's port =
    each (fn (_, input) => Reads (Port.inletOf input), inputs)

  fun writes (output : 'a Port.output, first : 's -> 'a) : 's port =
    [Writes (Port.outletOf output, fn state => fn (pool, {offset, stride, rows, cols}) =>
       Flat.for (0, rows) (fn row => Flat.for (0, cols) (fn col =>
         Port.setter output (pool, offset + row * stride + col,
                             first (state (row * cols + col))))))]

  fun writesEach (outputs : 'a Port.output vector, first : 's * int -> 'a) : 's port =
    List.concat (each (fn (i, output) => writes (output, fn state => first (state, i)), outputs))

  fun passes (input : ('a, 'a) Port.input, output : 'a Port.output) : 's port =
    let val inlet as {port = entry, manner, initial, ...} = Port.inletOf input
        val outlet as {port = exit, ...} = Port.outletOf output
    in
      if manner <> Port.Single orelse isSome initial then
        Column.refuse ["the input ", Port.describe entry,
                       " is passed on, so it can neither combine values nor have an initial one"]
      else if not (Column.same (#identity (#storage entry), #identity (#storage exit))) then
        Column.refuse [Port.describe entry, " cannot be passed to ", Port.describe exit,
                       ", which is of another sort"]
      else [Passes (inlet, outlet)]
    end

  fun passesEach (inputs : ('a, 'a) Port.input vector, outputs : 'a Port.output vector) : 's port =
    if Vector.length inputs <> Vector.length outputs then raise Size
    else List.concat (each (fn (i, input) => passes (input, Vector.sub (outputs, i)), inputs))

  fun define {name : string, ports : 's port list, coding : 's coding, engine, captured}
      : 's typed =
    let
      val entries = List.concat ports
      fun those choose = Vector.fromList (List.mapPartial choose entries)
      val written = those (fn Writes entry => SOME entry | _ => NONE)
      val passages = those (fn Passes passage => SOME passage | _ => NONE)
      val face = {inlets = those (fn Reads inlet => SOME inlet | _ => NONE),
                  outlets = Vector.map #1 written}
      val all = {inlets = Vector.concat [#inlets face, Vector.map #1 passages],
                 outlets = Vector.concat [#outlets face, Vector.map #2 passages]}
      val ports = {all = all, inlets = table (name, "inputs", Vector.map #port (#inlets all)),
                   outlets = table (name, "outputs", Vector.map #port (#outlets all))}
    in
      {coding = coding,
       untyped = {name = name, identity = Column.identity (), face = face, ports = ports,
                  states = #storages coding, engine = engine (face, ports), captured = captured,
                  starts = Vector.map (fn (_, start) => start o #get coding) written}}
    end

  fun aggregate {name : string, ports : unit port list} : unit typed =
    let
      fun engine ({inlets, outlets} : face, _) =
        if Vector.length inlets + Vector.length outlets = 0 then NONE
        else Column.refuse ["the aggregate ", name, " has no step, so its ports can only pass"]
    in
      define {name = name, ports = ports, coding = nothing, engine = engine, captured = fn () => 0}
    end
end
