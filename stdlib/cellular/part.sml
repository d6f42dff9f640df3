(* One cell's part of a machine. It outlasts the processes that run it, which are ranks, one on
   each cell. *)
signature INTERNAL_CELLULAR_PART =
sig
  type t
  type link = Ranks.t * InternalBuffer.t list Ranks.topic

  (* Takes the type of each population, and the sort of each pool. Gives the bytes of the pools
     too. *)
  val new : link -> InternalCellularNodeType.t vector * InternalCellularColumn.storage vector
            -> InternalCellularPlan.part -> t * int

  (* A part is refused while it is in use, and ever after if that use does not return. *)
  val check : t -> unit

  (* The function is given one that takes a superstep. *)
  val using : link -> t -> ((unit -> unit) -> 'a) -> 'a

  (* A tile's nodes have places from 0 up, in the order of their numbers. `states (first, stop)`
     gives those of some places, in columns of their own, and `output` the values of the one in a
     slot. *)
  type tile = {population : int, count : int, node : int -> int,
               states : int * int -> InternalBuffer.t list,
               output : int -> int * int -> InternalBuffer.t}
  val tiles : t -> tile list
end

structure InternalCellularPart :> INTERNAL_CELLULAR_PART =
struct
  structure Column = InternalCellularColumn
  structure NodeType = InternalCellularNodeType
  structure Tile = InternalCellularTile
  structure Traffic = InternalCellularTraffic

  type link = Ranks.t * Column.t list Ranks.topic
  type tile = {population : int, count : int, node : int -> int,
               states : int * int -> Column.t list, output : int -> int * int -> Column.t}

  (* Each portion that is sent has a column to be packed in. *)
  type peer =
    {cell : int, sends : (Traffic.portion * Column.t) list, receives : Traffic.portion list}
  type memory = {storages : Column.storage vector, pools : Tile.pools,
                 copies : (Traffic.portion * Column.piece) list, peers : peer list}
  type t = {memory : memory, engines : Tile.engine list, tiles : tile list, clock : int ref,
            busy : bool ref, nodeTypes : NodeType.t vector}

  (* Neighbours hear from each other even if values go only one way, so neither runs far ahead.
     This sends, and gives the function that receives. *)
  fun exchange (link : link) ({storages, pools, copies, peers} : memory, clock) : unit -> unit =
    let
      val set = clock mod 2
      fun isDue ({period, ...} : Traffic.portion) = period = 1 orelse clock mod period = 0
      fun source ({pool, piece, ...} : Traffic.portion) = (Tile.pool (pools, set, pool), piece)
      fun move ({pool, ...} : Traffic.portion) = #move (Vector.sub (storages, pool))

      (* A value that is to last goes into both pools. *)
      fun store (portion as {pool, period, ...} : Traffic.portion, from, piece) =
        (move portion (from, (Tile.pool (pools, set, pool), piece));
         if period > 1 then move portion (from, (Tile.pool (pools, 1 - set, pool), piece)) else ())

      fun pack (portion, column) =
        if isDue portion then
          (move portion (source portion, (column, Column.packed (#piece portion))); SOME column)
        else NONE
      fun unpack (portion as {piece, ...} : Traffic.portion, column) =
        store (portion, (column, Column.packed piece), piece)
      fun hasTraffic ({sends, receives, ...} : peer) =
        List.exists isDue receives orelse List.exists (isDue o #1) sends
      fun send ({cell, sends, ...} : peer) = Ranks.send link (cell, List.mapPartial pack sends)
      fun copy (portion, into) = if isDue portion then store (portion, source portion, into) else ()
      fun receive ({cell, receives, ...} : peer) =
        ListPair.app unpack (List.filter isDue receives, Ranks.receive link cell)
      val due = List.filter hasTraffic peers
    in
      app send due;
      if null due then () else InternalRanks.flush ();
      app copy copies;
      fn () => app receive due
    end

  fun startOutputs (pools, {face, starts, ...} : NodeType.t, tile : Tile.t) =
    let
      val whole = InternalCellularRectangle.ofSize (#rows tile, #cols tile)
      fun start (slot, {pool, offset}) =
        let val (column, box) = (Tile.pool (pools, 0, pool), Tile.box (#stride tile, offset) whole)
        in
          Vector.sub (starts, slot) (#states tile) (column, box);
          InternalCellularFunctionStep.checkImmutable (#port (Vector.sub (#outlets face, slot)))
                                                      (column, Column.Box box)
        end
    in
      Vector.appi start (#outputs tile)
    end

  fun new (link : link) (nodeTypes : NodeType.t vector, storages : Column.storage vector)
          ({tiles, traffic = {sizes, copies, peers}} : InternalCellularPlan.part) : t * int =
    let
      val pools = Vector.tabulate (2, fn _ =>
        Vector.mapi (fn (pool, {new, ...}) => new (Vector.sub (sizes, pool))) storages)
      fun withColumn (portion as {pool, piece, ...} : Traffic.portion) =
        (portion, #new (Vector.sub (storages, pool)) (Column.size piece))
      val memory = {storages = storages, pools = pools, copies = copies,
                    peers = map (fn {cell, sends, receives} =>
                                   {cell = cell, sends = map withColumn sends, receives = receives})
                                peers}
      fun duplicate (pool, {move, ...} : Column.storage) =
        let val whole = Column.run (0, Vector.sub (sizes, pool))
        in move ((Tile.pool (pools, 0, pool), whole), (Tile.pool (pools, 1, pool), whole)) end

      val clock = ref 0
      fun start {population, members, tile as {rows, cols, stride, outputs, ...} : Tile.t} =
        let
          val nodeType = Vector.sub (nodeTypes, population)
          val () = startOutputs (pools, nodeType, tile)
          val engine as {states, ...} = valOf (#engine nodeType) (tile, pools)
          fun output slot =
            let val {pool, offset} = Vector.sub (outputs, slot)
            in
              Column.extract (Vector.sub (storages, pool))
                (Tile.pool (pools, !clock mod 2, pool),
                 Tile.box (stride, offset) (InternalCellularRectangle.ofSize (rows, cols)))
            end
        in
          (engine, {population = population, count = rows * cols, node = Column.position members,
                    states = fn places => states (!clock mod 2) places, output = output})
        end
      val (engines, tiles) = ListPair.unzip (map start tiles)
    in
      exchange link (memory, 0) ();
      Vector.appi duplicate storages;
      ({memory = memory, engines = engines, tiles = tiles, clock = clock, busy = ref false,
        nodeTypes = nodeTypes},
       16 * Vector.foldl op + 0 sizes)
    end

  fun check (part : t) : unit =
    if !(#busy part) then Column.refuse ["this machine is running, or its last run did not end"]
    else ()

  (* A superstep's messages are awaited only once the next has done all that it can without. *)
  fun using (link : link) (part as {memory, engines, clock, busy, nodeTypes, ...} : t)
            (work : (unit -> unit) -> 'a) : 'a =
    let
      val digests = Vector.map (fn {captured, ...} => captured ()) nodeTypes
      fun checkCaptured (number, {name, captured, ...} : NodeType.t) =
        if captured () = Vector.sub (digests, number) then ()
        else Column.refuse ["a step of the type ", name, " has changed a ref or an array that it ",
                            "captured, which the nodes on a cell share: ",
                            "keep it in the node's state"]
      val receive = ref ignore
      fun superstep () =
        let val set = !clock mod 2
        in
          app (fn {early, ...} => early set) engines;
          !receive ();
          app (fn {late, ...} => late set) engines;
          clock := !clock + 1;
          receive := exchange link (memory, !clock)
        end
    in
      check part;
      busy := true;
      work superstep before (!receive (); Vector.appi checkCaptured nodeTypes; busy := false)
    end

  fun tiles (part : t) : tile list = #tiles part
end
