(* paraml: --cells 4 *)
structure C = Cellular

val (sum, out) = (C.intSum "sum", C.output ("out", C.Int))
val adder = C.nodeType {name = "adder", ports = [C.reads sum, C.writes (out, fn n => n)],
                        step = fn (self, _) => C.read (self, sum)}
val box = C.aggregate {name = "box", ports = []}

fun countOn cells cell = Vector.foldl (fn (c, n) => if c = cell then n + 1 else n) 0 cells
fun counts cells = List.tabulate (4, countOn cells)
fun show numbers = print (String.concatWith " " (map Int.toString numbers) ^ "\n")
fun check (what, truth) = print (what ^ (if truth then "\n" else " FAILS\n"))
fun within (least, most) = List.all (fn n => n >= least andalso n <= most)

(* A grid is cut in bands, and its second layer goes with the first. *)
val network = C.network ()
fun layer () = C.grid (network, adder, {rows = 64, cols = 8, wrap = C.Torus}, #1)
val (lower, upper) = (layer (), layer ())
val () = app (C.connectGrids ((lower, out), (lower, sum))) [(1, 0), (~1, 0)]
val () = app (C.connectGrids ((lower, out), (upper, sum))) [(0, 0), (0, 1)]
val machine = C.start network
val () = show (counts (C.cells (machine, lower)))
(* expect: 128 128 128 128 *)
val () = check ("together", C.cells (machine, lower) = C.cells (machine, upper))
(* expect: together *)

(* A mesh too large for METIS alone, whose numbers say nothing of where a node is. *)
val side = 80
fun number (row, col) = (row mod side * side + col mod side) * 2621 mod (side * side)
fun edges visit =
  List.app (fn i => app (fn (down, right) => visit (number (i div side, i),
                                                    number (i div side + down, i + right)))
                        [(0, 1), (1, 0), (0, ~1), (~1, 0)])
           (List.tabulate (side * side, fn i => i))
val network = C.network ()
val mesh = C.group (network, adder, side * side, fn _ => 1)
val () = C.connectAll ((mesh, out), (mesh, sum)) edges
val machine = C.start network
val cells = C.cells (machine, mesh)
val cut = ref 0
val () = edges (fn (a, b) => if Vector.sub (cells, a) = Vector.sub (cells, b) then ()
                             else cut := !cut + 1)
val () = check ("even", within (1550, 1650) (counts cells))
(* expect: even *)
val () = check ("near the least cut", !cut < 12 * side)
(* expect: near the least cut *)
val () = (C.run (machine, 1); show [C.total (machine, mesh, fn n => n)])
(* expect: 25600 *)

(* One node that weighs as much as a quarter has a cell to itself. *)
val network = C.network ()
val (heavy, light) = (C.add (network, adder, 0), C.group (network, adder, 90, fn _ => 0))
val () = C.weigh (C.only heavy, 30)
val machine = C.start network
val () = show [countOn (C.cells (machine, light)) (Vector.sub (C.cells (machine, C.only heavy), 0))]
(* expect: 0 *)

(* Pins reach inside aggregates and grids, and the free nodes fill the gaps. *)
val network = C.network ()
val outer = C.add (network, box, ())
val grid = C.grid (C.inside (C.add (C.inside outer, box, ())), adder,
                   {rows = 10, cols = 10, wrap = C.Plane}, #1)
val free = C.group (network, adder, 300, fn _ => 0)
val () = (C.pin (C.only outer, 6); C.pin (C.only (C.at (grid, 4, 5)), 1))
val machine = C.start network
val cells = C.cells (machine, grid)
val () = show (Vector.sub (cells, 45) :: counts cells)
(* expect: 1 0 1 99 0 *)
val () = check ("filled", within (94, 106) (ListPair.map op + (counts cells,
                                                               counts (C.cells (machine, free)))))
(* expect: filled *)
