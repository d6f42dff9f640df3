(* Reads the words and numbers of a mesh file, and knows its line. Lines may end in LF, CRLF or CR.
   Only `endLine` and `skipBlankLines` leave a line, so a fault is found on the line that has it. *)
signature INTERNAL_SCANNER =
sig
  exception Malformed of string

  type t
  val new : {name : string, stream : TextIO.instream} -> t
  val line : t -> int

  (* These raise Malformed, with the file's name and this line or the given one. *)
  val fail : t * string -> 'a
  val failAt : t * int * string -> 'a

  (* Fails, and says that what comes next is not what is described. *)
  val expected : t * string -> 'a

  (* The string describes what is wanted, as in "a node's tag". *)
  val int : t * string -> int
  val count : t * string -> int
  val real : t * string -> real
  val skipWord : t * string -> unit

  (* Whether the next word is this one, which is then passed. *)
  val accept : t * string -> bool

  (* Whether the next word begins so. *)
  val startsWith : t * char -> bool

  (* What is left of the line, without blanks at its ends. *)
  val rest : t -> string

  (* Checks that nothing is left of the line, and goes to the next one that is not blank. *)
  val endLine : t -> unit
  val skipBlankLines : t -> unit
  val atEnd : t -> bool
end

structure InternalScanner :> INTERNAL_SCANNER =
struct
  exception Malformed of string

  (* `text` is some whole lines of the file. It is used up only when the file is. *)
  type t = {name : string, stream : TextIO.instream, text : string ref, position : int ref,
            line : int ref}

  val byteOrderMark = "\239\187\191"
  val chunkSize = 16384

  fun nextLines stream =
    let val start = TextIO.inputN (stream, chunkSize)
    in if size start < chunkSize then start else start ^ getOpt (TextIO.inputLine stream, "") end

  fun new {name : string, stream : TextIO.instream} : t =
    let val text = nextLines stream
    in
      {name = name, stream = stream, text = ref text, line = ref 1,
       position = ref (if String.isPrefix byteOrderMark text then size byteOrderMark else 0)}
    end

  fun line (scanner : t) : int = !(#line scanner)
  fun atEnd ({text, position, ...} : t) : bool = !position >= size (!text)

  fun failAt ({name, ...} : t, line : int, why : string) : 'a =
    raise Malformed (name ^ ":" ^ Int.toString line ^ ": " ^ why)

  fun fail (scanner : t, why : string) : 'a = failAt (scanner, line scanner, why)

  (* The last line ends even if the file does not say so. *)
  fun charAt (text, i) = if i < size text then String.sub (text, i) else #"\n"

  fun isBlank c = c = #" " orelse c = #"\t"
  fun isBreak c = c = #"\n" orelse c = #"\r"
  fun endsWord c = isBlank c orelse isBreak c

  fun skip test (text, i) = if test (charAt (text, i)) then skip test (text, i + 1) else i
  fun nextWord ({text = ref text, position, ...} : t) = skip isBlank (text, !position)

  fun expected (scanner as {text = ref text, ...} : t, what : string) : 'a =
    let
      val start = nextWord scanner
      val length = skip (not o endsWord) (text, start) - start
      val found =
        if start >= size text then "the end of the file"
        else if length = 0 then "the end of the line"
        else "`" ^ String.toString (substring (text, start, Int.min (length, 30))) ^ "`"
    in
      fail (scanner, "expected " ^ what ^ ", but found " ^ found)
    end

  fun accept (scanner as {text = ref text, position, ...} : t, word : string) : bool =
    let val start = nextWord scanner
    in
      InternalFlat.all (0, size word) (fn i => charAt (text, start + i) = String.sub (word, i))
      andalso endsWord (charAt (text, start + size word))
      andalso (position := start + size word; true)
    end

  fun startsWith (scanner : t, first : char) : bool =
    charAt (!(#text scanner), nextWord scanner) = first

  fun skipWord (scanner as {text = ref text, position, ...} : t, what : string) : unit =
    if isBreak (charAt (text, nextWord scanner)) then expected (scanner, what)
    else position := skip (not o endsWord) (text, nextWord scanner)

  fun rest (scanner as {text = ref text, position, ...} : t) : string =
    let val start = nextWord scanner
    in
      position := skip (not o isBreak) (text, start);
      Substring.string
        (Substring.dropr isBlank (Substring.substring (text, start, !position - start)))
    end

  fun skipBlankLines (scanner as {stream, text, position, line, ...} : t) : unit =
    let val i = nextWord scanner
    in
      position := i;
      if i < size (!text) andalso isBreak (String.sub (!text, i)) then
        (if String.sub (!text, i) = #"\r" andalso charAt (!text, i + 1) = #"\n" then ()
         else line := !line + 1;
         if i + 1 < size (!text) then position := i + 1
         else (text := nextLines stream; position := 0);
         skipBlankLines scanner)
      else ()
    end

  fun endLine (scanner as {text = ref text, ...} : t) : unit =
    if isBreak (charAt (text, nextWord scanner)) then skipBlankLines scanner
    else expected (scanner, "the end of the line")

  (* Appends the digits from i on to a value, and gives where they stop too. A value that reaches
     `tooLarge` stays there. *)
  val tooLarge = 400000000000000000

  fun digits (text, i, value) =
    let val digit = ord (charAt (text, i)) - ord #"0"
    in
      if digit < 0 orelse digit > 9 then (i, value)
      else digits (text, i + 1, if value < tooLarge then 10 * value + digit else tooLarge)
    end

  fun afterSign (text, i) =
    if charAt (text, i) = #"-" orelse charAt (text, i) = #"+" then i + 1 else i

  fun int (scanner as {text = ref text, position, ...} : t, what : string) : int =
    let
      val start = nextWord scanner
      val first = afterSign (text, start)
      val (stop, value) = digits (text, first, 0)
    in
      if stop > first andalso value < tooLarge andalso endsWord (charAt (text, stop)) then
        (position := stop; if charAt (text, start) = #"-" then ~value else value)
      else expected (scanner, what)
    end

  fun count (scanner : t, what : string) : int =
    if startsWith (scanner, #"-") then expected (scanner, what) else int (scanner, what)

  (* Whole numbers up to 2^53 and these powers are exact, so one operation rounds correctly. *)
  val greatestExact = 9007199254740992
  val powersOfTen = #[1E0, 1E1, 1E2, 1E3, 1E4, 1E5, 1E6, 1E7, 1E8, 1E9, 1E10, 1E11, 1E12, 1E13,
                      1E14, 1E15, 1E16, 1E17, 1E18, 1E19, 1E20, 1E21, 1E22]

  fun real (scanner as {text = ref text, position, ...} : t, what : string) : real =
    let
      val start = nextWord scanner
      val first = afterSign (text, start)
      val (point, whole) = digits (text, first, 0)
      val fraction = if charAt (text, point) = #"." then point + 1 else point
      val (letter, mantissa) = digits (text, fraction, whole)
      val (stop, exponent) =
        if charAt (text, letter) <> #"e" andalso charAt (text, letter) <> #"E" then (letter, 0)
        else
          let
            val from = afterSign (text, letter + 1)
            val (stop, value) = digits (text, from, 0)
          in
            (if stop > from then stop else letter,
             if charAt (text, letter + 1) = #"-" then ~value else value)
          end
      val power = exponent - (letter - fraction)
      val magnitude =
        if point = first andalso letter = fraction orelse not (endsWord (charAt (text, stop))) then
          expected (scanner, what)
        else if mantissa > greatestExact orelse abs power >= Vector.length powersOfTen then
          valOf (Real.fromString (concat [substring (text, first, point - first), ".",
                                          substring (text, fraction, letter - fraction), "0",
                                          substring (text, letter, stop - letter)]))
        else if power < 0 then Real.fromInt mantissa / Vector.sub (powersOfTen, ~power)
        else Real.fromInt mantissa * Vector.sub (powersOfTen, power)
    in
      if Real.isFinite magnitude then position := stop else expected (scanner, what);
      if charAt (text, start) = #"-" then ~magnitude else magnitude
    end
end
