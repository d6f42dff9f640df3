(* Runs steps that are expressions, as kernels. *)
signature INTERNAL_CELLULAR_VECTOR_STEP =
sig
  (* The next value of each part of the state, and of each output that is ever written. Variables
     are numbered through the state, the outputs and the inputs. *)
  type formulas = {states : InternalTerm.t list, storages : InternalCellularColumn.storage list,
                   outputs : InternalTerm.t option vector}

  val engine : formulas * InternalCellularNodeType.face
               -> InternalCellularTile.t * InternalCellularTile.pools -> InternalCellularTile.engine
end

structure InternalCellularVectorStep :> INTERNAL_CELLULAR_VECTOR_STEP =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Kernel = InternalKernel
  structure Kind = InternalKind
  structure NodeType = InternalCellularNodeType
  structure Operator = InternalOperator
  structure Port = InternalCellularPort
  structure Rectangle = InternalCellularRectangle
  structure Term = InternalTerm
  structure Tile = InternalCellularTile

  type formulas =
    {states : Term.t list, storages : Column.storage list, outputs : Term.t option vector}

  fun numbered items = ListPair.zip (List.tabulate (length items, fn i => i), items)
  fun toList items = Vector.foldr op :: [] items

  (* A kernel has a view for each variable but the inputs, then one for the next value of each
     output, and then `counts` of them for each input, which is their sum. It stores to the parts of
     the state that are `own`. Gives the exception of each site too. *)
  fun compile ({states, outputs, ...} : formulas, own : bool list, counts : int list) =
    let
      val builder = Kernel.builder ()
      val apply = Kernel.apply builder
      val causes = ref []
      fun site cause = length (!causes) before causes := cause :: !causes
      val active = Kernel.constant builder (Kind.Bool, 0w1)

      val one = Kernel.constant builder (Kind.Int, 0w1)
      fun load (kind, view) =
        let val value = Kernel.load builder (kind, view)
        in if kind = Kind.Int then apply (Operator.ShiftRight, [value, one]) else value end
      fun store (view, value) =
        Kernel.store builder
          (view, if Kernel.kind builder value <> Kind.Int then value
                 else apply (Operator.Or, [apply (Operator.ShiftLeft, [value, one]), one]))

      val firstInput = length states + Vector.length outputs
      val counts = Vector.fromList counts
      val firstViews = Flat.starts counts
      fun variable (kind, number) =
        if number < firstInput then load (kind, number)
        else
          let
            val first =
              firstInput + Vector.length outputs + Vector.sub (firstViews, number - firstInput)
            fun add (view, sum) =
              Kernel.checked builder {active = active, site = site}
                             (Operator.Add, [sum, load (kind, view)])
          in
            Flat.fold (first + 1, first + Vector.sub (counts, number - firstInput))
                      add (load (kind, first))
          end
      fun leaf term =
        case Term.node term of
          Term.Variable which =>
            SOME {operands = [], make = fn _ => {value = variable which, bad = NONE}}
        | _ => NONE
      val lower = InternalLowering.lower {builder = builder, leaf = leaf, site = site o #cause}
                                         {active = active}

      (* A part that is neither stored nor an output is unchanged, and so cannot raise. *)
      fun storeState ((view, term), isOwn) = if isOwn then store (view, lower term) else ()
      fun storeOutput (slot, term) =
        Option.app (fn term => store (firstInput + slot, lower term)) term
    in
      ListPair.app storeState (numbered states, own);
      Vector.appi storeOutput outputs;
      (Kernel.finish builder, Vector.fromList (rev (!causes)))
    end

  fun sameBits (kind, one, a : Column.box, other, b : Column.box) =
    let
      val width = Kind.width kind
      fun row (column, {offset, stride, cols, ...} : Column.box, r) =
        Word8ArraySlice.vector
          (Word8ArraySlice.slice (InternalBuffer.bytes column, width * (offset + r * stride),
                                  SOME (width * cols)))
    in
      Flat.all (0, #rows a) (fn r => row (one, a, r) = row (other, b, r))
    end

  (* A part of the state that an output always repeats needs no memory, and no store, of its own. *)
  datatype home = Own of Column.t | Shown of Tile.output

  fun homeOf (outputs, tile : Tile.t, pools) (term, column) : home =
    let
      val whole = Rectangle.ofSize (#rows tile, #cols tile)
      fun repeats (slot, SOME written) =
            let val {pool, offset} = Vector.sub (#outputs tile, slot)
            in
              Term.same (term, written) andalso
              sameBits (Term.kind term, column, Tile.box (#cols tile, 0) whole,
                        Tile.pool (pools, 0, pool), Tile.box (#stride tile, offset) whole)
            end
        | repeats (_, NONE) = false
    in
      case Vector.findi repeats outputs of
        SOME (slot, _) => Shown (Vector.sub (#outputs tile, slot))
      | NONE => Own column
    end

  fun view (column, {offset, stride, ...} : Column.box) : Kernel.view =
    {buffer = column, offset = offset, strides = #[stride, 1]}

  (* A line is one node high or wide, so either stride will do for both axes. *)
  fun viewOfWindow ({column, offset, stride, ...} : Port.window) : Kernel.view =
    {buffer = column, offset = offset, strides = #[stride, stride]}

  fun engine (formulas as {states, storages, outputs} : formulas, {inlets, ...} : NodeType.face)
             (tile as {rows, cols, stride, ...} : Tile.t, pools : Tile.pools) : Tile.engine =
    let
      val homes = ListPair.map (homeOf (outputs, tile, pools)) (states, #states tile)
      fun isStored ((number, term), Own _) =
            (case Term.node term of Term.Variable (_, other) => other <> number | _ => true)
        | isStored (_, Shown _) = false
      val own = ListPair.map isStored (numbered states, homes)
      fun ofOutput (set, region) ({pool, offset} : Tile.output) =
        (Tile.pool (pools, set, pool), Tile.box (stride, offset) region)
      fun ofState (_, region) (Own column) = (column, Tile.box (cols, 0) region)
        | ofState place (Shown output) = ofOutput place output

      val kernels = ref []
      fun kernelFor counts =
        case List.find (fn (known, _) => known = counts) (!kernels) of
          SOME (_, kernel) => kernel
        | NONE =>
            (kernels := (counts, compile (formulas, own, counts)) :: !kernels; kernelFor counts)

      fun batch (set, region : Rectangle.t, fills, inputs : Kernel.view list list) : unit -> unit =
        let
          val (kernel, causes) = kernelFor (map length inputs)
          fun outputsIn set = map (view o ofOutput (set, region)) (toList (#outputs tile))
          val views = map (view o ofState (set, region)) homes @ outputsIn set @ outputsIn (1 - set)
          val call = {extents = #[#rows region, #cols region],
                      views = Vector.fromList (views @ List.concat inputs)}
        in
          fn () =>
            (app (fn fill => fill ()) fills;
             Option.app (fn {site, ...} => raise Vector.sub (causes, site))
                        (#fault (Kernel.run (kernel, call))))
        end

      val inputs = ListPair.zip (toList inlets, toList (#inputs tile))
      val suppliers = map (Tile.supplier (tile, pools)) inputs
      fun ofLine line =
        let val supplies = map (fn supplier => supplier line) suppliers
        in
          Vector.tabulate (2, fn set =>
            let val chosen : Tile.supply list = map (fn both => Vector.sub (both, set)) supplies
            in batch (set, line, List.mapPartial #fill chosen,
                      map (fn {window, ...} => [viewOfWindow window]) chosen)
            end)
        end

      (* Regular channels are read where they lie, unless an ML function has to combine them. *)
      fun isDirect region (inlet : Port.inlet, input) =
        #manner inlet = Port.Sum orelse length (Tile.shifts (tile, region) input) <= 1
      fun direct (set, region) (inlet : Port.inlet, input : Tile.input) =
        case Tile.shifts (tile, region) input of
          [] => [{buffer = valOf (#initial inlet), offset = 0, strides = #[0, 0]}]
        | shifts => map (fn shift => {buffer = Tile.pool (pools, set, #pool input), offset = shift,
                                      strides = #[stride, 1]})
                        shifts
      fun ofRegion (region, isListed) =
        if isListed orelse not (List.all (isDirect region) inputs) then
          map ofLine (Tile.lines region)
        else [Vector.tabulate (2, fn set =>
                batch (set, region, [], map (direct (set, region)) inputs))]
      fun stepper regions =
        let val batches = List.concat (map ofRegion regions)
        in fn set => app (fn both => Vector.sub (both, set) ()) batches end
      val (calm, others) = Tile.regions tile
    in
      {early = stepper calm, late = stepper others,
       states = fn set => fn places =>
         ListPair.map (fn (storage, source) => Column.extract storage source places)
                      (storages, map (ofState (set, Rectangle.ofSize (rows, cols))) homes)}
    end
end
