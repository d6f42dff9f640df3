structure InternalCollective :> INTERNAL_COLLECTIVE =
struct
  structure Buffer = InternalBuffer
  structure Builtin = InternalBuiltinFold
  structure Custom = InternalCustomFold
  structure Fold = InternalFold
  structure Sweep = InternalSweep
  structure Term = InternalTerm

  type over = {domain : InternalEngine.domain, first : InternalStatement.t, mask : Term.t option}
  type segments = Term.t
  type scan = {inclusive : bool, segments : segments option}
  datatype target = datatype InternalScan.target
  datatype operator = datatype Builtin.operator
  type places = Custom.places
  type 'a monoid = 'a Custom.monoid
  type 'a write = 'a Custom.write

  fun source ({domain, first, ...} : over) : Sweep.source = {domain = domain, first = first}
  fun maskOf ({mask, ...} : over) = getOpt (mask, Term.bool true)
  fun yieldOf inclusive = if inclusive then Fold.Inclusive else Fold.Exclusive

  fun unmasked ({domain, first, ...} : over) : over = {domain = domain, first = first, mask = NONE}

  fun builtin ({domain, mask, ...} : over, starts, yield) (operator, term) =
    Builtin.fold {operator = operator, term = term, yield = yield, domain = domain, mask = mask,
                  starts = starts}

  fun reduce (over : over) (operation : operator * Term.t) : Word64.word =
    let val fold = builtin (over, NONE, Fold.Nothing) operation
    in Builtin.bits fold (Sweep.reduce (source over, fold))
    end

  fun count (over : over) : int = Word64.toInt (reduce (unmasked over) (Sum, maskOf over))

  fun indicesAt (domain : InternalEngine.domain, position) =
    ListPair.map op+ (map #first domain, InternalMoves.indicesAt (map #count domain) position)

  fun locate (over : over) (operation as (operator, term) : operator * Term.t)
      : {value : Word64.word, indices : int list} option =
    let
      val kind = if operator = Min orelse operator = Max then Term.kind term else raise Domain
      val fold = builtin (unmasked over, NONE, Fold.Nothing) operation
      val values = [Fold.masked (#mask over, Builtin.bits fold (#start fold 0)) term]

      (* The best so far is its position, and its value in a buffer. *)
      fun challenge (best, first, count, values, mask) =
        case Builtin.locate (operator, kind)
               {values = values, mask = mask, count = count, rival = Option.map #2 best} of
          NONE => best
        | SOME point =>
            let val value = Buffer.new (kind, 1)
            in
              Buffer.setBits kind (value, 0, Buffer.bits kind (InternalMoves.advance point values));
              SOME (first + point, (value, 0))
            end
      fun join (best, SOME (position, value)) = challenge (best, position, 1, value, NONE)
        | join (best, NONE) = best
      fun search ({blocks, ...} : Sweep.portion) =
        let val best = ref NONE
        in
          blocks (fn {first, count, values, mask, ...} =>
            best := challenge (!best, first, count, hd values, mask));
          !best
        end
      val inputs = {values = values, mask = #mask over, starts = NONE}
    in
      Option.map (fn (position, value) =>
                    {value = Buffer.bits kind value, indices = indicesAt (#domain over, position)})
                 (Sweep.combined (source over, inputs) join search)
    end

  fun reduceSegments (over : over, segments : segments) (operation : operator * Term.t)
      : InternalArray.t =
    hd (InternalPacking.totals (source over,
                                builtin (over, SOME segments, Fold.Totals) operation))

  fun scan (over : over, {inclusive, segments} : scan) (operation : operator * Term.t)
           (target : target) : InternalArray.t =
    hd (InternalScan.run (source over, builtin (over, segments, yieldOf inclusive) operation,
                          [target]))

  fun enumerate (over : over, segments : segments option) : target -> InternalArray.t =
    scan (unmasked over, {inclusive = false, segments = segments}) (Sum, maskOf over)

  fun pack (over : over) (terms : Term.t list) : InternalArray.t list =
    InternalPacking.pack (source over, maskOf over, terms)

  fun custom ({domain, mask, ...} : over, starts, yield) (monoid, write) =
    Custom.fold {monoid = monoid, write = write, yield = yield, domain = domain, mask = mask,
                 starts = starts}

  fun reduceWith (over : over) (monoid : 'a monoid) : 'a =
    Custom.value monoid
      (Sweep.reduce (source over, custom (over, NONE, Fold.Nothing) (monoid, fn _ => ignore)))

  fun reduceSegmentsWith (over : over, segments : segments) (operation : 'a monoid * 'a write)
      : InternalArray.t list =
    InternalPacking.totals (source over, custom (over, SOME segments, Fold.Totals) operation)

  fun scanWith (over : over, {inclusive, segments} : scan) (operation : 'a monoid * 'a write)
               (targets : target list) : InternalArray.t list =
    InternalScan.run (source over, custom (over, segments, yieldOf inclusive) operation, targets)
end
