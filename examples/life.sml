(* Conway's Life on a torus, from an R-pentomino. Prints the population after the last step.
   paraml run examples/life.sml SIZE STEPS *)
structure C = Cellular

fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: life.sml SIZE STEPS, with a SIZE of 3 or more\n");
   OS.Process.exit OS.Process.failure)

val (size, steps) =
  case map Int.fromString (CommandLine.arguments ()) of
    [] => (32, 50)
  | [SOME size, SOME steps] => if size >= 3 andalso steps >= 0 then (size, steps) else usage ()
  | _ => usage ()

val directions = #[(~1, ~1), (~1, 0), (~1, 1), (0, ~1), (0, 1), (1, ~1), (1, 0), (1, 1)]
val around = C.inputs (8, C.input ("around", C.Bool))
val shown = C.output ("shown", C.Bool)

fun step (self, alive) =
  let
    val count = Vector.foldl (fn (port, sum) => sum + Exp.toInt (C.readExp (self, port))) 0 around
    val next = Exp.orElse (Exp.eq (count, 3), Exp.andAlso (alive, Exp.eq (count, 2)))
  in
    C.writeExp (self, shown, next);
    next
  end

val square = C.vectorType {name = "square", state = C.one C.Bool, step = step,
                           ports = [C.readsEach around, C.writes (shown, fn alive => alive)]}

val middle = size div 2

fun inPentomino (row, col) =
  case row - middle of
    ~1 => col = middle orelse col = middle + 1
  | 0 => col = middle - 1 orelse col = middle
  | 1 => col = middle
  | _ => false

val network = C.network ()
val board = C.grid (network, square, {rows = size, cols = size, wrap = C.Torus}, inPentomino)
fun look (i, way) = C.connectGrids ((board, shown), (board, Vector.sub (around, i))) way
val () = Vector.appi look directions

val machine = C.start network
val () = C.run (machine, steps)
val () = print (Int.toString (C.total (machine, board, fn alive => if alive then 1 else 0)) ^ "\n")
