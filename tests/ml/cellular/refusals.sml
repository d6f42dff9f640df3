(* paraml: --cells 2 *)
structure C = Cellular

fun attempt work =
  (ignore (work (C.network ())); print "accepted\n")
  handle C.Refused why => print (why ^ "\n") | other => print (exnName other ^ "\n")

val (into, out, other) = (C.input ("in", C.Int), C.output ("out", C.Int), C.input ("in", C.Int))
val ports = [C.reads into, C.writes (out, fn n => n)]
val relay = C.nodeType {name = "relay", ports = ports, step = fn (self, _) => C.read (self, into)}
val box = C.aggregate {name = "box", ports = [C.passes (into, out)]}
fun link (a, b) = C.connect ((a, out), (b, into))
fun looped (network, nodeType) = let val a = C.add (network, nodeType, 0) in link (a, a); a end
fun plane (network, cols) = C.grid (network, relay, {rows = 3, cols = cols, wrap = C.Plane}, #1)

val () = attempt (fn network => (C.add (network, relay, 0); C.start network))
(* expect: the input `in` of node 0 of type relay has no channel, and no initial value *)
val () = attempt (fn network =>
  let val grid = plane (network, 4)
  in C.connectGrids ((grid, out), (grid, into)) (1, 0); C.start network end)
(* expect: the input `in` of node (2, 0) of type relay has no channel, and no initial value *)
val () = attempt (fn network =>
  let val a = looped (network, relay) in link (a, a); C.start network end)
(* expect: the input `in` of node 0 of type relay has 2 channels, but is neither a combination nor a set *)
val () = attempt (fn network => let val a = C.add (network, relay, 0)
                                in C.connect ((a, out), (a, other)) end)
(* expect: node 0 of type relay has no input `in` *)
val () = attempt (fn network =>
  link (C.add (network, relay, 0), C.add (C.inside (C.add (network, box, ())), relay, 0)))
(* expect: the channel from node 0 of type relay to node 1 of type relay crosses the wall of an aggregate *)
val () = attempt (fn network =>
  C.connectGrids ((plane (network, 2), out), (plane (C.inside (C.add (network, box, ())), 2), into))
                 (0, 0))
(* expect: the channel from node (0, 0) of type relay to node (0, 0) of type relay crosses the wall of an aggregate *)
val () = attempt (fn network =>
  C.connectGrids ((plane (network, 2), out), (plane (network, 3), into)) (0, 0))
(* expect: the grids of the type relay and the type relay differ in shape *)
val () = attempt (fn network => link (C.add (network, relay, 0), C.add (C.network (), relay, 0)))
(* expect: node 0 of type relay and node 0 of type relay are in different networks *)
val () = attempt (fn network =>
  let val a = C.add (network, box, ())
  in link (a, a); link (a, C.add (network, relay, 0)); C.start network end)
(* expect: a channel passes through node 0 of type box again and again, and reaches no step *)
val () = attempt (fn network => plane (network, 400000000))
(* expect: a grid or a type can have at most 500 million nodes *)

(* A grid whose states could not be made is left out. *)
val () = attempt (fn network =>
  (ignore (C.grid (network, relay, {rows = 2, cols = 2, wrap = C.Plane}, op div)) handle Div => ();
   C.start network))
(* expect: accepted *)

val () = attempt (fn _ => C.nodeType {name = "twice", ports = C.reads other :: ports, step = #2})
(* expect: the type twice has two inputs called `in` *)
val () = attempt (fn _ => C.aggregate {name = "wall", ports = [C.reads into]})
(* expect: the aggregate wall has no step, so its ports can only pass *)
val () = attempt (fn _ => C.passes (C.intSum "sum", out) : unit C.port)
(* expect: the input `sum` is passed on, so it can neither combine values nor have an initial one *)

fun vector step = C.vectorType {name = "vector", state = C.one C.Int, ports = ports, step = step}
val () = attempt (fn _ => vector (fn (self, _) => C.readExp (self, other)))
(* expect: the step of vector uses the port `in`, which that type neither reads nor writes *)
val () = attempt (fn _ => vector (fn (_, n) => Exp.lift Exp.Int (fn n => n) n))
(* expect: the step of vector uses Exp.lift: for ML functions, there is Cellular.nodeType *)

fun runs nodeType network = (looped (network, nodeType); C.run (C.start network, 70))
val () = attempt (runs (vector (fn (_, n) => 2 * n + 1)))
(* expect: Overflow *)
val () = attempt (runs (vector (fn (_, n) => Exp.cond (Exp.eq (n, 0), 0, 1 div n))))
(* expect: accepted *)
val () = attempt (runs (C.nodeType {name = "stray", ports = ports,
                                    step = fn (self, _) => C.read (self, other)}))
(* expect: a step uses the port `in`, which its type neither reads nor writes *)

val () = attempt (fn network =>
  let val node = looped (network, vector (fn (_, n) => 1 div n))
      val machine = C.start network
  in C.run (machine, 1) handle Div => print "Div\n"; C.state (machine, node) end)
(* expect: Div *)
(* expect: this machine is running, or its last run did not end *)
val () = attempt (fn network => C.state (C.start network, looped (network, relay)))
(* expect: these nodes were not in the network when this machine was started *)
val () = attempt (fn network => C.runUntil (C.start network, [C.all (relay, fn _ => true)], 1))
(* expect: a condition is about the type relay, which this machine does not have *)

val refs : int ref list C.output = C.output ("refs", C.data "refs")
val leaky = C.nodeType {name = "leaky", ports = [C.writes (refs, fn () => [])],
                        step = fn (self, ()) => C.write (self, refs, [ref 0])}
val () = attempt (fn network => (C.add (network, leaky, ()); C.run (C.start network, 1)))
(* expect: a value for the output `refs` holds a ref or an array, which no channel carries: send a vector *)

fun stateful (name, step) = runs (C.nodeType {name = name, ports = ports, step = step})
val (generator, table, last) = (Random.rand (1, 2), Array.array (1000, 0.5), ref "a")
val () = attempt (stateful ("dice", fn _ => Random.randNat generator))
(* expect: a step of the type dice has changed a ref or an array that it captured, which the nodes on a cell share: keep it in the node's state *)
val () = attempt (stateful ("scribe", fn (_, n) => (last := Int.toString n; n + size (!last))))
(* expect: a step of the type scribe has changed a ref or an array that it captured, which the nodes on a cell share: keep it in the node's state *)
val () = attempt (stateful ("reader", fn (self, n) =>
  C.read (self, into) + length (List.tabulate (50, ignore)) + round (Array.sub (table, n mod 9))))
(* expect: accepted *)
