(* A systolic matrix product. Rows of A flow in from the west and columns of B from the north, each
   a superstep behind the one before, and node (i, j) adds up what meets there.
   paraml run examples/systolic.sml [SIZE] *)
structure C = Cellular

val n = case List.mapPartial Int.fromString (CommandLine.arguments ()) of [n] => n | _ => 4

fun a (i, k) = (3 * i + k) mod 7 - 3
fun b (k, j) = (k * k + 3 * j) mod 5 - 1

val (west, east) = (C.input ("west", C.Int), C.output ("east", C.Int))
val (north, south) = (C.input ("north", C.Int), C.output ("south", C.Int))

fun multiply (self, sum) =
  let val (x, y) = (C.readExp (self, west), C.readExp (self, north))
  in C.writeExp (self, east, x); C.writeExp (self, south, y); sum + x * y end

val multiplier =
  C.vectorType {name = "multiplier", state = C.one C.Int, step = multiply,
                ports = [C.reads west, C.reads north, C.writes (east, fn _ => 0),
                         C.writes (south, fn _ => 0)]}

(* A feeder's state is what it has yet to send. *)
val next = C.output ("next", C.Int)
val feeder =
  C.nodeType {name = "feeder", ports = [C.writes (next, fn _ => 0)],
              step = fn (self, []) => (C.write (self, next, 0); [])
                      | (self, x :: rest) => (C.write (self, next, x); rest)}

val network = C.network ()
val array = C.grid (network, multiplier, {rows = n, cols = n, wrap = C.Plane}, fn _ => 0)
val () = C.connectGrids ((array, east), (array, west)) (0, ~1)
val () = C.connectGrids ((array, south), (array, north)) (~1, 0)

fun feed (port, element, edge) =
  let fun queue i = List.tabulate (i, fn _ => 0) @ List.tabulate (n, fn k => element (i, k))
  in
    C.connectAll ((C.group (network, feeder, n, queue), next), (array, port)) (fn channel =>
      app (fn i => channel (i, edge i)) (List.tabulate (n, fn i => i)))
  end
val () = feed (west, a, fn i => i * n)
val () = feed (north, fn (j, k) => b (k, j), fn j => j)

val machine = C.start network
val () = C.run (machine, 3 * n - 1)
val product = C.states (machine, array)

fun expected (i, j) = foldl op + 0 (List.tabulate (n, fn k => a (i, k) * b (k, j)))
fun countWrong (at, x, count) = if x = expected (at div n, at mod n) then count else count + 1
val wrong = Vector.foldli countWrong 0 product

val shown = List.tabulate (Int.min (n, 8), fn i => i)
fun entry i j = StringCvt.padLeft #" " 5 (Int.toString (Vector.sub (product, i * n + j)))
val () = app (fn i => print (concat (map (entry i) shown) ^ "\n")) shown
val () = print (Int.toString wrong ^ " of " ^ Int.toString (n * n)
                ^ " elements differ from the plain product\n")
