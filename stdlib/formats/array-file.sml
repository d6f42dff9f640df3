structure InternalArrayFile :> INTERNAL_ARRAY_FILE =
struct
  structure Array = InternalArray
  structure Input = InternalFormatInput
  structure Output = InternalFormatOutput
  structure Statement = InternalStatement
  structure Term = InternalTerm

  exception Format = Input.Format

  type source = {domain : InternalEngine.domain, first : Statement.t}
  datatype palette = datatype InternalPictureColours.palette
  datatype picture = Mapped of palette * Term.t | Rgb of Term.t * Term.t * Term.t

  fun extensionOf path = String.map Char.toLower (getOpt (OS.Path.ext path, ""))

  (* Files that users may well take for one of ours. *)
  val foreign =
    [("PK\003\004", "a zip archive, such as .xlsx or .npz"),
     ("\208\207\017\224", "an Excel workbook"),
     ("\031\139", "compressed with gzip"), ("\137PNG", "a PNG picture")]

  (* A table's header could begin as a picture does, so its name counts too. *)
  fun netpbmSort (path, start) =
    case explode start of
      #"P" :: sort :: next :: _ =>
        if Char.contains "1234567" sort andalso (Char.isSpace next orelse next = #"#") andalso
           not (List.exists (fn name => name = extensionOf path) ["csv", "tsv"])
        then SOME sort else NONE
    | _ => NONE

  fun reading (path, request as {kind, ...}) use =
    Input.reading path (fn input =>
      let
        val start = Input.peek (input, 6)
        fun other what =
          Input.refuse input ("it is " ^ what ^ "; CSV, PBM, PGM and .npy files can be loaded")
        fun misnamed (names, what) =
          if List.exists (fn name => name = extensionOf path) names
          then Input.refuse input ("it does not begin as " ^ what ^ " does") else ()
      in
        app (fn (magic, what) => if String.isPrefix magic start then other what else ()) foreign;
        if start = InternalNpyHeader.magic then use input (InternalNpy.read (input, kind))
        else
          case netpbmSort (path, start) of
            SOME sort =>
              if Char.contains "1245" sort then use input (InternalNetpbmReader.read (input, kind))
              else other "a picture in colour"
          | NONE =>
              (misnamed (["npy"], "a .npy file");
               misnamed (["pbm", "pgm"], "a PBM or PGM picture");
               InternalTable.read (input, request) (use input))
      end)

  fun inspect (path : string) : {kind : InternalKind.t, shape : int list, names : string list} =
    reading (path, {kind = NONE, keep = false})
            (fn _ => fn {kind, shape, names, ...} => {kind = kind, shape = shape, names = names})

  fun loadShaped (path, kind, hints) reshape =
    reading (path, {kind = kind, keep = true}) (fn input => fn {kind, shape, fill, ...} =>
      let val array = Array.blank {kind = kind, shape = reshape input shape, hints = hints}
      in fill array; array
      end)

  fun load {path : string, kind : InternalKind.t option, hints : Array.hint list} : Array.t =
    loadShaped (path, kind, hints) (fn _ => fn shape => shape)

  fun withRank rank input shape =
    let
      fun drop (0, extents) = extents
        | drop (excess, 1 :: extents) = drop (excess - 1, extents)
        | drop (excess, extent :: extents) = extent :: drop (excess, extents)
        | drop (_, []) =
            Input.refuse input (concat ["it is ", Input.showShape shape, ", and the array has ",
                                        Int.toString rank, if rank = 1 then " axis" else " axes"])
    in
      if length shape >= rank then drop (length shape - rank, shape)
      else List.tabulate (rank - length shape, fn _ => 1) @ shape
    end

  fun loadAs {path : string, kind : InternalKind.t option, hints : Array.hint list, rank : int}
      : Array.t =
    loadShaped (path, kind, hints) (withRank rank)

  fun loadInto (path : string, array : Array.t) : unit =
    reading (path, {kind = SOME (Array.kind array), keep = true})
            (fn input => fn {shape, flat, fill, ...} =>
      let
        val squeeze = List.filter (fn extent => extent <> 1)
        val {rows, columns} = Output.flatten array
      in
        if squeeze shape = squeeze (Array.shape array) orelse flat andalso shape = [rows, columns]
        then fill array
        else Input.refuse input (concat ["it has ", Input.showShape shape,
                                         " elements, and the array has ",
                                         Input.showShape (Array.shape array)])
      end)

  (* Arrays that hold the terms' values: new ones, but for terms that are all of an array. *)
  fun evaluate ({domain, first} : source, terms) =
    let
      fun fresh term =
        let val array = Array.blank {kind = Term.kind term, shape = map #count domain, hints = []}
        in (array, [Statement.Assign (array, InternalBoxes.relative domain, term)])
        end
      fun holder term =
        case InternalBoxes.unmarked term of
          Term.Read (array, at) =>
            if InternalBoxes.areOwn at andalso Output.domain array = domain
            then (array, []) else fresh term
        | _ => fresh term
      val (arrays, statements) = ListPair.unzip (map holder terms)
    in
      case (first, List.concat statements) of
        (Statement.Sequence [], []) => ()
      | (_, statements) => InternalEngine.run (domain, Statement.Sequence (first :: statements));
      arrays
    end

  (* The statement is run even if the file is then refused, since its caller has handed it over. *)
  fun store (path : string, source : source, term : Term.t) : unit =
    let
      val array = hd (evaluate (source, [term]))
      fun table separator (output, array) =
        InternalTable.write (separator, array) (Output.writeBytes output)
      val write =
        case extensionOf path of
          "csv" => table #","
        | "tsv" => table #"\t"
        | "pbm" => InternalNetpbmWriter.writeBitmap
        | "pgm" => InternalNetpbmWriter.writeGreymap
        | "npy" => InternalNpy.write
        | "png" =>
            (fn (output, array) => InternalPictureColours.write (output, [array], Grey, NONE))
        | _ => raise Format (path ^ ": the name must end in .csv, .tsv, .pbm, .pgm, .npy or .png")
    in
      Output.writing path (fn output => write (output, array))
    end

  fun print (source : source, term : Term.t) : unit =
    InternalTable.write (#",", hd (evaluate (source, [term])))
                        (TextIO.print o Byte.unpackString o Word8ArraySlice.full)

  fun picture (path : string, source : source,
               {picture : picture, range : (real * real) option}) : unit =
    let
      val (palette, terms) =
        case picture of
          Mapped (palette, term) => (palette, [term])
        | Rgb (red, green, blue) => (Grey, [red, green, blue])
      val arrays = evaluate (source, terms)
    in
      Output.writing path (fn output =>
        InternalPictureColours.write (output, arrays, palette, range))
    end
end
