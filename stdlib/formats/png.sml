(* PNG files of 8 bits a sample, which cells filter and compress in strips. *)
signature INTERNAL_PNG =
sig
  (* The array has an Int32 for each pixel: a grey level, an index of the palette's 256 colours, or
     the red, green and blue with the red lowest. *)
  datatype pixels = Levels | Indexed of string | Triples
  val write : InternalFormatOutput.t * InternalArray.t * pixels -> unit
end

structure InternalPng :> INTERNAL_PNG =
struct
  structure Output = InternalFormatOutput

  datatype pixels = Levels | Indexed of string | Triples

  val stripPixels = 128 * 1024

  (* A part of a deflated stream, the last or not, and the Adler checksum of its bytes. *)
  val deflate = _prim "zlib_deflate" : Word8Array.array * bool -> string * int
  val joinChecksums = _prim "zlib_join_checksums" : int * int * int -> int
  val crc = _prim "zlib_crc" : string -> int

  fun byteOf (number, index) = Word.>> (Word.fromInt number, Word.fromInt (8 * index))

  fun fourBytes number =
    CharVector.tabulate (4, fn index => chr (Word.toInt (byteOf (number, 3 - index)) mod 256))

  fun chunk (name, data) =
    let val body = name ^ data
    in concat [fourBytes (size data), body, fourBytes (crc body)]
    end

  (* Each row has the filter Sub: a sample is stored as its difference from that to its left. *)
  fun filtered (pixels, rows, columns, samples) =
    let
      val (rowBytes, sub) = (1 + columns * samples, 0w1)
      val bytes = Word8Array.array (rows * rowBytes, sub)
      fun fill (pixel, past, at, left) =
        if pixel = past then ()
        else
          let
            val value = InternalBuffer.int32 (pixels, pixel)
            fun set index =
              Word8Array.update (bytes, at + index,
                                 Word8.fromLarge
                                   (Word.toLarge (byteOf (value, index) - byteOf (left, index))))
          in
            set 0;
            if samples = 3 then (set 1; set 2) else ();
            fill (pixel + 1, past, at + samples, value)
          end
      fun from row =
        if row = rows then bytes
        else (fill (row * columns, (row + 1) * columns, row * rowBytes + 1, 0); from (row + 1))
    in
      from 0
    end

  fun write (output : Output.t, array : InternalArray.t, pixels : pixels) : unit =
    let
      val {rows, columns} = (Output.requirePixels (output, array); Output.flatten array)
      val (colourType, samples, palette) =
        case pixels of
          Levels => ("\000", 1, "")
        | Triples => ("\002", 3, "")
        | Indexed colours => ("\003", 1, chunk ("PLTE", colours))
      val header = concat [fourBytes columns, fourBytes rows, "\008", colourType, "\000\000\000"]
      val zlibHeader = "\120\094"
      val checksum = ref 1

      fun encode ({first, count}, elements) =
        let
          val bytes = filtered (elements, count div columns, columns, samples)
          val (packed, checksum) = deflate (bytes, first + count = rows * columns)
        in
          (chunk ("IDAT", if first = 0 then zlibHeader ^ packed else packed), checksum,
           Word8Array.length bytes)
        end
      fun emit (text, part, size) =
        (checksum := joinChecksums (!checksum, part, size); Output.write output text)
    in
      Output.write output (concat ["\137PNG\r\n\026\n", chunk ("IHDR", header), palette]);
      Output.stream {array = array, size = columns * Int.max (1, stripPixels div columns),
                     costly = true, encode = encode, emit = emit};
      Output.write output (chunk ("IDAT", fourBytes (!checksum)) ^ chunk ("IEND", ""))
    end
end
