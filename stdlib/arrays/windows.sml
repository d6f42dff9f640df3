(* Moves the rows of an array to the cells whose windows show them. *)
signature INTERNAL_WINDOWS =
sig
  (* Rows of the piece on a cell, counted within it. *)
  type rows = {cell : int, first : int, count : int}

  (* With more than this many, a whole array travels along a tree. *)
  val fewOwners : int

  val span : InternalFrame.box * InternalLinear.t -> int * int

  (* Where a cell finds a window's rows: in its own piece, or else in that one of the window's
     ghosts. The buffer has `height` rows. Of a Halo, it has the row for the box's row `from` at
     `start`, and so on up to the next stretch. Otherwise it has the array's row `from` at 0. *)
  type stretch = {ghost : int option, height : int, from : int, start : int}

  type t = {window : InternalPlan.window, stretches : stretch list, takes : rows list,
            gives : rows list}

  (* For each cell of the team, what it gives to others for each window. *)
  val gifts : InternalPlan.t * int -> rows list vector list
  val forCell : InternalPlan.t * int -> InternalPlan.window * rows list -> t

  (* Whether the window is one that cells must fill for each other. *)
  val moves : InternalArray.t * InternalPlan.window -> bool

  (* All cells call these two alike, with their pieces. The second gives the ghosts. *)
  type link = Ranks.t * InternalBuffer.t Ranks.topic
  val give : link -> InternalArray.t * t * InternalBuffer.t -> unit
  val take : link -> InternalArray.t * t * InternalBuffer.t -> InternalBuffer.t vector
end

structure InternalWindows :> INTERNAL_WINDOWS =
struct
  structure Buffer = InternalBuffer
  structure Cut = InternalCut
  structure Frame = InternalFrame
  structure Plan = InternalPlan

  type rows = {cell : int, first : int, count : int}
  type stretch = {ghost : int option, height : int, from : int, start : int}
  type t = {window : Plan.window, stretches : stretch list, takes : rows list, gives : rows list}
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

  (* The array and the frame have the same step, so the rows come in runs from one owner. *)
  fun haloRows (cut : Cut.t, {first, step, count} : Cut.run, by) : rows list =
    if count = 0 then []
    else
      let
        val row = (first + by) mod #extent cut
        val cell = Cut.owner (cut, row)
        val part = Cut.part (cut, cell)
        val start = (row - #first part) div step
        val taken = Int.min (count, #count part - start)
      in
        {cell = cell, first = start, count = taken}
        :: haloRows (cut, {first = first + taken * step, step = step, count = count - taken}, by)
      end

  fun bandRows (cut : Cut.t, (least, most)) : rows list =
    let
      fun rowsOn cell =
        let val (first, count) = Cut.between (Cut.part (cut, cell), least, most + 1)
        in {cell = cell, first = first, count = count}
        end
      val lowest = Cut.owner (cut, least)
      val owners =
        if #cyclic cut then Int.min (#parts cut, most - least + 1)
        else Cut.owner (cut, most) - lowest + 1
    in
      List.tabulate (owners, fn k => rowsOn ((lowest + k) mod #parts cut))
    end

  fun bandOf (cut : Cut.t, box, reach) =
    case reach of Plan.Band linear => span (box, linear) | _ => (0, #extent cut - 1)

  fun needs (cut : Cut.t, {frame, reach, ...} : Plan.window, cell) : rows list =
    let val box = Frame.box (frame, cell)
    in
      if Frame.volume box = 0 orelse #extent cut = 0 then []
      else
        case reach of
          Plan.Halo {by} => haloRows (cut, List.nth (box, #axis frame), by)
        | _ => bandRows (cut, bandOf (cut, box, reach))
    end

  fun gifts ({arrays, windows, ...} : Plan.t, team : int) : rows list vector list =
    let
      fun ofWindow (window : Plan.window) =
        let
          val array = Vector.sub (arrays, #array window)
          val cut = InternalArray.cut array
          val given = Array.array (team, [])
          fun note taker {cell, first, count} =
            if cell = taker then ()
            else Array.update (given, cell, {cell = taker, first = first, count = count}
                                            :: Array.sub (given, cell))
          fun each taker =
            if taker < 0 then ()
            else (app (note taker) (rev (needs (cut, window, taker))); each (taker - 1))
        in
          if moves (array, window) andalso not (byTree (cut, window))
          then each (#parts (#cut (#frame window)) - 1) else ();
          given
        end
      val tables = Vector.map ofWindow windows
    in
      List.tabulate (team, fn cell => Vector.map (fn given => Array.sub (given, cell)) tables)
    end

  fun forCell ({arrays, ...} : Plan.t, self : int) (window : Plan.window, gives : rows list) : t =
    let
      val cut = InternalArray.cut (Vector.sub (arrays, #array window))
      val own = Cut.part (cut, self)
      val takes = needs (cut, window, self)
      fun ofHalo (_, _, []) = []
        | ofHalo (from, ghosts, {cell, first, count} :: rest) =
            if cell = self
            then {ghost = NONE, height = #count own, from = from, start = first}
                 :: ofHalo (from + count, ghosts, rest)
            else {ghost = SOME ghosts, height = count, from = from, start = 0}
                 :: ofHalo (from + count, ghosts + 1, rest)
      fun ofBand (least, most) =
        if List.all (fn {cell, ...} => cell = self) takes
        then {ghost = NONE, height = #count own, start = 0,
              from = case takes of {first, ...} :: _ => least - first | [] => 0}
        else {ghost = SOME 0, height = most - least + 1, from = least, start = 0}
    in
      {window = window, takes = takes, gives = gives,
       stretches = case #reach window of
                     Plan.Halo _ => ofHalo (0, 0, takes)
                   | reach => [ofBand (bandOf (cut, Frame.box (#frame window, self), reach))]}
    end

  (* A buffer is `layers` times its rows, each of `width` elements. *)
  fun geometry array =
    let val (shape, axis) = (InternalArray.shape array, InternalArray.axis array)
    in
      {kind = InternalArray.kind array, layers = InternalAxes.product (List.take (shape, axis)),
       width = InternalAxes.product (List.drop (shape, axis + 1))}
    end

  fun copyRows array {from = (source, first), into = (target, at), step, count} =
    let
      val {kind, layers, width} = geometry array
      val (sourceLayer, targetLayer) =
        (Buffer.length (kind, source) div Int.max (1, layers),
         Buffer.length (kind, target) div Int.max (1, layers))
      fun copy (layer, row, rows) =
        Buffer.copy kind {from = source, first = layer * sourceLayer + (first + row) * width,
                          count = rows * width, into = target,
                          at = layer * targetLayer + (at + row * step) * width}
      fun eachRow (layer, row) =
        if row = count then () else (copy (layer, row, 1); eachRow (layer, row + 1))
      fun eachLayer layer =
        if layer = layers then ()
        else (if step = 1 then copy (layer, 0, count) else eachRow (layer, 0);
              eachLayer (layer + 1))
    in
      eachLayer 0
    end

  fun newRows (array, count) =
    let val {kind, layers, width} = geometry array in Buffer.new (kind, layers * count * width) end

  fun give (link as (rank, _) : link)
           (array : InternalArray.t, {gives, ...} : t, piece : Buffer.t) : unit =
    let
      val height = #count (Cut.part (InternalArray.cut array, Ranks.id rank))
      fun extract (first, count) =
        let val rows = newRows (array, count)
        in copyRows array {from = (piece, first), into = (rows, 0), step = 1, count = count}; rows
        end
    in
      app (fn {cell, first, count} =>
             Ranks.send link (cell, if count = height then piece else extract (first, count)))
          gives
    end

  fun take (link as (rank, _) : link)
           (array : InternalArray.t, {window, stretches, takes, ...} : t, piece : Buffer.t) =
    let
      val (self, cut) = (Ranks.id rank, InternalArray.cut array)
      val rowsOf =
        if byTree (cut, window) then
          let val pieces = Vector.fromList (Ranks.allGather link piece)
          in fn {cell, ...} : rows => (Vector.sub (pieces, cell), 0)
          end
        else fn {cell, first, ...} =>
               if cell = self then (piece, first) else (Ranks.receive link cell, 0)
      fun place (ghost, least) (rows as {cell, first, count}) =
        let val {first = lowest, step, ...} = Cut.part (cut, cell)
        in
          copyRows array {from = rowsOf rows, into = (ghost, lowest + first * step - least),
                          step = step, count = count}
        end
    in
      case (#reach window, stretches) of
        (Plan.Halo _, _) =>
          Vector.fromList (map (#1 o rowsOf) (List.filter (fn {cell, ...} => cell <> self) takes))
      | (_, [{ghost = SOME _, height, from, ...}]) =>
          let val ghost = newRows (array, height)
          in app (place (ghost, from)) takes; Vector.fromList [ghost]
          end
      | _ => Vector.fromList []
    end
end
