(* NumPy's .npy files. *)
signature INTERNAL_NPY =
sig
  val read : InternalFormatInput.t * InternalKind.t option -> InternalFormatInput.contents
  val write : InternalFormatOutput.t * InternalArray.t -> unit
end

structure InternalNpy :> INTERNAL_NPY =
struct
  structure Axes = InternalAxes
  structure Array = InternalArray
  structure Binary = InternalBinaryNumbers
  structure Boxes = InternalBoxes
  structure Header = InternalNpyHeader
  structure Input = InternalFormatInput
  structure Kind = InternalKind
  structure Moves = InternalMoves
  structure Output = InternalFormatOutput
  structure Transfer = InternalTransfer

  (* Enough columns of a large matrix for each of its rows to get some whole cache lines. *)
  val fortranBlockBytes = 2 * 1024 * 1024

  (* Turns a list by the array's axes into one by the file's, and back. The two parts of a complex
     number are together in either order. *)
  fun reorder (fortran, paired, shape) =
    let
      fun beforePair (1 :: outer) = beforePair outer
        | beforePair axes = length axes - 1
      val reversed =
        if not fortran then 0 else if paired then beforePair (rev shape) else length shape
    in
      fn axes => List.revAppend (List.take (axes, reversed), List.drop (axes, reversed))
    end

  (* Reads some of the file's elements, which are next in the input. *)
  fun readRun ({encoding as {width, ...}, paired, fortran, shape} : Header.t, array)
              (run : Transfer.run) input =
    let
      val kind = Array.kind array
      val size = (if fortran then fortranBlockBytes else Transfer.slabBytes)
                 div Int.max (width, Kind.width kind)
      fun turn axes = reorder (fortran, paired, Array.shape array) axes
      val stored = turn (Array.shape array)
      fun block backlog {first = skipped, count} =
        let
          val (first, bytes) = (#first run + skipped, Input.read (input, count * width))
          fun indicesOf index = turn (Moves.indicesAt stored (first + index))
          val elements = if String.size bytes < count * width then Input.truncated input shape
                         else Binary.decode (input, encoding, kind) (bytes, indicesOf)
          fun put (position, box) =
            Transfer.put backlog
              (array, turn box, {buffer = elements, offset = position - first,
                                 strides = turn (Axes.strides (Boxes.extents box))})
        in
          app put (Boxes.ofRun (stored, {first = first, count = count}))
        end
    in
      InternalBacklog.within (Boxes.eachRun {count = #count run, size = size} o block)
    end

  (* A cell that sees the file reads a part of it, which is most often its own piece. That saves two
     copies. The caller reads the parts of the others. *)
  fun fill (input, header as {encoding = {width, ...}, ...} : Header.t) array =
    let
      val volume = Axes.product (Array.shape array)
      val (read, {extent, parts, ...}) = (readRun (header, array), Array.cut array)
      fun start share cell =
        let
          val {first, count, ...} =
            InternalCut.part ({extent = extent, parts = parts, cyclic = false}, cell)
          val run = {first = first * (volume div extent), count = count * (volume div extent)}
        in
          (run, Process.on cell Process.spawn (fn () => share (#first run * width, read run)))
        end
      fun finish (run, reader) =
        if Process.result reader then Input.skip (input, #count run * width) else read run input
    in
      case if volume * width > Transfer.slabBytes then Input.share input else NONE of
        SOME share => Process.scope (fn () => app finish (List.tabulate (parts, start share)))
      | NONE => read {first = 0, count = volume} input
    end

  fun read (input : Input.t, wanted : Kind.t option) : Input.contents =
    let
      val header as {encoding, paired, shape, ...} = Header.read input
      val shape = if paired then shape @ [2] else if null shape then [1] else shape
    in
      Input.require input
        {shape = shape, bytes = foldl op* 1 (map IntInf.fromInt (#width encoding :: shape))};
      {kind = getOpt (wanted, Binary.kindOf encoding), shape = shape, names = [], flat = false,
       fill = fill (input, header)}
    end

  fun bytesOf array = Kind.width (Array.kind array) * Axes.product (Array.shape array)

  (* Gives whether all cells could write their pieces themselves, which saves three copies. *)
  fun writePieces (output, array, start) =
    let
      val (share, {extent, parts, ...}) = (Output.share output, Array.cut array)
      val rowBytes = bytesOf array div extent
      fun write () =
        let val {rows, data, ...} = valOf (Array.piece array)
        in share (start + #first rows * rowBytes, InternalBuffer.bytes data)
        end
      fun onCell cell = Process.on cell Process.spawn write
    in
      List.all (fn wrote => wrote) (Process.results (List.tabulate (parts, onCell)))
    end

  fun write (output : Output.t, array : Array.t) : unit =
    let val header = Header.make (Array.kind array, Array.shape array)
    in
      Output.reserve (output, size header + bytesOf array);
      Output.write output header;
      if bytesOf array > Transfer.slabBytes andalso Boxes.isInRuns array andalso
         writePieces (output, array, size header)
      then ()
      else Output.stream {array = array, costly = false,
                          size = Transfer.slabBytes div Kind.width (Array.kind array),
                          encode = InternalBuffer.bytes o #2, emit = Output.writeBytes output}
    end
end
