(* Files and folders. Whatever the system refuses raises OS.SysErr. Each process has a working
   folder of its own. *)
signature OS_FILE_SYS =
sig
  (* The names in a folder, but for "." and "..", in no particular order. *)
  type dirstream
  val openDir : string -> dirstream
  val readDir : dirstream -> string option
  val rewindDir : dirstream -> unit
  val closeDir : dirstream -> unit

  (* Set and give the working folder of the calling process. *)
  val chDir : string -> unit
  val getDir : unit -> string

  (* Make a folder, and remove an empty one. *)
  val mkDir : string -> unit
  val rmDir : string -> unit

  (* Whether the path leads to a folder, and whether it names a symbolic link. *)
  val isDir : string -> bool
  val isLink : string -> bool

  (* What a symbolic link holds. *)
  val readLink : string -> string

  (* Canonical and free of links. fullPath is absolute; realPath is so only if its argument is. *)
  val fullPath : string -> string
  val realPath : string -> string

  (* When the file was last changed. *)
  val modTime : string -> Time.time

  (* In bytes. *)
  val fileSize : string -> Position.int

  (* Sets the times of access and modification; NONE is now. *)
  val setTime : string * Time.time option -> unit

  (* Deletes a file, but not a folder. *)
  val remove : string -> unit

  (* Replaces any file that has the new name. *)
  val rename : {old : string, new : string} -> unit

  (* Whether the file exists, and may be used in all these ways. *)
  datatype access_mode = A_READ | A_WRITE | A_EXEC
  val access : string * access_mode list -> bool

  (* Makes a new empty file, private to its owner, and gives its path. *)
  val tmpName : unit -> string

  (* The same for all paths to one file. *)
  eqtype file_id
  val fileId : string -> file_id
  val hash : file_id -> word
  val compare : file_id * file_id -> order
end

structure InternalFileSys :> OS_FILE_SYS =
struct
  val check = InternalOutcome.check
  fun perform (code : int) = ignore (check code)

  type dirstream = Builtin.external

  fun openDir (path : string) : dirstream =
    InternalOutcome.opening (fn () => (_prim "folder_open" : string -> dirstream) path)

  fun readDir (stream : dirstream) : string option =
    check ((_prim "folder_read" : dirstream -> string option) stream)

  fun rewindDir (stream : dirstream) : unit =
    perform ((_prim "folder_rewind" : dirstream -> int) stream)

  val closeDir = _prim "folder_close" : dirstream -> unit

  fun chDir (path : string) : unit = perform ((_prim "folder_enter" : string -> int) path)
  val getDir = _prim "folder_current" : unit -> string
  fun mkDir (path : string) : unit = perform ((_prim "folder_make" : string -> int) path)
  fun rmDir (path : string) : unit = perform ((_prim "folder_remove" : string -> int) path)

  (* The primitive makes the fields in this order, which is that of their labels. *)
  type status = {device : int, inode : int, isFolder : bool, isLink : bool, nanoseconds : int,
                 seconds : int, size : int}

  fun statusOf (path, followLinks) =
    check ((_prim "path_status" : string * bool -> status) (path, followLinks))

  fun isDir (path : string) : bool = #isFolder (statusOf (path, true))
  fun isLink (path : string) : bool = #isLink (statusOf (path, false))
  fun fileSize (path : string) : Position.int = #size (statusOf (path, true))

  fun modTime (path : string) : Time.time =
    let val {seconds, nanoseconds, ...} = statusOf (path, true)
    in Time.fromNanoseconds (Int.toLarge seconds * 1000000000 + Int.toLarge nanoseconds)
    end

  fun setTime (path : string, NONE : Time.time option) : unit =
        perform ((_prim "path_touch" : string -> int) path)
    | setTime (path, SOME time) =
        let val (seconds, nanoseconds) = IntInf.divMod (Time.toNanoseconds time, 1000000000)
        in
          perform ((_prim "path_set_time" : string * int * int -> int)
                     (path, Int.fromLarge seconds, Int.fromLarge nanoseconds))
        end

  fun readLink (path : string) : string = check ((_prim "path_read_link" : string -> string) path)

  fun fullPath (path : string) : string =
    check ((_prim "path_resolve" : string -> string) (if path = "" then "." else path))

  fun realPath (path : string) : string =
    if InternalPath.isAbsolute path then fullPath path
    else InternalPath.mkRelative {path = fullPath path, relativeTo = fullPath "."}

  fun remove (path : string) : unit = perform ((_prim "path_remove" : string -> int) path)

  fun rename {old : string, new : string} : unit =
    perform ((_prim "path_rename" : string * string -> int) (old, new))

  datatype access_mode = A_READ | A_WRITE | A_EXEC

  fun access (path : string, modes : access_mode list) : bool =
    let fun wants mode = List.exists (fn other => other = mode) modes
    in
      check ((_prim "path_access" : string * bool * bool * bool -> bool)
               (path, wants A_READ, wants A_WRITE, wants A_EXEC))
    end

  fun tmpName () : string = InternalOutcome.opening (_prim "path_temporary" : unit -> string)

  type file_id = int * int

  fun fileId (path : string) : file_id =
    let val {device, inode, ...} = statusOf (path, true)
    in (device, inode)
    end

  fun hash ((device, inode) : file_id) : word =
    let val mixed = (Word.fromInt device * 0w65599 + Word.fromInt inode) * 0wx1E3779B97F4A7C15
    in Word.xorb (mixed, Word.>> (mixed, 0w32))
    end

  fun compare ((device, inode) : file_id, (otherDevice, otherInode) : file_id) : order =
    List.collate Int.compare ([device, inode], [otherDevice, otherInode])
end
