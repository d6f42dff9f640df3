(* Runs statements on the cells that hold their arrays. The caller is the control processor, and
   waits. Results and faults are the same on any number of cells and with any layout. *)
signature INTERNAL_ENGINE =
sig
  (* One process for each point. It has one axis or more. *)
  type domain = InternalStatement.range list

  (* Two processes wrote different values to the element with these indices. *)
  exception Conflict of int list

  (* The first fault in lock-step order, and of those the first process's, row by row. The cause is
     Subscript, Div, Overflow, Domain, Conflict, or what a Call raised. A Conflict names no
     process. After a fault, the arrays that the statement assigns hold unspecified values. *)
  exception Fault of {cause : exn, mark : int option, process : int list}

  val run : domain * InternalStatement.t -> unit

  (* A rank's points are first .. first + count - 1, counted row by row through the domain. They are
     the elements of its piece of an array that has the domain's extents and no hints.
     `blocks f` calls f on consecutive runs of them that fit the cache, with a buffer and a position
     for each term; f must not keep or change those. It may be called more than once, by all ranks
     alike, and raises if a term faults on any rank. *)
  type block = {first : int, count : int, values : (InternalBuffer.t * int) list}
  type portion = {first : int, count : int, blocks : (block -> unit) -> unit}

  (* In one trip to the cells: runs the statement, and then gives the terms' values to the function,
     on ranks 0, 1, ... in the order of their points. Some may have none. Gives their results. *)
  val consume : domain * InternalStatement.t * InternalTerm.t list
                -> (Ranks.t -> portion -> 'r) -> 'r list
end
