(* Open files and the standard streams, with their buffers in C++ (interp/basis/file.hpp). Bytes
   are passed as strings. The functions that take the name of a Basis function raise IO.Io in
   that name. *)
signature INTERNAL_FILE =
sig
  (* A file's buffer, once single bytes have been read or written. *)
  type window

  (* The standard streams are constants, which mean those of whichever process uses them. *)
  datatype file = Input | Output | Error | Opened of Builtin.external * window option ref
  datatype access = Read | Write | Append
  datatype state = Active | Detached | Closed

  val ofExternal : Builtin.external -> file
  val openFile : string * access * string -> file
  val close : file * string -> unit
  val state : file -> state
  val name : file -> string

  (* The stream, if any, to which this process has redirected a standard one. *)
  val redirection : file -> 'a option
  val redirect : file * 'a option -> unit

  (* As in IMPERATIVE_IO and TEXT_IO, but that the last line may lack its newline. *)
  val input : file -> string
  val input1 : file -> char option
  val inputN : file * int -> string
  val inputAll : file -> string
  val inputThroughLine : file -> string
  val canInput : file * int -> int option
  val lookahead : file -> char option

  (* Writes so many bytes from an index on. *)
  val output : file * string * int * int -> unit
  val output1 : file * char -> unit
  val flush : file * string -> unit

  (* As in STREAM_IO. `detach` refuses all later output but that of the file's writer. *)
  val getBufferMode : file -> IO.buffer_mode
  val setBufferMode : file * IO.buffer_mode -> unit
  val getPosOut : file -> Position.int
  val setPosOut : file * Position.int -> unit
  val detach : file -> unit

  (* The parts of a reader or a writer, which raise OS.SysErr and IO.ClosedStream. *)
  structure Raw :
  sig
    val chunkSize : int
    val read : file * int -> string
    val readNow : file * int -> string option
    val write : file * (string * int * int) -> int
    val writeNow : file * (string * int * int) -> int option
    val block : file -> unit
    val isReady : file -> bool
    val close : file -> unit
    val descriptor : file -> OS.IO.iodesc option

    (* Only a regular file has positions. *)
    val positions : file -> {get : unit -> Position.int, set : Position.int -> unit,
                             atEnd : unit -> Position.int} option
  end
end

structure InternalFile :> INTERNAL_FILE =
struct
  structure Outcome = InternalOutcome

  (* File::Marks, and the bytes. *)
  type window = Word64.word array * CharArray.array
  val startMark = 0
  val endMark = 1
  val limitMark = 2
  val mark = _prim "Load" : Word64.word array * int -> Word64.word
  val setMark = _prim "Store" : Word64.word array * int * Word64.word -> unit
  val indexAt = _prim "Tag" : Word64.word -> int

  (* The primitives know these by their numbers. *)
  datatype file = Input | Output | Error | Opened of Builtin.external * window option ref
  datatype access = Read | Write | Append
  datatype state = Active | Detached | Closed

  val state = _prim "file_state" : file -> state
  val name = _prim "file_name" : file -> string
  val redirection = _prim "file_redirection" : file -> 'a option
  val redirect = _prim "file_redirect" : file * 'a option -> unit
  val getBufferMode = _prim "file_mode" : file -> IO.buffer_mode

  (* Reads if the buffer is empty, and gives the number of bytes there: 0 at an end. *)
  val fill = _prim "file_fill" : file * bool -> int

  (* Takes up to so many bytes from the buffer. If it is empty, steps over the end. *)
  val take = _prim "file_take" : file * int -> string

  val position = _prim "file_position" : file -> int
  val seek = _prim "file_seek" : file * int -> int
  val release = _prim "file_close" : file -> int

  fun failure (file, function, cause) = IO.Io {name = name file, function = function, cause = cause}

  fun checked (file, function, code) =
    if code < 0 then raise failure (file, function, Outcome.errorOf code) else code

  fun ofExternal (external : Builtin.external) : file = Opened (external, ref NONE)

  fun renewWindow (file as Opened (_, window)) =
        window := (_prim "file_window" : file -> window option) file
    | renewWindow _ = ()

  fun openFile (path : string, access : access, function : string) : file =
    let val attempt = _prim "file_open" : string * access -> Builtin.external
    in ofExternal (Outcome.opening (fn () => attempt (path, access)))
    end
    handle cause as OS.SysErr _ => raise IO.Io {name = path, function = function, cause = cause}

  (* Input *)

  fun buffered (file, function) =
    let val count = Outcome.persist (fn () => fill (file, true))
    in if count = Outcome.closed then 0 else checked (file, function, count)
    end

  fun input (file : file) : string = take (file, buffered (file, "input"))

  (* The code of the next byte, which is passed if `step` is 1, and otherwise that of `slowly`. *)
  fun fromWindow (file, step, slowly) =
    case file of
      Opened (_, ref (SOME (marks, bytes))) =>
        let val at = mark (marks, startMark)
        in
          if at < mark (marks, endMark) then
            ( setMark (marks, startMark, at + step)
            ; (_prim "LoadByte" : CharArray.array * int -> int) (bytes, indexAt at)
            )
          else slowly file
        end
    | _ => slowly file

  fun asChar code = if code < 0 then NONE else SOME (InternalText.chr code)

  fun peekAfterFilling file =
    ( renewWindow file
    ; if buffered (file, "lookahead") = 0 then ~1 else (_prim "file_peek" : file -> int) file
    )

  fun lookahead (file : file) : char option = asChar (fromWindow (file, 0w0, peekAfterFilling))

  (* The next byte of the buffer, or ~1. *)
  val next = _prim "file_next" : file -> int

  fun nextSlowly file =
    let val code = next file
    in
      renewWindow file;
      if code >= 0 then code
      else if buffered (file, "input1") = 0 then (ignore (take (file, 0)); ~1)
      else next file
    end

  fun input1 (file : file) : char option = asChar (fromWindow (file, 0w1, nextSlowly))

  (* Up to so many bytes, and no further than the next end. *)
  fun gather (file, function, wanted) =
    let
      fun loop (0, parts) = parts
        | loop (missing, parts) =
            case take (file, Int.min (missing, buffered (file, function))) of
              "" => parts
            | part => loop (missing - size part, part :: parts)
    in
      concat (rev (loop (wanted, [])))
    end

  fun inputN (file : file, count : int) : string =
    if InternalUnsafe.atMost (count, String.maxSize) then gather (file, "inputN", count)
    else raise Size

  fun inputAll (file : file) : string = gather (file, "inputAll", String.maxSize)

  (* Takes from the buffer through its first newline, or else all of it, and passes no end. *)
  val takeLine = _prim "file_take_line" : file -> string

  fun isWhole line = size line > 0 andalso InternalText.load (line, size line - 1) = #"\n"

  fun completeLine (file, parts) =
    if buffered (file, "inputLine") = 0 then (ignore (take (file, 0)); concat (rev parts))
    else
      let val part = takeLine file
      in if isWhole part then concat (rev (part :: parts)) else completeLine (file, part :: parts)
      end

  fun inputThroughLine (file : file) : string =
    let val part = takeLine file
    in if isWhole part then part else completeLine (file, [part])
    end

  fun canInput (file : file, wanted : int) : int option =
    let val count = if wanted < 0 then raise Size else fill (file, false)
    in
      if count = Outcome.again then NONE
      else if count = Outcome.closed then SOME 0
      else SOME (Int.min (wanted, checked (file, "canInput", count)))
    end

  (* Output *)

  fun flush (file : file, function : string) : unit =
    let val code = (_prim "file_flush" : file -> int) file
    in
      if code = Outcome.again then flush (file, function)
      else ignore (checked (file, function, code))
    end

  (* Gives `finished`, or `closed`, or else the number of bytes that the buffer took before it came
     due for flushing. *)
  val accept = _prim "file_accept" : file * string * int * int -> int
  val finished = ~1

  fun write (file, function, bytes, start, count) =
    let val taken = accept (file, bytes, start, count)
    in
      if taken = finished then ()
      else
        ( ignore (checked (file, function, taken))
        ; flush (file, function)
        ; if taken < count then write (file, function, bytes, start + taken, count - taken) else ()
        )
    end

  fun output (file : file, bytes : string, start : int, count : int) : unit =
    write (file, "output", bytes, start, count)

  fun output1Slowly (file as Opened _, c) = (write (file, "output1", str c, 0, 1); renewWindow file)
    | output1Slowly (file, c) =
        if (_prim "file_accept_byte" : file * char -> bool) (file, c) then ()
        else write (file, "output1", str c, 0, 1)

  fun output1 (file : file, c : char) : unit =
    case file of
      Opened (_, ref (SOME (marks, bytes))) =>
        let val at = mark (marks, endMark)
        in
          if at < mark (marks, limitMark) then
            ( (_prim "StoreByte" : CharArray.array * int * char -> unit) (bytes, indexAt at, c)
            ; setMark (marks, endMark, at + 0w1)
            )
          else output1Slowly (file, c)
        end
    | _ => output1Slowly (file, c)

  fun close (file : file, function : string) : unit =
    (flush (file, function); ignore (checked (file, function, release file));
     renewWindow file)

  fun setBufferMode (file : file, mode : IO.buffer_mode) : unit =
    ( if mode = IO.NO_BUF then flush (file, "setBufferMode") else ()
    ; (_prim "file_set_mode" : file * IO.buffer_mode -> unit) (file, mode)
    )

  fun settle (file, function) =
    if state file = Active then flush (file, function)
    else raise failure (file, function, IO.ClosedStream)

  fun detach (file : file) : unit =
    (settle (file, "getWriter"); (_prim "file_detach" : file -> unit) file)

  val hasPositions = _prim "file_has_positions" : file -> bool

  fun positioning (file, function, action) =
    ( settle (file, function)
    ; if hasPositions file then checked (file, function, action ())
      else raise failure (file, function, IO.RandomAccessNotSupported)
    )

  fun getPosOut (file : file) : Position.int =
    positioning (file, "getPosOut", fn () => position file)

  fun setPosOut (file : file, target : Position.int) : unit =
    ignore (positioning (file, "setPosOut", fn () => seek (file, target)))

  structure Raw =
  struct
    val chunkSize : int = 65536

    (* A read of nothing neither waits nor steps over an end. *)
    fun reading (file, wanted, obtain) =
      if wanted < 0 then raise Size
      else if state file = Closed then raise IO.ClosedStream
      else if wanted = 0 then SOME ""
      else Option.map (fn _ => take (file, wanted)) (obtain ())

    fun read (file : file, wanted : int) : string =
      valOf (reading (file, wanted, fn () => SOME (Outcome.await (fn () => fill (file, true)))))

    fun readNow (file : file, wanted : int) : string option =
      reading (file, wanted, fn () => Outcome.unlessBlocked (fill (file, false)))

    val send = _prim "file_send" : file * string * int * int * bool -> int

    fun write (file : file, (bytes : string, start : int, count : int)) : int =
      Outcome.await (fn () => send (file, bytes, start, count, true))

    fun writeNow (file : file, (bytes : string, start : int, count : int)) : int option =
      Outcome.unlessBlocked (send (file, bytes, start, count, false))

    val ready = _prim "file_ready" : file * bool -> int
    fun block (file : file) : unit = ignore (Outcome.await (fn () => ready (file, true)))
    fun isReady (file : file) : bool = isSome (Outcome.unlessBlocked (ready (file, false)))

    fun close (file : file) : unit = ignore (Outcome.check (release file))

    val descriptor = _prim "file_descriptor" : file -> OS.IO.iodesc option

    fun positions (file : file) =
      if hasPositions file then
        SOME {get = fn () => Outcome.check (position file),
              set = fn target => ignore (Outcome.check (seek (file, target))),
              atEnd = fn () => Outcome.check ((_prim "file_size" : file -> int) file)}
      else NONE
  end
end
