structure InternalArray :> INTERNAL_ARRAY =
struct
  structure Buffer = InternalBuffer
  structure Cut = InternalCut

  datatype hint = Spread | Cyclic | Local
  type piece = {rows : Cut.run, data : Buffer.t, spare : Buffer.t option ref}
  type t = {name : InternalRuntime.name, kind : InternalKind.t, shape : int list, axis : int,
            cut : Cut.t}

  (* A share is a name under which each cell keeps one value (cellrt/forms.hpp). *)
  val newShare = _prim "share_new" : int -> InternalRuntime.name
  val keep = _prim "share_keep" : InternalRuntime.name * piece InternalRuntime.box * int -> unit
  val kept = _prim "share_kept" : InternalRuntime.name -> piece InternalRuntime.box

  fun chooseCut (shape : int list, hints : hint list) : int * Cut.t =
    let
      fun search (_, [], _) = (0, {extent = hd shape, parts = 1, cyclic = false})
        | search (axis, extents, []) = search (axis, extents, [Spread])
        | search (axis, extent :: extents, hint :: hints) =
            if hint = Local orelse extent <= 1 then search (axis + 1, extents, hints)
            else (axis, Cut.new {extent = extent, cyclic = hint = Cyclic})
    in
      search (0, shape, hints)
    end

  fun bytesOf (kind, shape) : int =
    (if null shape orelse List.exists (fn extent => extent < 0) shape then raise Size
     else foldl op* (InternalKind.width kind) shape)
    handle Overflow => raise Size

  type request = {kind : InternalKind.t, shape : int list, hints : hint list}

  fun make buffer ({kind, shape, hints} : request) : t =
    let
      val bytes = bytesOf (kind, shape)
      val (axis, cut) = chooseCut (shape, hints)
      val name = newShare (#parts cut)
      val perRow = bytes div InternalKind.width kind div Int.max (1, #extent cut)
      fun allocate part () =
        let
          val rows = Cut.part (cut, part)
          val data = buffer (kind, #count rows * perRow)
        in
          keep (name, InternalRuntime.Box {rows = rows, data = data, spare = ref NONE},
                bytes)
        end
      fun start part = Process.on part Process.spawn (allocate part)
    in
      ignore (Process.results (List.tabulate (#parts cut, start)));
      {name = name, kind = kind, shape = shape, axis = axis, cut = cut}
    end

  fun new (request : request) : t = make Buffer.zeros request
  fun blank (request : request) : t = make Buffer.new request

  fun kind (array : t) : InternalKind.t = #kind array
  fun shape (array : t) : int list = #shape array
  fun axis (array : t) : int = #axis array
  fun cut (array : t) : Cut.t = #cut array
  fun same (one : t, other : t) : bool = InternalRuntime.sameName (#name one, #name other)
  fun hash (array : t) : word = (_prim "share_hash" : InternalRuntime.name -> word) (#name array)

  fun piece ({name, cut, ...} : t) : piece option =
    case (kept name, Cell.self ()) of
      (InternalRuntime.Box piece, _) => SOME piece
    | (_, SOME cell) => if cell < #parts cut then raise Process.Lost cell else NONE
    | (_, NONE) => NONE
end
