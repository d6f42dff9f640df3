(* NumPy's .npy files. *)
signature INTERNAL_NPY =
sig
  val read : InternalFormatInput.t * InternalKind.t option -> InternalFormatInput.contents
  val write : InternalFormatOutput.t * InternalArray.t -> unit
end

structure InternalNpy :> INTERNAL_NPY =
struct
  structure Array = InternalArray
  structure Binary = InternalBinaryNumbers
  structure Boxes = InternalBoxes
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

  fun read (input : Input.t, wanted : Kind.t option) : Input.contents =
    let
      val {encoding as {width, ...}, paired, fortran, shape} = InternalNpyHeader.read input
      val shape = if paired then shape @ [2] else if null shape then [1] else shape
      val kind = getOpt (wanted, Binary.kindOf encoding)
      val size = (if fortran then fortranBlockBytes else Transfer.slabBytes)
                 div Int.max (width, Kind.width kind)

      fun fill array =
        let
          fun turn axes = reorder (fortran, paired, Array.shape array) axes
          val stored = turn (Array.shape array)
          fun block backlog (run as {first, count}) =
            let
              val bytes = Input.read (input, count * width)
              val elements =
                if String.size bytes < count * width then Input.truncated input shape
                else Binary.decode (input, encoding, kind)
                                   (bytes,
                                    fn index => turn (Moves.indicesAt stored (first + index)))
              fun put (position, box) =
                Transfer.put backlog
                  (array, turn box, {buffer = elements, offset = position - first,
                                     strides = turn (Moves.strides (Boxes.extents box))})
            in
              app put (Boxes.ofRun (stored, run))
            end
        in
          InternalBacklog.within (Boxes.eachRun {count = Moves.volume stored, size = size} o block)
        end
    in
      Input.require input
        {shape = shape, bytes = foldl op* (IntInf.fromInt width) (map IntInf.fromInt shape)};
      {kind = kind, shape = shape, names = [], flat = false, fill = fill}
    end

  fun write (output : Output.t, array : Array.t) : unit =
    (Output.write output (InternalNpyHeader.make (Array.kind array, Array.shape array));
     Output.stream {array = array, size = Transfer.slabBytes div Kind.width (Array.kind array),
                    costly = false, encode = InternalBuffer.bytes o #2,
                    emit = Output.writeBytes output})
end
