(* How primitives that reach the operating system report; interp/basis/outcome.hpp is the other
   side. In place of its result, whatever its type, such a primitive may give a negative integer:
   minus an error number, or one of the two codes below. *)
signature INTERNAL_OUTCOME =
sig
  eqtype syserror
  exception SysErr of string * syserror option

  val errorMsg : syserror -> string
  val errorName : syserror -> string
  val syserror : string -> syserror option

  (* The primitive could not go on without waiting. If told to wait, it has done so. *)
  val again : int

  (* The stream is closed. *)
  val closed : int

  (* The exception for a code other than `again`: SysErr or IO.ClosedStream. *)
  val errorOf : int -> exn

  (* The result, or else that exception. *)
  val check : 'a -> 'a

  (* These call a primitive that waits until it gives some other code than `again`, and then give
     what it gave, or check it. *)
  val persist : (unit -> 'a) -> 'a
  val await : (unit -> 'a) -> 'a

  (* As `await`, for a primitive that takes a descriptor. If there was none to have, a collection
     has since closed the files that were dropped, so it is called once more. *)
  val opening : (unit -> 'a) -> 'a

  (* Checks the result of a primitive that was told not to wait. *)
  val unlessBlocked : 'a -> 'a option
end

structure InternalOutcome :> INTERNAL_OUTCOME =
struct
  type syserror = int
  exception SysErr of string * syserror option

  val errorMsg = _prim "error_message" : syserror -> string
  val errorName = _prim "error_name" : syserror -> string

  val greatestError = 4095
  val again : int = ~4096
  val closed : int = ~4097

  fun syserror (name : string) : syserror option =
    let
      fun search n =
        if n > greatestError then NONE else if errorName n = name then SOME n else search (n + 1)
    in
      search 1
    end

  fun errorOf (code : int) : exn =
    if code = closed then IO.ClosedStream else SysErr (errorMsg (~ code), SOME (~ code))

  fun codeOf result : int =
    if InternalUnsafe.isImmediate result then InternalUnsafe.cast result else 0

  fun check (result : 'a) : 'a = if codeOf result < 0 then raise errorOf (codeOf result) else result

  fun persist (attempt : unit -> 'a) : 'a =
    let val result = attempt ()
    in if codeOf result = again then persist attempt else result
    end

  fun await (attempt : unit -> 'a) : 'a = check (persist attempt)

  fun opening (attempt : unit -> 'a) : 'a =
    let
      val result = persist attempt
      val error = if codeOf result < 0 then errorName (~ (codeOf result)) else ""
    in
      if error = "mfile" orelse error = "nfile" then await attempt else check result
    end

  fun unlessBlocked (result : 'a) : 'a option =
    if codeOf result = again then NONE else SOME (check result)
end
