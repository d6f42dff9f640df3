(* Strings of bytes. An index outside one raises Subscript, and a result longer than maxSize
   raises Size. *)
signature STRING =
sig
  eqtype string
  eqtype char

  (* The greatest length. *)
  val maxSize : int

  (* The number of characters, which are bytes. *)
  val size : string -> int

  (* The character at an index, counting from 0; raises Subscript outside. *)
  val sub : string * int -> char

  (* From an index, for a length or else to the end. *)
  val extract : string * int * int option -> string
  val substring : string * int * int -> string

  (* The strings one after another. *)
  val ^ : string * string -> string
  val concat : string list -> string

  (* With the first argument between each two. *)
  val concatWith : string -> string list -> string

  (* The string of one character. *)
  val str : char -> string

  (* From a list of characters, and to one. *)
  val implode : char list -> string
  val explode : string -> char list

  (* The string of the function's result for each character. *)
  val map : (char -> char) -> string -> string

  (* The function's results for each character, one after another. *)
  val translate : (char -> string) -> string -> string

  (* The parts between the characters that pass. `tokens` leaves out the empty ones. *)
  val tokens : (char -> bool) -> string -> string list
  val fields : (char -> bool) -> string -> string list

  (* These look for the first argument in the second. *)
  val isPrefix : string -> string -> bool
  val isSubstring : string -> string -> bool
  val isSuffix : string -> string -> bool

  (* The lexicographic order. *)
  val compare : string * string -> order
  val collate : (char * char -> order) -> string * string -> order
  val < : string * string -> bool
  val <= : string * string -> bool
  val > : string * string -> bool
  val >= : string * string -> bool

  (* With the escapes of Standard ML. Scanning stops at what a literal could not hold, and fails
     only if that is the very first thing. *)
  val toString : string -> String.string
  val scan : (Char.char, 'a) StringCvt.reader -> (string, 'a) StringCvt.reader
  val fromString : String.string -> string option

  (* With the escapes of C. *)
  val toCString : string -> String.string
  val fromCString : String.string -> string option
end

structure String :> STRING where type string = string where type char = char =
struct
  type string = string
  type char = char

  val maxSize = CharVector.maxLen
  val size = CharVector.length
  val sub = CharVector.sub
  val concat = CharVector.concat
  val implode = CharVector.fromList
  val map = CharVector.map
  val collate = CharVector.collate
  val op ^ = InternalWordwise.append
  val str = InternalText.str

  fun extract (text : string, start : int, count : int option) : string =
    InternalWordwise.extract (CharVectorSlice.base (CharVectorSlice.slice (text, start, count)))

  fun substring (text : string, start : int, count : int) : string =
    extract (text, start, SOME count)

  fun concatWith (separator : string) (parts : string list) : string =
    InternalText.joined ((_prim "bytes_join" : string * string list -> string) (separator, parts))

  fun explode (text : string) : char list = CharVector.foldr (op ::) [] text

  fun translate (f : char -> string) (text : string) : string =
    InternalText.translate f (text, 0, size text)

  fun split (keepEmpty, isDelimiter, text) =
    InternalText.split {keepEmpty = keepEmpty, isDelimiter = isDelimiter,
                        make = fn (start, count) => InternalWordwise.extract (text, start, count)}
                       (text, 0, size text)

  fun tokens (test : char -> bool) (text : string) : string list = split (false, test, text)
  fun fields (test : char -> bool) (text : string) : string list = split (true, test, text)

  fun isPrefix (part : string) (text : string) : bool =
    size part <= size text andalso InternalWordwise.standsAt (part, text, 0)

  fun isSuffix (part : string) (text : string) : bool =
    size part <= size text andalso InternalWordwise.standsAt (part, text, size text - size part)

  fun isSubstring (part : string) (text : string) : bool =
    InternalText.search (part, text, 0, size text) >= 0

  fun toString (text : string) : string =
    if CharVector.all InternalEscape.isPlain text then text else translate InternalEscape.toML text

  fun toCString (text : string) : string = translate InternalEscape.toC text

  (* As many characters as `scanOne` reads. *)
  fun scanAll scanOne getc source =
    let val (text, rest) = StringCvt.splitl (fn _ => true) (scanOne getc) source
    in if text = "" andalso isSome (getc source) then NONE else SOME (text, rest)
    end

  fun startsWithGap getc source =
    let fun counting (rest, n) = Option.map (fn (c, next) => (c, (next, n + 1))) (getc rest)
    in #2 (InternalEscape.skipGaps counting (source, 0)) > 0
    end

  fun scan (getc : (char, 'a) StringCvt.reader) (source : 'a) : (string * 'a) option =
    case scanAll InternalEscape.scanML getc source of
      NONE =>
        if startsWithGap getc source then SOME ("", InternalEscape.skipGaps getc source) else NONE
    | found => found

  fun fromString (text : string) : string option = StringCvt.scanString scan text

  fun fromCString (text : string) : string option =
    StringCvt.scanString (scanAll InternalEscape.scanC) text

  val difference = InternalWordwise.difference

  structure Order =
    InternalOrder (type t = string
                   fun less (a, b) = difference (a, b) < 0
                   fun lessEqual (a, b) = difference (a, b) <= 0)
  open Order

  fun compare (a : string, b : string) : order = InternalInt.compare (difference (a, b), 0)
end

_overload < : 'a * 'a -> bool as String.<
_overload <= : 'a * 'a -> bool as String.<=
_overload > : 'a * 'a -> bool as String.>
_overload >= : 'a * 'a -> bool as String.>=

val op ^ = String.^
val concat = String.concat
val explode = String.explode
val implode = String.implode
val size = String.size
val str = String.str
val substring = String.substring
