(* Runs several passes over a cell's rows in one sweep, so that each finds the last one's results in
   the cache. Each pass lags behind the one before by the radius, which keeps every dependence.

        pass 2   . . . [ sweep ] . . .        The sweep leaves out the rows that depend on other
        pass 1   . . [   sweep   ] . .        cells. Those are done afterwards, pass by pass, each
        pass 0   . [     sweep     ] .        after its own exchange of halos. *)
signature INTERNAL_TILES =
sig
  (* `run` takes the first row and the one past the last. A row needs `rowBytes` of memory, on
     any cell. *)
  type stage = {exchange : unit -> unit, run : int * int -> unit, radius : int, rowBytes : int}

  type queue
  val queue : unit -> queue

  (* Stages are run in order, but perhaps only at the next `flush`. *)
  val add : queue -> {frame : InternalFrame.t, rows : int} -> stage -> unit
  val flush : queue -> unit
end

structure InternalTiles :> INTERNAL_TILES =
struct
  type stage = {exchange : unit -> unit, run : int * int -> unit, radius : int, rowBytes : int}
  type batch =
    {frame : InternalFrame.t, rows : int, radius : int, rowBytes : int, depth : int,
     stages : stage list}
  type queue = batch option ref

  (* What stays in the cache without tiles, what a sweep keeps in use, and what is worth one call of
     a kernel. *)
  val smallBytes = 640 * 1024
  val cacheBytes = 2048 * 1024
  val tileBytes = 128 * 1024
  val deepest = 32

  fun queue () : queue = ref NONE

  fun sweep ({rows, radius, rowBytes, depth, stages, ...} : batch) =
    let
      val stages = Vector.fromList (rev stages)
      val tile = Int.max (1, tileBytes div rowBytes)
      fun margin number = (number + 1) * radius
      fun inside front (number, {run, ...} : stage) =
        let
          val first = Int.max (front - number * radius, margin number)
          val past = Int.min (front + tile - number * radius, rows - margin number)
        in
          if first < past then run (first, past) else ()
        end
      fun advance front =
        if front >= rows then () else (Vector.appi (inside front) stages; advance (front + tile))
      fun edges (number, {exchange, run, ...} : stage) =
        let val margin = Int.min (margin number, rows)
        in exchange (); run (0, margin); run (Int.max (margin, rows - margin), rows)
        end
    in
      if depth = 1 then Vector.app (fn {exchange, run, ...} => (exchange (); run (0, rows))) stages
      else (advance 0; Vector.appi edges stages)
    end

  fun flush (queue : queue) : unit = Option.app sweep (!queue before queue := NONE)

  (* All cells must decide alike, or each would wait for its neighbour's next sweep. Rows too long
     for the nearest large cache still gain from the next. *)
  fun fits ({frame = {ranges, axis, cut, ...}, radius, rowBytes, depth, ...} : batch) =
    let val rows = Int.min (#count (List.nth (ranges, axis)), #extent cut div #parts cut)
    in
      rows * rowBytes > smallBytes andalso depth <= deepest andalso 4 * depth * radius <= rows
      andalso (depth <= 8 orelse depth * radius * rowBytes + tileBytes <= cacheBytes)
    end

  fun add (queue : queue) {frame : InternalFrame.t, rows : int} (stage : stage) : unit =
    let
      fun joined ({radius, rowBytes, depth, stages, ...} : batch) : batch =
        {frame = frame, rows = rows, depth = depth + 1, stages = stage :: stages,
         radius = Int.max (radius, #radius stage), rowBytes = Int.max (rowBytes, #rowBytes stage)}
      fun alone () =
        joined {frame = frame, rows = rows, radius = 0, rowBytes = 1, depth = 0, stages = []}
      fun extended batch =
        if #frame batch = frame then Option.filter fits (joined batch) else NONE
    in
      case Option.mapPartial extended (!queue) of
        NONE => (flush queue; queue := SOME (alone ()))
      | longer => queue := longer
    end
end
