(* Arrays of numbers from 0 to `greatest`. They take half the room of an int array, and the
   collector does not look inside. Positions are not checked. *)
signature INTERNAL_INDICES =
sig
  type t
  val greatest : int

  (* `new` leaves the elements undefined, and takes memory only as they are stored. *)
  val new : int -> t
  val zeros : int -> t
  val tabulate : int * (int -> int) -> t

  val length : t -> int
  val sub : t * int -> int

  (* The elements 2n and 2n + 1. This is quicker where a load waits for them. *)
  val pair : t * int -> int * int
  val update : t * int * int -> unit
  val app : (int -> unit) -> t -> unit
  val copy : {from : t, first : int, count : int, into : t, at : int} -> unit

  (* As InternalFlat.rows. *)
  type rows = {starts : t, items : t}
  val rows : int * ((int * int -> unit) -> unit) -> rows
  val span : rows * int -> int * int
  val appRow : rows * int -> (int -> unit) -> unit
end

structure InternalIndices :> INTERNAL_INDICES =
struct
  structure Flat = InternalFlat

  type t = Word8Array.array
  val greatest : int = 0x7FFFFFFF

  fun new (count : int) : t = (_prim "NewBytes" : int -> t) (4 * count)
  fun zeros (count : int) : t = Word8Array.array (4 * count, 0w0)
  fun length (indices : t) : int = Word8Array.length indices div 4

  (* Only reals are loaded and stored in 32 bits, and moving one changes none of them. *)
  fun sub (place : t * int) : int =
    (_prim "Tag" : Word64.word -> int)
      ((_prim "RealToBits" : Real32.real -> Word64.word)
         ((_prim "Load" : t * int -> Real32.real) place))

  fun pair (place : t * int) : int * int =
    let val both = (_prim "Load" : t * int -> Word64.word) place
        val tag = _prim "Tag" : Word64.word -> int
    in (tag (Word64.andb (both, 0wxFFFFFFFF)), tag (Word64.>> (both, 0w32))) end

  fun update (indices : t, position : int, n : int) : unit =
    (_prim "Store" : t * int * Real32.real -> unit)
      (indices, position, (_prim "BitsToReal" : Word64.word -> Real32.real) (Word64.fromInt n))

  fun tabulate (count : int, element : int -> int) : t =
    let val indices = new count
    in Flat.for (0, count) (fn i => update (indices, i, element i)); indices end

  fun app (visit : int -> unit) (indices : t) : unit =
    Flat.for (0, length indices) (fn i => visit (sub (indices, i)))

  fun copy {from : t, first : int, count : int, into : t, at : int} : unit =
    (_prim "sequence_copy" : t * int * int * t * int -> unit)
      (from, 4 * first, 4 * count, into, 4 * at)

  type rows = {starts : t, items : t}

  (* Turns the length of each row, which stands one place on, into its start. Gives their sum. *)
  fun accumulate (starts : t) : int =
    let
      fun step (i, start) =
        if start + sub (starts, i) > greatest then raise Size
        else start + sub (starts, i) before update (starts, i, start)
    in
      Flat.fold (1, length starts) step 0
    end

  fun rows (count : int, each : (int * int -> unit) -> unit) : rows =
    let
      val starts = zeros (count + 1)
      fun next row = let val at = sub (starts, row + 1) in update (starts, row + 1, at + 1); at end
      val () = each (fn (row, _) => ignore (next row))
      val items = new (accumulate starts)
    in
      each (fn (row, item) => update (items, next row, item));
      {starts = starts, items = items}
    end

  fun span ({starts, ...} : rows, row : int) : int * int =
    (sub (starts, row), sub (starts, row + 1))

  fun appRow (rows : rows, row : int) (visit : int -> unit) : unit =
    Flat.for (span (rows, row)) (fn i => visit (sub (#items rows, i)))
end
