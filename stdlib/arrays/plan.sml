(* What the control processor sends to the cells. All run the same steps, each for its own box. *)
structure InternalPlan =
struct
  exception Conflict of int list

  type slot = InternalActions.slot

  (* Which rows of an array a cell needs, a row being all elements with one index on the cut axis.
       Halo  for each of its processes' rows, the one that is `by` further on, round the torus
       Band  on each axis that has an index, from its least value to its greatest
       Whole all *)
  datatype reach = Halo of {by : int} | Band of InternalLinear.t option list | Whole

  (* Arrays and windows are known by their places in the plan. *)
  type window = {array : int, frame : InternalFrame.t, reach : reach}
  type access = {window : int, coordinates : InternalLinear.coordinate list}

  (* A pass that also reads other elements of what it writes stores to the array's Spare buffer.
     Stride is the distance between neighbours on an array's axis. *)
  datatype view =
      Ramp of InternalLinear.t
    | Slot of slot
    | Element of access
    | Spare of access
    | Stride of {window : int, axis : int}

  (* `radius` is the most rows that lie between a process and what it reads, if that is few and
     it writes only its own row.
     `barriers` is how many its statements have, by the letter of the language. *)
  type pass =
    {number : int, frame : InternalFrame.t, kernel : InternalKernel.t, views : view vector,
     sites : InternalLowering.site vector, writes : view list, radius : int option, barriers : int}

  (* An address is ~1, or a position in a piece above `cellBits` that give the piece's cell. *)
  val cellBits : int = 16
  type route =
    {frame : InternalFrame.t, array : int, addresses : slot, values : slot, isLocal : bool}

  (* While goes on if the latest pass has flagged on any cell. Keep frees all other slots. *)
  datatype step =
      Compute of pass
    | Fetch of route
    | Send of route * {mayConflict : bool}
    | Invoke of InternalFrame.t * InternalActions.invocation
    | While of step list
    | Times of int * step list
    | Keep of int list

  (* Where a consumer finds a term's values: in an array's piece, or in a slot of the last pass. *)
  datatype source = Piece of int | Block of slot
  type results = {frame : InternalFrame.t, pass : pass option, sources : source list}

  type t =
    {arrays : InternalArray.t vector, windows : window vector, passes : int, steps : step list}
end
