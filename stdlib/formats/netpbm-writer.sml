(* Writing raw PBM and PGM pictures. *)
signature INTERNAL_NETPBM_WRITER =
sig
  val writeBitmap : InternalFormatOutput.t * InternalArray.t -> unit
  val writeGreymap : InternalFormatOutput.t * InternalArray.t -> unit
end

structure InternalNetpbmWriter :> INTERNAL_NETPBM_WRITER =
struct
  structure Array = InternalArray
  structure Buffer = InternalBuffer
  structure Collective = InternalCollective
  structure Kind = InternalKind
  structure Output = InternalFormatOutput

  val blockSize = 64 * 1024

  (* An element as a sample, or a negative number if it is not a small whole one. *)
  fun sampleAt (kind, place) =
    let fun ofReal x = if abs x < 1E6 andalso Real.== (Real.realTrunc x, x) then trunc x else ~1
    in
      case kind of
        Kind.Bool => if Buffer.bool place then 1 else 0
      | Kind.Int32 => Buffer.int32 place
      | Kind.Int => Buffer.int place
      | Kind.Real32 => ofReal (Real32.toLarge (Buffer.real32 place))
      | Kind.Real => ofReal (Buffer.real place)
    end

  exception Refused of string

  (* `encode` makes the bytes of some whole rows, given their number and their samples. *)
  fun write (output, array, {magic, most, trailer}) encode =
    let
      val {rows, columns} = Output.flatten array
      val (kind, shape) = (Array.kind array, Array.shape array)
      fun refuse (elements, first, index) =
        raise Refused
          (concat [InternalBinaryNumbers.showIndices
                     (InternalMoves.indicesAt shape (first + index)), ": ",
                   InternalRows.show (kind, (elements, index)),
                   if most = 1 then " is not 0 or 1" else " is not a whole number from 0 to 65535"])
      fun block ({first, count}, elements) =
        encode (count div columns, columns, fn index =>
          let val sample = sampleAt (kind, (elements, index))
          in if sample >= 0 andalso sample <= most then sample else refuse (elements, first, index)
          end)
    in
      Output.requirePixels (output, array);
      Output.write output
        (concat [magic, "\n", Int.toString columns, " ", Int.toString rows, "\n", trailer]);
      Output.stream {array = array, size = columns * Int.max (1, blockSize div columns),
                     costly = false, encode = block, emit = Output.writeBytes output}
      handle Refused cause => Output.refuse output cause
    end

  fun packBits (rows, columns, sample) =
    let
      val perRow = (columns + 7) div 8
      fun byte index =
        let
          val (row, first) = (index div perRow, index mod perRow * 8)
          fun bits (column, sum) =
            if column = first + 8 then sum
            else bits (column + 1,
                       2 * sum + (if column < columns then sample (row * columns + column) else 0))
        in
          Word8.fromInt (bits (first, 0))
        end
    in
      Word8Array.tabulate (rows * perRow, byte)
    end

  fun writeBitmap (output : Output.t, array : Array.t) : unit =
    write (output, array, {magic = "P4", most = 1, trailer = ""}) packBits

  fun exceedsByte array =
    let
      val element = InternalTerm.apply (InternalOperator.ToReal, [Output.element array])
      val exceeds = InternalTerm.apply (InternalOperator.Less, [Output.real 255.0, element])
    in
      Collective.count (Output.over (array, SOME exceeds)) > 0
    end

  fun writeGreymap (output : Output.t, array : Array.t) : unit =
    let
      val most =
        if Array.kind array = Kind.Bool then 1 else if exceedsByte array then 65535 else 255
      fun narrow (rows, columns, sample) =
        Word8Array.tabulate (rows * columns, Word8.fromInt o sample)
      fun wide (rows, columns, sample) =
        Word8Array.tabulate (2 * rows * columns, fn index =>
          Word8.fromInt (if index mod 2 = 0 then sample (index div 2) div 256
                         else sample (index div 2)))
    in
      write (output, array, {magic = "P5", most = most, trailer = Int.toString most ^ "\n"})
            (if most > 255 then wide else narrow)
    end
end
