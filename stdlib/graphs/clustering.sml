(* Partition.split for graphs of millions of vertices, on which METIS alone takes many seconds.
   Neighbours are first gathered in a few thousand clusters, and METIS divides those. *)
signature INTERNAL_CLUSTERING =
sig
  (* `edges (vertex, report)` reports other ends and weights. One end of an edge is enough. *)
  type graph = {vertices : int, load : int -> int, edges : int * (int * int -> unit) -> unit}

  (* The part of each vertex. Loads are positive. *)
  val split : graph * int -> int -> int
end

structure InternalClustering :> INTERNAL_CLUSTERING =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices

  type graph = {vertices : int, load : int -> int, edges : int * (int * int -> unit) -> unit}

  fun clustersFor parts = Int.max (2048, 32 * parts)

  (* About the most edges that METIS is told of for one cluster. *)
  val mostEdges = 32

  (* Of a cluster with many more vertices than this, only some are asked for their edges. *)
  val fewestAsked = 100

  (* Grows clusters breadth first, until they have the load `limit`. What is left over between them
     joins a neighbour with room, or else other leftovers. Cluster 0 stays empty. *)
  fun grow ({vertices, load, edges} : graph, limit) : Indices.t * int vector =
    let
      val clusters = Indices.zeros vertices
      val queue = Indices.new vertices
      val loads = DynamicArray.array (16, 0)
      fun loadOf cluster = DynamicArray.sub (loads, cluster)
      val (fresh, leftovers) = (ref 1, ref 0)
      val (size, held, touched) = (ref 0, ref 0, ref 0)

      fun reach (vertex, _) =
        case Indices.sub (clusters, vertex) of
          0 => if !held >= limit then ()
               else (Indices.update (clusters, vertex, !fresh);
                     Indices.update (queue, !size, vertex);
                     size := !size + 1;
                     held := !held + load vertex)
        | cluster => if cluster = !fresh then () else touched := cluster
      fun expand i =
        if i < !size andalso !held < limit then
          (edges (Indices.sub (queue, i), reach); expand (i + 1))
        else ()

      fun hasRoom cluster = cluster > 0 andalso loadOf cluster < 2 * limit
      fun another () = !fresh before fresh := !fresh + 1
      fun choose () =
        if 4 * !held >= limit then another ()
        else if hasRoom (!touched) then !touched
        else (if hasRoom (!leftovers) then () else leftovers := another (); !leftovers)
      fun growFrom seed =
        let
          val () = (size := 0; held := 0; touched := 0; reach (seed, 0); expand 0)
          val cluster = choose ()
        in
          Flat.for (0, !size) (fn i => Indices.update (clusters, Indices.sub (queue, i), cluster));
          DynamicArray.update (loads, cluster, loadOf cluster + !held)
        end
    in
      Flat.for (0, vertices) (fn seed =>
        if Indices.sub (clusters, seed) = 0 then growFrom seed else ());
      (clusters, Vector.tabulate (!fresh, loadOf))
    end

  (* Light edges are sampled: each passes its weight on to the next, until there is enough. *)
  fun contract ({vertices, edges, ...} : graph, clusters, count) report =
    let
      val members = Indices.rows (count, fn member =>
        Flat.for (0, vertices) (fn vertex => member (Indices.sub (clusters, vertex), vertex)))
      val weights = Array.array (count, 0)
      val (met, size) = (Indices.new count, ref 0)
      fun note (vertex, weight) =
        let val other = Indices.sub (clusters, vertex)
            val sofar = Array.sub (weights, other)
        in
          if sofar > 0 then () else (Indices.update (met, !size, other); size := !size + 1);
          Array.update (weights, other, sofar + Int.max (1, weight))
        end
      fun row cluster =
        let
          val (first, stop) = Indices.span (members, cluster)
          val gap = Int.max (1, (stop - first) div fewestAsked)
          fun ask i = edges (Indices.sub (#items members, first + i * gap), note)
          val () = (size := 0; Flat.for (0, (stop - first) div gap) ask)
          val () = Array.update (weights, cluster, 0)
          fun weight i = gap * Array.sub (weights, Indices.sub (met, i))
          val enough = Flat.fold (0, !size) (fn (i, sum) => sum + weight i) 0 div mostEdges
          fun flush (i, carried) =
            let val (other, own) = (Indices.sub (met, i), weight i)
            in
              Array.update (weights, other, 0);
              if own >= enough then (report (cluster, other, own); carried)
              else if carried + own >= enough then (report (cluster, other, carried + own); 0)
              else carried + own
            end
        in
          ignore (Flat.fold (0, !size) flush 0)
        end
    in
      Flat.for (0, count) row
    end

  fun split (graph as {vertices, load, ...} : graph, parts : int) : int -> int =
    let
      val (clusters, loads) =
        if vertices <= 2 * clustersFor parts then
          (Indices.tabulate (vertices, fn vertex => vertex), Vector.tabulate (vertices, load))
        else
          let val total = Flat.fold (0, vertices) (fn (vertex, sum) => sum + load vertex) 0
          in grow (graph, total div clustersFor parts + 1) end
      val count = Vector.length loads
      val coarse = Partition.graph {vertices = count, edges = contract (graph, clusters, count)}
      val owners = Partition.split {graph = coarse, parts = parts,
                                    load = fn cluster => Vector.sub (loads, cluster)}
    in
      fn vertex => Vector.sub (owners, Indices.sub (clusters, vertex))
    end
end
