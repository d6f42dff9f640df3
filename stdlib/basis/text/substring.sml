(* Runs of a string, made without copying. Functions named as in STRING do as there. *)
signature SUBSTRING =
sig
  type substring
  eqtype char
  eqtype string

  (* The character at an index, counting from 0; raises Subscript outside. *)
  val sub : substring * int -> char

  (* The number of characters. *)
  val size : substring -> int

  (* The whole string, and the substring's start and size. *)
  val base : substring -> string * int * int

  (* From an index, for a length or else to the end; these raise Subscript outside. *)
  val extract : string * int * int option -> substring
  val substring : string * int * int -> substring

  (* All of the string. *)
  val full : string -> substring

  (* A copy of the characters. *)
  val string : substring -> string

  val isEmpty : substring -> bool

  (* The first character and the rest: a reader. *)
  val getc : substring -> (char * substring) option

  (* The first character, if there is one. *)
  val first : substring -> char option

  (* These drop up to so many characters at the left or the right; a negative number raises
     Subscript. *)
  val triml : int -> substring -> substring
  val trimr : int -> substring -> substring

  (* A part, from an index, for a length or else to the end; raises Subscript outside. *)
  val slice : substring * int * int option -> substring

  (* The characters of all, with concatWith's first argument between each and the next. *)
  val concat : substring list -> string
  val concatWith : string -> substring list -> string

  (* The list of the characters. *)
  val explode : substring -> char list

  (* Whether the string stands at the start, anywhere, or at the end. *)
  val isPrefix : string -> substring -> bool
  val isSubstring : string -> substring -> bool
  val isSuffix : string -> substring -> bool

  (* The lexicographic order; collate is given the order of characters. *)
  val compare : substring * substring -> order
  val collate : (char * char -> order) -> substring * substring -> order

  (* These cut where the characters that pass end, seen from the left or from the right, and give
     both sides in order, what is left, or what passed. *)
  val splitl : (char -> bool) -> substring -> substring * substring
  val splitr : (char -> bool) -> substring -> substring * substring
  val dropl : (char -> bool) -> substring -> substring
  val dropr : (char -> bool) -> substring -> substring
  val takel : (char -> bool) -> substring -> substring
  val taker : (char -> bool) -> substring -> substring

  (* The first so many characters, and the rest; raises Subscript outside. *)
  val splitAt : substring * int -> substring * substring

  (* Cuts before the first occurrence of the string, or else at the end. *)
  val position : string -> substring -> substring * substring

  (* From the start of the first to the end of the second. Raises Span if their bases differ or
     that runs backwards. *)
  val span : substring * substring -> substring

  (* The function's results for each character, one after another. *)
  val translate : (char -> string) -> substring -> string

  (* The parts between the characters that pass. tokens leaves out the empty ones. *)
  val tokens : (char -> bool) -> substring -> substring list
  val fields : (char -> bool) -> substring -> substring list

  (* Applies the function to each character, from left to right. *)
  val app : (char -> unit) -> substring -> unit

  (* Accumulate over the characters, from the left (foldl) or from the right (foldr). *)
  val foldl : (char * 'a -> 'a) -> 'a -> substring -> 'a
  val foldr : (char * 'a -> 'a) -> 'a -> substring -> 'a
end

structure Substring :> SUBSTRING where type substring = CharVectorSlice.slice
                                 where type string = string
                                 where type char = char =
struct
  type substring = CharVectorSlice.slice
  type char = char
  type string = string

  val sub = CharVectorSlice.sub
  val size = CharVectorSlice.length
  val base = CharVectorSlice.base
  val extract = CharVectorSlice.slice
  val full = CharVectorSlice.full
  fun string (part : substring) : string = InternalWordwise.extract (CharVectorSlice.base part)
  val isEmpty = CharVectorSlice.isEmpty
  val getc = CharVectorSlice.getItem
  val slice = CharVectorSlice.subslice
  val concat = CharVectorSlice.concat
  val collate = CharVectorSlice.collate
  val app = CharVectorSlice.app
  val foldl = CharVectorSlice.foldl
  val foldr = CharVectorSlice.foldr

  fun substring (text : string, start : int, count : int) : substring =
    extract (text, start, SOME count)

  fun first (part : substring) : char option = if isEmpty part then NONE else SOME (sub (part, 0))

  fun prefix (part, count) = slice (part, 0, SOME count)
  fun suffix (part, start) = slice (part, start, NONE)

  fun triml (count : int) : substring -> substring =
    if count < 0 then raise Subscript
    else fn part => suffix (part, InternalInt.min (count, size part))

  fun trimr (count : int) : substring -> substring =
    if count < 0 then raise Subscript
    else fn part => prefix (part, InternalInt.max (size part - count, 0))

  fun concatWith (separator : string) (parts : substring list) : string =
    InternalText.joined
      ((_prim "bytes_join_slices" : string * substring list -> string) (separator, parts))

  fun explode (part : substring) : char list = foldr (op ::) [] part

  fun isPrefix (wanted : string) (part : substring) : bool =
    let val (text, start, count) = base part
    in String.size wanted <= count andalso InternalWordwise.standsAt (wanted, text, start)
    end

  fun isSuffix (wanted : string) (part : substring) : bool =
    let val spare = size part - String.size wanted
    in spare >= 0 andalso isPrefix wanted (suffix (part, spare))
    end

  fun search (wanted, part) =
    let
      val (text, start, count) = base part
      val found = InternalText.search (wanted, text, start, count)
    in
      if found < 0 then NONE else SOME (found - start)
    end

  fun isSubstring (wanted : string) (part : substring) : bool = isSome (search (wanted, part))

  fun compare (a : substring, b : substring) : order =
    let
      val (left, i, m) = base a
      val (right, j, n) = base b
    in
      InternalInt.compare (InternalText.compare (left, i, m, right, j, n), 0)
    end

  fun splitAt (part : substring, i : int) : substring * substring =
    (prefix (part, i), suffix (part, i))

  (* Where the characters that pass end, from the left, and where they begin, from the right. *)
  fun leftCut (test, part) =
    let
      val (text, start, count) = base part
      fun loop i =
        if i < count andalso test (InternalText.load (text, start + i)) then loop (i + 1) else i
    in
      loop 0
    end

  fun rightCut (test, part) =
    let
      val (text, start, count) = base part
      fun loop i =
        if i > 0 andalso test (InternalText.load (text, start + i - 1)) then loop (i - 1) else i
    in
      loop count
    end

  fun splitl (test : char -> bool) (part : substring) : substring * substring =
    splitAt (part, leftCut (test, part))

  fun splitr (test : char -> bool) (part : substring) : substring * substring =
    splitAt (part, rightCut (test, part))

  fun takel (test : char -> bool) (part : substring) : substring =
    prefix (part, leftCut (test, part))

  fun dropl (test : char -> bool) (part : substring) : substring =
    suffix (part, leftCut (test, part))

  fun taker (test : char -> bool) (part : substring) : substring =
    suffix (part, rightCut (test, part))

  fun dropr (test : char -> bool) (part : substring) : substring =
    prefix (part, rightCut (test, part))

  fun position (wanted : string) (part : substring) : substring * substring =
    splitAt (part, getOpt (search (wanted, part), size part))

  fun span (a : substring, b : substring) : substring =
    let
      val (text, start, _) = base a
      val (other, last, count) = base b
    in
      if start <= last + count andalso text = other then
        substring (text, start, last + count - start)
      else raise Span
    end

  fun translate (f : char -> string) (part : substring) : string =
    InternalText.translate f (base part)

  fun split (keepEmpty, isDelimiter, part) =
    let val range as (text, _, _) = base part
    in
      InternalText.split {keepEmpty = keepEmpty, isDelimiter = isDelimiter,
                          make = fn (start, count) => substring (text, start, count)}
                         range
    end

  fun tokens (test : char -> bool) (part : substring) : substring list = split (false, test, part)
  fun fields (test : char -> bool) (part : substring) : substring list = split (true, test, part)
end

type substring = Substring.substring
