(* The words of L. Lines may end in LF, CRLF or CR. A fault is InternalLSyntax.Error. *)
signature INTERNAL_L_LEXER =
sig
  (* A Mark is a keyword, an operator or punctuation. *)
  datatype token = Name of string | Number of int | Mark of string | End

  type t
  val new : string -> t

  (* The token at hand. *)
  val token : t -> token
  val place : t -> InternalLSyntax.place
  val advance : t -> unit

  (* Passes the token if it is that mark. *)
  val accept : t * string -> bool

  (* These blame the token at hand. `expected` takes a description, such as "a variable". *)
  val fail : t * string -> 'a
  val expected : t * string -> 'a
end

structure InternalLLexer :> INTERNAL_L_LEXER =
struct
  structure Syntax = InternalLSyntax

  datatype token = Name of string | Number of int | Mark of string | End

  type cursor = {text : string, offset : int ref, line : int ref, column : int ref}
  type t = {cursor : cursor, current : (token * Syntax.place) ref}

  val keywords =
    ["along", "break", "continue", "do", "elsewhere", "end", "plural", "shift", "where", "while"]

  (* A longer one stands before its prefix. *)
  val marks =
    [":=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "<", ">", "&",
     "|", "^", "!", "~", "?", ":", "(", ")", ",", ";"]

  val refused = ["//", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="]

  val byteOrderMark = "\239\187\191"

  (* Those that come with text from slides and web pages, and the end mark of DOS editors. *)
  val otherSpaces =
    ["\194\160", "\226\128\130", "\226\128\131", "\226\128\137", "\226\128\139", "\226\128\175",
     byteOrderMark, "\026"]

  fun rest ({text, offset, ...} : cursor) = Substring.extract (text, !offset, NONE)
  fun lookingAt cursor prefix = Substring.isPrefix prefix (rest cursor)
  fun continuesCharacter byte = ord byte div 64 = 2

  fun pass (_, 0) = ()
    | pass (cursor as {text, offset, line, column} : cursor, bytes) =
        let val byte = String.sub (text, !offset)
        in
          offset := !offset + 1;
          if byte = #"\n" orelse byte = #"\r" andalso not (lookingAt cursor "\n") then
            (line := !line + 1; column := 1)
          else if continuesCharacter byte then ()
          else column := !column + 1;
          pass (cursor, bytes - 1)
        end

  fun here ({offset, line, column, ...} : cursor, bytes) : Syntax.place =
    {line = !line, column = !column, first = !offset, after = !offset + bytes}

  fun refuse (cursor, bytes, message) =
    raise Syntax.Error {place = here (cursor, bytes), message = message}

  fun skipBlanks cursor =
    case Substring.first (rest cursor) of
      NONE => ()
    | SOME byte =>
        if Char.isSpace byte then (pass (cursor, 1); skipBlanks cursor)
        else if lookingAt cursor "/*" then skipComment cursor
        else if Char.isGraph byte then ()
        else
          case List.find (lookingAt cursor) otherSpaces of
            SOME space => (pass (cursor, size space); skipBlanks cursor)
          | NONE => ()

  and skipComment cursor =
    let val (inside, closing) = Substring.position "*/" (Substring.triml 2 (rest cursor))
    in
      if Substring.isEmpty closing then refuse (cursor, 2, "this comment is never closed")
      else (pass (cursor, Substring.size inside + 4); skipBlanks cursor)
    end

  fun isNamePart byte = Char.isAlphaNum byte orelse byte = #"_" orelse byte = #"'"

  fun word cursor =
    let val text = Substring.string (Substring.takel isNamePart (rest cursor))
    in (if List.exists (fn keyword => keyword = text) keywords then Mark text else Name text,
        size text)
    end

  fun whole scan text =
    case scan Substring.getc (Substring.full text) of
      SOME (value, left) => if Substring.isEmpty left then SOME value else NONE
    | NONE => NONE

  fun numeral cursor =
    let
      fun isPart byte = isNamePart byte orelse byte = #"."
      val text = Substring.string (Substring.takel isPart (rest cursor))
      val lower = String.map Char.toLower text
      fun wrong why = refuse (cursor, size text, "`" ^ text ^ "` " ^ why)
      val (radix, digits) =
        if String.isPrefix "0x" lower then (StringCvt.HEX, lower)
        else if String.isPrefix "0b" lower then (StringCvt.BIN, String.extract (lower, 2, NONE))
        else (if String.isPrefix "0" lower then StringCvt.OCT else StringCvt.DEC, lower)
      fun tooLarge () = wrong "does not fit in 32 bits"
    in
      case whole (Int.scan radix) digits handle Overflow => tooLarge () of
        SOME value =>
          if value > 0xFFFFFFFF then tooLarge ()
          else (Number (Syntax.wrap (Word.fromInt value)), size text)
      | NONE =>
          if CharVector.all Char.isDigit text then wrong "starts with 0, so it must be octal"
          else if isSome (whole Real.scan text) then wrong "is not whole, as all L's numbers are"
          else wrong "is not a number"
    end

  fun character cursor =
    let
      val inside = Substring.triml 1 (rest cursor)
      val escaped = if Substring.isPrefix "\\'" inside then 2 else 0
      fun isPart byte = Char.isPrint byte andalso byte <> #"'"
      val length =
        escaped + Substring.size (Substring.takel isPart (Substring.triml escaped inside))
      val (written, closing) = Substring.splitAt (inside, length)
    in
      case (Option.map explode (String.fromCString (Substring.string written)),
            Substring.first closing) of
        (SOME [one], SOME #"'") => (Number (ord one), length + 2)
      | _ => refuse (cursor, 1, "expected one ASCII character between quotes, as in 'a'")
    end

  fun stray (cursor, byte) =
    let val bytes = 1 + Substring.size (Substring.takel continuesCharacter
                                                        (Substring.triml 1 (rest cursor)))
    in
      refuse (cursor, bytes,
              if byte = #"=" then "L has no `=`: `:=` assigns, and `==` compares"
              else if Char.isGraph byte then "unexpected character `" ^ str byte ^ "`"
              else if ord byte = 0 orelse ord byte >= 0xFE then
                "this is not UTF-8 text; save the file as UTF-8"
              else "unexpected character; outside its comments, L is written in ASCII")
    end

  fun mark (cursor, byte) =
    case (List.find (lookingAt cursor) refused, List.find (lookingAt cursor) marks) of
      (SOME "//", _) =>
        refuse (cursor, 2, "L has no `//`: a comment is `/* ... */`, and `/` divides")
    | (SOME text, _) =>
        refuse (cursor, size text,
                "L has no `" ^ text ^ "`: only `:=` and `shift` change a variable")
    | (NONE, SOME text) => (Mark text, size text)
    | (NONE, NONE) => stray (cursor, byte)

  fun scan cursor =
    let
      val () = skipBlanks cursor
      val (token, bytes) =
        case Substring.getc (rest cursor) of
          NONE => (End, 0)
        | SOME (byte, _) =>
            if Char.isAlpha byte orelse byte = #"_" then word cursor
            else if Char.isDigit byte then numeral cursor
            else if byte = #"'" then character cursor
            else mark (cursor, byte)
    in
      (token, here (cursor, bytes)) before pass (cursor, bytes)
    end

  fun new (text : string) : t =
    let
      val start = if String.isPrefix byteOrderMark text then size byteOrderMark else 0
      val cursor = {text = text, offset = ref start, line = ref 1, column = ref 1}
    in
      {cursor = cursor, current = ref (scan cursor)}
    end

  fun token (lexer : t) : token = #1 (! (#current lexer))
  fun place (lexer : t) : Syntax.place = #2 (! (#current lexer))
  fun advance ({cursor, current} : t) : unit = current := scan cursor

  fun accept (lexer : t, mark : string) : bool =
    token lexer = Mark mark andalso (advance lexer; true)

  fun fail (lexer : t, message : string) : 'a =
    raise Syntax.Error {place = place lexer, message = message}

  fun expected (lexer : t, wanted : string) : 'a =
    let
      val {first, after, ...} = place lexer
      val found =
        if token lexer = End then "the end of the input"
        else "`" ^ String.substring (#text (#cursor lexer), first, after - first) ^ "`"
    in
      fail (lexer, "syntax error: expected " ^ wanted ^ ", but found " ^ found)
    end
end
