(* One function run by n processes, the ranks 0 .. n - 1, which know each other. Unless a program
   uses `receiveAny`, its results depend on n and never on the number of cells. *)
signature RANKS =
sig
  (* A rank's own view of its group. It is of use to that process alone. *)
  type t

  (* `run n body` gives the result of every rank, in order. As soon as one raises or its cell dies,
     all stop, and `run` raises that exception or Process.Lost. It runs in a Process.scope.
     The ranks form the squarest torus with no more rows than columns. Size unless n >= 1. *)
  val run : int -> (t -> 'r) -> 'r list
  val runGrid : {rows : int, cols : int} -> (t -> 'r) -> 'r list

  (* One rank for each input, which is sent to that rank alone. *)
  val map : (t -> 'a -> 'r) -> 'a list -> 'r list

  val id : t -> int
  val count : t -> int

  (* Ranks are numbered row by row. Row 0 is the northmost, and the torus wraps both ways. *)
  type 'a compass = {north : 'a, south : 'a, west : 'a, east : 'a}
  val shape : t -> {rows : int, cols : int}
  val position : t -> {row : int, col : int}
  val at : t -> {row : int, col : int} -> int
  val neighbours : t -> int compass

  (* This rank's part of the indices 0 .. length - 1, cut evenly and in rank order. *)
  val share : t -> int -> {first : int, count : int}

  (* A topic gives messages their type. Make it before `run`, so that all ranks have the same. *)
  type 'a topic
  val topic : unit -> 'a topic

  (* The ranks disagree: one waits for another that has returned, or they have come to different
     collective operations. The text says which. *)
  exception Mismatch of string

  (* Point to point. `send` does not wait, and the messages of one topic from one rank arrive in
     order. A rank that does not exist raises Subscript. *)
  val send : t * 'a topic -> int * 'a -> unit
  val receive : t * 'a topic -> int -> 'a
  val receiveAny : t * 'a topic -> int * 'a

  (* Sends to each of the listed ranks, and then receives from each, in the list's order. *)
  val exchange : t * 'a topic -> (int * 'a) list -> 'a list

  (* The rest are collective: all ranks call the same ones, in the same order. *)

  val barrier : t -> unit

  (* Sends a value each way, and gives what came from each side. *)
  val halo : t * 'a topic -> 'a compass -> 'a compass

  (* The int is the root, which alone calls the function. A list has one item for each rank, or
     else Size is raised. *)
  val broadcast : t * 'a topic -> int -> (unit -> 'a) -> 'a
  val scatter : t * 'a topic -> int -> (unit -> 'a list) -> 'a
  val gather : t * 'a topic -> int -> 'a -> 'a list option             (* SOME at the root *)
  val allGather : t * 'a topic -> 'a -> 'a list

  (* Item j of rank i's argument becomes item i of rank j's result. *)
  val allToAll : t * 'a topic -> 'a list -> 'a list

  (* These combine in rank order, by an associative function that leaves its arguments as they
     are. The bracketing depends on n alone, and `reduce` and `allReduce` have the same. *)
  val reduce : t * 'a topic -> int -> ('a * 'a -> 'a) -> 'a -> 'a option   (* SOME at the root *)
  val allReduce : t * 'a topic -> ('a * 'a -> 'a) -> 'a -> 'a

  (* Rank i gets the combination of ranks 0 .. i; or that of ranks 0 .. i - 1, if there are any. *)
  val scan : t * 'a topic -> ('a * 'a -> 'a) -> 'a -> 'a
  val scanBefore : t * 'a topic -> ('a * 'a -> 'a) -> 'a -> 'a option
end
