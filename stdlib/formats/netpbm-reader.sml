(* Reading PBM and PGM pictures, plain (P1, P2) and raw (P4, P5). A PBM's black is true. *)
signature INTERNAL_NETPBM_READER =
sig
  val read : InternalFormatInput.t * InternalKind.t option -> InternalFormatInput.contents
end

structure InternalNetpbmReader :> INTERNAL_NETPBM_READER =
struct
  structure Binary = InternalBinaryNumbers
  structure Input = InternalFormatInput
  structure Kind = InternalKind

  val blockSize = 24 * 1024
  val greatestSample = 65535

  type scanner = {input : Input.t, text : string ref, next : int ref, line : int ref}

  val atEnd = ~1
  val (newline, return, zero) = (ord #"\n", ord #"\r", ord #"0")

  fun refill ({input, text, next, ...} : scanner) =
    (text := Input.read (input, blockSize);
     next := 0;
     if size (!text) = 0 then atEnd else ord (String.sub (!text, 0)))

  fun peek (scanner as {text, next, ...} : scanner) =
    if !next < size (!text) then ord (String.sub (!text, !next)) else refill scanner

  fun advance ({next, ...} : scanner) = next := !next + 1
  fun isDigit code = code >= zero andalso code <= zero + 9
  fun isBlank code = code = ord #" " orelse code >= 9 andalso code <= return
  fun refuse ({input, line, ...} : scanner) cause = Input.refuseAt input (!line, cause)

  (* Gives back to the file what has not been scanned. *)
  fun release ({input, text, next, ...} : scanner) =
    (Input.unread (input, Substring.extract (!text, !next, NONE)); text := ""; next := 0)

  fun skipComment scanner =
    let val code = peek scanner
    in
      if code = newline orelse code = return orelse code = atEnd then ()
      else (advance scanner; skipComment scanner)
    end

  (* Gives the first character of the next word. *)
  fun skipBlanks (scanner as {line, ...} : scanner) =
    let val code = peek scanner
    in
      if isBlank code then
        (advance scanner;
         if code = newline orelse code = return andalso peek scanner <> newline
         then line := !line + 1
         else ();
         skipBlanks scanner)
      else if code = ord #"#" then (skipComment scanner; skipBlanks scanner)
      else code
    end

  fun unexpected (scanner, what) =
    refuse scanner (if peek scanner = atEnd then "it ends where " ^ what ^ " should be"
                    else "there is `" ^ Char.toString (chr (peek scanner)) ^ "` where "
                         ^ what ^ " should be")

  fun number (scanner, what, most) =
    let
      fun digits value =
        let val code = peek scanner
        in
          if value > most then refuse scanner (what ^ " is more than " ^ Int.toString most)
          else if isDigit code then (advance scanner; digits (10 * value + code - zero))
          else if isBlank code orelse code = ord #"#" orelse code = atEnd then value
          else unexpected (scanner, "a digit of " ^ what)
        end
    in
      if isDigit (skipBlanks scanner) then digits 0 else unexpected (scanner, what)
    end

  fun bit scanner =
    let val value = skipBlanks scanner - zero
    in
      if value = 0 orelse value = 1 then (advance scanner; value)
      else unexpected (scanner, "a 0 or 1")
    end

  (* One blank ends the header of a raw file. Windows' two are one if the size shows that. *)
  fun endHeader (scanner as {input, ...} : scanner, bytes) =
    let
      val () = if peek scanner = ord #"#" then skipComment scanner else ()
      val blank = peek scanner
    in
      if blank = atEnd then () else advance scanner;
      release scanner;
      if blank = return andalso Input.peek (input, 1) = "\n" andalso
         Option.map IntInf.fromInt (Input.remaining input) <> SOME bytes
      then ignore (Input.read (input, 1)) else ()
    end

  (* Each of these gives so many samples, of one byte or of two with the high one first. *)

  fun plainSamples (width, sample) count =
    let
      val bytes = Word8Array.array (count * width, 0w0)
      fun set (index, value) = Word8Array.update (bytes, index, Word8.fromInt value)
      fun from index =
        if index = count then ()
        else
          let val value = sample ()
          in
            if width = 1 then set (index, value)
            else (set (2 * index, value div 256); set (2 * index + 1, value));
            from (index + 1)
          end
    in
      from 0; InternalUnsafe.cast bytes : string
    end

  fun rawBits (scanner as {input, ...} : scanner, shape, columns) =
    let
      val (column, byte) = (ref 0, ref 0)
      fun load () =
        (byte := peek scanner;
         if !byte = atEnd then Input.truncated input shape else advance scanner)
    in
      fn () =>
        (if !column mod 8 = 0 then load () else byte := 2 * !byte;
         column := (if !column + 1 = columns then 0 else !column + 1);
         !byte div 128 mod 2)
    end

  fun rawSamples (input, shape, width, most) count =
    let
      val bytes = Input.read (input, count * width)
      fun byte index = ord (String.sub (bytes, index))
      fun sample index =
        if width = 1 then byte index else 256 * byte (2 * index) + byte (2 * index + 1)
      fun check index =
        if index = count then ()
        else if sample index > most
        then Input.refuse input ("a sample is more than " ^ Int.toString most
                                 ^ ", the greatest that its header allows")
        else check (index + 1)
    in
      if size bytes < count * width then Input.truncated input shape
      else if most = 255 orelse most = greatestSample then ()
      else check 0;
      bytes
    end

  fun read (input : Input.t, wanted : Kind.t option) : Input.contents =
    let
      val scanner = {input = input, text = ref "", next = ref 0, line = ref 1}
      val sort = String.sub (Input.read (input, 2), 1)
      val (isBitmap, isRaw) = (sort = #"1" orelse sort = #"4", sort >= #"4")
      val longestSide = 0x7FFFFFFF
      val columns = number (scanner, "the width", longestSide)
      val rows = number (scanner, "the height", longestSide)
      val most = if isBitmap then 1 else number (scanner, "the greatest sample", greatestSample)
      val () = if most = 0 then refuse scanner "the greatest sample is 0" else ()
      val shape = [rows, columns]
      val width = if most > 255 then 2 else 1
      val encoding = {sort = Binary.Unsigned, width = width, bigEndian = true}
      val kind = getOpt (wanted, if isBitmap then Kind.Bool else Binary.kindOf encoding)

      val leastPerRow =
        case (isBitmap, isRaw) of
          (true, true) => (columns + 7) div 8
        | (true, false) => columns
        | (false, true) => columns * width
        | (false, false) => 2 * columns
      val bytes = IntInf.fromInt rows * IntInf.fromInt leastPerRow
      val samples =
        case (isBitmap, isRaw) of
          (true, true) => plainSamples (width, rawBits (scanner, shape, columns))
        | (true, false) => plainSamples (width, fn () => bit scanner)
        | (false, true) => rawSamples (input, shape, width, most)
        | (false, false) => plainSamples (width, fn () => number (scanner, "a sample", most))

      fun block array backlog (run as {first, count}) =
        InternalTransfer.putRun backlog
          (array, run, (Binary.decode (input, encoding, kind)
                          (samples count,
                           fn index => InternalMoves.indicesAt shape (first + index)), 0))
      fun fill array =
        (InternalBacklog.within
           (InternalBoxes.eachRun {count = rows * columns, size = blockSize} o block array);
         if not isRaw andalso isDigit (skipBlanks scanner)
         then refuse scanner ("it has more than the " ^ Input.showShape shape
                              ^ " samples that its header promises")
         else ())
    in
      if isRaw then endHeader (scanner, bytes) else release scanner;
      Input.require input {shape = shape, bytes = bytes};
      {kind = kind, shape = shape, names = [], flat = true, fill = fill}
    end
end
