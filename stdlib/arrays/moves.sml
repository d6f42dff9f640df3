(* Moving elements between the buffers of one process (interp/basis/arrays/moves.cpp). *)
signature INTERNAL_MOVES =
sig
  type place = InternalBuffer.t * int
  val advance : int -> place -> place

  (* The point (i, j, ...) is at the position offset + i * (first stride) + j * (second) + ... *)
  type view = {buffer : InternalBuffer.t, offset : int, strides : int list}

  (* Of a buffer that holds these extents row by row. *)
  val indicesAt : int list -> int -> int list
  val dense : place * int list -> view

  (* The view of a box's points. *)
  val narrow : view * InternalCut.run list -> view

  (* Copies a box that has these extents. *)
  val copy : InternalKind.t -> {from : view, into : view, extents : int list} -> unit

  (* Of so many values, puts those whose Bool is true next to each other. *)
  val pack : InternalKind.t -> {from : place, mask : place, count : int, into : place} -> unit
  val countTrue : place * int -> int
end

structure InternalMoves :> INTERNAL_MOVES =
struct
  structure Kind = InternalKind

  type place = InternalBuffer.t * int
  type view = {buffer : InternalBuffer.t, offset : int, strides : int list}

  fun advance (by : int) ((buffer, position) : place) : place = (buffer, position + by)

  fun indicesAt (extents : int list) (position : int) : int list =
    ListPair.map (fn (extent, stride) => position div stride mod extent)
                 (extents, InternalAxes.strides extents)

  fun dense ((buffer, offset) : place, extents : int list) : view =
    {buffer = buffer, offset = offset, strides = InternalAxes.strides extents}

  fun narrow ({buffer, offset, strides} : view, box : InternalCut.run list) : view =
    {buffer = buffer,
     offset = ListPair.foldl (fn (run : InternalCut.run, stride, sum) => sum + #first run * stride)
                             offset (box, strides),
     strides = ListPair.map (fn (run : InternalCut.run, stride) => #step run * stride)
                            (box, strides)}

  fun copy (kind : Kind.t) {from : view, into : view, extents : int list} : unit =
    (_prim "buffer_copy_box" : Kind.t * place * place * (int * int * int) list -> unit)
      (kind, (#buffer from, #offset from), (#buffer into, #offset into),
       ListPair.map (fn (extent, (source, target)) => (extent, source, target))
                    (extents, ListPair.zip (#strides from, #strides into)))

  fun pack (kind : Kind.t) {from : place, mask : place, count : int, into : place} : unit =
    (_prim "buffer_pack" : Kind.t * place * place * int * place -> unit)
      (kind, from, mask, count, into)

  val countTrue = _prim "fold_count" : place * int -> int
end
