structure Partition :> PARTITION =
struct
  structure Flat = InternalFlat

  (* Each edge stands in the rows of both its ends. *)
  type graph = {starts : int vector, ends : int vector, weights : int vector}

  fun vertices ({starts, ...} : graph) : int = Vector.length starts - 1

  fun appEdges ({starts, ends, weights} : graph, vertex) visit =
    Flat.for (Flat.span (starts, vertex)) (fn i =>
      visit (Vector.sub (ends, i), Vector.sub (weights, i)))

  (* `row (vertex, emit)` emits the edges of one vertex. *)
  fun tabulate (count, row) : graph =
    let
      val (ends, weights) = (Flat.buffer (), Flat.buffer ())
      fun emit (other, weight) = (Flat.push (ends, other); Flat.push (weights, weight))
      fun start vertex = Flat.count ends before (if vertex < count then row (vertex, emit) else ())
      val starts = Vector.tabulate (count + 1, start)
    in
      {starts = starts, ends = Flat.contents ends, weights = Flat.contents weights}
    end

  fun graph {vertices : int, edges : (int * int * int -> unit) -> unit} : graph =
    let
      val totals = Array.array (vertices, 0)
      val (ends, weights) = (Flat.buffer (), Flat.buffer ())
      fun note (one, other, weight) =
        if Int.min (one, other) < 0 orelse Int.max (one, other) >= vertices then raise Subscript
        else if weight < 0 then raise Domain
        else if weight = 0 orelse one = other then ()
        else (Flat.push (ends, one); Flat.push (ends, other); Flat.push (weights, weight))
      val () = edges note
      val (ends, weights) = (Flat.contents ends, Flat.contents weights)
      val incident = Flat.classes (vertices, ends)

      (* Edge e has the ends 2e and 2e + 1. *)
      fun across near = Vector.sub (ends, near + 1 - 2 * (near mod 2))
      fun total near = Array.sub (totals, across near)
      fun gain near =
        Array.update (totals, across near, total near + Vector.sub (weights, near div 2))
      fun flush emit near =
        if total near = 0 then ()
        else (emit (across near, total near); Array.update (totals, across near, 0))
      fun row (vertex, emit) =
        (Flat.appRow (incident, vertex) gain; Flat.appRow (incident, vertex) (flush emit))
    in
      tabulate (vertices, row)
    end

  fun neighbours (graph : graph, vertex : int) : (int * int) list =
    let val found = ref []
    in appEdges (graph, vertex) (fn edge => found := edge :: !found); rev (!found) end

  fun cut (graph : graph, parts : int vector) : int =
    let
      val total = ref 0
      fun count vertex (other, weight) =
        if other < vertex andalso Vector.sub (parts, other) <> Vector.sub (parts, vertex) then
          total := !total + weight
        else ()
    in
      Flat.for (0, vertices graph) (fn vertex => appEdges (graph, vertex) (count vertex));
      !total
    end

  fun subgraph (graph, members) : graph =
    let
      val places = Array.array (vertices graph, ~1)
      fun row (vertex, emit) =
        appEdges (graph, Vector.sub (members, vertex)) (fn (other, weight) =>
          if Array.sub (places, other) >= 0 then emit (Array.sub (places, other), weight) else ())
    in
      Vector.appi (fn (place, member) => Array.update (places, member, place)) members;
      tabulate (Vector.length members, row)
    end

  fun totalOf loads = Vector.foldl (fn (load, total) => total + real load) 0.0 loads

  (* The vertices of two sides, neither empty, of which the first has about that share. *)
  fun bisect ({starts, ends, weights} : graph, loads, share) =
    let
      val sides =
        (_prim "graph_bisect" : int vector * int vector * int vector * int vector * real -> string)
          (starts, ends, weights, loads, share)
      val count = if size sides = 0 then raise Size else size sides
      fun byTest test = (Flat.select count test, Flat.select count (not o test))
      val (first, second) = byTest (fn vertex => String.sub (sides, vertex) = #"\000")
      fun heavier (vertex, load, best) = if load > Vector.sub (loads, best) then vertex else best
    in
      if Vector.length first > 0 andalso Vector.length second > 0 then (first, second)
      else
        let val heaviest = Vector.foldli heavier 0 loads
        in byTest (fn vertex => vertex = heaviest) end
    end

  fun split {graph : graph, parts : int, load : int -> int} : int vector =
    let
      val () = if parts < 1 then raise Size else ()
      val result = Array.array (vertices graph, 0)

      (* `names` are the numbers that the vertices have in the whole graph. *)
      fun assign (makeGraph, names, loads, first, parts) =
        if parts = 1 then Vector.app (fn name => Array.update (result, name, first)) names
        else if Vector.length names <= parts then
          Vector.appi (fn (i, name) => Array.update (result, name, first + i)) names
        else if Vector.all (fn load => load = 0) loads then
          assign (makeGraph, names, Vector.map (fn _ => 1) loads, first, parts)
        else
          let
            val graph = makeGraph ()
            val (left, right) = bisect (graph, loads, real (parts div 2) / real parts)

            (* Heavy vertices can spoil the balance, so the sides get parts by what they hold. *)
            val fair = round (real parts * totalOf (Flat.pick (loads, 1) left) / totalOf loads)
            val least = Int.max (1, parts - Vector.length right)
            val most = Int.min (parts - 1, Vector.length left)
            val onLeft = Int.max (least, Int.min (most, fair))
            fun descend (side, first, parts) =
              assign (fn () => subgraph (graph, side), Flat.pick (names, 1) side,
                      Flat.pick (loads, 1) side, first, parts)
          in
            descend (left, first, onLeft);
            descend (right, first + onLeft, parts - onLeft)
          end

      val names = Vector.tabulate (vertices graph, fn vertex => vertex)
      val loads = Vector.map load names
    in
      if Vector.exists (fn load => load < 0) loads then raise Domain
      else assign (fn () => graph, names, loads, 0, parts);
      Array.vector result
    end
end
