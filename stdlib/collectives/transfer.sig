(* Bulk transfer between the caller and an array of any layout. A buffer holds its elements row by
   row, in the array's kind. *)
signature INTERNAL_TRANSFER =
sig
  (* For each axis, the indices first, first + step, ..., with a step of 1 or more. A box that is
     not within the array raises Subscript, and a buffer of another length Size. *)
  type box = InternalCut.run list
  val whole : InternalArray.t -> box

  val read : InternalArray.t * box -> InternalBuffer.t
  val write : InternalArray.t * box * InternalBuffer.t -> unit

  (* The same through a view, and done once the backlog is. `put` reads the view at once. *)
  val get : InternalBacklog.t -> InternalArray.t * box * InternalMoves.view -> unit
  val put : InternalBacklog.t -> InternalArray.t * box * InternalMoves.view -> unit

  (* The most that crosses in one message. *)
  val slabBytes : int

  (* So many elements from a position on, counted row by row through the array. *)
  type run = {first : int, count : int}
  val readRun : InternalArray.t * run -> InternalBuffer.t
  val putRun : InternalBacklog.t -> InternalArray.t * run * InternalMoves.place -> unit

  (* Runs the statement, and gives each term's values over the domain. *)
  val values : InternalStatement.range list * InternalStatement.t * InternalTerm.t list
               -> InternalBuffer.t list
end
