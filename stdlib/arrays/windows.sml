(* Moves the rows of an array to the cells whose windows show them. *)
signature INTERNAL_WINDOWS =
sig
  (* A box of the piece on a cell, counted within it. *)
  type block = {cell : int, box : InternalFrame.box}

  (* With more than this many, a whole array travels along a tree. *)
  val fewOwners : int

  (* The least and greatest values that a box of processes gives an index. *)
  val span : InternalFrame.box * InternalLinear.t -> int * int

  (* The elements of a window that is no Halo. *)
  val band : InternalArray.t * InternalFrame.box * InternalPlan.reach -> InternalFrame.box

  (* Where a cell finds a window's elements: in its own piece, or else in that one of the window's
     ghosts. That buffer has the `extents`, and starts with the element whose indices are `corner`.
     A Halo has several, each for the box's rows `from` one on, and is indexed by those rows. *)
  type stretch = {ghost : int option, extents : int list, corner : int list, from : int}

  type t = {window : InternalPlan.window, stretches : stretch list, takes : block list,
            gives : block list}

  (* For each cell of the team, what it gives to others for each window. *)
  val gifts : InternalPlan.t * int -> block list vector list
  val forCell : InternalPlan.t * int -> InternalPlan.window * block list -> t

  (* Whether the window is one that cells must fill for each other. *)
  val moves : InternalArray.t * InternalPlan.window -> bool

  (* All cells call these two alike, with their pieces. The second gives the ghosts. *)
  type link = Ranks.t * InternalBuffer.t Ranks.topic
  val give : link -> InternalArray.t * t * InternalBuffer.t -> unit
  val take : link -> InternalArray.t * t * InternalBuffer.t -> InternalBuffer.t vector
end

structure InternalWindows :> INTERNAL_WINDOWS =
struct
  structure Axes = InternalAxes
  structure Buffer = InternalBuffer
  structure Cut = InternalCut
  structure Frame = InternalFrame
  structure Moves = InternalMoves
  structure Plan = InternalPlan

  type block = {cell : int, box : Frame.box}
  type stretch = {ghost : int option, extents : int list, corner : int list, from : int}
  type t = {window : Plan.window, stretches : stretch list, takes : block list, gives : block list}
  type link = Ranks.t * Buffer.t Ranks.topic

  val fewOwners : int = 32

  fun span (box : Frame.box, {offset, factors} : InternalLinear.t) : int * int =
    InternalLinear.bounds
      (map (fn {first, step, count} => {first = first, count = step * (count - 1) + 1}) box,
       {offset = offset, factors = factors})

  fun moves (array : InternalArray.t, {frame, reach, ...} : Plan.window) : bool =
    let val cut = InternalArray.cut array
    in
      (#parts cut > 1 orelse #parts (#cut frame) > 1) andalso
      not (cut = #cut frame andalso reach = Plan.Halo {by = #shift frame mod #extent cut})
    end

  fun byTree (cut : Cut.t, {reach, ...} : Plan.window) =
    reach = Plan.Whole andalso #parts cut > fewOwners

  fun run (first, count) : Cut.run = {first = first, step = 1, count = count}
  fun whole extents = map (fn extent => run (0, extent)) extents
  fun extentsOf (box : Frame.box) = map #count box
  fun rowsOf (array, box : Frame.box) = List.nth (box, InternalArray.axis array)
  fun withRows (array, box, rows) = Axes.replace (box, InternalArray.axis array, rows)

  fun band (array : InternalArray.t, box : Frame.box, reach : Plan.reach) : Frame.box =
    let
      fun along (NONE, extent) = run (0, extent)
        | along (SOME linear, _) =
            let val (least, most) = span (box, linear) in run (least, most - least + 1) end
    in
      case reach of
        Plan.Band indices => ListPair.map along (indices, InternalArray.shape array)
      | _ => whole (InternalArray.shape array)
    end

  (* The array and the frame have the same step, so the rows come in runs from one owner. *)
  fun haloBlocks (_, {count = 0, ...} : Cut.run, _) : block list = []
    | haloBlocks (array, {first, step, count}, by) =
        let
          val cut = InternalArray.cut array
          val row = (first + by) mod #extent cut
          val cell = Cut.owner (cut, row)
          val part = Cut.part (cut, cell)
          val start = (row - #first part) div step
          val taken = Int.min (count, #count part - start)
          val rest = {first = first + taken * step, step = step, count = count - taken}
        in
          {cell = cell,
           box = withRows (array, whole (InternalArray.shape array), run (start, taken))}
          :: haloBlocks (array, rest, by)
        end

  fun bandBlocks (array, wanted) : block list =
    let
      val (cut, {first, count, ...}) = (InternalArray.cut array, rowsOf (array, wanted))
      fun blockOn cell =
        let val rows = run (Cut.between (Cut.part (cut, cell), first, first + count))
        in {cell = cell, box = withRows (array, wanted, rows)}
        end
      val lowest = Cut.owner (cut, first)
      val owners = if #cyclic cut then Int.min (#parts cut, count)
                   else Cut.owner (cut, first + count - 1) - lowest + 1
    in
      List.tabulate (owners, fn k => blockOn ((lowest + k) mod #parts cut))
    end

  fun needs (array, {frame, reach, ...} : Plan.window, cell) : block list =
    let val box = Frame.box (frame, cell)
    in
      if Frame.volume box = 0 orelse #extent (InternalArray.cut array) = 0 then []
      else
        case reach of
          Plan.Halo {by} => haloBlocks (array, List.nth (box, #axis frame), by)
        | _ => bandBlocks (array, band (array, box, reach))
    end

  fun gifts ({arrays, windows, ...} : Plan.t, team : int) : block list vector list =
    let
      fun ofWindow (window : Plan.window) =
        let
          val array = Vector.sub (arrays, #array window)
          val cut = InternalArray.cut array
          val given = Array.array (team, [])
          fun note taker {cell, box} =
            if cell = taker then ()
            else Array.update (given, cell, {cell = taker, box = box} :: Array.sub (given, cell))
          fun each taker =
            if taker < 0 then ()
            else (app (note taker) (rev (needs (array, window, taker))); each (taker - 1))
        in
          if moves (array, window) andalso not (byTree (cut, window))
          then each (#parts (#cut (#frame window)) - 1) else ();
          given
        end
      val tables = Vector.map ofWindow windows
    in
      List.tabulate (team, fn cell => Vector.map (fn given => Array.sub (given, cell)) tables)
    end

  fun pieceExtents (array, cell) =
    withRows (array, InternalArray.shape array, #count (Cut.part (InternalArray.cut array, cell)))

  fun forCell ({arrays, ...} : Plan.t, self : int) (window : Plan.window, gives : block list) : t =
    let
      val array = Vector.sub (arrays, #array window)
      val takes = needs (array, window, self)
      fun stretch (ghost, extents, row, from) =
        {ghost = ghost, extents = extents, from = from,
         corner = withRows (array, map (fn _ => 0) extents, row)}
      fun own (row, from) = stretch (NONE, pieceExtents (array, self), row, from)

      fun ofHalo (_, _, []) = []
        | ofHalo (from, ghosts, {cell, box} :: rest) =
            let val {first, count, ...} = rowsOf (array, box)
            in
              if cell = self then own (from - first, from) :: ofHalo (from + count, ghosts, rest)
              else stretch (SOME ghosts, extentsOf box, from, from)
                   :: ofHalo (from + count, ghosts + 1, rest)
            end

      fun ofBand wanted =
        case (List.all (fn {cell, ...} => cell = self) takes, takes) of
          (true, []) => own (0, 0)
        | (true, {box, ...} :: _) =>
            own (#first (rowsOf (array, wanted)) - #first (rowsOf (array, box)), 0)
        | _ => {ghost = SOME 0, extents = extentsOf wanted, corner = map #first wanted, from = 0}
    in
      {window = window, takes = takes, gives = gives,
       stretches = case #reach window of
                     Plan.Halo _ => ofHalo (0, 0, takes)
                   | reach => [ofBand (band (array, Frame.box (#frame window, self), reach))]}
    end

  fun dense (buffer, extents) = Moves.dense ((buffer, 0), extents)
  fun newBuffer (array, extents) = Buffer.new (InternalArray.kind array, Axes.product extents)

  fun give (link as (rank, _) : link)
           (array : InternalArray.t, {gives, ...} : t, piece : Buffer.t) : unit =
    let
      val all = pieceExtents (array, Ranks.id rank)
      fun extract box =
        let val block = newBuffer (array, extentsOf box)
        in
          Moves.copy (InternalArray.kind array)
                     {from = Moves.narrow (dense (piece, all), box),
                      into = dense (block, extentsOf box), extents = extentsOf box};
          block
        end
      fun send {cell, box} = Ranks.send link (cell, if box = whole all then piece else extract box)
    in
      app send gives
    end

  fun take (link as (rank, _) : link)
           (array : InternalArray.t, {window, stretches, takes, ...} : t, piece : Buffer.t) =
    let
      val (self, cut) = (Ranks.id rank, InternalArray.cut array)
      fun inPiece (piece, {cell, box}) =
        Moves.narrow (dense (piece, pieceExtents (array, cell)), box)
      fun direct (block as {cell, box}) =
        if cell = self then inPiece (piece, block)
        else dense (Ranks.receive link cell, extentsOf box)
      fun isForeign (block : block) = #cell block <> self
      fun among pieces (block : block) = inPiece (Vector.sub (pieces, #cell block), block)
      val viewOf =
        if byTree (cut, window) then among (Vector.fromList (Ranks.allGather link piece))
        else direct

      fun place (ghost, {extents, corner, ...} : stretch) (block as {cell, box}) =
        let
          val ({first = lowest, step, ...}, rows) = (Cut.part (cut, cell), rowsOf (array, box))
          val row = lowest + #first rows * step - List.nth (corner, InternalArray.axis array)
          val there =
            withRows (array, whole extents, {first = row, step = step, count = #count rows})
        in
          Moves.copy (InternalArray.kind array)
                     {from = viewOf block, into = Moves.narrow (dense (ghost, extents), there),
                      extents = extentsOf box}
        end
    in
      case (#reach window, stretches) of
        (Plan.Halo _, _) =>
          Vector.fromList (map (#buffer o viewOf) (List.filter isForeign takes))
      | (_, [stretch as {ghost = SOME _, extents, ...}]) =>
          let val ghost = newBuffer (array, extents)
          in app (place (ghost, stretch)) takes; Vector.fromList [ghost]
          end
      | _ => Vector.fromList []
    end
end
