(* Decides how each element that a plan reads or writes is reached. *)
signature INTERNAL_ACCESS =
sig
  (* The arrays, windows and slots of the plan so far. *)
  type tables

  (* A steady array is read in a loop and never written, so one copy serves many turns. *)
  val tables : InternalActions.slots * {isSteady : InternalArray.t -> bool} -> tables
  val slots : tables -> InternalActions.slots
  val numberOf : tables -> InternalArray.t -> int
  val arrays : tables -> InternalArray.t vector
  val windows : tables -> InternalPlan.window vector

  (* Through a window; or by asking the owners, whose answers fill a slot. *)
  datatype way = Direct of InternalPlan.access | Requested of InternalPlan.slot

  (* `distance` is in rows from the process's own, for an array that is cut as the frame is. *)
  type t =
    {array : InternalArray.t, number : int, way : way, distance : int option,
     indices : {term : InternalTerm.t, extent : int, coordinate : InternalLinear.coordinate,
                isSafe : bool} list}

  (* For the terms of one frame. `ofRead` gives the same answer for all Reads that are the same. *)
  type scope =
    {tables : tables, frame : InternalFrame.t, linear : InternalTerm.t -> InternalLinear.t option,
     ofRead : InternalTerm.t -> t}
  val scope : tables * InternalFrame.t -> scope

  (* For an element to which each process can store by itself: it is there, it is on the process's
     cell, and it is no other's. *)
  val own : scope -> InternalArray.t * InternalTerm.t list -> t option

  (* Whether two accesses to an array are sure to have no element in common. *)
  val areApart : scope -> t * t -> bool

  (* Whether the processes' own elements are a solid box, with at least this share of the array. *)
  val fills : scope -> t * {oneIn : int} -> bool

  (* For any element: whether an index is out of range; its address where the first term is true,
     which is not to be checked; whether that is always on the process's cell; and whether it is
     never another process's too. *)
  val remote : scope -> InternalTerm.t * InternalArray.t * InternalTerm.t list
               -> {outside : InternalTerm.t, address : InternalTerm.t, isLocal : bool,
                   isOneToOne : bool}
end

structure InternalAccess :> INTERNAL_ACCESS =
struct
  structure Actions = InternalActions
  structure Array = InternalArray
  structure Frame = InternalFrame
  structure Linear = InternalLinear
  structure Operator = InternalOperator
  structure Plan = InternalPlan
  structure Term = InternalTerm

  type tables =
    {slots : Actions.slots, arrays : (Array.t * int) list ref,
     windows : (Plan.window * int) list ref, isSteady : Array.t -> bool}
  datatype way = Direct of Plan.access | Requested of Plan.slot
  type index = {term : Term.t, extent : int, coordinate : Linear.coordinate, isSafe : bool}
  type t = {array : Array.t, number : int, way : way, distance : int option, indices : index list}
  type scope =
    {tables : tables, frame : Frame.t, linear : Term.t -> Linear.t option, ofRead : Term.t -> t}

  fun tables (slots : Actions.slots, {isSteady : Array.t -> bool}) : tables =
    {slots = slots, arrays = ref [], windows = ref [], isSteady = isSteady}

  fun slots (tables : tables) : Actions.slots = #slots tables

  fun enter (table, same) item =
    case List.find (fn (known, _) => same (known, item)) (!table) of
      SOME (_, number) => number
    | NONE => length (!table) before table := (item, length (!table)) :: !table

  fun contents table = Vector.fromList (rev (map (fn (item, _ : int) => item) (!table)))

  fun numberOf (tables : tables) : Array.t -> int = enter (#arrays tables, Array.same)
  fun arrays (tables : tables) : Array.t vector = contents (#arrays tables)
  fun windows (tables : tables) : Plan.window vector = contents (#windows tables)

  val product = InternalAxes.product

  fun indicesOf (frame : Frame.t, linear) (array, terms) : index list =
    let
      fun index (term, extent) =
        let val {coordinate, isSafe} = Linear.coordinate (#ranges frame, linear) (term, extent)
        in {term = term, extent = extent, coordinate = coordinate, isSafe = isSafe}
        end
    in
      ListPair.mapEq index (terms, Array.shape array)
    end

  fun rowOf (array, indices : index list) = #coordinate (List.nth (indices, Array.axis array))

  fun shiftAlong (frame : Frame.t, row) : int option =
    case Linear.shiftOf row of
      SOME {axis, by} => if axis = #axis frame then SOME by else NONE
    | NONE => NONE

  fun distanceOf (frame : Frame.t, array, row) : int option =
    let
      val extent = #extent (#cut frame)
      fun nearest by = Int.min ((by - #shift frame) mod extent, (#shift frame - by) mod extent)
    in
      if Array.cut array = #cut frame then Option.map nearest (shiftAlong (frame, row)) else NONE
    end

  (* Rows travel in bulk several times faster than requests and their answers. *)
  fun reachOf (tables : tables, frame : Frame.t) (array, indices : index list) : Plan.reach option =
    let
      val cut as {extent, parts, cyclic} = Array.cut array
      val row = rowOf (array, indices)
      val firstRow = #first (List.nth (#ranges frame, #axis frame)) + #shift frame
      val box = Frame.box (frame, InternalCut.owner (#cut frame, firstRow))
      val isAlone = parts = 1 andalso #parts (#cut frame) = 1
      val share = Int.max (Frame.points (#ranges frame) div #parts (#cut frame), Frame.volume box)
      fun pays elements =
        isAlone orelse elements <= (if #isSteady tables array then 32 else 4) * share + 4096
      fun whole () = if pays (product (Array.shape array)) then SOME Plan.Whole else NONE

      (* A gather needs whole rows. *)
      val gathers = List.exists (fn {coordinate, ...} => coordinate = Linear.Computed) indices
      fun bound (axis, {coordinate = Linear.Linear linear, ...} : index) =
            if gathers andalso axis <> Array.axis array then NONE else SOME linear
        | bound _ = NONE
      fun band () =
        let
          val reach = Plan.Band (InternalAxes.mapi bound indices)
          val wanted = InternalWindows.band (array, box, reach)
          val rows = #count (List.nth (wanted, Array.axis array))
          val owners = if cyclic then Int.min (rows, parts) else rows * parts div extent
        in
          if pays (Frame.volume wanted) andalso owners <= InternalWindows.fewOwners then SOME reach
          else whole ()
        end
      val inStep = #step (InternalCut.part (cut, 0)) = #step (InternalCut.part (#cut frame, 0))
      val isAligned = distanceOf (frame, array, row) = SOME 0
    in
      case (shiftAlong (frame, row), row) of
        (SOME by, _) =>
          if isAligned orelse inStep then SOME (Plan.Halo {by = by mod extent})
          else (case row of Linear.Linear _ => band () | _ => whole ())
      | (_, Linear.Linear _) => band ()
      | _ => whole ()
    end

  fun classify (tables : tables, frame : Frame.t) (array, indices : index list) : t =
    let
      val number = numberOf tables array
      val row = rowOf (array, indices)
      fun direct reach =
        Direct {coordinates = map #coordinate indices,
                window = enter (#windows tables, op=)
                               {array = number, frame = frame, reach = reach}}
      fun requested () =
        Requested (Actions.newSlot (#slots tables) (Array.kind array, length (#ranges frame)))
    in
      {array = array, number = number, indices = indices, distance = distanceOf (frame, array, row),
       way = case reachOf (tables, frame) (array, indices) of
               SOME reach => direct reach
             | NONE => requested ()}
    end

  fun scope (tables : tables, frame : Frame.t) : scope =
    let
      val linear = Linear.ofTerm (#ranges frame)
      fun ofRead _ term =
        case Term.node term of
          Term.Read (element as (array, _)) =>
            classify (tables, frame) (array, indicesOf (frame, linear) element)
        | _ => raise Match
    in
      {tables = tables, frame = frame, linear = linear, ofRead = Term.memo ofRead}
    end

  fun isLocal (frame : Frame.t, array, indices) =
    distanceOf (frame, array, rowOf (array, indices)) = SOME 0
    orelse #parts (Array.cut array) = 1 andalso #parts (#cut frame) = 1

  (* Whether each axis can be told from one index alone. *)
  fun isOneToOne (ranges : Linear.ranges, indices : index list) : bool =
    let
      fun varies axis = #count (List.nth (ranges, axis)) > 1
      fun moving (axis, factor) = if factor <> 0 andalso varies axis then [axis] else []
      fun axesOf ({coordinate = Linear.Linear {factors, ...}, ...} : index) =
            List.concat (InternalAxes.mapi moving factors)
        | axesOf {coordinate = Linear.Around {axis, ...}, extent, ...} =
            if #count (List.nth (ranges, axis)) <= extent then [axis] else []
        | axesOf _ = []
      val told = map axesOf indices
      fun isTold (axis, _) = not (varies axis) orelse List.exists (fn axes => axes = [axis]) told
    in
      List.all (fn holds => holds) (InternalAxes.mapi isTold ranges)
    end

  fun own ({tables, frame, linear, ...} : scope) (element as (array, _)) : t option =
    let
      val indices = indicesOf (frame, linear) element
      fun isPlain ({coordinate = Linear.Linear _, isSafe, ...} : index) = isSafe
        | isPlain _ = false
    in
      if List.all isPlain indices andalso isOneToOne (#ranges frame, indices)
         andalso isLocal (frame, array, indices)
      then SOME (classify (tables, frame) (array, indices))
      else NONE
    end

  fun areApart ({frame = {ranges, ...}, ...} : scope) (one : t, other : t) : bool =
    let
      fun differ ({coordinate = Linear.Linear a, ...} : index,
                  {coordinate = Linear.Linear b, ...} : index) = Linear.neverMeet (ranges, a, b)
        | differ _ = false
    in
      ListPair.exists differ (#indices one, #indices other)
    end

  fun fills ({frame = {ranges, ...}, ...} : scope) ({array, indices, ...} : t, {oneIn}) : bool =
    let
      fun width ({coordinate = Linear.Linear linear, ...} : index) =
            let val (least, most) = Linear.bounds (ranges, linear) in most - least + 1 end
        | width _ = 0
      val points = Frame.points ranges
    in
      product (map width indices) = points andalso points * oneIn >= product (Array.shape array)
    end

  fun addressOf (array, indices : index list) : Term.t =
    let
      fun operation operator (a, b) = Term.apply (operator, [a, b])
      val (op +, op -, op *) =
        (operation Operator.Add, operation Operator.Subtract, operation Operator.Multiply)
      val (quot, less) = (operation Operator.Quot, operation Operator.Less)
      val {extent, parts, cyclic} = Array.cut array
      val (each, spare) = (Term.int (extent div parts), Term.int (extent mod parts))
      val longer = each + Term.int 1
      val row = #term (List.nth (indices, Array.axis array))
      val cell =
        if parts = 1 then Term.int 0
        else if cyclic then operation Operator.Rem (row, Term.int parts)
        else operation Operator.Max (quot (row, longer), quot (row - spare, each))
      val own =
        if cyclic then quot (row, Term.int parts)
        else row - (cell * each + operation Operator.Min (cell, spare))
      val rows = each + Term.apply (Operator.ToInt, [less (cell, spare)])
      fun extend ({term, extent, ...} : index, (axis, position)) =
        (Int.+ (axis, 1),
         if axis = Array.axis array then position * rows + own
         else position * Term.int extent + term)
      val (_, position) = foldl extend (0, Term.int 0) indices
    in
      operation Operator.ShiftLeft (position, Term.int Plan.cellBits) + cell
    end

  fun remote ({frame, linear, ...} : scope) (active, array, terms) =
    let
      val indices = indicesOf (frame, linear) (array, terms)
      fun either (a, b) = Term.apply (Operator.Or, [a, b])
      fun add ({term, extent, ...} : index, sofar) =
        either (sofar, either (Term.apply (Operator.Less, [term, Term.int 0]),
                               Term.apply (Operator.LessEqual, [Term.int extent, term])))
      val outside = foldl add (Term.bool false) indices
      val wanted = Actions.both (active, Term.apply (Operator.Not, [outside]))
    in
      {outside = outside, isLocal = isLocal (frame, array, indices),
       isOneToOne = isOneToOne (#ranges frame, indices),
       address = Actions.masked (wanted, addressOf (array, indices), Term.int ~1)}
    end
end
