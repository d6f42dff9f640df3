(* A handle on a distributed array, through which any process reads and writes single elements.
   An element's number counts row by row, and the caller has checked it. *)
signature INTERNAL_ELEMENTS =
sig
  (* The second type is that of the shape, in whatever form its user wants it. *)
  type ('a, 'shape) t

  val make : InternalArray.t * 'shape -> ('a, 'shape) t
  val array : ('a, 'shape) t -> InternalArray.t
  val kind : ('a, 'shape) t -> 'a InternalExp.kind
  val shape : ('a, 'shape) t -> 'shape

  val sub : ('a, 'shape) t * int -> 'a
  val update : ('a, 'shape) t * int * 'a -> unit
end

structure InternalElements :> INTERNAL_ELEMENTS =
struct
  structure Buffer = InternalBuffer
  structure Cut = InternalCut
  structure Mirror = InternalMirror
  structure Remote = InternalRemotePiece
  structure Session = InternalSession

  (* The array is slabs of rows of `width` elements, and is cut between its rows. *)
  type geometry = {cut : Cut.t, width : int, slabs : int, slab : int}

  (* The elements of one piece, if they are consecutive. Otherwise the count is 0. *)
  type window = {first : int, count : int}

  (* What one process knows. `first` and `count` are the window on its own piece, but that `count`
     is 0 for Bools and Int32s, which keeps `sub` and `update` small enough to be inlined. *)
  type view =
    {first : int, count : int, data : Buffer.t, own : window, cell : int, rows : Cut.run,
     geometry : geometry, session : Session.current,
     latest : {mirrors : Session.mirrors, mirror : Mirror.t, window : window} option ref}

  (* The ref is private (marshal/private_ref.hpp), so each copy of a handle starts with NONE. *)
  type ('a, 'shape) t =
    {view : view option ref, kind : 'a InternalExp.kind, shape : 'shape, array : InternalArray.t}

  fun make (array : InternalArray.t, shape : 'shape) : ('a, 'shape) t =
    {view = (_prim "private_ref_new" : unit -> view option ref) (),
     kind = InternalExp.typed (InternalArray.kind array), shape = shape, array = array}

  fun array (elements : ('a, 'shape) t) : InternalArray.t = #array elements
  fun kind (elements : ('a, 'shape) t) : 'a InternalExp.kind = #kind elements
  fun shape (elements : ('a, 'shape) t) : 'shape = #shape elements

  fun windowOf ({cut, width, slabs, ...} : geometry, rows : Cut.run) : window =
    {first = #first rows * width,
     count = if #step rows = 1 andalso (slabs = 1 orelse #parts cut = 1)
             then slabs * #count rows * width
             else 0}

  fun look array : view =
    let
      val (shape, axis) = (InternalArray.shape array, InternalArray.axis array)
      val cut = InternalArray.cut array
      val width = foldl op* 1 (List.drop (shape, axis + 1))
      val geometry = {cut = cut, width = width, slabs = foldl op* 1 (List.take (shape, axis)),
                      slab = #extent cut * width}
      val (cell, rows, data) =
        case InternalArray.piece array of
          SOME {rows, data, ...} => (valOf (Cell.self ()), rows, !data)
        | NONE => (~1, {first = 0, step = 1, count = 0}, Buffer.new (InternalKind.Int, 0))
      val own = windowOf (geometry, rows)
      val isNarrow =
        case InternalArray.kind array of
          InternalKind.Bool => true
        | InternalKind.Int32 => true
        | _ => false
    in
      {first = #first own, count = if isNarrow then 0 else #count own, data = data, own = own,
       cell = cell, rows = rows, geometry = geometry, session = Session.current (),
       latest = ref NONE}
    end

  fun viewOf (array, view : view option ref) : view =
    case !view of
      SOME known => known
    | NONE => let val fresh = look array in view := SOME fresh; fresh end

  val minus = _prim "SubWord" : int * int -> int
  fun shows ({first, count} : window, number) = InternalUnsafe.below (minus (number, first), count)

  (* Division is slow, and mostly not needed. *)
  fun divide (n, 1) = (n, 0)
    | divide (n, by) =
        if n < by then (0, n) else let val times = Int.quot (n, by) in (times, n - times * by) end

  (* These give a row's place among some, or an element's position in their piece; or else ~1. *)
  fun placeIn ({first, step, count} : Cut.run, row) =
    case divide (row - first, step) of
      (place, 0) => if InternalUnsafe.below (place, count) then place else ~1
    | _ => ~1

  fun positionIn ({width, slab, ...} : geometry, rows : Cut.run, number) =
    let
      val (slabs, rest) = divide (number, slab)
      val (row, column) = divide (rest, width)
    in
      case placeIn (rows, row) of
        ~1 => ~1
      | place => (slabs * #count rows + place) * width + column
    end

  fun ownerOf ({cut, width, slab, ...} : geometry, number) =
    Cut.owner (cut, #1 (divide (#2 (divide (number, slab)), width)))

  datatype place =
      Here of int
    | Mirrored of Session.t * Mirror.t * int
    | Far of int * int                           (* the cell, and the position there *)

  fun findMirror (array, {geometry, latest, ...} : view, session, number) =
    let
      val mirrors =
        case !latest of
          SOME {mirrors, ...} =>
            if Session.serves (mirrors, session) then mirrors else Session.mirrors (session, array)
        | NONE => Session.mirrors (session, array)
      val {rows, mirror} = Session.part (mirrors, ownerOf (geometry, number))
    in
      latest := SOME {mirrors = mirrors, mirror = mirror, window = windowOf (geometry, rows)};
      Mirrored (session, mirror, positionIn (geometry, rows, number))
    end

  fun elsewhere (array, view as {geometry, ...} : view, number) =
    case !(#session view) of
      SOME session => findMirror (array, view, session, number)
    | NONE =>
        let val cell = ownerOf (geometry, number)
        in Far (cell, positionIn (geometry, Cut.part (#cut geometry, cell), number))
        end

  fun ownPosition ({own, geometry, rows, ...} : view, number) =
    if shows (own, number) then number - #first own
    else if #count own > 0 then ~1
    else if #width geometry = 1 andalso #slabs geometry = 1 then placeIn (rows, number)
    else positionIn (geometry, rows, number)

  (* An element on another cell is mostly in the same piece as the one before. *)
  fun withPlace (array, view : view, number) use =
    case (ownPosition (view, number), !(#session view), !(#latest view)) of
      (~1, SOME session, SOME {mirrors, mirror, window}) =>
        if shows (window, number) andalso Session.serves (mirrors, session)
        then use (Mirrored (session, mirror, number - #first window))
        else use (elsewhere (array, view, number))
    | (~1, _, _) => use (elsewhere (array, view, number))
    | (position, _, _) => use (Here position)

  fun visit (array, cell) work = Process.result (Remote.visit (array, cell) work)

  fun read ({view, kind, array, ...} : ('a, 'shape) t, number) : 'a =
    let val view = viewOf (array, view)
    in
      InternalExp.read kind (withPlace (array, view, number)
        (fn Here position => (#data view, position)
          | Mirrored (_, mirror, position) => Mirror.find (mirror, position)
          | Far (cell, position) =>
              (hd (visit (array, cell) (NONE, [{first = position, count = 1}])), 0)))
    end

  fun writeFar (kind, array, cell, position, x) =
    let
      fun only kind x =
        let val buffer = Buffer.new (InternalExp.untyped kind, 1)
        in InternalExp.write kind (buffer, 0, x); buffer
        end
      val writes = {count = 1, positions = only InternalExp.Int position, values = only kind x}
    in
      ignore (visit (array, cell) (SOME writes, []))
    end

  fun write ({view, kind, array, ...} : ('a, 'shape) t, number, x : 'a) : unit =
    let val view = viewOf (array, view)
    in
      withPlace (array, view, number)
        (fn Here position => InternalExp.write kind (#data view, position, x)
          | Mirrored (session, mirror, position) =>
              (Mirror.write kind (mirror, position, x);
               if Session.putsOffWrites session then ()
               else (Mirror.send mirror; Mirror.await mirror))
          | Far (cell, position) => writeFar (kind, array, cell, position, x))
    end

  (* Reals are moved by their representation, whatever the kind says. *)
  fun wide () : 'a InternalExp.kind = InternalExp.typed InternalKind.Int

  fun sub (elements : ('a, 'shape) t, number : int) : 'a =
    case !(#view elements) of
      SOME {first, count, data, ...} =>
        if shows ({first = first, count = count}, number)
        then InternalExp.read (wide ()) (data, minus (number, first))
        else read (elements, number)
    | NONE => read (elements, number)

  fun update (elements : ('a, 'shape) t, number : int, x : 'a) : unit =
    case !(#view elements) of
      SOME {first, count, data, ...} =>
        if shows ({first = first, count = count}, number)
        then InternalExp.write (wide ()) (data, minus (number, first), x)
        else write (elements, number, x)
    | NONE => write (elements, number, x)
end
