(* A file that is being read in blocks. Text comes as UTF-8, without its byte order mark. *)
signature INTERNAL_FORMAT_INPUT =
sig
  exception Format of string

  type t
  val reading : string -> (t -> 'a) -> 'a

  val refuse : t -> string -> 'a
  val refuseAt : t -> int * string -> 'a

  (* The next bytes, in memory of their own. They are fewer than asked for only at the end. *)
  val read : t * int -> string
  val unread : t * substring -> unit
  val peek : t * int -> string

  (* At most so many bytes are left. That is not known of a pipe. *)
  val remaining : t -> int option

  (* Refuses the file at once if it is known to have fewer bytes left than its header promises. *)
  val require : t -> {shape : int list, bytes : IntInf.int} -> unit
  val truncated : t -> int list -> 'a

  (* A way for any cell to read the rest of a regular file itself, from so many bytes on. It gives
     false unless the file's path leads to the very same file there. `skip` passes such bytes. *)
  val share : t -> (int * (t -> unit) -> bool) option
  val skip : t * int -> unit

  val showShape : int list -> string

  (* What a format finds in a file. `fill` is for an array of that kind, and of a shape that has the
     elements in the same order. A `flat` file has rows and columns, and no more. *)
  type contents = {kind : InternalKind.t, shape : int list, names : string list, flat : bool,
                   fill : InternalArray.t -> unit}
end

structure InternalFormatInput :> INTERNAL_FORMAT_INPUT =
struct
  structure File = InternalFile

  exception Format of string

  type contents = {kind : InternalKind.t, shape : int list, names : string list, flat : bool,
                   fill : InternalArray.t -> unit}

  (* A regular file has a `size`, and is read at an `offset` rather than through its buffer. For
     UTF-16, `wide` has the bytes of an unfinished character. *)
  type t = {path : string, file : File.file, size : int option, offset : int ref,
            pending : substring ref, wide : {bigEndian : bool, rest : string} option ref}

  fun refuse ({path, ...} : t) (cause : string) : 'a = raise Format (path ^ ": " ^ cause)

  fun refuseAt ({path, ...} : t) (line : int, cause : string) : 'a =
    raise Format (concat [path, ":", Int.toString line, ": ", cause])

  val readAt = _prim "descriptor_read_at" : OS.IO.iodesc * int * string * int -> int
  val newBytes = _prim "NewBytes" : int -> string
  val copy = _prim "sequence_copy" : string * int * int * string * int -> unit

  (* Gives what it could convert, and the rest. *)
  val fromUtf16 = _prim "text_from_utf16" : bool * string -> string * string

  fun startingWith (prefix, size) =
    let val (bytes, (text, first, count)) = (newBytes size, Substring.base prefix)
    in copy (text, first, count, bytes, 0); bytes
    end

  (* The prefix, and then up to so many of the file's own bytes. *)
  fun extend (input as {file, size, offset, ...} : t, prefix, count) =
    case size of
      NONE => Substring.concat [prefix, Substring.full (File.inputN (file, count))]
    | SOME size =>
        let
          val (start, count) = (Substring.size prefix, Int.min (count, size - !offset))
          val bytes = startingWith (prefix, start + count)
          val got = readAt (valOf (File.Raw.descriptor file), !offset, bytes, start)
        in
          offset := !offset + count;
          if InternalOutcome.check got = count then bytes
          else refuse input "it was cut short while it was being read"
        end

  fun read (input as {pending, wide, ...} : t, count : int) : string =
    let val have = Substring.size (!pending)
    in
      if have >= count then
        let val (taken, rest) = Substring.splitAt (!pending, count)
        in pending := rest; startingWith (taken, count)
        end
      else
        case !wide of
          NONE => extend (input, !pending, count - have) before pending := Substring.full ""
        | SOME {bigEndian, rest} =>
            let
              val bytes = extend (input, Substring.full rest, 2 * (count - have) + 4)
              val (text, rest) = InternalOutcome.check (fromUtf16 (bigEndian, bytes))
            in
              wide := SOME {bigEndian = bigEndian, rest = rest};
              pending := Substring.full (Substring.concat [!pending, Substring.full text]);
              if size text > 0 then read (input, count)
              else if size rest = 0 then read (input, have)
              else refuse input "it begins as UTF-16 does, but has bytes that are not UTF-16"
            end
    end

  fun unread ({pending, ...} : t, bytes : substring) : unit =
    pending := (if Substring.isEmpty (!pending) then bytes
                else Substring.full (Substring.concat [bytes, !pending]))

  fun peek (input : t, count : int) : string =
    let val bytes = read (input, count)
    in unread (input, Substring.full bytes); String.extract (bytes, 0, NONE)
    end

  fun passMark (input as {wide, ...} : t) =
    let
      val start = read (input, 3)
      fun has mark = String.isPrefix mark start
    in
      if has "\239\187\191" then ()
      else if has "\255\254" orelse has "\254\255"
      then wide := SOME {bigEndian = has "\254", rest = String.extract (start, 2, NONE)}
      else unread (input, Substring.full start)
    end

  fun opening path use =
    let
      val file = File.openFile (path, File.Read, "load")
      fun work () =
        let
          (* The system's own files claim to be empty. *)
          val size =
            Option.mapPartial (fn {atEnd, ...} => Option.filter (fn size => size > 0) (atEnd ()))
                                       (File.Raw.positions file)
        in
          use {path = path, file = file, size = size, offset = ref 0,
               pending = ref (Substring.full ""), wide = ref NONE}
        end
        handle cause as OS.SysErr _ => raise IO.Io {name = path, function = "load", cause = cause}
    in
      (work () handle failure => (File.close (file, "load"); raise failure))
      before File.close (file, "load")
    end

  fun reading (path : string) (use : t -> 'a) : 'a =
    opening path (fn input => (passMark input; use input))

  fun position ({offset, pending, ...} : t) = !offset - Substring.size (!pending)

  fun skip (input as {offset, pending, ...} : t, bytes : int) : unit =
    (offset := position input + bytes; pending := Substring.full "")

  fun identity path =
    SOME (OS.FileSys.fileId path, OS.FileSys.fileSize path, OS.FileSys.modTime path)
    handle OS.SysErr _ => NONE

  fun share (input as {path, size, wide, ...} : t) : (int * (t -> unit) -> bool) option =
    case (size, !wide, identity path) of
      (SOME _, NONE, own as SOME _) =>
        let val start = position input
        in
          SOME (fn (bytes, use) =>
            identity path = own andalso OS.FileSys.access (path, [OS.FileSys.A_READ]) andalso
            opening path (fn input => (skip (input, start + bytes); use input; true)))
        end
    | _ => NONE

  fun showShape (shape : int list) : string = String.concatWith " x " (map Int.toString shape)

  fun truncated (input : t) (shape : int list) : 'a =
    refuse input ("its header promises " ^ showShape shape ^ " elements, but it ends before that")

  fun remaining ({size, offset, pending, ...} : t) : int option =
    Option.map (fn size => size - !offset + Substring.size (!pending)) size

  fun require (input : t) {shape : int list, bytes : IntInf.int} : unit =
    if bytes <= IntInf.fromInt (getOpt (remaining input, valOf Int.maxInt)) then ()
    else truncated input shape
end
