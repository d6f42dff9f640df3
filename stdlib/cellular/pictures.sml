(* The debugger draws distributed arrays, and finds them in a value's field `arrays`. So while one
   is attached, each grid has some that are brought up to date after each run. They show the parts
   of a vector type's state, or else the outputs that have a standard sort. *)
signature INTERNAL_CELLULAR_PICTURES =
sig
  type t = {population : int, count : int, storages : InternalCellularColumn.storage list,
            columns : InternalCellularPart.tile -> int * int -> InternalBuffer.t list,
            arrays : InternalArray.t list}

  val new : InternalCellularPopulation.t vector -> t list
  val show : t * InternalBuffer.t list -> unit
end

structure InternalCellularPictures :> INTERNAL_CELLULAR_PICTURES =
struct
  structure Column = InternalCellularColumn
  structure Part = InternalCellularPart

  type t = {population : int, count : int, storages : Column.storage list,
            columns : Part.tile -> int * int -> Column.t list, arrays : InternalArray.t list}

  fun isStandard (storage : Column.storage) = isSome (#kind storage)

  fun subject ({states, face, ...} : InternalCellularNodeType.t) =
    let
      fun add (slot, {port = {storage, ...}, ...} : InternalCellularPort.outlet, rest) =
        if isStandard storage then (slot, storage) :: rest else rest
      val (slots, storages) = ListPair.unzip (Vector.foldri add [] (#outlets face))
    in
      if not (null states) andalso List.all isStandard states then (states, #states)
      else (storages,
            fn tile : Part.tile => fn places => map (fn slot => #output tile slot places) slots)
    end

  fun ofPopulation ({number, nodeType, grid, count, arrays, ...} : InternalCellularPopulation.t) =
    case (grid, !count) of
      (NONE, _) => NONE
    | (_, 0) => NONE
    | (SOME {rows, cols, ...}, count) =>
        let
          val (storages, columns) = subject nodeType
          fun array ({kind, ...} : Column.storage) =
            InternalArray.new {kind = valOf kind, shape = [rows, cols], hints = []}
        in
          arrays := map array storages;
          SOME {population = number, count = count, storages = storages, columns = columns,
                arrays = !arrays}
        end

  fun new (populations : InternalCellularPopulation.t vector) : t list =
    if (_prim "debug_attached" : unit -> bool) ()
    then List.mapPartial ofPopulation (Vector.foldr op :: [] populations)
    else []

  fun show ({count, arrays, ...} : t, columns : Column.t list) : unit =
    let
      fun untag column i =
        InternalBuffer.setInt (column, i, Column.get (#access Column.Int) (column, i))
      fun write (array, column) =
        (if InternalArray.kind array = InternalKind.Int then
           InternalFlat.for (0, count) (untag column)
         else ();
         InternalTransfer.write (array, InternalTransfer.whole array, column))
    in
      ListPair.app write (arrays, columns)
    end
end
