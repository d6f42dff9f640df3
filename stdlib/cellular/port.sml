(* Ports, which Cellular's signature describes. *)
signature INTERNAL_CELLULAR_PORT =
sig
  (* While a line of nodes takes its steps, node i has its value at offset + i * stride. At all
     other times the count is 0. The ref is also what tells one port from another. *)
  type window = {column : InternalBuffer.t, offset : int, stride : int, count : int}
  val closed : unit -> window

  type t = {name : string, index : int option, key : word,
            storage : InternalCellularColumn.storage, window : window ref}
  val key : string * int option -> word
  val spell : string * int option -> string
  val describe : t -> string

  (* `initial` has one element, and `reading` is the storage of that and of a stage. *)
  datatype manner = Single | Sum | Combined | Set
  type inlet = {port : t, manner : manner, deliver : InternalCellularDelivery.t,
                reading : InternalCellularColumn.storage, initial : InternalBuffer.t option}
  type outlet = {port : t, period : int}

  type 'a sort = 'a InternalCellularColumn.sort
  type ('a, 'r) input = {inlet : inlet, access : 'r InternalCellularColumn.access}
  type 'a output = {outlet : outlet, access : 'a InternalCellularColumn.access}

  val input : string * 'a sort -> ('a, 'a) input
  val combined : string * 'a sort * ('a * 'a -> 'a) -> ('a, 'a) input
  val intSum : string -> (int, int) input
  val realSum : string -> (real, real) input
  val set : string * 'a sort -> ('a, 'a vector) input
  val withInitial : ('a, 'r) input * 'r -> ('a, 'r) input
  val output : string * 'a sort -> 'a output
  val every : int * 'a output -> 'a output
  val inputs : int * ('a, 'r) input -> ('a, 'r) input vector
  val outputs : int * 'a output -> 'a output vector

  val read : int * ('a, 'r) input -> 'r
  val write : int * 'a output * 'a -> unit
end

structure InternalCellularPort :> INTERNAL_CELLULAR_PORT =
struct
  structure Column = InternalCellularColumn
  structure Delivery = InternalCellularDelivery

  type window = {column : Column.t, offset : int, stride : int, count : int}
  fun closed () : window =
    {column = InternalBuffer.new (InternalKind.Bool, 0), offset = 0, stride = 0, count = 0}

  type t = {name : string, index : int option, key : word, storage : Column.storage,
            window : window ref}

  fun key (name : string, index : int option) : word =
    HashString.hashString name + Word.fromInt (getOpt (index, 0))

  fun spell (name : string, NONE : int option) : string = name
    | spell (name, SOME index) = concat [name, "[", Int.toString index, "]"]

  fun describe ({name, index, ...} : t) : string = "`" ^ spell (name, index) ^ "`"

  fun new (name, index, storage) : t =
    {name = name, index = index, key = key (name, index), storage = storage,
     window = ref (closed ())}

  datatype manner = Single | Sum | Combined | Set
  type inlet = {port : t, manner : manner, deliver : Delivery.t, reading : Column.storage,
                initial : Column.t option}
  type outlet = {port : t, period : int}

  type 'a sort = 'a Column.sort
  type ('a, 'r) input = {inlet : inlet, access : 'r Column.access}
  type 'a output = {outlet : outlet, access : 'a Column.access}

  fun inlet (name, storage, manner, deliver, reading) : inlet =
    {port = new (name, NONE, storage), manner = manner, deliver = deliver, reading = reading,
     initial = NONE}

  fun withInitial ({inlet = {port, manner, deliver, reading, ...}, access} : ('a, 'r) input,
                   value : 'r) : ('a, 'r) input =
    let val column = #new reading 1
    in
      Column.set access (column, 0, value);
      if Column.reachesMutable reading (column, Column.run (0, 1)) then
        Column.refuse ["the initial value of ", describe port, " holds a ref or an array"]
      else
        {inlet = {port = port, manner = manner, deliver = deliver, reading = reading,
                  initial = SOME column},
         access = access}
    end

  fun merging manner (name, {storage, access} : 'a sort, combine) : ('a, 'a) input =
    {inlet = inlet (name, storage, manner, Delivery.combining (access, combine), storage),
     access = access}

  fun input (name : string, sort : 'a sort) : ('a, 'a) input = merging Single (name, sort, #1)

  fun combined (name : string, sort : 'a sort, combine : 'a * 'a -> 'a) : ('a, 'a) input =
    merging Combined (name, sort, combine)

  fun intSum (name : string) : (int, int) input =
    withInitial (merging Sum (name, Column.Int, op +), 0)

  fun realSum (name : string) : (real, real) input =
    withInitial (merging Sum (name, Column.Real, op +), 0.0)

  fun set (name : string, {storage, access} : 'a sort) : ('a, 'a vector) input =
    let val sets : 'a vector sort = Column.data "set"
    in
      withInitial ({inlet = inlet (name, storage, Set, Delivery.collecting access, #storage sets),
                    access = #access sets},
                   Vector.fromList [] : 'a vector)
    end

  fun output (name : string, {storage, access} : 'a sort) : 'a output =
    {outlet = {port = new (name, NONE, storage), period = 1}, access = access}

  fun every (period : int, {outlet = {port, ...}, access} : 'a output) : 'a output =
    if period < 1 then raise Size else {outlet = {port = port, period = period}, access = access}

  fun indexed ({name, storage, ...} : t, index) : t = new (name, SOME index, storage)

  fun inputs (count : int, {inlet = {port, manner, deliver, reading, initial}, access}
                           : ('a, 'r) input) : ('a, 'r) input vector =
    Vector.tabulate (count, fn i =>
      {inlet = {port = indexed (port, i), manner = manner, deliver = deliver, reading = reading,
                initial = initial},
       access = access})

  fun outputs (count : int, {outlet = {port, period}, access} : 'a output) : 'a output vector =
    Vector.tabulate (count, fn i =>
      {outlet = {port = indexed (port, i), period = period}, access = access})

  fun foreign (port : t) =
    Column.Refused (concat ["a step uses the port ", describe port,
                            ", which its type neither reads nor writes"])

  fun place (node, port : t) =
    let val {column, offset, stride, count} = !(#window port)
    in
      if InternalUnsafe.below (node, count) then (column, offset + node * stride)
      else raise foreign port
    end

  fun read (node : int, {inlet, access} : ('a, 'r) input) : 'r =
    Column.get access (place (node, #port inlet))

  fun write (node : int, {outlet, access} : 'a output, value : 'a) : unit =
    let val (column, position) = place (node, #port outlet)
    in Column.set access (column, position, value) end
end
