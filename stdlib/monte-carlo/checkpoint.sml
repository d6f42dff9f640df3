(* The checkpoint file, whose format docs/monte-carlo.md describes. *)
signature INTERNAL_MONTE_CARLO_CHECKPOINT =
sig
  (* What a file must agree with, besides the samples themselves. *)
  type identity = {kind : string, seed : int, label : string}

  exception BadCheckpoint of string
  val refuseAsOtherRun : string * string -> 'a        (* the file, and how it differs *)

  (* Fills a new state from the file, if that exists. *)
  val load : string * identity -> InternalMonteCarloProgress.t -> unit

  (* Whenever the program or the machine stops, the file is the old one or the new one. *)
  val save : string * identity -> InternalMonteCarloProgress.t -> unit
end

structure InternalMonteCarloCheckpoint :> INTERNAL_MONTE_CARLO_CHECKPOINT =
struct
  structure Moments = InternalMonteCarloMoments
  structure Progress = InternalMonteCarloProgress

  type identity = {kind : string, seed : int, label : string}

  exception BadCheckpoint of string

  fun refuse (file, why) = raise BadCheckpoint (file ^ " " ^ why)
  fun refuseAsOtherRun (file : string, how : string) : 'a =
    refuse (file, "is the checkpoint of another run: " ^ how)

  val magic = "paraml-monte-carlo"
  val version = "1"

  fun hexadecimal word = StringCvt.padLeft #"0" 16 (Word64.toString word)

  (* FNV-1a of the words, each followed by one space, so that line ends do not count. *)
  fun checksum words =
    let
      fun addByte (byte, hash) = Word64.xorb (hash, Word64.fromInt (ord byte)) * 0wx100000001B3
      fun addWord (word, hash) = addByte (#" ", CharVector.foldl addByte hash word)
    in
      hexadecimal (foldl addWord 0wxCBF29CE484222325 words)
    end

  fun quoted text = "\"" ^ String.toString text ^ "\""
  val textWord = String.translate (fn #" " => "\\032" | other => str other) o quoted
  fun realWord x = hexadecimal (PackWord64Big.subVec (PackRealBig.toBytes x, 0))

  fun linesOf ({kind, seed, label} : identity) ({forest, marks, counts} : Progress.t) =
    let
      fun moments ({mean, squares, min, minAt, max, maxAt} : Moments.moments, later) =
        realWord mean :: realWord squares :: realWord min :: Int.toString minAt
        :: realWord max :: Int.toString maxAt :: later
      fun summary ({count, quantities} : Moments.summary) =
        Int.toString count :: Int.toString (Vector.length quantities)
        :: Vector.foldr moments [] quantities
      fun section (name, summaries) =
        [name, Int.toString (length summaries)] :: map summary summaries
    in
      [[magic, version], ["kind", textWord kind], ["seed", Int.toString seed],
       ["label", textWord label]]
      @ section ("trees", !forest) @ section ("marks", !marks)
      @ ["counts" :: Int.toString (Array.length counts)
         :: Array.foldr (fn (count, later) => Int.toString count :: later) [] counts]
    end

  fun save (file : string, identity : identity) (progress : Progress.t) : unit =
    let
      val lines = linesOf identity progress
      val lines = lines @ [["checksum", checksum (List.concat lines)]]
      val text = concat (map (fn words => String.concatWith " " words ^ "\n") lines)
    in
      ignore (InternalOutcome.check ((_prim "path_replace" : string * string -> int) (file, text)))
      handle cause as OS.SysErr _ =>
        raise IO.Io {name = file, function = "MonteCarlo.checkpoint", cause = cause}
    end

  (* The words before the checksum, and after the version. A file of another sort may be huge, so
     its beginning is judged first. *)
  fun wordsOf file =
    let
      val input = TextIO.openIn file
      fun read () =
        let
          val byteOrderMark = "\239\187\191"
          val head = TextIO.inputN (input, 256)
          val head = if String.isPrefix byteOrderMark head
                     then String.extract (head, size byteOrderMark, NONE) else head
          val firstWord = List.find (fn _ => true) (String.tokens Char.isSpace head)
        in
          if head = "" then refuse (file, "is damaged: it is empty")
          else if firstWord <> SOME magic then refuse (file, "is damaged, or is no checkpoint")
          else String.tokens Char.isSpace (head ^ TextIO.inputAll input)
        end
      val words = read () handle failure => (TextIO.closeIn input; raise failure)
      val () = TextIO.closeIn input
      fun damaged () = refuse (file, "is damaged: it does not match its checksum")
    in
      case (tl words, rev words) of
        (written :: _, sum :: "checksum" :: reversed) =>
          if written <> version then
            refuse (file, concat ["is of format ", quoted written, ", and this paraml reads only ",
                                  version])
          else if sum = checksum (rev reversed) then List.drop (rev reversed, 2)
          else damaged ()
      | _ => damaged ()
    end

  fun read (file, wanted : identity) (progress as {forest, marks, counts} : Progress.t) =
    let
      val rest = ref (wordsOf file)
      fun malformed () = refuse (file, "is damaged: its parts do not fit together")
      fun require condition = if condition then () else malformed ()
      fun word () = case !rest of first :: others => (rest := others; first) | [] => malformed ()
      fun parsed parse = (case parse (word ()) of SOME value => value | NONE => malformed ())
                         handle Overflow => malformed ()
      fun natural () = parsed (Option.mapPartial (Option.filter (fn n => n >= 0)) o Int.fromString)
      fun number () =
        let val bytes = Word8Array.array (8, 0w0)
        in PackWord64Big.update (bytes, 0, parsed Word64.fromString);
           PackRealBig.subArr (bytes, 0) end
      fun several item = List.tabulate (natural (), fn _ => item ())
      fun section (name, item) = (require (word () = name); several item)
      fun moments () =
        {mean = number (), squares = number (), min = number (), minAt = natural (),
         max = number (), maxAt = natural ()}
      fun summary () = {count = natural (), quantities = Vector.fromList (several moments)}

      fun readable word =
        if String.isPrefix "\"" word
        then quoted (getOpt (String.fromString (String.extract (word, 1, NONE)), "")) else word
      fun agree (name, expected) =
        let val found = (require (word () = name); word ())
        in
          if found = expected then ()
          else refuseAsOtherRun (file, concat ["its ", name, " is ", readable found, ", not ",
                                               readable expected])
        end

      fun isForest (trees : Moments.summary list) =
        let fun grows (size, []) = true
              | grows (size, counts as count :: larger) =
                  size <= count andalso grows (2 * size, if size = count then larger else counts)
        in grows (1, map #count trees) handle Overflow => false end
    in
      app agree [("kind", textWord (#kind wanted)), ("seed", Int.toString (#seed wanted)),
                 ("label", textWord (#label wanted))];
      forest := section ("trees", summary);
      marks := section ("marks", summary);
      require (word () = "counts" andalso natural () = Array.length counts);
      Array.modify (fn _ => natural ()) counts;
      require (null (!rest) andalso isForest (!forest) andalso null (!forest) = null (!marks));
      require (List.all (fn {count, quantities} =>
                          count > 0 andalso count <= Progress.count progress andalso
                          Vector.length quantities = Vector.length (#quantities (hd (!forest))))
                        (!forest @ !marks))
    end

  fun load (file : string, identity : identity) (progress : Progress.t) : unit =
    if OS.FileSys.access (file, []) then read (file, identity) progress else ()
end
