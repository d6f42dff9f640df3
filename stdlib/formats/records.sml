(* The lines and fields of a table's text. *)
signature INTERNAL_RECORDS =
sig
  (* About so many bytes of whole lines: a text, and how much of it they are. *)
  val lines : InternalFormatInput.t * int -> string * int

  (* The row at this line with its line end, or "" at the end. It may have others within quotes. *)
  val next : InternalFormatInput.t * int -> string
  val lineEnds : string -> int

  (* Without their padding and quotes, and without the empty ones at the end. *)
  val fields : char -> string -> string list

  (* The separator that makes numbers of all a row's fields, or else the first that it has. *)
  val separator : string -> char

  (* That of Excel's line `sep=;`. *)
  val declared : string -> char option
end

structure InternalRecords :> INTERNAL_RECORDS =
struct
  structure Input = InternalFormatInput

  val separators = "\t;|, "

  fun endsLine c = c = #"\n" orelse c = #"\r"

  (* Reads until `cut` finds where to stop in what has been read, or that is plainly not text. *)
  fun readUpTo cut (input, wanted) =
    let val text = Input.read (input, wanted)
    in
      case cut text of
        SOME size => (Input.unread (input, Substring.extract (text, size, NONE)); (text, size))
      | NONE =>
          if size text < wanted orelse Char.contains text #"\000" then (text, size text)
          else (Input.unread (input, Substring.full text); readUpTo cut (input, 2 * wanted))
    end

  (* A last return may be half of a line's end. *)
  fun lastLineEnd text =
    let
      val full = Substring.full text
      val sure = if Substring.isSuffix "\r" full then Substring.trimr 1 full else full
    in
      Option.filter (fn size => size > 0) (Substring.size (Substring.dropr (not o endsLine) sure))
    end

  val lines : Input.t * int -> string * int = readUpTo lastLineEnd

  (* A quote within a word, as in 3.5", opens nothing. *)
  fun quotedAfter (text, index, inQuotes) =
    if String.sub (text, index) <> #"\"" then inQuotes
    else not inQuotes andalso
         (index = 0 orelse Char.contains ("\"" ^ separators) (String.sub (text, index - 1)))

  (* Quotes that are still open so far past a line's end are taken for a mistake. *)
  val longestWrapping = 4096

  fun next (input : Input.t, line : int) : string =
    let
      fun unclosed () = Input.refuseAt input (line, "a quote is not closed")
      fun recordEnd text =
        let
          fun from (index, inQuotes, wrapped) =
            if wrapped > longestWrapping then unclosed ()
            else if index + 1 >= size text then NONE
            else
              let val isEnd = endsLine (String.sub (text, index))
              in
                if isEnd andalso not inQuotes
                then SOME (index + (if String.substring (text, index, 2) = "\r\n" then 2 else 1))
                else from (index + 1, quotedAfter (text, index, inQuotes),
                           if inQuotes andalso (isEnd orelse wrapped > 0) then wrapped + 1 else 0)
              end
        in
          from (0, false, 0)
        end
      val (text, size) = readUpTo recordEnd (input, 256)
      val record = Substring.string (Substring.substring (text, 0, size))
      fun track (index, _, inQuotes) = quotedAfter (record, index, inQuotes)
    in
      if CharVector.foldli track false record then unclosed () else record
    end

  fun lineEnds (record : string) : int =
    let
      fun count (c, (previous, sum)) =
        (c, if c = #"\r" orelse c = #"\n" andalso previous <> #"\r" then sum + 1 else sum)
    in
      #2 (CharVector.foldl count (#" ", 0) record)
    end

  fun trim text = Substring.dropl Char.isSpace (Substring.dropr Char.isSpace text)

  fun unquote field =
    let
      fun single (#"\"" :: #"\"" :: rest) = #"\"" :: single rest
        | single (c :: rest) = c :: single rest
        | single [] = []
    in
      if Substring.size field >= 2 andalso Substring.isPrefix "\"" field andalso
         Substring.isSuffix "\"" field
      then implode (single (Substring.explode (trim (Substring.triml 1 (Substring.trimr 1 field)))))
      else Substring.string field
    end

  fun fields (separator : char) (record : string) : string list =
    let
      fun separates c = c = separator orelse separator = #" " andalso c = #"\t"
      fun add (first, past, found) =
        case unquote (trim (Substring.substring (record, first, past - first))) of
          "" => if separator = #" " then found else "" :: found
        | field => field :: found
      fun from (first, index, inQuotes, found) =
        if index = size record then add (first, index, found)
        else if separates (String.sub (record, index)) andalso not inQuotes
        then from (index + 1, index + 1, false, add (first, index, found))
        else from (first, index + 1, quotedAfter (record, index, inQuotes), found)
      fun dropEmpty ("" :: found) = dropEmpty found
        | dropEmpty found = rev found
    in
      dropEmpty (from (0, 0, false, []))
    end

  fun separator (record : string) : char =
    let
      val present = List.filter (Char.contains (Substring.string (trim (Substring.full record))))
                                (explode separators)
      fun suits separator =
        let val found = fields separator record
        in (separator <> #" " orelse length found > 1) andalso List.all InternalRows.isValue found
        end
      fun splits separator = separator <> #" " andalso length (fields separator record) > 1
    in
      case List.find suits present of
        SOME separator => separator
      | NONE => getOpt (List.find splits present, #",")
    end

  fun declared (record : string) : char option =
    let val text = unquote (Substring.dropr endsLine (Substring.full record))
    in
      if size text > 4 andalso String.map Char.toLower (String.substring (text, 0, 4)) = "sep="
      then SOME (String.sub (text, 4))
      else NONE
    end
end
