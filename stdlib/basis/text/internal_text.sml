(* What StringCvt, Char, String and Substring share. A range is a string, a start and a length,
   and is not checked. *)
signature INTERNAL_TEXT =
sig
  val ord : char -> int

  (* Of a code from 0 to 255. *)
  val chr : int -> char

  (* Whether the character is in the inclusive range. *)
  val within : char * char * char -> bool
  val isSpace : char -> bool

  val load : string * int -> char
  val str : char -> string
  val implodeReversed : char list -> string

  (* Negative, zero or positive, as the first range precedes, equals or follows the second. *)
  val compare : string * int * int * string * int * int -> int

  (* The index in the base at which the first string first occurs within the range, or ~1. *)
  val search : string * string * int * int -> int

  (* The parts of a range between delimiters, each made from its start and length. The delimiters
     are tested from left to right. *)
  val split : {keepEmpty : bool, isDelimiter : char -> bool, make : int * int -> 'a}
              -> string * int * int -> 'a list

  (* The concatenation of the function's results on the characters of a range. *)
  val translate : (char -> string) -> string * int * int -> string

  (* The result of a primitive that joins strings, or Size if it found that too long. *)
  val joined : string -> string
end

structure InternalText :> INTERNAL_TEXT =
struct
  val ord = _prim "Move" : char -> int
  val chr = _prim "Move" : int -> char
  val size = _prim "Length" : string -> int
  val load = _prim "LoadByte" : string * int -> char
  val allocate = _prim "NewBytes" : int -> CharArray.array
  val store = _prim "StoreByte" : CharArray.array * int * char -> unit
  val freeze = _prim "Freeze" : CharArray.array -> string
  val compare = _prim "bytes_compare" : string * int * int * string * int * int -> int
  val search = _prim "bytes_search" : string * string * int * int -> int

  fun within (c : char, low : char, high : char) : bool =
    let val distance = _prim "SubWord" : char * char -> int
    in InternalUnsafe.atMost (distance (c, low), distance (high, low))
    end

  fun isSpace (c : char) : bool = c = #" " orelse within (c, #"\t", #"\r")

  fun str (c : char) : string =
    let val result = allocate 1
    in store (result, 0, c); freeze result
    end

  fun implodeReversed (chars : char list) : string =
    let
      val count = length chars
      val result = allocate count
      fun loop (_, []) = freeze result
        | loop (i, c :: rest) = (store (result, i, c); loop (i - 1, rest))
    in
      loop (count - 1, chars)
    end

  fun split {keepEmpty : bool, isDelimiter : char -> bool, make : int * int -> 'a}
            (text : string, start : int, count : int) : 'a list =
    let
      val stop = start + count
      fun add (first, i, parts) =
        if keepEmpty orelse first < i then make (first, i - first) :: parts else parts
      fun loop (first, i, parts) =
        if i = stop then rev (add (first, i, parts))
        else if isDelimiter (load (text, i)) then loop (i + 1, i + 1, add (first, i, parts))
        else loop (first, i + 1, parts)
    in
      loop (start, start, [])
    end

  fun grow (buffer, needed) =
    if needed > CharArray.maxLen then raise Size
    else
      let val larger = allocate (InternalInt.min (2 * needed, CharArray.maxLen))
      in CharArray.copy {src = buffer, dst = larger, di = 0}; larger
      end

  fun translate (f : char -> string) (text : string, start : int, count : int) : string =
    let
      fun loop (i, buffer, used) =
        if i = count then CharArraySlice.vector (CharArraySlice.slice (buffer, 0, SOME used))
        else
          let
            val part = f (load (text, start + i))
            val needed = used + size part
            val roomy = if needed <= CharArray.length buffer then buffer else grow (buffer, needed)
          in
            if size part = 1 then store (roomy, used, load (part, 0))
            else CharArray.copyVec {src = part, dst = roomy, di = used};
            loop (i + 1, roomy, needed)
          end
    in
      loop (0, allocate count, 0)
    end

  fun joined (text : string) : string = if InternalUnsafe.isImmediate text then raise Size else text
end
