(* From values to the colours of a picture. *)
signature INTERNAL_PICTURE_COLOURS =
sig
  datatype palette = Grey | Heat | Diverging | Colours of {red : int, green : int, blue : int} list

  (* One array is shown in the palette, and three as red, green and blue. *)
  val write : InternalFormatOutput.t * InternalArray.t list * palette * (real * real) option -> unit
end

structure InternalPictureColours :> INTERNAL_PICTURE_COLOURS =
struct
  structure Array = InternalArray
  structure Collective = InternalCollective
  structure Kind = InternalKind
  structure Operator = InternalOperator
  structure Output = InternalFormatOutput
  structure Term = InternalTerm

  datatype palette = Grey | Heat | Diverging | Colours of {red : int, green : int, blue : int} list

  val top = 255

  (* The colours are spaced evenly, with blends between them. *)
  fun blended output stops =
    let
      val stops = Vector.fromList stops
      val last = Vector.length stops - 1
      fun isByte sample = sample >= 0 andalso sample <= top
      fun sample index =
        let
          val (stop, weight) = (index div 3 * last div top, index div 3 * last mod top)
          fun at stop = List.nth (Vector.sub (stops, Int.min (stop, last)), index mod 3)
        in
          chr ((at stop * (top - weight) + at (stop + 1) * weight + top div 2) div top)
        end
    in
      if last >= 0 andalso Vector.all (List.all isByte) stops
      then InternalPng.Indexed (CharVector.tabulate (3 * (top + 1), sample))
      else Output.refuse output "a palette needs one colour or more, with parts from 0 to 255"
    end

  fun pixelsOf _ Grey = InternalPng.Levels
    | pixelsOf output Heat = blended output [[0, 0, 0], [255, 0, 0], [255, 255, 0], [255, 255, 255]]
    | pixelsOf output Diverging = blended output [[0, 0, 255], [255, 255, 255], [255, 0, 0]]
    | pixelsOf output (Colours colours) =
        blended output (map (fn {red, green, blue} => [red, green, blue]) colours)

  fun apply operator operands = Term.apply (operator, operands)
  fun realOf array = apply Operator.ToReal [Output.element array]

  fun rangeOf array =
    let
      val finite = apply Operator.Less [apply Operator.Abs [realOf array], Output.real Real.posInf]
      fun extreme operator =
        (_prim "BitsToReal" : Word64.word -> real)
          (Collective.reduce (Output.over (array, SOME finite)) (operator, realOf array))
    in
      if Array.kind array = Kind.Bool then (0.0, 1.0)
      else (extreme Collective.Min, extreme Collective.Max)
    end

  (* Halves keep the widest range finite. Max turns a NaN into 0. *)
  fun level (low, high) array =
    let
      val half = apply Operator.Multiply [realOf array, Output.real 0.5]
      val fraction = apply Operator.Divide [apply Operator.Subtract [half, Output.real (low / 2.0)],
                                            Output.real (high / 2.0 - low / 2.0)]
      val clipped =
        apply Operator.Min [apply Operator.Max [fraction, Output.real 0.0], Output.real 1.0]
    in
      apply Operator.ToInt32
            [apply Operator.Round [apply Operator.Multiply [clipped, Output.real (real top)]]]
    end

  fun write (output : Output.t, arrays : Array.t list, palette : palette,
             range : (real * real) option) : unit =
    let
      val pixels = if length arrays = 1 then pixelsOf output palette else InternalPng.Triples
      fun widen ((low, high), (least, most)) = (Real.min (low, least), Real.max (high, most))
      val range =
        case range of
          NONE => foldl widen (Real.posInf, Real.negInf) (map rangeOf arrays)
        | SOME (low, high) =>
            if Real.isFinite low andalso Real.isFinite high then (low, high)
            else Output.refuse output "the ends of a picture's range must be finite"
      val byte = Term.make (Term.Constant (Kind.Int32, 0w256))
      fun packed [array] = level range array
        | packed arrays =
            apply Operator.Add [level range (hd arrays),
                                apply Operator.Multiply [packed (tl arrays), byte]]
      val shape = Array.shape (hd arrays)
      val picture = Array.blank {kind = Kind.Int32, shape = shape, hints = []}
    in
      InternalEngine.run (Output.domain picture,
                          InternalStatement.Assign (picture, InternalBoxes.indices (length shape),
                                                    packed arrays));
      InternalPng.write (output, picture, pixels)
    end
end
