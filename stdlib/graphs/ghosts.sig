(* For items, such as the vertices of a graph, that are divided among ranks. A rank keeps its values
   in one array, with a slot for each item that it owns, and then one for each ghost: an item that
   it reads and another owns. *)
signature GHOSTS =
sig
  (* One rank's slots, and what it sends and receives. *)
  type plan

  (* A plan for each of the ranks 0 .. parts - 1, ready for Ranks.map. `owners` gives the rank of
     each item, as Partition.split does. `reads` is called once, and reports pairs (reader, source)
     of items, in any order and as often as it likes. Subscript for an unknown item or rank. *)
  val plans : {parts : int, owners : int vector, reads : (int * int -> unit) -> unit} -> plan list

  (* The item in each slot. The first `owned` are the rank's own. They ascend, as do the ghosts. *)
  val items : plan -> int vector
  val owned : plan -> int

  (* Where the rank has an item, if it does; in logarithmic time. *)
  val slot : plan * int -> int option

  (* `update (rank, topic) plan values` gives each ghost the value that its owner has, by one
     message to each rank that reads from this one. All ranks call it. Their arrays have the same
     number of values for each slot, side by side, or else Size is raised. *)
  val update : Ranks.t * 'a vector Ranks.topic -> plan -> 'a array -> unit

  (* The two halves of `update`, for a rank that has work to do in between. *)
  val send : Ranks.t * 'a vector Ranks.topic -> plan -> 'a array -> unit
  val receive : Ranks.t * 'a vector Ranks.topic -> plan -> 'a array -> unit
end
