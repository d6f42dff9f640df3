(* The commonest operations on whole strings. Short ones are handled eight bytes at a time in ML,
   which costs less than calling a primitive. This relies on the layout of a string: little-endian
   words, the last padded with zeros. *)
signature INTERNAL_WORDWISE =
sig
  (* Raises Size if the result would be too long. *)
  val append : string * string -> string

  (* Negative, zero or positive, as the first precedes, equals or follows the second. *)
  val difference : string * string -> int

  (* The part of a string with this start and length, which are not checked. *)
  val extract : string * int * int -> string

  (* Whether the first string stands in the second at this index, where it is known to fit. *)
  val standsAt : string * string * int -> bool
end

structure InternalWordwise :> INTERNAL_WORDWISE =
struct
  type bits = Builtin.word64

  (* Sizes are far from overflowing. *)
  val op + = _prim "AddWord" : int * int -> int
  val op - = _prim "SubWord" : int * int -> int
  val op * = _prim "MulWord" : int * int -> int

  val size = _prim "Length" : string -> int
  val allocate = _prim "NewBytes" : int -> CharArray.array
  val freeze = _prim "Freeze" : CharArray.array -> string
  val load = _prim "Load" : string * int -> bits
  val store = _prim "Store" : CharArray.array * int * bits -> unit
  val orb = _prim "Or" : bits * bits -> bits
  val andb = _prim "And" : bits * bits -> bits
  val xorb = _prim "XorRaw" : bits * bits -> bits
  val shiftLeft = _prim "ShiftLeftRaw" : bits * int -> bits
  val shiftRight = _prim "ShiftRightRaw" : bits * int -> bits

  fun wholeWords bytes = (_prim "ShiftRightWord" : int * int -> int) (bytes, 3)
  fun words bytes = wholeWords (bytes + 7)

  (* The most bytes that are handled here. *)
  val short = 40

  (* Each word of b is split between two of the result, unless a ends at a word's edge. *)
  fun appendShort (a, b) =
    let
      val result = allocate (size a + size b)
      val whole = wholeWords (size a)
      val shift = 8 * (size a - 8 * whole)
      fun copy i = if i < whole then (store (result, i, load (a, i)); copy (i + 1)) else ()
      fun merge (i, carry) =
        if i < words (size b) then
          let val w = load (b, i)
          in
            store (result, whole + i, orb (carry, shiftLeft (w, shift)));
            merge (i + 1, shiftRight (shiftRight (w, 1), 63 - shift))
          end
        else if whole + i < words (size a + size b) then store (result, whole + i, carry)
        else ()
    in
      copy 0;
      merge (0, if shift = 0 then 0w0 else load (a, whole));
      freeze result
    end

  fun append (a : string, b : string) : string =
    if size a + size b <= short then appendShort (a, b)
    else if size a + size b > InternalUnsafe.maxLength then raise Size
    else (_prim "bytes_append" : string * string -> string) (a, b)

  (* The first eight of the `count` bytes from `start` on, padded with zeros; `count` is not 0. *)
  fun wordAt (text, start, count) =
    let
      val index = wholeWords start
      val skipped = start - 8 * index
      val low = shiftRight (load (text, index), 8 * skipped)
      val w =
        if skipped + count <= 8 orelse skipped = 0 then low
        else orb (low, shiftLeft (load (text, index + 1), 64 - 8 * skipped))
    in
      if count >= 8 then w else andb (w, shiftRight (0wxFFFFFFFFFFFFFFFF, 64 - 8 * count))
    end

  fun extract (text : string, start : int, count : int) : string =
    if count > short then
      (_prim "sequence_extract" : string * int * int -> string) (text, start, count)
    else
      let
        val result = allocate count
        fun loop done =
          if done < count then
            (store (result, wholeWords done, wordAt (text, start + done, count - done));
             loop (done + 8))
          else freeze result
      in
        loop 0
      end

  fun standsAt (part : string, text : string, start : int) : bool =
    let
      val count = size part
      fun loop done =
        done >= count
        orelse (load (part, wholeWords done) = wordAt (text, start + done, count - done)
                andalso (if done < short then loop (done + 8)
                         else InternalText.compare (part, 0, count, text, start, count) = 0))
    in
      loop 0
    end

  (* Of two unequal words. With the bytes above the lowest that differs masked off, that byte is
     the most significant one. *)
  fun precedes (x, y) =
    let
      val differing = xorb (x, y)
      val lowBits = xorb (differing, (_prim "SubRaw" : bits * bits -> bits) (differing, 0w1))
      val mask = (_prim "MulRaw" : bits * bits -> bits) (andb (lowBits, 0wx0101010101010101), 0wxFF)
    in
      (_prim "Below" : bits * bits -> bool) (andb (x, mask), andb (y, mask))
    end

  (* Padding precedes every other byte, as the end of a string does; where it meets real zeros,
     the sizes decide. *)
  fun difference (a : string, b : string) : int =
    let
      val common = words (InternalInt.min (size a, size b))
      fun loop i =
        if i = common then size a - size b
        else
          let val (x, y) = (load (a, i), load (b, i))
          in
            if x <> y then (if precedes (x, y) then ~1 else 1)
            else if i < words short then loop (i + 1)
            else InternalText.compare (a, 0, size a, b, 0, size b)
          end
    in
      loop 0
    end
end
