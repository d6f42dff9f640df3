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
  structure Geometry = InternalGeometry
  structure Mirror = InternalMirror
  structure Remote = InternalRemotePiece
  structure Session = InternalSession

  (* The elements first .. first + count - 1, which lie in `data` from the position `start` on. *)
  type window = {first : int, count : int, data : Buffer.t, start : int, isOwn : bool}

  (* What one process knows. `main` shows the session's copy, or else the process's own piece if
     that is consecutive; and `recent` and `older` show where two other elements were found.
     The first four fields repeat `main` for inlined code. Their counts are 0 for Bools and Int32s,
     which keeps that code small. *)
  type view =
    {first : int, readable : int, writable : int, data : Buffer.t,
     main : window, recent : window ref, older : window ref,
     geometry : Geometry.t, rows : Cut.run, piece : Buffer.t,
     session : Session.current, shadow : Session.shadow option}

  (* The ref is private (marshal/private_ref.hpp), so each copy of a handle starts with NONE. *)
  type slot = view option ref

  type ('a, 'shape) t =
    {view : slot, kind : 'a InternalExp.kind, shape : 'shape, array : InternalArray.t}

  fun make (array : InternalArray.t, shape : 'shape) : ('a, 'shape) t =
    {view = (_prim "private_ref_new" : unit -> slot) (),
     kind = InternalExp.typed (InternalArray.kind array), shape = shape, array = array}

  fun array (elements : ('a, 'shape) t) : InternalArray.t = #array elements
  fun kind (elements : ('a, 'shape) t) : 'a InternalExp.kind = #kind elements
  fun shape (elements : ('a, 'shape) t) : 'shape = #shape elements

  fun look (array, slot : slot) : view =
    let
      val geometry = Geometry.ofArray array
      val (rows, piece) =
        case InternalArray.piece array of
          SOME {rows, data, ...} => (rows, data)
        | NONE => ({first = 0, step = 1, count = 0}, Buffer.new (InternalKind.Int, 0))
      val session = Session.current ()
      val shadow =
        if #count rows = #extent (InternalArray.cut array) then NONE
        else Option.map (fn session => Session.attach (session, array, fn () => slot := NONE))
                        (!session)
      val ({first, count}, data, isOwn) =
        case Option.mapPartial Session.copy shadow of
          SOME copy => ({first = 0, count = Geometry.size geometry}, copy, false)
        | NONE => (Geometry.whole (geometry, rows), piece, true)
      fun window count = {first = first, count = count, data = data, start = 0, isOwn = isOwn}
      val readable =
        case InternalArray.kind array of
          InternalKind.Bool => 0
        | InternalKind.Int32 => 0
        | _ => count
      val view =
        {first = first, readable = readable, writable = if isOwn then readable else 0, data = data,
         main = window count, recent = ref (window 0), older = ref (window 0),
         geometry = geometry, rows = rows, piece = piece, session = session, shadow = shadow}
    in
      slot := SOME view;
      view
    end

  fun viewOf (array, slot) = case !slot of SOME view => view | NONE => look (array, slot)

  val minus = _prim "SubWord" : int * int -> int
  fun shows ({first, count, ...} : window, number) =
    InternalUnsafe.below (minus (number, first), count)
  fun positionIn ({first, start, ...} : window, number) = number - first + start
  fun remember ({recent, older, ...} : view, window) = (older := !recent; recent := window)

  (* The position in the process's own piece, or ~1. *)
  fun ownPosition (view as {geometry, rows, piece, ...} : view, number) =
    case Geometry.position (geometry, rows, number) of
      ~1 => ~1
    | position =>
        (if Geometry.isScattered geometry then ()
         else
           let val {first, count} = Geometry.around (geometry, rows, number)
           in
             remember (view, {first = first, count = count, data = piece,
                              start = position - (number - first), isOwn = true})
           end;
         position)

  fun mirrorOf ({geometry, ...} : view, shadow, number) =
    let val {rows, mirror} = Session.part (shadow, Geometry.owner (geometry, number))
    in (rows, mirror, Geometry.position (geometry, rows, number))
    end

  fun findMirrored (view : view, shadow, number) =
    let
      val (rows, mirror, position) = mirrorOf (view, shadow, number)
      val (block, within) = Mirror.find (mirror, position)
      val stretch = Geometry.around (#geometry view, rows, number)
      val first = Int.max (#first stretch, number - within)
      val beyond = Int.min (#first stretch + #count stretch, number - within + Mirror.blockLength)
    in
      remember (view, {first = first, count = beyond - first, data = block,
                       start = within - (number - first), isOwn = false});
      (block, within)
    end

  (* Outside a session. The work is given the element's position. *)
  fun visit (array, {geometry, ...} : view, number) work =
    let
      val cell = Geometry.owner (geometry, number)
      val position = Geometry.position (geometry, Cut.part (InternalArray.cut array, cell), number)
    in
      Process.result (Remote.visit (array, cell) (work position))
    end

  (* The costs of a read, as InternalSession counts them. *)
  val throughWindow = 1
  val throughMirror = 16

  fun charge (view : view, cost) =
    Option.app (fn shadow => Session.charge (shadow, cost)) (#shadow view)

  (* A view that was made before the session began is not attached to it. *)
  fun search (array, slot, view : view, number) : Buffer.t * int =
    case (ownPosition (view, number), #shadow view, !(#session view)) of
      (~1, SOME shadow, _) =>
        findMirrored (view, shadow, number)
        before (Session.charge (shadow, throughMirror); Session.economise shadow)
    | (~1, NONE, SOME _) => search (array, slot, look (array, slot), number)
    | (~1, NONE, NONE) =>
        (hd (visit (array, view, number) (fn first => (NONE, [{first = first, count = 1}]))), 0)
    | (position, _, _) => (charge (view, throughWindow); (#piece view, position))

  fun read ({view = slot, kind, array, ...} : ('a, 'shape) t, number) : 'a =
    let
      val view as {main, recent, older, ...} = viewOf (array, slot)
      fun place window = (#data window, positionIn (window, number))
      fun charged window = (charge (view, throughWindow); place window)
    in
      InternalExp.read kind
        (if shows (main, number) then place main
         else if shows (!recent, number) then charged (!recent)
         else if shows (!older, number) then charged (!older)
         else search (array, slot, view, number))
    end

  fun alone kind x =
    let val buffer = Buffer.new (InternalExp.untyped kind, 1)
    in InternalExp.write kind (buffer, 0, x); buffer
    end

  fun writeElsewhere (kind, array, slot, view : view, number, x) =
    case (#shadow view, !(#session view)) of
      (SOME shadow, _) =>
        let val (_, mirror, position) = mirrorOf (view, shadow, number)
        in
          Mirror.write kind (mirror, position, x);
          if Session.putsOffWrites shadow then () else (Mirror.send mirror; Mirror.await mirror)
        end
    | (NONE, SOME _) => writeElsewhere (kind, array, slot, look (array, slot), number, x)
    | (NONE, NONE) =>
        ignore (visit (array, view, number) (fn at =>
          (SOME {count = 1, positions = alone InternalExp.Int at, values = alone kind x}, [])))

  fun write ({view = slot, kind, array, ...} : ('a, 'shape) t, number, x : 'a) : unit =
    let
      val view as {main, recent, older, ...} = viewOf (array, slot)
      fun takes window = shows (window, number) andalso #isOwn window
      fun into window = InternalExp.write kind (#data window, positionIn (window, number), x)
    in
      Option.app Session.beforeWrite (#shadow view);
      if takes main then into main
      else if takes (!recent) then into (!recent)
      else if takes (!older) then into (!older)
      else
        case ownPosition (view, number) of
          ~1 => writeElsewhere (kind, array, slot, view, number, x)
        | position => InternalExp.write kind (#piece view, position, x)
    end

  (* Reals are moved by their representation, whatever the kind says. *)
  fun wide () : 'a InternalExp.kind = InternalExp.typed InternalKind.Int

  fun sub (elements : ('a, 'shape) t, number : int) : 'a =
    case !(#view elements) of
      SOME {first, readable, data, ...} =>
        if InternalUnsafe.below (minus (number, first), readable)
        then InternalExp.read (wide ()) (data, minus (number, first))
        else read (elements, number)
    | NONE => read (elements, number)

  fun update (elements : ('a, 'shape) t, number : int, x : 'a) : unit =
    case !(#view elements) of
      SOME {first, writable, data, ...} =>
        if InternalUnsafe.below (minus (number, first), writable)
        then InternalExp.write (wide ()) (data, minus (number, first), x)
        else write (elements, number, x)
    | NONE => write (elements, number, x)
end
