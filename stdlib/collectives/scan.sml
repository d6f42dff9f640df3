(* Scans, which write a value for each point. *)
signature INTERNAL_SCAN =
sig
  datatype target = New | Fill of InternalArray.t

  (* Has a target for each of the fold's outputs. *)
  val run : InternalSweep.source * 'state InternalFold.t * target list -> InternalArray.t list
end

structure InternalScan :> INTERNAL_SCAN =
struct
  structure Array = InternalArray
  structure Boxes = InternalBoxes
  structure Fold = InternalFold
  structure Statement = InternalStatement
  structure Sweep = InternalSweep
  structure Term = InternalTerm

  datatype target = New | Fill of Array.t

  (* Whether the array's pieces are the ranks' points. *)
  fun isAligned (domain : InternalEngine.domain, array) =
    let
      val shape = Array.shape array
      val extent = getOpt (List.find (fn extent => extent > 1) shape, 1)
    in
      domain = map (fn extent => {first = 0, count = extent}) shape andalso
      Boxes.isInRuns array andalso
      #parts (Array.cut array) = #parts (InternalCut.new {extent = extent, cyclic = false})
    end

  (* The ranks write to their pieces of one array, from which the result may then be filled. *)
  fun outputFor (domain : InternalEngine.domain) (kind, target) =
    let fun fresh () = Array.blank {kind = kind, shape = map #count domain, hints = []}
    in
      case target of
        New => let val array = fresh () in {written = array, result = array} end
      | Fill array =>
          if Array.kind array <> kind then raise Domain
          else if not (Boxes.covers (array, domain)) then raise Subscript
          else {written = if isAligned (domain, array) then array else fresh (), result = array}
    end

  (* Whether a point reads an element of these arrays that another point writes. *)
  fun readsAcross (arrays, {values, mask, starts} : Fold.inputs) =
    let
      fun crosses (Term.Read (array, indices)) =
            not (Boxes.areOwn indices) andalso
            List.exists (fn other => Array.same (array, other)) arrays
        | crosses _ = false
      fun search again term = crosses (Term.node term) orelse List.exists again (Term.parts term)
    in
      List.exists (Term.memo search) (List.mapPartial (fn term => term) [mask, starts] @ values)
    end

  fun copyBack (domain : InternalEngine.domain) {written, result} =
    if Array.same (written, result) then ()
    else InternalEngine.run
           (domain, Statement.Assign (result, Boxes.indices (length domain),
                                      Term.make (Term.Read (written, Boxes.relative domain))))

  fun run (source as {domain, ...} : Sweep.source, fold as {inputs, emit, ...} : 'state Fold.t,
           targets : target list) : Array.t list =
    let
      val outputs = ListPair.mapEq (outputFor domain) (#outputs fold, targets)
      val written = map #written outputs
      val secure = if readsAcross (written, inputs) then Sweep.saved inputs else fn same => same
      val prefix = Sweep.prefix fold

      fun work rank portion =
        let
          val portion as {first, count, ...} = secure portion
          val pieces = if count = 0 then [] else map (#buffer o Boxes.piece) written
          fun step (state, block : Fold.block) =
            emit (state, block, map (fn piece => (piece, #first block - first)) pieces)
        in
          Sweep.attempt (Sweep.through (portion, prefix rank portion) step) ignore
        end
    in
      app Sweep.outcome (Sweep.run (source, inputs) work);
      app (copyBack domain) outputs;
      map #result outputs
    end
end
