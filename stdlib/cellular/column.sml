(* Flat memory for the states of nodes and the values of channels, apart from their ML types. *)
signature INTERNAL_CELLULAR_COLUMN =
sig
  exception Refused of string
  val refuse : string list -> 'a

  (* Tells apart things made at different times, even in copies. *)
  type identity
  val identity : unit -> identity
  val same : identity * identity -> bool

  (* For the five sorts that expressions have, it is a buffer, in which an int n stands as ML has
     it, as 2n + 1. For any other it is an array. Positions are not checked. *)
  type t = InternalBuffer.t

  type box = {offset : int, stride : int, rows : int, cols : int}
  datatype piece = Box of box | Picks of InternalIndices.t
  val run : int * int -> piece                          (* its offset and length *)
  val size : piece -> int
  val position : piece -> int -> int                    (* of its nth element *)

  (* `move` is between pieces of one size: boxes of one shape, or picks and a run. *)
  type storage =
    {name : string, identity : identity, kind : InternalKind.t option, new : int -> t,
     move : (t * piece) * (t * piece) -> unit}

  (* A piece in a column of its own, and back. *)
  val packed : piece -> piece
  val pack : storage -> t * piece -> t

  (* The elements of a box from `first` up to `stop`, of which there is one or more, likewise. *)
  val extract : storage -> t * box -> int * int -> t

  (* Whether a ref or an array is reached from a column. *)
  val reachesMutable : storage -> t * piece -> bool

  datatype 'a access = Direct | Narrow of {get : t * int -> 'a, set : t * int * 'a -> unit}
  val get : 'a access -> t * int -> 'a
  val set : 'a access -> t * int * 'a -> unit

  type 'a sort = {storage : storage, access : 'a access}
  val Bool : bool sort
  val Int : int sort
  val Int32 : Int32.int sort
  val Real : real sort
  val Real32 : Real32.real sort
  val data : string -> 'a sort
end

structure InternalCellularColumn :> INTERNAL_CELLULAR_COLUMN =
struct
  structure Buffer = InternalBuffer
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Kind = InternalKind

  exception Refused of string
  fun refuse (words : string list) : 'a = raise Refused (concat words)

  datatype identity = Standard of Kind.t | Made of {token : exn, accepts : exn -> bool}

  fun identity () : identity =
    let exception Token in Made {token = Token, accepts = fn Token => true | _ => false} end

  fun same (Standard one : identity, Standard other : identity) : bool = one = other
    | same (Made one, Made other) = #accepts one (#token other)
    | same _ = false

  type t = Buffer.t
  type box = {offset : int, stride : int, rows : int, cols : int}
  datatype piece = Box of box | Picks of Indices.t

  fun run (offset : int, count : int) : piece =
    Box {offset = offset, stride = count, rows = 1, cols = count}

  fun size (Box {rows, cols, ...} : piece) : int = rows * cols
    | size (Picks picks) = Indices.length picks

  fun position (Box {offset, stride, cols, ...} : piece) (n : int) : int =
        offset + Int.quot (n, cols) * stride + Int.rem (n, cols)
    | position (Picks picks) n = Indices.sub (picks, n)

  type storage =
    {name : string, identity : identity, kind : Kind.t option, new : int -> t,
     move : (t * piece) * (t * piece) -> unit}

  fun packed (Box {rows, cols, ...} : piece) : piece =
        Box {offset = 0, stride = cols, rows = rows, cols = cols}
    | packed picks = run (0, size picks)

  fun pack ({new, move, ...} : storage) (source as (_, piece) : t * piece) : t =
    let val column = new (size piece)
    in move (source, (column, packed piece)); column end

  fun extract ({new, move, ...} : storage) (column : t, box : box) (first : int, stop : int) : t =
    let
      val into = new (stop - first)
      fun from n =
        let val count = Int.min (stop - n, #cols box - n mod #cols box)
        in
          move ((column, run (position (Box box) n, count)), (into, run (n - first, count)));
          if n + count < stop then from (n + count) else into
        end
    in
      from first
    end

  fun reachesMutable (storage : storage) (source : t * piece) : bool =
    not (isSome (#kind storage)) andalso
    InternalFarmTask.reachesMutable ((_prim "Freeze" : t -> unit vector) (pack storage source))

  datatype 'a access = Direct | Narrow of {get : t * int -> 'a, set : t * int * 'a -> unit}

  val load = _prim "Load" : t * int -> 'a
  val store = _prim "Store" : t * int * 'a -> unit

  fun get (Direct : 'a access) (place : t * int) : 'a = load place
    | get (Narrow {get, ...}) place = get place

  fun set (Direct : 'a access) (place : t * int * 'a) : unit = store place
    | set (Narrow {set, ...}) place = set place

  type 'a sort = {storage : storage, access : 'a access}

  (* Shorter rows are not worth the call of a primitive. *)
  val longRow = 16

  (* An element takes `width` places of the sequence that holds it. *)
  fun moveRows width (from, a : box, into, b : box) =
    Flat.for (0, #rows a) (fn row =>
      (_prim "sequence_copy" : t * int * int * t * int -> unit)
        (from, width * (#offset a + row * #stride a), width * #cols a,
         into, width * (#offset b + row * #stride b)))

  fun mover (width, moveOne : t * int * t * int -> unit) ((from, source), (into, target)) =
    let
      fun down (rows, i, fromStride, j, intoStride) =
        if rows = 0 then ()
        else (moveOne (from, i, into, j);
              down (rows - 1, i + fromStride, fromStride, j + intoStride, intoStride))
    in
      case (source, target) of
        (Box a, Box b) =>
          if #cols a >= longRow then moveRows width (from, a, into, b)
          else Flat.for (0, #cols a) (fn col =>
                 down (#rows a, #offset a + col, #stride a, #offset b + col, #stride b))
      | (Picks picks, Box {offset, cols, ...}) =>
          Flat.for (0, cols) (fn i => moveOne (from, Indices.sub (picks, i), into, offset + i))
      | (Box {offset, cols, ...}, Picks picks) =>
          Flat.for (0, cols) (fn i => moveOne (from, offset + i, into, Indices.sub (picks, i)))
      | _ => raise Fail "a move between two sets of picks"
    end

  fun moveBytes pieces =
    mover (1, fn (from, i, into, j) => Buffer.setBool (into, j, Buffer.bool (from, i))) pieces
  fun moveHalves pieces =
    mover (4, fn (from, i, into, j) => store (into, j, load (from, i) : Real32.real)) pieces
  fun moveWords pieces =
    mover (8, fn (from, i, into, j) => store (into, j, load (from, i) : Word64.word)) pieces

  fun flat (name, kind, move) : storage =
    {name = name, identity = Standard kind, kind = SOME kind, move = move,
     new = fn count => Buffer.new (kind, count)}

  val Bool : bool sort =
    {storage = flat ("bool", Kind.Bool, moveBytes),
     access = Narrow {get = Buffer.bool, set = Buffer.setBool}}
  val Int32 : Int32.int sort =
    {storage = flat ("int32", Kind.Int32, moveHalves),
     access = Narrow {get = fn place => InternalExp.read InternalExp.Int32 place,
                      set = fn place => InternalExp.write InternalExp.Int32 place}}
  val Int : int sort = {storage = flat ("int", Kind.Int, moveWords), access = Direct}
  val Real : real sort = {storage = flat ("real", Kind.Real, moveWords), access = Direct}
  val Real32 : Real32.real sort =
    {storage = flat ("real32", Kind.Real32, moveHalves), access = Direct}

  fun data (name : string) : 'a sort =
    let
      (* The bits of (), which the collector takes for a value of any type. Nothing reads it. *)
      fun blank () : 'a = load (InternalUnsafe.cast (Array.array (1, ())), 0)
      fun new count : t = InternalUnsafe.cast (Array.array (count, blank ()))
      fun move pieces =
        mover (1, fn (from, i, into, j) => store (into, j, load (from, i) : 'a)) pieces
    in
      {storage = {name = name, identity = identity (), kind = NONE, new = new, move = move},
       access = Direct}
    end
end
