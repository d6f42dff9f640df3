(* The cells that have died under a piece of work. At the third, it is taken for the cause. *)
signature INTERNAL_FARM_BLAME =
sig
  exception Fatal of string

  (* A death counts only against work that had reached the cell. *)
  type death = {cell : int, hadWork : bool}

  type t
  val none : t
  val add : t * death -> t
  val count : t -> int
  val isGuilty : t -> bool

  (* Whether the next death would make it guilty. *)
  val isLastChance : t -> bool

  (* No task can kill a simulated cell: its death comes from the seed. *)
  val tasksCanKill : unit -> bool

  (* The exception Fatal, for the work of this name. *)
  val verdict : t * string -> InternalRuntime.failure
  val nameTasks : {start : int, count : int} -> string
end

structure InternalFarmBlame :> INTERNAL_FARM_BLAME =
struct
  exception Fatal of string

  type death = {cell : int, hadWork : bool}
  type t = int list  (* the latest first *)

  val fatalDeaths = 3

  val none : t = []
  fun count (cells : t) : int = length cells
  fun isGuilty (cells : t) : bool = count cells >= fatalDeaths
  fun isLastChance (cells : t) : bool = count cells = fatalDeaths - 1

  fun tasksCanKill () : bool = not ((_prim "farm_is_simulated" : unit -> bool) ())

  fun add (cells : t, {cell, hadWork} : death) : t =
    if hadWork andalso (tasksCanKill () orelse not (isLastChance cells)) then cell :: cells
    else cells

  fun verdict (cells : t, work : string) : InternalRuntime.failure =
    let val places = "cell " ^ String.concatWith ", then cell " (map Int.toString (rev cells))
    in
      (raise Fatal (work ^ " has killed three cells (" ^ places ^ "), and is not tried again"))
      handle failure => InternalRuntime.capture failure
    end

  fun nameTasks {start : int, count : int} : string =
    if count = 1 then "task " ^ Int.toString start
    else "one of tasks " ^ Int.toString start ^ " to " ^ Int.toString (start + count - 1)
end
