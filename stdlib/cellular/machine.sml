(* Networks at work, which Cellular's signature describes. *)
signature INTERNAL_CELLULAR_MACHINE =
sig
  type t
  type 's group = 's InternalCellularNetwork.group

  val start : InternalCellularNetwork.t -> t
  val run : t * int -> unit

  type condition
  val all : 's InternalCellularNodeType.typed * ('s -> bool) -> condition
  val runUntil : t * condition list * int -> int option

  val states : t * 's group -> 's vector
  val total : t * 's group * ('s -> int) -> int
  val cells : t * 's group -> int vector
end

structure InternalCellularMachine :> INTERNAL_CELLULAR_MACHINE =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Network = InternalCellularNetwork
  structure NodeType = InternalCellularNodeType
  structure Part = InternalCellularPart
  structure Pictures = InternalCellularPictures
  structure Runtime = InternalRuntime

  type 's group = 's Network.group

  (* `populations` has the type and the size of each. *)
  type t = {name : Runtime.name, cells : int, network : Column.identity,
            populations : (Column.identity * int) vector, pictures : Pictures.t list}

  (* A share is a name under which each cell keeps one value (cellrt/forms.hpp). *)
  val newShare = _prim "share_new" : int -> Runtime.name
  val keep = _prim "share_keep" : Runtime.name * Part.t Runtime.box * int -> unit
  val kept = _prim "share_kept" : Runtime.name -> Part.t Runtime.box

  fun visit ({name, cells, ...} : t) (work : Ranks.t * Part.t -> 'r) : 'r list =
    let
      fun enter rank () =
        case kept name of
          Runtime.Box part => (Part.check part; work (rank, part))
        | Runtime.Empty => raise Process.Lost (Ranks.id rank)
    in
      InternalRanks.mapOnCells enter (List.tabulate (cells, ignore))
    end

  (* Some nodes are the number of a population, the first of them there, and their count. *)
  fun rangeOf ({network, populations, ...} : t, {span, ...} : 's group) =
    let val {population = {number, ...}, first, count, ...} = span
    in
      if Column.same (Network.identity (#network span), network)
         andalso number < Vector.length populations
         andalso first + count <= #2 (Vector.sub (populations, number))
      then (number, first, count)
      else Column.refuse ["these nodes were not in the network when this machine was started"]
    end

  (* Applies a function, on its cell, to each tile that has some of the nodes, their places there,
     and what gives their numbers among those asked for. *)
  fun survey (machine : t, (number, first, count))
             (work : Part.tile * (int * int) * (unit -> Indices.t) -> 'r) : 'r list =
    let
      fun ofTile (tile as {node, count = places, ...} : Part.tile) =
        let
          fun below limit = Flat.last (places + 1) (fn n => node (n - 1) < limit)
          val (low, high) = (below first, below (first + count))
          fun nodes () = Indices.tabulate (high - low, fn i => node (low + i) - first)
        in
          if low < high then SOME (work (tile, (low, high), nodes)) else NONE
        end
      fun tilesOf (_, part) = List.filter (fn tile => #population tile = number) (Part.tiles part)
    in
      List.concat (visit machine (List.mapPartial ofTile o tilesOf))
    end

  fun gather (machine, range as (_, _, count), storages : Column.storage list, select) =
    let
      val found =
        survey (machine, range) (fn (tile, places, nodes) => (nodes (), select tile places))
      val columns = map (fn {new, ...} => new count) storages
      fun store nodes (({move, ...} : Column.storage, into), column) =
        move ((column, Column.run (0, Indices.length nodes)), (into, Column.Picks nodes))
    in
      app (fn (nodes, own) => ListPair.app (store nodes) (ListPair.zip (storages, columns), own))
          found;
      columns
    end

  fun redraw (machine : t) =
    app (fn picture as {population, count, storages, columns, ...} =>
           Pictures.show (picture, gather (machine, (population, 0, count), storages, columns)))
        (#pictures machine)

  fun start (network : Network.t) : t =
    let
      val cells = Cell.count ()
      val wiring as {populations, ...} = InternalCellularWiring.flatten network
      val (storages, parts) = InternalCellularPlan.make (wiring, cells)
      val nodeTypes = Vector.map #nodeType populations
      val sizes = Vector.map (fn {nodeType, count, ...} => (#identity nodeType, !count)) populations
      val name = newShare cells
      val topic = Ranks.topic ()
      fun settle rank plan =
        let val (part, bytes) = Part.new (rank, topic) (nodeTypes, storages) plan
        in keep (name, Runtime.Box part, bytes * cells) end
      val machine = {name = name, cells = cells, network = Network.identity network,
                     populations = sizes, pictures = Pictures.new populations}
    in
      ignore (InternalRanks.mapOnCells settle parts);
      redraw machine;
      machine
    end

  fun run (machine : t, supersteps : int) : unit =
    let
      val topic = Ranks.topic ()
      fun work (rank, part) =
        Part.using (rank, topic) part (fn superstep =>
          Flat.for (0, supersteps) (superstep o ignore))
    in
      if supersteps < 0 then raise Size else (ignore (visit machine work); redraw machine)
    end

  (* States are taken out of a tile this many at a time. *)
  val batch = 1024

  fun appBatches (first, stop) = Flat.appRuns (first, stop, batch)

  (* `holds` is given some states in columns, and how many. *)
  type condition = {nodeType : Column.identity, name : string, holds : Column.t list * int -> bool}

  fun all ({untyped, coding} : 's NodeType.typed, test : 's -> bool) : condition =
    {nodeType = #identity untyped, name = #name untyped,
     holds = fn (columns, count) => Flat.all (0, count) (test o #get coding columns)}

  (* It starts with the batch that failed last time, which most likely fails again. *)
  fun judge ({populations, ...} : t, conditions : condition list, part) : unit -> bool =
    let
      val checks = Flat.buffer ()
      fun add ({population, count, states, ...} : Part.tile) ({nodeType, holds, ...} : condition) =
        if not (Column.same (nodeType, #1 (Vector.sub (populations, population)))) then ()
        else appBatches (0, count) (fn (first, stop) =>
               Flat.push (checks, fn () => holds (states (first, stop), stop - first)))
      val () = app (fn tile => app (add tile) conditions) (Part.tiles part)
      val (checks, next) = (Flat.contents checks, ref 0)
      fun passes _ =
        Vector.sub (checks, !next) () andalso (next := (!next + 1) mod Vector.length checks; true)
    in
      fn () => Flat.all (0, Vector.length checks) passes
    end

  fun runUntil (machine : t, conditions : condition list, limit : int) : int option =
    let
      fun check ({nodeType, name, ...} : condition) =
        if Vector.exists (fn (other, _) => Column.same (nodeType, other)) (#populations machine)
        then ()
        else Column.refuse ["a condition is about the type ", name,
                            ", which this machine does not have"]
      val (topic, votes) = (Ranks.topic (), Ranks.topic ())
      fun work (rank, part) =
        let
          val holds = judge (machine, conditions, part)
          fun from taken superstep =
            if taken = limit then NONE
            else
              (superstep ();
               if Ranks.allReduce (rank, votes) (fn (a, b) => a andalso b) (holds ()) then
                 SOME (taken + 1)
               else from (taken + 1) superstep)
        in
          Part.using (rank, topic) part (from 0)
        end
    in
      app check conditions;
      if limit < 0 then raise Size else hd (visit machine work) before redraw machine
    end

  fun states (machine : t, group as {coding = {storages, get, ...}, ...} : 's group) : 's vector =
    Vector.tabulate (Network.size group,
                     get (gather (machine, rangeOf (machine, group), storages, #states)))

  fun total (machine : t, group as {coding = {get, ...}, ...} : 's group, measure : 's -> int)
      : int =
    let
      fun ofTile ({states, ...} : Part.tile, places, _) =
        let
          val sum = ref 0
          fun add (first, stop) =
            let val state = get (states (first, stop))
            in sum := Flat.fold (0, stop - first) (fn (i, sum) => sum + measure (state i)) (!sum)
            end
        in
          appBatches places add;
          !sum
        end
    in
      foldl op + 0 (survey (machine, rangeOf (machine, group)) ofTile)
    end

  fun cells (machine : t, group : 's group) : int vector =
    let val found = Array.array (Network.size group, 0)
    in
      app (fn (cell, nodes) => Indices.app (fn node => Array.update (found, node, cell)) nodes)
          (survey (machine, rangeOf (machine, group))
                  (fn (_, _, nodes) => (valOf (Cell.self ()), nodes ())));
      Array.vector found
    end
end
