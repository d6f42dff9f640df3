(* Particles that move north, south, east and west on a torus, which is built of stripes. Two that
   meet head on, with no others there, leave at right angles.
   paraml run examples/particles.sml [SIZE STEPS [STRIPES]] *)
structure C = Cellular

fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: particles.sml SIZE STEPS [STRIPES], all above 0\n");
   OS.Process.exit OS.Process.failure)

val (size, steps, stripes) =
  case map (fn word => getOpt (Int.fromString word, 0)) (CommandLine.arguments ()) of
    [] => (24, 20, 4)
  | [size, steps] => (size, steps, Int.min (size, 10))
  | [size, steps, stripes] => (size, steps, Int.min (size, stripes))
  | _ => usage ()
val () = if steps > 0 andalso stripes > 0 then () else usage ()

(* Each way has an input for the particles that arrive going that way, and an output. *)
fun way name = {arrives = C.input (name, C.Bool), leaves = C.output (name, C.Bool)}
val (north, south, east, west) = (way "N", way "S", way "E", way "W")

(* A state says which ways particles are leaving. *)
val pair = C.two (C.one C.Bool, C.one C.Bool)

fun collide (self, _) =
  let
    fun arriving {arrives, leaves = _} = C.readExp (self, arrives)
    val (n, s, e, w) = (arriving north, arriving south, arriving east, arriving west)
    val turn = Exp.andAlso (Exp.andAlso (Exp.eq (n, s), Exp.eq (e, w)), Exp.ne (n, e))
    fun send ({leaves, arrives = _}, straight) =
      let val going = Exp.ne (straight, turn) in C.writeExp (self, leaves, going); going end
  in
    ((send (north, n), send (south, s)), (send (east, e), send (west, w)))
  end

val site =
  C.vectorType
    {name = "grid_cell", state = C.two (pair, pair), step = collide,
     ports = map (C.reads o #arrives) [north, south, east, west] @
             [C.writes (#leaves north, #1 o #1), C.writes (#leaves south, #2 o #1),
              C.writes (#leaves east, #1 o #2), C.writes (#leaves west, #2 o #2)]}

(* A stripe passes particles through its walls, by a port for each column. *)
type wall = {entry : (bool, bool) C.input vector, exit : bool C.output vector}

fun wall (from, to) : wall =
  {entry = C.inputs (size, C.input (from, C.Bool)), exit = C.outputs (size, C.output (to, C.Bool))}
val (inNorth, outNorth) =
  (wall ("outside_in_N", "inside_out_N"), wall ("inside_in_N", "outside_out_N"))
val (inSouth, outSouth) =
  (wall ("outside_in_S", "inside_out_S"), wall ("inside_in_S", "outside_out_S"))

val stripe =
  C.aggregate {name = "stripe", ports = map (fn {entry, exit} => C.passesEach (entry, exit))
                                            [inNorth, outNorth, inSouth, outSouth]}

fun eachColumn join = List.app join (List.tabulate (size, fn col => col))

(* A thin gas, with a dense square in its middle. *)
fun first (row, col) =
  let
    val isDense = 8 * Int.max (abs (row - size div 2), abs (col - size div 2)) < size
    val chance = Word.>> (Word.fromInt (row * size + col + 1) * 0wx2545F4914F6CDD1D, 0w40)
    fun has shift = isDense orelse Word.andb (Word.>> (chance, shift), 0w7) = 0w0
  in
    ((has 0w0, has 0w3), (has 0w6, has 0w9))
  end

val network = C.network ()

fun addStripe number =
  let
    val top = number * size div stripes
    val rows = (number + 1) * size div stripes - top
    val whole = C.add (network, stripe, ())
    val sites = C.grid (C.inside whole, site, {rows = rows, cols = size, wrap = C.Cylinder},
                        fn (row, col) => first (top + row, col))
    fun from ({leaves, arrives}, offset) = C.connectGrids ((sites, leaves), (sites, arrives)) offset
    fun cross ({leaves, arrives}, inward : wall, entering, outward : wall, leaving) =
      eachColumn (fn col =>
        (C.connect ((whole, Vector.sub (#exit inward, col)),
                    (C.at (sites, entering, col), arrives));
         C.connect ((C.at (sites, leaving, col), leaves),
                    (whole, Vector.sub (#entry outward, col)))))
  in
    app from [(north, (1, 0)), (south, (~1, 0)), (east, (0, ~1)), (west, (0, 1))];
    cross (north, inNorth, rows - 1, outNorth, 0);
    cross (south, inSouth, 0, outSouth, rows - 1);
    (whole, sites)
  end

val (wholes, grids) = ListPair.unzip (List.tabulate (stripes, addStripe))

fun join (upper, lower) =
  eachColumn (fn col =>
    (C.connect ((lower, Vector.sub (#exit outNorth, col)),
                (upper, Vector.sub (#entry inNorth, col)));
     C.connect ((upper, Vector.sub (#exit outSouth, col)),
                (lower, Vector.sub (#entry inSouth, col)))))
val () = ListPair.app join (wholes, tl wholes @ [hd wholes])

val machine = C.start network

fun report time =
  let
    fun one present = if present then 1 else 0
    fun count ((n, s), (e, w)) = one n + one s + one e + one w
    val counts = map (fn sites => C.total (machine, sites, count)) grids
  in
    print (concat ["after ", Int.toString time, " steps: ", Int.toString (foldl op + 0 counts),
                   " particles, by stripe ", String.concatWith " " (map Int.toString counts), "\n"])
  end

val () = (report 0; C.run (machine, steps); report steps)
