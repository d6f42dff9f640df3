(* How many workers a farm has, and on which cells.

   Farms nest, so each process has a share: the most workers that its farms, and the farms within
   those, may have at the innermost level. A farm deals its share out among its tasks. That bounds
   the processes of a nest by the number of cells, whatever its depth and width. *)
signature INTERNAL_FARM_PLAN =
sig
  (* Workers are numbered from 0. *)
  type t

  (* For the caller, and with no more workers than tasks, if their number is known. *)
  val forTasks : int option -> t
  val size : t -> int

  (* `foremen (plan, n)` has one worker for each of the groups `group (plan, n, i)`. *)
  val foremen : t * int -> t
  val group : t * int * int -> t

  (* When the worker can have a cell to itself: its home or, if some cells have no worker, any. *)
  datatype room = Now | Soon | Never
  val room : t * int -> room

  (* Starts the worker at home or, if that is dead, on the next live cell. If there is none it gives
     NONE, or raises Process.Lost if there never will be. *)
  val start : t * int -> (unit -> ('c, 'r) Process.t) -> ('c, 'r) Process.t option

  type share
  val ownShare : unit -> share
  val takeShare : share -> unit

  (* The share of each task while that many are left. *)
  val shareAmong : t * int -> share
end

structure InternalFarmPlan :> INTERNAL_FARM_PLAN =
struct
  type share = int

  (* Workers `first` to `first + size - 1` of `whole`, which are spread evenly from `origin`. Where
     `isLoose`, the runtime finds room for them instead. *)
  type t = {share : share, origin : int, whole : int, first : int, size : int, isLoose : bool}

  (* Several workers for each cell, so that uneven inner farms still fill the machine. *)
  val sharePerCell = 8

  fun takeShare (share : share) : unit = (_prim "process_set_share" : int -> unit) share

  fun ownShare () : share =
    case (_prim "process_share" : unit -> int) () of
      0 => sharePerCell * Cell.count ()
    | share => share

  fun shareAmong ({share, whole, ...} : t, tasks : int) : share =
    Int.max (1, share div Int.max (whole, tasks))

  (* A caller on a cell mostly waits, so the first worker joins it there. *)
  fun forTasks (tasks : int option) : t =
    let val share = ownShare ()
        val size = Int.max (1, Int.min (Int.min (Cell.count (), share), getOpt (tasks, share)))
    in
      {share = share, origin = getOpt (Cell.self (), 0), whole = size, first = 0, size = size,
       isLoose = not (isSome (Cell.self ())) andalso size < Cell.count ()}
    end

  fun size (plan : t) : int = #size plan

  (* Each is on a cell of the group before its own, so a task that kills its cell is not thereby
     forgotten. *)
  fun foremen ({share, origin, ...} : t, groups : int) : t =
    {share = share, origin = origin - 1, whole = groups, first = 0, size = groups, isLoose = false}

  fun group ({share, origin, whole, ...} : t, groups : int, number : int) : t =
    let val first = number * whole div groups
    in
      {share = share, origin = origin, whole = whole, first = first,
       size = (number + 1) * whole div groups - first, isLoose = false}
    end

  fun home ({origin, whole, first, ...} : t, number : int) : int =
    let val cells = Cell.count ()
    in (origin + (first + number) * cells div whole) mod cells end

  fun isGone cell = (_prim "farm_cell_is_gone" : int -> bool) cell

  fun findCell isWanted first =
    let
      val cells = Cell.count ()
      fun search step =
        if step = cells then NONE
        else if isWanted ((first + step) mod cells) then SOME ((first + step) mod cells)
        else search (step + 1)
    in
      search 0
    end

  datatype room = Now | Soon | Never

  fun room (plan : t, number : int) : room =
    let
      val home = home (plan, number)
      fun any isWanted =
        if #whole plan = Cell.count () then isWanted home else isSome (findCell isWanted home)
    in
      if any Cell.alive then Now else if any (not o isGone) then Soon else Never
    end

  fun start (plan : t, number : int) (create : unit -> ('c, 'r) Process.t)
      : ('c, 'r) Process.t option =
    let val home = home (plan, number)
    in
      case findCell Cell.alive home of
        SOME cell => SOME (if #isLoose plan then create () else Process.on cell create ())
      | NONE => if isSome (findCell (not o isGone) home) then NONE else raise Process.Lost home
    end
end
