(* A file that is being written, and takes its name only when it is whole. *)
signature INTERNAL_FORMAT_OUTPUT =
sig
  type t
  val writing : string -> (t -> unit) -> unit
  val refuse : t -> string -> 'a

  (* A file whose size is known is written faster. *)
  val reserve : t * int -> unit
  val write : t -> string -> unit
  val writeBytes : t -> Word8Array.array -> unit

  (* A way for any cell to write bytes at an offset itself. It gives false on another machine. *)
  val share : t -> int * Word8Array.array -> bool

  (* Cuts an array into runs of `size` elements, has cells encode each, and gives the results to
     `emit` in order. `costly` work is dealt to all cells, and other work goes to the elements. *)
  val stream : {array : InternalArray.t, size : int, costly : bool,
                encode : InternalTransfer.run * InternalBuffer.t -> 'r, emit : 'r -> unit} -> unit

  (* The extents of an array as a table or a picture. *)
  val flatten : InternalArray.t -> {rows : int, columns : int}
  val requirePixels : t * InternalArray.t -> unit

  (* The whole of an array, for collectives. *)
  val domain : InternalArray.t -> InternalEngine.domain
  val over : InternalArray.t * InternalTerm.t option -> InternalCollective.over
  val element : InternalArray.t -> InternalTerm.t
  val real : real -> InternalTerm.t
end

structure InternalFormatOutput :> INTERNAL_FORMAT_OUTPUT =
struct
  structure Array = InternalArray
  structure Moves = InternalMoves
  structure Outcome = InternalOutcome

  (* See interp/basis/draft.hpp. *)
  type draft = Builtin.external
  type t = {path : string, draft : draft}

  fun checked path result =
    Outcome.check result
    handle cause as OS.SysErr _ => raise IO.Io {name = path, function = "store", cause = cause}

  fun writing (path : string) (fill : t -> unit) : unit =
    let val draft = checked path ((_prim "draft_begin" : string -> draft) path)
    in
      (fill {path = path, draft = draft};
       ignore (checked path ((_prim "draft_commit" : draft -> int) draft)))
      handle failure => ((_prim "draft_discard" : draft -> unit) draft; raise failure)
    end

  fun refuse ({path, ...} : t) (cause : string) : 'a =
    raise InternalFormatInput.Format (path ^ ": " ^ cause)

  fun reserve ({draft, ...} : t, bytes : int) : unit =
    (_prim "draft_reserve" : draft * int -> unit) (draft, bytes)

  fun write ({path, draft} : t) (text : string) : unit =
    ignore (checked path ((_prim "draft_write" : draft * string -> int) (draft, text)))

  fun writeBytes (output : t) (bytes : Word8Array.array) : unit =
    write output (InternalUnsafe.cast bytes)

  val writeAt = _prim "draft_write_at" : string * int * Word8Array.array * int * int -> int
  val writtenAtOnce = 4 * 1024 * 1024

  fun identity path = SOME (OS.FileSys.fileId path) handle OS.SysErr _ => NONE

  fun share ({path, draft} : t) : int * Word8Array.array -> bool =
    let
      val alias = (_prim "draft_local_path" : draft -> string) draft
      val own = identity alias
      fun writeRun (offset, bytes) {first, count} =
        ignore (checked path (writeAt (alias, offset + first, bytes, first, count)))
    in
      fn request as (_, bytes) =>
        isSome own andalso identity alias = own andalso
        (InternalBoxes.eachRun {count = Word8Array.length bytes, size = writtenAtOnce}
                               (writeRun request);
         true)
    end

  fun ownerOf (array, position) =
    InternalCut.owner (Array.cut array,
                       List.nth (Moves.indicesAt (Array.shape array) position, Array.axis array))

  fun stream {array : Array.t, size : int, costly : bool,
              encode : InternalTransfer.run * InternalBuffer.t -> 'r, emit : 'r -> unit} : unit =
    let
      val bytes = size * InternalKind.width (Array.kind array)
      fun encoded run () = encode (run, InternalTransfer.readRun (array, run))
      fun start backlog (run as {first, ...}) =
        let
          val cell = if costly then first div size mod #parts (Array.cut array)
                     else ownerOf (array, first)
          val process = Process.on cell Process.spawn (encoded run)
        in
          InternalBacklog.add backlog (bytes, fn () => emit (Process.result process))
        end
    in
      InternalBacklog.within (fn backlog =>
        InternalBoxes.eachRun {count = InternalAxes.product (Array.shape array), size = size}
                              (start backlog))
    end

  fun flatten (array : Array.t) : {rows : int, columns : int} =
    case rev (Array.shape array) of
      [rows] => {rows = rows, columns = 1}
    | extents => {rows = InternalAxes.product (tl extents), columns = hd extents}

  fun requirePixels (output : t, array : Array.t) : unit =
    let val ({rows, columns}, longest) = (flatten array, 0x1FFFFFFF)
    in
      if Int.min (rows, columns) > 0 andalso Int.max (rows, columns) <= longest then ()
      else refuse output ("a picture cannot be " ^ InternalFormatInput.showShape [rows, columns])
    end

  fun domain (array : Array.t) : InternalEngine.domain =
    map (fn extent => {first = 0, count = extent}) (Array.shape array)

  fun over (array : Array.t, mask : InternalTerm.t option) : InternalCollective.over =
    {domain = domain array, first = InternalStatement.Sequence [], mask = mask}

  fun element (array : Array.t) : InternalTerm.t =
    InternalTerm.make
      (InternalTerm.Read (array, InternalBoxes.indices (length (Array.shape array))))

  fun real (x : real) : InternalTerm.t =
    InternalTerm.make
      (InternalTerm.Constant (InternalKind.Real, (_prim "RealToBits" : real -> Word64.word) x))
end
