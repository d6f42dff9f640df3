(* Other programs, run with pipes to their standard input and from their standard output. Waiting
   for a child or for its pipes stops only the calling process. A child, like an open file, cannot
   be sent to another process. *)
signature UNIX =
sig
  (* A child. The parameters are the types of the streams that read from it and write to it. *)
  type ('a, 'b) proc

  (* Posix.Signal names these. *)
  type signal

  (* How a program ended: with success, with another exit code, or by a signal. W_STOPPED is never
     given, since reap waits on while a child is suspended. *)
  datatype exit_status =
      W_EXITED
    | W_EXITSTATUS of Word8.word
    | W_SIGNALED of signal
    | W_STOPPED of signal

  (* What lies behind a result of reap or of OS.Process.system. *)
  val fromStatus : OS.Process.status -> exit_status

  (* Starts the program at this path, which is not looked for in PATH, with these arguments and
     these "NAME=value" variables. Raises OS.SysErr if it cannot be started. *)
  val executeInEnv : string * string list * string list -> ('a, 'b) proc

  (* Like executeInEnv, with the variables of this program. *)
  val execute : string * string list -> ('a, 'b) proc

  (* What the child writes to its standard output. *)
  val textInstreamOf : (TextIO.instream, 'a) proc -> TextIO.instream
  val binInstreamOf : (BinIO.instream, 'a) proc -> BinIO.instream

  (* The child's standard input. It is buffered: flush or close it before awaiting an answer. *)
  val textOutstreamOf : ('a, TextIO.outstream) proc -> TextIO.outstream
  val binOutstreamOf : ('a, BinIO.outstream) proc -> BinIO.outstream

  (* Both text streams. *)
  val streamsOf : (TextIO.instream, TextIO.outstream) proc -> TextIO.instream * TextIO.outstream

  (* Closes both pipes, and waits for the child to end. Asked again, it gives the same status. *)
  val reap : ('a, 'b) proc -> OS.Process.status

  (* Sends the signal; raises OS.SysErr once the child has been reaped. *)
  val kill : ('a, 'b) proc * signal -> unit

  (* OS.Process.exit, with any exit code. *)
  val exit : Word8.word -> 'a
end

structure Unix :> UNIX where type signal = Posix.Signal.signal =
struct
  structure File = InternalFile

  type ('a, 'b) proc = {child : InternalChild.child, from : File.file, to : File.file}
  type signal = Posix.Signal.signal

  datatype exit_status =
      W_EXITED
    | W_EXITSTATUS of Word8.word
    | W_SIGNALED of signal
    | W_STOPPED of signal

  fun fromStatus (status : OS.Process.status) : exit_status =
    case InternalStatus.toInt status of
      0 => W_EXITED
    | code =>
        if code > 0 then W_EXITSTATUS (Word8.fromInt code)
        else W_SIGNALED (Posix.Signal.fromWord (SysWord.fromInt (~ code)))

  fun start (path, arguments, environment) =
    let
      val (child, from, to) =
        InternalChild.startPiped (path, OS.Path.file path :: arguments, environment)
    in
      {child = child, from = File.ofExternal from, to = File.ofExternal to}
    end

  fun executeInEnv (path, arguments, environment) = start (path, arguments, SOME environment)
  fun execute (path, arguments) = start (path, arguments, NONE)

  fun textInstreamOf ({from, ...} : ('a, 'b) proc) = InternalTextIO.fileIn from
  fun binInstreamOf ({from, ...} : ('a, 'b) proc) = InternalBinIO.fileIn from
  fun textOutstreamOf ({to, ...} : ('a, 'b) proc) = InternalTextIO.fileOut to
  fun binOutstreamOf ({to, ...} : ('a, 'b) proc) = InternalBinIO.fileOut to
  fun streamsOf proc = (textInstreamOf proc, textOutstreamOf proc)

  (* The child's output is closed first, or the flush could wait for a child that waits to write.
     A child that has stopped reading is no error: its status tells the rest. *)
  fun reap {child, from, to} : OS.Process.status =
    ( File.Raw.close from
    ; File.flush (to, "reap") handle IO.Io _ => ()
    ; File.Raw.close to
    ; InternalStatus.fromInt (InternalChild.wait child)
    )

  fun kill ({child, ...} : ('a, 'b) proc, signal : signal) : unit =
    InternalChild.signal (child, SysWord.toInt (Posix.Signal.toWord signal))

  fun exit (code : Word8.word) : 'a = OS.Process.exit (InternalStatus.fromInt (Word8.toInt code))
end
