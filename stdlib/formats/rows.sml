(* Rows of numbers as text (interp/basis/arrays/tables.cpp). *)
signature INTERNAL_ROWS =
sig
  (* A space as the separator stands for any run of blanks. *)
  type dialect = {separator : char, columns : int}

  (* A number with a point or a comma in it, which is `sure` not to be one between thousands. *)
  type sighting = {line : int, number : string, sure : bool}

  (* Lines count from 0. Reading stops at a `fault`, in the line after those counted, or at a row
     that follows a `gap`, which is a row of empty fields. *)
  type summary = {rows : int, lines : int, fault : string option,
                  gap : {line : int, followed : bool} option,
                  point : sighting option, comma : sighting option}

  (* Reads the first so many bytes, which are whole lines. If `strictly`, a Bool must be a word, and
     an integer must have no fraction. *)
  val parse : dialect -> {kind : InternalKind.t, strictly : bool} -> string * int
              -> InternalBuffer.t * summary

  val isValue : string -> bool

  val print : dialect * InternalKind.t -> InternalTransfer.run * InternalBuffer.t
              -> Word8Array.array
  val show : InternalKind.t * InternalMoves.place -> string
end

structure InternalRows :> INTERNAL_ROWS =
struct
  structure Kind = InternalKind

  type dialect = {separator : char, columns : int}
  type sighting = {line : int, number : string, sure : bool}
  type summary = {rows : int, lines : int, fault : string option,
                  gap : {line : int, followed : bool} option,
                  point : sighting option, comma : sighting option}

  (* The primitive puts a sighting's fields in the order of their labels. *)
  type parsed = InternalBuffer.t * int * int * string option * (int * bool) option
                * sighting option * sighting option

  fun parse ({separator, columns} : dialect) {kind : Kind.t, strictly : bool}
            (text : string, size : int) : InternalBuffer.t * summary =
    let
      val (values, rows, lines, fault, gap, point, comma) =
        (_prim "table_parse" : string * int * char * int * Kind.t * bool -> parsed)
          (text, size, separator, columns, kind, strictly)
    in
      (values, {rows = rows, lines = lines, fault = fault, point = point, comma = comma,
                gap = Option.map (fn (line, followed) => {line = line, followed = followed}) gap})
    end

  val isValue = _prim "table_is_value" : string -> bool

  val printFrom =
    _prim "table_print" : Kind.t * InternalMoves.place * int * int * int * char -> Word8Array.array

  fun print ({separator, columns} : dialect, kind : Kind.t)
            ({first, count} : InternalTransfer.run, values : InternalBuffer.t) : Word8Array.array =
    printFrom (kind, (values, 0), count, first mod columns, columns, separator)

  fun show (kind : Kind.t, place : InternalMoves.place) : string =
    let val line = printFrom (kind, place, 1, 0, 1, #",")
    in Byte.unpackString (Word8ArraySlice.slice (line, 0, SOME (Word8Array.length line - 1)))
    end
end
