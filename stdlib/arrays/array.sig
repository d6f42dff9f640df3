(* A distributed array: a small handle that can travel, and one piece on each of some cells. The
   pieces are freed when no process holds the handle. *)
signature INTERNAL_ARRAY =
sig
  type t

  (* The array is cut along its first axis that is not Local and is longer than 1. With no such
     axis it lies on cell 0. *)
  datatype hint = Spread | Cyclic | Local

  val chooseCut : int list * hint list -> int * InternalCut.t

  (* All zeros, of rank 1 or more. Axes beyond the hints are Spread. Raises Size or OutOfMemory. *)
  val new : {kind : InternalKind.t, shape : int list, hints : hint list} -> t

  (* The same with undefined elements, for a caller that sets them all before any is read. *)
  val blank : {kind : InternalKind.t, shape : int list, hints : hint list} -> t

  val kind : t -> InternalKind.t
  val shape : t -> int list
  val axis : t -> int
  val cut : t -> InternalCut.t
  val same : t * t -> bool
  val hash : t -> word

  (* A piece has the array's shape, but for `rows` along the cut axis, and is stored row by row.
     `spare` is a second buffer of its size, kept from one statement to the next. *)
  type piece =
    {rows : InternalCut.run, data : InternalBuffer.t, spare : InternalBuffer.t option ref}

  (* That of the caller's cell, which all its processes share, or NONE if the array has none there.
     Raises Process.Lost if it was lost with the cell. *)
  val piece : t -> piece option
end
