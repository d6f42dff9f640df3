(* Scans, which write a value for each point. *)
signature INTERNAL_SCAN =
sig
  datatype target = New | Fill of InternalArray.t | FillActive of InternalArray.t

  (* Has a target for each of the fold's outputs. The mask is that of FillActive. *)
  val run : InternalSweep.source * InternalTerm.t option * 'state InternalFold.t * target list
            -> InternalArray.t list
end

structure InternalScan :> INTERNAL_SCAN =
struct
  structure Array = InternalArray
  structure Boxes = InternalBoxes
  structure Buffer = InternalBuffer
  structure Fold = InternalFold
  structure Statement = InternalStatement
  structure Sweep = InternalSweep
  structure Term = InternalTerm

  datatype target = New | Fill of Array.t | FillActive of Array.t

  (* The ranks write to their pieces of `array`, and under the mask if it `blends`. A given array
     whose pieces are not their points is then filled from that. *)
  type output = {array : Array.t, blends : bool, given : {array : Array.t, masked : bool} option}

  fun isAligned (domain : InternalEngine.domain, array) =
    let
      val shape = Array.shape array
      val extent = getOpt (List.find (fn extent => extent > 1) shape, 1)
    in
      domain = map (fn extent => {first = 0, count = extent}) shape andalso
      Boxes.isInRuns array andalso
      #parts (Array.cut array) = #parts (InternalCut.new {extent = extent, cyclic = false})
    end

  fun outputFor (domain : InternalEngine.domain, mask) (kind, target) : output =
    let
      fun fresh given =
        {array = Array.blank {kind = kind, shape = map #count domain, hints = []}, blends = false,
         given = given}
      fun fill (array, masked) =
        if Array.kind array <> kind then raise Domain
        else if not (Boxes.covers (array, domain)) then raise Subscript
        else if isAligned (domain, array) then {array = array, blends = masked, given = NONE}
        else fresh (SOME {array = array, masked = masked})
    in
      case target of
        New => fresh NONE
      | Fill array => fill (array, false)
      | FillActive array => fill (array, isSome mask)
    end

  (* Whether the terms read any of the arrays at indices that pass the test. *)
  fun reads (arrays, counts) terms =
    List.exists
      (Term.memo (fn again => fn term =>
         (case Term.node term of
            Term.Read (array, indices) =>
              counts indices andalso List.exists (fn other => Array.same (array, other)) arrays
          | _ => false)
         orelse List.exists again (Term.parts term)))
      terms

  fun termsOf ({values, mask, starts} : Fold.inputs) =
    List.mapPartial (fn term => term) [mask, starts] @ values

  (* A rank's places for a block's results, and what to do once they are written. *)
  fun opened (portion : Sweep.portion) ({array, blends, ...} : output) =
    let
      val kind = Array.kind array
      val piece = #buffer (Boxes.piece array)
      val scratch =
        (Buffer.new (kind, if blends then Int.min (#count portion, Sweep.blockSize) else 0), 0)
      fun own (block : Fold.block) = (piece, #first block - #first portion)
      fun blend block =
        InternalMoves.blend kind
          {from = scratch, mask = valOf (#mask block), count = #count block, into = own block}
    in
      if blends then {place = fn _ => scratch, close = blend} else {place = own, close = ignore}
    end

  fun copyBack (domain : InternalEngine.domain, outputs : output list, flags) =
    let
      val indices = Boxes.indices (length domain)
      fun read array = Term.make (Term.Read (array, Boxes.relative domain))
      fun statement ({array = from, given, ...} : output) =
        Option.map (fn {array, masked} =>
                      let val assign = Statement.Assign (array, indices, read from)
                      in
                        if masked
                        then Statement.If (read (valOf flags), assign, Statement.Sequence [])
                        else assign
                      end)
                   given
    in
      case List.mapPartial statement outputs of
        [] => ()
      | statements => InternalEngine.run (domain, Statement.Sequence statements)
    end

  fun run (source as {domain, ...} : Sweep.source, mask : Term.t option,
           fold as {inputs, emit, ...} : 'state Fold.t, targets : target list) : Array.t list =
    let
      val outputs = ListPair.mapEq (outputFor (domain, mask)) (#outputs fold, targets)
      val blends = List.exists #blends outputs

      (* The mask as it was, for the copying back. *)
      val flags =
        if List.exists (fn {given = SOME {masked, ...}, ...} => masked | _ => false) outputs
        then SOME (Array.blank {kind = InternalKind.Bool, shape = map #count domain, hints = []})
        else NONE
      val inputs = {values = #values inputs, starts = #starts inputs,
                    mask = if blends orelse isSome flags then mask else #mask inputs}

      val written = map #array outputs
      val wouldSpoil =
        reads (written, not o Boxes.areOwn) (termsOf inputs) orelse
        blends andalso length outputs > 1 andalso reads (written, fn _ => true) [valOf mask]
      val secure = if wouldSpoil then Sweep.saved inputs else fn portion => portion
      val prefix = Sweep.prefix fold

      fun keepMask (origin, {first, count, mask, ...} : Fold.block) flags =
        Buffer.copy InternalKind.Bool
          {from = #1 (valOf mask), first = #2 (valOf mask), count = count,
           into = #buffer (Boxes.piece flags), at = first - origin}

      fun work rank portion =
        let
          val portion = secure portion
          val sinks = if #count portion = 0 then [] else map (opened portion) outputs
          fun step (state, block) =
            (Option.app (keepMask (#first portion, block)) flags;
             emit (state, block, map (fn sink => #place sink block) sinks)
             before app (fn sink => #close sink block) sinks)
        in
          Sweep.attempt (Sweep.through (portion, prefix rank portion) step) ignore
        end
    in
      app Sweep.outcome (Sweep.run (source, inputs) work);
      copyBack (domain, outputs, flags);
      map (fn {given = SOME {array, ...}, ...} => array | {array, ...} => array) outputs
    end
end
