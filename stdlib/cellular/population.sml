(* A population is a grid, or else all the nodes of one type that a network has outside grids. *)
signature INTERNAL_CELLULAR_POPULATION =
sig
  datatype wrap = Plane | Cylinder | Torus
  type grid = {rows : int, cols : int, wrap : wrap}

  (* A node, by the number of its population and its own. *)
  type address = int * int

  (* Nodes that were added together. One from a file has its id, and its label if any. *)
  type origin = {file : string, line : int, id : string, label : string option}
  type segment = {first : int, parent : address option, origin : origin option}

  (* The output in that slot of all the nodes of a population, as channels of that period see it. *)
  type tap = {population : int, slot : int, period : int}

  (* Regular channels: node (r, c) reads the tap's node (r + down, c + right), if there is one. *)
  type shift = {tap : tap, down : int, right : int}

  (* The other channels to one input, in their order: a node, a tap's number, and the node there. *)
  type log
  val record : log * int * int * int -> unit
  val appLog : log -> (int * int * int -> unit) -> unit
  val isEmpty : log -> bool

  (* A number for some nodes. The lists have the latest first. *)
  type setting = {first : int, count : int, value : int}
  type t =
    {number : int, nodeType : InternalCellularNodeType.t, grid : grid option, count : int ref,
     states : InternalBuffer.t list ref, room : int ref,
     segments : segment option DynamicArray.array,
     logs : log vector, shifts : shift list array, taps : (int * int) list array,
     pins : setting list ref, weights : setting list ref, arrays : InternalArray.t list ref}

  val new : int * InternalCellularNodeType.t * grid option -> t

  (* Gives the states to `fill`, which must store those of the segment, with that many nodes. *)
  val extend : t * segment * int * (InternalBuffer.t list -> unit) -> unit

  val segment : t * int -> segment

  (* The parent of all these nodes, of which there is one or more, if they have the same. *)
  val commonParent : t * int * int -> address option option

  (* A pin is a cell plus 1, or 0 for none. *)
  datatype numbers = Uniform of int | Varied of InternalIndices.t
  val pins : t -> numbers
  val weights : t -> numbers
  val numberOf : numbers -> int -> int

  val allShifts : t -> shift list
  val whole : t -> InternalCellularRectangle.t

  (* The nodes that a shift reaches, and the node that one of them reads. *)
  val served : t -> shift -> InternalCellularRectangle.t
  val source : grid * shift * int -> int

  (* A node in words, and its file and line ahead of a message. *)
  val id : t * int -> string
  val label : t * int -> string
  val describe : t * int -> string
  val site : origin option -> string
end

structure InternalCellularPopulation :> INTERNAL_CELLULAR_POPULATION =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure NodeType = InternalCellularNodeType
  structure Rectangle = InternalCellularRectangle

  datatype wrap = Plane | Cylinder | Torus
  type grid = {rows : int, cols : int, wrap : wrap}
  type address = int * int
  type origin = {file : string, line : int, id : string, label : string option}
  type segment = {first : int, parent : address option, origin : origin option}
  type tap = {population : int, slot : int, period : int}
  type shift = {tap : tap, down : int, right : int}

  (* Full chunks stay where they are, the latest first. They hold pairs of a node and its source,
     and a pair of `marker` and a tap wherever the tap changes. *)
  type log = {full : Indices.t list ref, chunk : Indices.t ref, used : int ref, tap : int ref}
  val largestChunk = 131072
  val marker = Indices.greatest

  fun newLog _ : log = {full = ref [], chunk = ref (Indices.new 0), used = ref 0, tap = ref ~1}

  fun beginChunk ({full, chunk, used, ...} : log) =
    (full := !chunk :: !full;
     chunk := Indices.new (Int.min (largestChunk, 4 * !used + 16));
     used := 0)

  fun push (log as {chunk, used, ...} : log, first, second) =
    let
      val () = if !used = Indices.length (!chunk) then beginChunk log else ()
      val (chunk, at) = (!chunk, !used)
    in
      Indices.update (chunk, at, first);
      Indices.update (chunk, at + 1, second);
      used := at + 2
    end

  fun record (log : log, node : int, tap : int, source : int) : unit =
    (if !(#tap log) = tap then () else (#tap log := tap; push (log, marker, tap));
     push (log, node, source))

  fun chunks ({full, chunk, used, ...} : log) =
    foldl (fn (full, rest) => (full, Indices.length full) :: rest) [(!chunk, !used)] (!full)

  fun appLog (log : log) (visit : int * int * int -> unit) : unit =
    let
      fun from (chunk, at, stop, tap) =
        if at >= stop then tap
        else
          let val (first, second) = (Indices.sub (chunk, at), Indices.sub (chunk, at + 1))
          in
            if first = marker then from (chunk, at + 2, stop, second)
            else (visit (first, tap, second); from (chunk, at + 2, stop, tap))
          end
    in
      ignore (foldl (fn ((chunk, stop), tap) => from (chunk, 0, stop, tap)) 0 (chunks log))
    end

  fun isEmpty (log : log) : bool = !(#used log) = 0

  type setting = {first : int, count : int, value : int}
  type t =
    {number : int, nodeType : NodeType.t, grid : grid option, count : int ref,
     states : Column.t list ref, room : int ref, segments : segment option DynamicArray.array,
     logs : log vector, shifts : shift list array, taps : (int * int) list array,
     pins : setting list ref, weights : setting list ref, arrays : InternalArray.t list ref}

  fun new (number : int, nodeType : NodeType.t, grid : grid option) : t =
    let val {inlets, outlets} = #all (#ports nodeType)
    in
      {number = number, nodeType = nodeType, grid = grid, count = ref 0, room = ref 0,
       states = ref (map (fn {new, ...} => new 0) (#states nodeType)),
       segments = DynamicArray.array (1, NONE), logs = Vector.map newLog inlets,
       shifts = Array.array (Vector.length inlets, []),
       taps = Array.array (Vector.length outlets, []),
       pins = ref [], weights = ref [], arrays = ref []}
    end

  fun extend ({nodeType, count, states, room, segments, ...} : t, segment : segment, more : int,
              fill : Column.t list -> unit) : unit =
    let
      val old = Column.run (0, !count)
      fun widen ({new, move, ...} : Column.storage, column) =
        let val wider = new (!room) in move ((column, old), (wider, old)); wider end
      val last = DynamicArray.bound segments
      fun continues {parent, origin, ...} =
        parent = #parent segment andalso not (isSome origin orelse isSome (#origin segment))
    in
      if !count + more <= !room then ()
      else (room := Int.max (!count + more, 2 * !room);
            states := ListPair.map widen (#states nodeType, !states));
      fill (!states);
      if last >= 0 andalso continues (valOf (DynamicArray.sub (segments, last)) : segment) then ()
      else DynamicArray.update (segments, last + 1, SOME segment);
      count := !count + more
    end

  fun segmentAt ({segments, ...} : t) i : segment = valOf (DynamicArray.sub (segments, i))

  fun findSegment (population as {segments, count, ...} : t, node) : int =
    let val all = DynamicArray.bound segments + 1
    in if all = !count then node
       else Flat.last all (fn i => #first (segmentAt population i) <= node) end

  fun segment (population : t, node : int) : segment =
    segmentAt population (findSegment (population, node))

  fun commonParent (population : t, first : int, count : int) : address option option =
    let val {parent, ...} = segment (population, first)
    in
      if Flat.all (findSegment (population, first), findSegment (population, first + count - 1) + 1)
                  (fn i => #parent (segmentAt population i) = parent)
      then SOME parent
      else NONE
    end

  datatype numbers = Uniform of int | Varied of Indices.t

  fun numbersOf (count, default, settings : setting list) : numbers =
    case settings of
      [] => Uniform default
    | {count = covered, value, ...} :: _ =>
        if covered = count then Uniform value
        else
          let val values = Indices.tabulate (count, fn _ => default)
              fun apply {first, count, value} =
                Flat.for (first, first + count) (fn node => Indices.update (values, node, value))
          in app apply (rev settings); Varied values end

  fun pins ({count, pins, ...} : t) : numbers = numbersOf (!count, 0, !pins)
  fun weights ({count, weights, ...} : t) : numbers = numbersOf (!count, 1, !weights)

  fun numberOf (Uniform value : numbers) (_ : int) : int = value
    | numberOf (Varied values) node = Indices.sub (values, node)

  fun allShifts ({shifts, ...} : t) : shift list = Array.foldr op @ [] shifts

  fun whole ({grid, count, ...} : t) : Rectangle.t =
    case grid of
      SOME {cols, ...} => Rectangle.ofSize (!count div cols, cols)
    | NONE => Rectangle.ofSize (1, !count)

  fun served (population : t) ({down, right, ...} : shift) : Rectangle.t =
    let
      val {rows, cols, wrap} = valOf (#grid population)
      val (down, right) = (if wrap = Torus then 0 else down, if wrap = Plane then right else 0)
    in
      {row = Int.max (0, ~down), col = Int.max (0, ~right), rows = rows - abs down,
       cols = cols - abs right}
    end

  fun source ({rows, cols, ...} : grid, {down, right, ...} : shift, node : int) : int =
    (node div cols + down) mod rows * cols + (node + right) mod cols

  fun id (population as {grid, ...} : t, node : int) : string =
    case (#origin (segment (population, node)), grid) of
      (SOME {id, ...}, _) => id
    | (NONE, SOME {cols, ...}) =>
        concat ["(", Int.toString (node div cols), ", ", Int.toString (node mod cols), ")"]
    | (NONE, NONE) => Int.toString node

  fun label (node as ({nodeType, ...}, _) : t * int) : string =
    case #origin (segment node) of
      SOME {label, id, ...} => getOpt (label, id)
    | NONE => #name nodeType ^ " " ^ id node

  fun describe (node as ({nodeType, ...}, _) : t * int) : string =
    concat ["node ", id node, " of type ", #name nodeType]

  fun site (NONE : origin option) : string = ""
    | site (SOME {file, line, ...}) = concat [file, ":", Int.toString line, ": "]
end
