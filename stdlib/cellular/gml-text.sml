(* Strings and numbers as GML spells them. *)
signature INTERNAL_GML_TEXT =
sig
  (* Replaces entities by UTF-8, and line ends by "\n". *)
  val decode : string -> string

  (* To printable ASCII without quotes. A byte that is not UTF-8 is taken for Latin-1. *)
  val encode : string -> string

  val number : string -> real option

  (* It may be written as a real, as Gephi does. *)
  val integer : string -> int option
end

structure InternalGmlText :> INTERNAL_GML_TEXT =
struct
  (* The names of the characters 160 to 255, which GML takes from HTML. *)
  val latin =
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn \
    \sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave \
    \Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml \
    \ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN \
    \szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave \
    \iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute \
    \ucirc uuml yacute thorn yuml"

  fun whole scan text =
    case scan Substring.getc (Substring.full text) of
      SOME (value, rest) => if Substring.isEmpty rest then SOME value else NONE
    | NONE => NONE

  fun codeOf "quot" = SOME 34
    | codeOf "amp" = SOME 38
    | codeOf "apos" = SOME 39
    | codeOf "lt" = SOME 60
    | codeOf "gt" = SOME 62
    | codeOf name =
        if String.isPrefix "#x" name then
          whole (Int.scan StringCvt.HEX) (String.extract (name, 2, NONE))
        else if String.isPrefix "#" name then
          whole (Int.scan StringCvt.DEC) (String.extract (name, 1, NONE))
        else Option.map (fn (i, _) => 160 + i)
                        (Vector.findi (fn (_, known) => known = name)
                                      (Vector.fromList (String.tokens Char.isSpace latin)))

  fun utf8 code =
    let fun bytes (0, lead, code, rest) = implode (chr (lead + code) :: rest)
          | bytes (more, lead, code, rest) =
              bytes (more - 1, lead, code div 64, chr (128 + code mod 64) :: rest)
    in
      if code < 0x80 then bytes (0, 0, code, [])
      else if code < 0x800 then bytes (1, 0xC0, code, [])
      else if code < 0x10000 then bytes (2, 0xE0, code, [])
      else bytes (3, 0xF0, code, [])
    end

  val longestEntity = 9

  (* What follows an ampersand. *)
  fun entity piece =
    let
      val (name, rest) = Substring.splitl (fn c => c <> #";") (Substring.full piece)
      val code = if Substring.isEmpty rest orelse Substring.size name > longestEntity then NONE
                 else codeOf (Substring.string name)
    in
      case Option.mapPartial (Option.filter (fn code => code >= 0 andalso code <= 0x10FFFF)) code of
        SOME code => utf8 code ^ Substring.string (Substring.triml 1 rest)
      | NONE => "&" ^ piece
    end

  fun replace (mark, after) text =
    if not (CharVector.exists (fn c => c = mark) text) then text
    else let val pieces = String.fields (fn c => c = mark) text
         in concat (hd pieces :: map after (tl pieces)) end

  fun decode (text : string) : string =
    let fun afterReturn rest = if String.isPrefix "\n" rest then rest else "\n" ^ rest
    in replace (#"&", entity) (replace (#"\r", afterReturn) text) end

  fun encode (text : string) : string =
    let
      fun byte i = if i < size text then ord (String.sub (text, i)) else 0
      fun character i =
        let
          val (length, lead) =
            if byte i >= 0xF0 then (4, 0xF0) else if byte i >= 0xE0 then (3, 0xE0) else (2, 0xC0)
          val code = InternalFlat.fold (1, length) (fn (k, code) => 64 * code + byte (i + k) mod 64)
                                       (byte i - lead)
        in
          if code >= 0x80 andalso code <= 0x10FFFF andalso i + length <= size text
             andalso utf8 code = substring (text, i, length)
          then (code, length)
          else (byte i, 1)
        end
      fun spell 34 = "&quot;"
        | spell 38 = "&amp;"
        | spell code =
            if code >= 32 andalso code < 127 then str (chr code) else "&#" ^ Int.toString code ^ ";"
      fun from i =
        if i >= size text then []
        else let val (code, length) = character i in spell code :: from (i + length) end
    in
      if CharVector.all (fn c => Char.isPrint c andalso c <> #"\"" andalso c <> #"&") text then text
      else concat (from 0)
    end

  (* NetworkX writes 1.E-20, and ML wants a digit after the point. *)
  fun number (text : string) : real option =
    let
      fun digitFirst rest =
        if size rest > 0 andalso Char.isDigit (String.sub (rest, 0)) then "." ^ rest
        else ".0" ^ rest
    in
      if text = "." then NONE else whole Real.scan (replace (#".", digitFirst) text)
    end

  fun integer (text : string) : int option =
    (case (whole (Int.scan StringCvt.DEC) text, number text) of
       (NONE, SOME x) => if Real.== (x, Real.realRound x) then SOME (round x) else NONE
     | (exact, _) => exact)
    handle Overflow => NONE
end
