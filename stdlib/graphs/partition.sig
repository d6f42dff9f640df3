(* Divides a graph among processes, by METIS: the parts have about equal loads, and the edges
   between them weigh little. *)
signature PARTITION =
sig
  (* An undirected graph on the vertices 0 .. n - 1, with a weight for each edge. *)
  type graph

  (* `edges` is called once, and reports each edge as (one end, the other, its weight). The weights
     of an edge that is reported again, either way round, add up. Loops and edges of weight 0 are
     left out. An unknown vertex raises Subscript, and a negative weight Domain. *)
  val graph : {vertices : int, edges : (int * int * int -> unit) -> unit} -> graph

  val vertices : graph -> int

  (* The vertices that share an edge with this one, each with that edge's weight. *)
  val neighbours : graph * int -> (int * int) list

  (* The part of each vertex, from 0 to parts - 1. The same arguments always give the same answer,
     and parts with near numbers tend to be near in the graph, which need not be connected. A part
     is empty only if there are fewer vertices than parts. A negative load raises Domain. Raises
     Size if parts < 1, or the graph has over 250 million edges and vertices. *)
  val split : {graph : graph, parts : int, load : int -> int} -> int vector

  (* The weight of all the edges whose ends are in different parts. *)
  val cut : graph * int vector -> int
end
