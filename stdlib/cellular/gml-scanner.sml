(* Reads the keys and values of a GML text, and knows its line. *)
signature INTERNAL_GML_SCANNER =
sig
  type t
  val new : {file : string, text : string} -> t

  (* Where a scanner is, and another that starts at such a place. *)
  val position : t -> int
  val line : t -> int
  val from : t * int * int -> t
  val jump : t * (int * int) -> unit

  (* Raises Refused, with the file and that line. *)
  val fail : t * int -> string list -> 'a

  (* Gives each key of a list to the function, which must pass its value. `list` starts at the
     opening bracket, and `top` goes through the whole text. *)
  type key
  val list : t -> (key -> unit) -> unit
  val top : t -> (key -> unit) -> unit
  val is : t * key * string -> bool

  (* What comes next. *)
  val atList : t -> bool
  val atDigit : t -> bool

  (* A string or a word, with its entities replaced. *)
  val text : t -> string
  val skipValue : t -> unit

  (* The same for a node's id; and the id that comes next, if it is a plain number, or else ~1. *)
  val id : t -> string
  val skipId : t -> unit
  val peekNumber : t -> int

  (* From here on, reads what Gephi writes too. It has a line for each key, and neither quotes round
     an id that has spaces nor escapes for the quotes in a label. *)
  val expectGephi : t -> unit
end

structure InternalGmlScanner :> INTERNAL_GML_SCANNER =
struct
  type t = {file : string, text : string, position : int ref, line : int ref, gephi : bool ref}

  fun fail ({file, ...} : t, line : int) (words : string list) : 'a =
    InternalCellularColumn.refuse (file :: ":" :: Int.toString line :: ": " :: words)

  val byteOrderMark = "\239\187\191"

  fun new {file : string, text : string} : t =
    let val scanner = {file = file, text = text, line = ref 1, gephi = ref false,
                       position = ref (if String.isPrefix byteOrderMark text then 3 else 0)}
    in
      if String.isPrefix "\255\254" text orelse String.isPrefix "\254\255" text then
        fail (scanner, 1) ["the file is in UTF-16: save it as UTF-8"]
      else if String.isPrefix "\031\139" text then fail (scanner, 1) ["the file is compressed"]
      else scanner
    end

  fun position (scanner : t) : int = !(#position scanner)
  fun line (scanner : t) : int = !(#line scanner)
  fun expectGephi (scanner : t) : unit = #gephi scanner := true

  fun from ({file, text, gephi, ...} : t, position : int, line : int) : t =
    {file = file, text = text, position = ref position, line = ref line, gephi = gephi}

  fun jump ({position, line, ...} : t, place : int * int) : unit =
    (position := #1 place; line := #2 place)

  (* The last line ends even if the file does not say so. *)
  fun charAt (text, i) = if InternalUnsafe.below (i, size text) then String.sub (text, i) else #"\n"
  fun isBreak c = c = #"\n" orelse c = #"\r"
  fun endsLine (text, i) =
    charAt (text, i) = #"\n" orelse charAt (text, i) = #"\r" andalso charAt (text, i + 1) <> #"\n"
  fun endsWord c = c <= #" " orelse c = #"[" orelse c = #"]" orelse c = #"\""
  fun until test (text, i) = if test (charAt (text, i)) then i else until test (text, i + 1)

  (* Passes blanks and comments, and gives the next character, or a line break at the end. *)
  fun peek ({text, position, line, ...} : t) : char =
    let
      fun skip i =
        if not (InternalUnsafe.below (i, size text)) then (position := i; #"\n")
        else
          case String.sub (text, i) of
            #" " => skip (i + 1)
          | #"#" => skip (until isBreak (text, i))
          | c => if c > #" " then (position := i; c)
                 else (if endsLine (text, i) then line := !line + 1 else (); skip (i + 1))
    in
      skip (!position)
    end

  fun expected (scanner as {text, position, ...} : t, what) =
    let
      val found =
        if peek scanner = #"\n" then "the end of the file"
        else
          let val length = Int.max (1, until endsWord (text, !position) - !position)
          in "`" ^ String.toString (substring (text, !position, Int.min (length, 30))) ^ "`" end
    in
      fail (scanner, line scanner) ["expected ", what, ", but found ", found]
    end

  type key = int * int

  fun word ({text, position, ...} : t) : key =
    let val start = !position in position := until endsWord (text, start); (start, !position) end

  fun is ({text, ...} : t, (start, stop) : key, name : string) : bool =
    stop - start = size name andalso
    InternalFlat.all (0, size name) (fn i => String.sub (text, start + i) = String.sub (name, i))

  fun atList (scanner : t) : bool = peek scanner = #"["
  fun atDigit (scanner : t) : bool = Char.isDigit (peek scanner)

  fun keys (scanner, visit) =
    let val next = peek scanner
    in
      if endsWord next orelse Char.isDigit next then next
      else (visit (word scanner); keys (scanner, visit))
    end

  fun list (scanner as {position, ...} : t) (visit : key -> unit) : unit =
    let
      val () = if atList scanner then position := !position + 1 else expected (scanner, "`[`")
      val opened = line scanner
    in
      case keys (scanner, visit) of
        #"]" => position := !position + 1
      | #"\n" => fail (scanner, opened) ["this `[` is never closed"]
      | _ => expected (scanner, "a key or `]`")
    end

  fun top (scanner : t) (visit : key -> unit) : unit =
    if keys (scanner, visit) = #"\n" then () else expected (scanner, "a key")

  (* Where the line's last character is that is not blank. *)
  fun lastOnLine (text, i) =
    let fun back j = if j > i andalso charAt (text, j) <= #" " then back (j - 1) else j
    in back (until isBreak (text, i)) end

  (* Whether the next value may be Gephi's: nothing but its key is before it on the line. *)
  fun fillsLine ({text, position, gephi, ...} : t) =
    let fun back test i = if test (charAt (text, i)) then back test (i - 1) else i
        fun isBlank c = c = #" " orelse c = #"\t"
        fun beforeKey i = back isBlank (back (not o endsWord) (back isBlank i))
    in !gephi andalso isBreak (charAt (text, beforeKey (!position - 1))) end

  fun quoted (scanner as {text, position, line, ...} : t) : key =
    let
      val (start, opened) = (!position + 1, !line)
      fun close i =
        if i >= size text then fail (scanner, opened) ["this string is never closed"]
        else if String.sub (text, i) = #"\"" then i
        else (if endsLine (text, i) then line := !line + 1 else (); close (i + 1))
      val last = if fillsLine scanner then lastOnLine (text, !position) else 0
      val stop = if last >= start andalso charAt (text, last) = #"\"" then last else close start
    in
      position := stop + 1;
      (start, stop)
    end

  fun scalar scanner : key =
    case peek scanner of
      #"\"" => quoted scanner
    | next => if endsWord next then expected (scanner, "a value") else word scanner

  fun spell (scanner : t) (start, stop) =
    InternalGmlText.decode (substring (#text scanner, start, stop - start))

  fun text (scanner : t) : string = spell scanner (scalar scanner)

  fun skipValue (scanner : t) : unit =
    if atList scanner then list scanner (fn _ => skipValue scanner) else ignore (scalar scanner)

  fun idSpan (scanner as {text, position, ...} : t) : key =
    if endsWord (peek scanner) orelse not (fillsLine scanner) then scalar scanner
    else let val start = !position
         in position := lastOnLine (text, start) + 1; (start, !position) end

  fun id (scanner : t) : string = spell scanner (idSpan scanner)
  fun skipId (scanner : t) : unit = ignore (idSpan scanner)

  fun peekNumber (scanner as {text, position, ...} : t) : int =
    let
      val first = peek scanner
      val start = !position
      fun digits (i, value) =
        if Char.isDigit (charAt (text, i)) andalso i - start < 15 then
          digits (i + 1, 10 * value + ord (charAt (text, i)) - ord #"0")
        else if i = start orelse first = #"0" andalso i > start + 1 then ~1
        else if isBreak (charAt (text, i)) then value
        else if endsWord (charAt (text, i)) andalso not (fillsLine scanner) then value
        else ~1
    in
      digits (start, 0)
    end
end
