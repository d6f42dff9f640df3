(* Relaxes the temperature of a torus-shaped plate that four burners heat and the air cools.
   Each of 32 x 32 tiles is a process. In a round it settles its own points, trades edges with its
   four neighbours, and meets all the others to learn whether all have nearly stopped changing.

   To see it at work: paraml run --simulate 32x32 --report plate.html examples/plate.sml *)
val side = 32            (* tiles *)
val points = 8           (* along a tile's edge *)
val cooling = 0.003
val tolerance = 0.0001   (* of a point's change in a sweep *)
val nearlyStill = 20.0   (* of their sum over a round *)
val burners = [((9, 9), 20.0), ((21, 19), 40.0), ((5, 28), 10.0), ((28, 4), 15.0)]

(* A tile's grid has a rim, for the edges of its neighbours. *)
datatype direction = North | South | West | East
val directions = [North, South, West, East]

fun opposite North = South
  | opposite South = North
  | opposite West = East
  | opposite East = West

fun index (row, col) = row * (points + 2) + col

(* Point i of the line that is `depth` in from the rim. *)
fun along (North, depth, i) = index (depth, i + 1)
  | along (South, depth, i) = index (points + 1 - depth, i + 1)
  | along (West, depth, i) = index (i + 1, depth)
  | along (East, depth, i) = index (i + 1, points + 1 - depth)

val inside = List.tabulate (points * points, fn i => index (i div points + 1, i mod points + 1))

(* Moves each point towards its neighbours, and gives the greatest change. *)
fun sweep (grid, heat) =
  let fun relax (i, most) =
        let fun at offset = Array.sub (grid, i + offset)
            val around = at ~1 + at 1 + at (~2 - points) + at (2 + points)
            val new = (around + heat) / (4.0 + cooling)
            val change = abs (new - at 0)
        in Array.update (grid, i, new); Real.max (most, change) end
  in foldl relax 0.0 inside end

fun settle (grid, heat, moved) =
  let val change = sweep (grid, heat)
  in if change < tolerance then moved else settle (grid, heat, moved + change) end

val meeting = Sync.new {parties = side * side, combine = fn (a, b) => a andalso b}

(* Gives the number of rounds, and the tile's highest temperature. *)
fun tile {start, edges} (me, heat) =
  let val neighbours = Channel.recv start
      val grid = Array.array (index (points + 2, 0), 0.0)

      fun edge way = List.tabulate (points, fn i => Array.sub (grid, along (way, 1, i)))
      fun give moved (way, box) =
        Channel.send (box, (opposite way, if moved > 0.0 then edge way else []))
      fun take _ =
        let val (way, values) = Channel.recv edges
            fun store (value, i) = (Array.update (grid, along (way, 0, i), value); i + 1)
        in ignore (foldl store 0 values) end

      fun round n =
        let val moved = settle (grid, heat, 0.0)
            val () = app (give moved) neighbours
            val () = app take neighbours
        in if Sync.meet (meeting, me, moved < nearlyStill) then n else round (n + 1) end
      val rounds = round 1
  in (rounds, Array.foldl Real.max 0.0 grid) end

val newTile = Process.form (fn () => {start = Channel.new (), edges = Channel.new ()}) tile

(* Neighbouring tiles go to the same cell, or to neighbouring cells. *)
fun create me =
  let val (row, col) = (me div side, me mod side)
      val {rows, cols} = Cell.shape ()
      val cell = Cell.at {row = row * rows div side, col = col * cols div side}
      val burner = List.find (fn (place, _) => place = (row, col)) burners
  in Process.on cell newTile (me, getOpt (Option.map #2 burner, 0.0)) end

val tiles = Vector.tabulate (side * side, create)

fun introduce (me, process) =
  let fun mailbox (down, right) =
        let val other = (me div side + down) mod side * side + (me + right) mod side
        in #edges (Process.channels (Vector.sub (tiles, other))) end
      val mailboxes = map mailbox [(~1, 0), (1, 0), (0, ~1), (0, 1)]
  in Channel.send (#start (Process.channels process), ListPair.zip (directions, mailboxes)) end

val () = Vector.appi introduce tiles
val (rounds, highest) = ListPair.unzip (Process.results (Vector.foldr op:: [] tiles))
val () = print ("After " ^ Int.toString (hd rounds) ^ " rounds the hottest point is at "
                ^ Real.fmt (StringCvt.FIX (SOME 1)) (foldl Real.max 0.0 highest) ^ " degrees\n")
