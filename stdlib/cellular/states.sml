(* The states of a tile whose step is an ML function. While they are all small records of one shape
   that hold only numbers, they are kept as bytes, and the collector sees few at a time. *)
signature INTERNAL_CELLULAR_STATES =
sig
  type t

  (* Takes over a column of that many, of which the function copies the refs and arrays of one. *)
  val new :
    InternalCellularColumn.storage * InternalBuffer.t * int * (InternalBuffer.t * int -> unit) -> t

  (* Some states are a column, the first position, the stride and the count. *)
  type line = InternalBuffer.t * int * int * int
  val modify : t * int * int * int -> (line -> unit) -> unit

  (* Those from `first` up to `stop`, in a column of their own. *)
  val extract : t -> int * int -> InternalBuffer.t
end

structure InternalCellularStates :> INTERNAL_CELLULAR_STATES =
struct
  structure Column = InternalCellularColumn

  type bytes = Word8Array.array
  val flatten = _prim "records_flatten" : Column.t -> bytes
  val take = _prim "records_take" : bytes * int * int * int -> Column.t
  val put = _prim "records_put" : bytes * int * int * Column.t -> bool

  datatype form = Flat of bytes | Whole of Column.t
  type t = {storage : Column.storage, count : int, form : form ref}
  type line = Column.t * int * int * int

  (* A search for refs and arrays takes memory for each object that it meets. *)
  val searched = 4096

  fun new (storage : Column.storage, column : Column.t, count : int, copy : Column.t * int -> unit)
      : t =
    let
      val bytes = flatten column

      (* Nodes that were given the same ref or array get one each. *)
      fun separate (first, stop) =
        if Column.reachesMutable storage (column, Column.run (first, stop - first)) then
          InternalFlat.for (first, stop) (fn i => copy (column, i))
        else ()
    in
      {storage = storage, count = count,
       form = ref (if Word8Array.length bytes > 0 then Flat bytes
                   else (InternalFlat.appRuns (0, count, searched) separate; Whole column))}
    end

  fun modify ({storage, count = all, form} : t, first : int, stride : int, count : int)
             (change : line -> unit) : unit =
    case !form of
      Whole column => change (column, first, stride, count)
    | Flat bytes =>
        let
          val states = take (bytes, first, stride, count)
          fun spaced (offset, stride) =
            Column.Box {offset = offset, stride = stride, rows = count, cols = 1}
          fun unflatten column =
            (#move storage ((states, spaced (0, 1)), (column, spaced (first, stride)));
             form := Whole column)
        in
          change (states, 0, 1, count);
          if put (bytes, first, stride, states) then () else unflatten (take (bytes, 0, 1, all))
        end

  fun extract ({storage, form, ...} : t) (first : int, stop : int) : Column.t =
    case !form of
      Flat bytes => take (bytes, first, 1, stop - first)
    | Whole column => Column.pack storage (column, Column.run (first, stop - first))
end
