(* Worker farms: parallel loops that give what the sequential loop gives. *)
signature FARM =
sig
  (* Worker farms over all cells. They balance load and choose chunk sizes by
     themselves, and nest. Tasks run in worker processes, and each task finds
     its item, and what the function captured, as the caller had them: whatever
     a task changes there is undone when it ends. For tasks that do not count on
     one another's changes, results, and which exception is raised, are those of
     the sequential loop on any number of cells. The tasks of a cell that dies
     are redone, effects and all. *)
  val map : ('a -> 'b) -> 'a list -> 'b list
  val tabulate : int * (int -> 'b) -> 'b vector

  (* Raised for a task under which three cells have died. The text names it. *)
  exception Fatal of string

  (* In list order. `combine` is associative with identity `zero`; the
     bracketing depends on the list's length alone. *)
  val mapReduce : {map : 'a -> 'b, combine : 'b * 'b -> 'b, zero : 'b} -> 'a list -> 'b

  (* The first success in list order; work beyond it is cancelled. *)
  val find : ('a -> 'b option) -> 'a list -> 'b option

  (* Results as they come, each once and with the position of its item. `emit`
     runs in the caller. *)
  val unordered : ('a -> 'b) -> {items : 'a list, emit : int * 'b -> unit} -> unit

  (* Divide and conquer: a problem that splits into [] is solved directly. *)
  val divide : {split : 'a -> 'a list, solve : 'a -> 'b, join : 'b list -> 'b} -> 'a -> 'b

  (* Branch and bound: the best solution and its value, and of equals the first,
     depth first. A problem that branches into [] is a solution if it has a
     `value`. No solution within a problem is `better` than its `bound`. Workers
     share the best value so far, and drop each problem that cannot beat it. *)
  val best : {branch : 'a -> 'a list, value : 'a -> 'v option, bound : 'a -> 'v,
              better : 'v * 'v -> bool}
             -> 'a -> ('a * 'v) option

  (* Input of any length in bounded memory. `next` and `emit` run in the caller;
     `next` may run ahead, and results are emitted in input order. *)
  val stream : ('a -> 'b) -> {next : unit -> 'a option, emit : 'b -> unit} -> unit

  (* As `stream`, but results are emitted as they come. *)
  val streamUnordered : ('a -> 'b) -> {next : unit -> 'a option, emit : 'b -> unit} -> unit

  (* A stream through several stages, which all work at once. *)
  type ('a, 'b) stage
  val pipeline : ('a, 'b) stage -> {next : unit -> 'a option, emit : 'b -> unit} -> unit
  val andThen : ('a, 'b) stage * ('b, 'c) stage -> ('a, 'c) stage

  (* A stage that is a farm over all cells. *)
  val parallel : ('a -> 'b) -> ('a, 'b) stage

  (* A stage with one worker, which is given the items in order. What it changes
     in its copy of the captured refs and arrays is kept, even if its cell dies. *)
  val serial : ('a -> 'b) -> ('a, 'b) stage

  (* Set-up once for each worker. The function that this gives runs `setUp` the
     first time that a process calls it, and from then on gives that process the
     same value. Tasks' changes to what `setUp` made are not undone. *)
  val perWorker : (unit -> 's) -> unit -> 's

  (* A task with a time limit, for any farm: `within limit f x` is SOME (f x), or
     NONE if that takes longer, in which case it is stopped. *)
  val within : Time.time -> ('a -> 'b) -> 'a -> 'b option
end
