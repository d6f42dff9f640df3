(* What comes before a table's numbers: a `sep=` line, titles, and a header row. *)
signature INTERNAL_TABLE_HEAD =
sig
  (* Leaves the input at the first row of numbers, if there is one, and gives its line. A `gap` is
     the line of an empty row between the header and that. *)
  val read : InternalFormatInput.t
             -> {dialect : InternalRows.dialect, names : string list, line : int, gap : int option}
end

structure InternalTableHead :> INTERNAL_TABLE_HEAD =
struct
  structure Input = InternalFormatInput
  structure Records = InternalRecords

  val mostHeadings = 100

  (* A row without numbers, and the first empty row after it. *)
  type heading = {line : int, record : string, empty : {line : int, blank : bool} option}

  (* How programs write a missing value, and spreadsheets an error. *)
  fun isMissing field =
    List.exists (fn word => word = String.map Char.toUpper field)
                ["NA", "N/A", "#N/A", "NULL", "NONE", "#NAME?"]
    orelse String.isPrefix "#" field andalso String.isSuffix "!" field

  fun isWord field =
    CharVector.exists (fn c => Char.isAlpha c orelse not (Char.isAscii c)) field andalso
    not (Char.contains "0123456789+-." (String.sub (field, 0)))

  fun isComment record = String.isPrefix "# " record

  fun isHeading (record, fields) =
    isComment record orelse
    List.exists isWord fields andalso
    not (List.exists (fn field => InternalRows.isValue field orelse isMissing field) fields)

  fun fieldsOf separator ({record, ...} : heading) =
    Records.fields separator (if isComment record then String.extract (record, 2, NONE) else record)

  (* A title is a comment, or is narrower than the table, or is set apart from what follows. *)
  fun checkTitle input (separator, columns) (heading as {line, record, empty} : heading) =
    if isComment record orelse isSome empty orelse length (fieldsOf separator heading) < columns
    then ()
    else Input.refuseAt input (line, "neither this row nor the next has a number in it")

  (* The last heading is the header, unless it is a title. Over two columns, one name may mean that
     the commas are decimal. *)
  fun namesOf input (separator, columns) (heading as {line, record, ...} : heading) =
    let val names = fieldsOf separator heading
    in
      if length names = columns then names
      else if isComment record then []
      else if length names > columns then names
      else if length names = 1 andalso (columns > 2 orelse separator <> #",") then []
      else
        Input.refuseAt input
          (line, concat ["the header has ", Int.toString (length names), " of the ",
                         Int.toString columns, " fields of the first row",
                         if separator = #"," then "; if commas are decimal, put `sep=;` above it"
                         else ""])
    end

  fun finish _ ([] : heading list, separator, columns, line) =
        {dialect = {separator = separator, columns = columns}, names = [], line = line, gap = NONE}
    | finish input (last :: titles, separator, columns, line) =
        let
          val () = app (checkTitle input (separator, columns)) (rev titles)
          val names = namesOf input (separator, columns) last
          val columns = Int.max (columns, length names)
          fun gap {line, blank} =
            if null names orelse blank andalso columns > 1 then NONE else SOME line
        in
          {dialect = {separator = separator, columns = columns}, names = names, line = line,
           gap = Option.mapPartial gap (#empty last)}
        end

  fun noteEmpty (line, record) ({line = own, record = text, empty = NONE} :: titles) =
        {line = own, record = text,
         empty = SOME {line = line, blank = CharVector.all Char.isSpace record}} :: titles
    | noteEmpty _ (headings : heading list) = headings

  fun read (input : Input.t) =
    let
      fun separatorFor (SOME declared, _) = declared
        | separatorFor (NONE, record) = Records.separator record

      fun atEnd (line, declared, [header]) =
            let val separator = separatorFor (declared, #record header)
            in finish input ([header], separator, length (fieldsOf separator header), line)
            end
        | atEnd _ = Input.refuse input "it has no rows of numbers"

      fun from (line, declared, headings) =
        case Records.next (input, line) of
          "" => atEnd (line, declared, headings)
        | record =>
            if Char.contains record #"\000" then
              Input.refuseAt input (line, "there is a zero byte, so this is not text in UTF-8, \
                                          \or in UTF-16 with a byte order mark")
            else if length headings > mostHeadings then
              Input.refuseAt input (line, "there are still no numbers")
            else if not (isSome declared) andalso isSome (Records.declared record)
            then from (line + 1, Records.declared record, headings)
            else classify (line, declared, headings) record

      and classify (line, declared, headings) record =
        let
          val separator = separatorFor (declared, record)
          val fields = Records.fields separator record
          fun next headings = from (line + Records.lineEnds record, declared, headings)
        in
          if null fields then next (noteEmpty (line, record) headings)
          else if isHeading (record, fields)
          then next ({line = line, record = record, empty = NONE} :: headings)
          else (Input.unread (input, Substring.full record);
                finish input (headings, separator, length fields, line))
        end
    in
      from (1, NONE, [])
    end
end
