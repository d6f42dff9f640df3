(* Kernels: one elementwise computation, done for every point of a box on vector instructions.
   Every processor and engine gives the same bits. *)
signature INTERNAL_KERNEL =
sig
  (* A builder shares equal values, folds constants, and drops what nothing needs. It cannot
     travel. If it is misused, as with operands of the wrong kinds, `finish` raises Fail. *)
  type builder
  eqtype value
  val builder : unit -> builder
  val kind : builder -> value -> InternalKind.t

  (* Kernels that differ only in their constants mostly share their machine code. *)
  val constant : builder -> InternalKind.t * Word64.word -> value

  (* The int is the number of one of the call's views. `ramp` is the view's position itself, as an
     Int. `gather` adds an Int or Int32 to that, and gives zero outside the buffer. *)
  val load : builder -> InternalKind.t * int -> value
  val ramp : builder -> int -> value
  val gather : builder -> InternalKind.t * int * value -> value

  val apply : builder -> InternalOperator.t * value list -> value

  (* A point at which the Bool is true has a fault. *)
  val check : builder -> {site : int, bad : value} -> unit

  (* `apply`, with the checks that ML makes at the points where `active` is true: Div for a zero
     divisor, Overflow for an Int beyond 63 bits or a real that does not fit, and Domain for a NaN
     made whole. `site` numbers each check that is needed. An Int32 still wraps. *)
  val checked :
    builder -> {active : value, site : exn -> int} -> InternalOperator.t * value list -> value

  (* A point's stores follow all its loads. A buffer that is stored to may be read only at the
     position stored to. *)
  val store : builder -> int * value -> unit

  (* The outcome says whether this Bool was true at any point. *)
  val flag : builder -> value -> unit

  (* At most one loop, of at most `turns` turns, which gives the last values. The first is a Bool:
     the point goes on. A turn must leave a point that does not go on as it is, and find no fault
     there. Of the values made in a turn, only those that it gives may be used later.
     A point's turns are not preempted, so `turns` should be some thousands at most. *)
  val loop : builder -> {turns : int, start : value list, turn : value list -> value list}
             -> value list

  (* Plain immutable data, which can travel. Each OS process compiles it when first run. *)
  type t
  val finish : builder -> t
  val canFault : t -> bool

  (* The point (i, j, ...) of the box, counted from 0, is at the position offset + i * strides[0] +
     j * strides[1] + ... Any strides will do, and a last one of 0 or 1 is the fast case. *)
  type view = {buffer : InternalBuffer.t, offset : int, strides : int vector}

  (* Of all faults, the least by turn (0 ahead of the loop, `turns` + 1 after it), then site, then
     point, counted row by row. After a fault, what the kernel has stored is undefined. *)
  type fault = {turn : int, site : int, point : int}

  (* The box has one axis or more. A long call spends fuel, and is preempted, like any loop.
     Raises Subscript if a view leaves its buffer, or a ramp reaches 2^48 in magnitude. *)
  val run : t * {extents : int vector, views : view vector}
            -> {fault : fault option, flagged : bool}
end
