(* paraml: --cells 2 *)
structure C = Cellular

fun say words = print (String.concatWith " " words ^ "\n")
fun ints items = map Int.toString (Vector.foldr op :: [] items)

(* A counter writes twice in odd supersteps, and not at all in even ones. *)
val out = C.output ("out", C.Int)
val counter =
  C.nodeType {name = "counter", ports = [C.writes (out, fn _ => ~1)], step = fn (self, n) =>
    (if n mod 2 = 0 then (C.write (self, out, 99); C.write (self, out, n)) else (); n + 1)}

val into = C.input ("in", C.Int)
val recorder = C.nodeType {name = "recorder", ports = [C.reads into],
                           step = fn (self, seen) => seen @ [C.read (self, into)]}

val network = C.network ()
val source = C.add (network, counter, 0)
val recorders = C.group (network, recorder, 2, fn _ => [])
val () = C.connect ((source, out), (C.node (recorders, 0), into))
val () = C.connect ((source, C.every (4, out)), (C.node (recorders, 1), into))
val () = (C.pin (C.only source, 0); C.pin (recorders, 1))
val machine = C.start network
val () = (C.run (machine, 3); C.run (machine, 0); C.run (machine, 7))
val () = Vector.app (say o map Int.toString) (C.states (machine, recorders))
(* expect: ~1 0 0 2 2 4 4 6 6 8 *)
(* expect: ~1 ~1 ~1 ~1 2 2 2 2 6 6 *)

(* Another machine starts from the first states, and a condition stops it. *)
fun until (machine, limit) =
  case C.runUntil (machine, [C.all (counter, fn n => n >= 3),
                             C.all (recorder, List.exists (fn x => x = 2))], limit) of
    SOME taken => Int.toString taken
  | NONE => "never"
val again = C.start network
val () = say [until (again, 2), until (again, 100), until (again, 100),
              Int.toString (C.state (again, source)), Int.toString (C.state (machine, source))]
(* expect: never 3 1 6 10 *)

(* Channels of any type, combined and as a set, in the order of their connection. *)
val text : string C.sort = C.data "string"
val (joined, letters) = (C.combined ("joined", text, fn (a, b) => "(" ^ a ^ b ^ ")"),
                         C.set ("letters", text))
val letter = C.output ("letter", text)
val speaker = C.nodeType {name = "speaker", ports = [C.writes (letter, str)], step = #2}
fun hear self = C.read (self, joined) ^ "/" ^ Vector.foldr op ^ "" (C.read (self, letters))
val listener =
  C.nodeType {name = "listener", step = fn (self, _) => hear self,
              ports = [C.reads (C.withInitial (joined, "none")), C.reads letters]}
val network = C.network ()
val speakers = C.group (network, speaker, 4, fn i => chr (ord #"a" + i))
val listeners = C.group (network, listener, 2, fn _ => "")
fun inOrder order channel = app (fn i => channel (i, 0)) order
val () = C.connectAll ((speakers, letter), (listeners, joined)) (inOrder [2, 0, 3, 1])
val () = C.connectAll ((speakers, letter), (listeners, letters)) (inOrder [3, 3, 0])
val machine = C.start network
val () = (C.run (machine, 1); say (Vector.foldr op :: [] (C.states (machine, listeners))))
(* expect: (((ca)d)b)/dda none/ *)

(* Reals too are added in order, the regular channel first: 1E16 + 1 is 1E16 again. *)
val (sum, term) = (C.realSum "sum", C.output ("term", C.Real))
val adder = C.nodeType {name = "adder", ports = [C.reads sum, C.writes (term, fn x => x)],
                        step = fn (self, _) => C.read (self, sum)}
val network = C.network ()
val terms = C.grid (network, adder, {rows = 1, cols = 4, wrap = C.Plane},
                    fn (_, col) => Vector.sub (#[1E16, 1.0, ~1E16, 4.0], col))
val () = C.connectAll ((terms, term), (terms, sum)) (fn channel =>
  app channel [(0, 0), (1, 0), (2, 0), (1, 0), (1, 1), (2, 1), (3, 1), (3, 2), (1, 2)])
val () = C.connectGrids ((terms, term), (terms, sum)) (0, ~1)
val machine = C.start network
val () = (C.run (machine, 1); say (ints (Vector.map round (C.states (machine, terms)))))
(* expect: 1 4 6 ~10000000000000000 *)

(* An aggregate with a step adds up what is inside it, by indexed ports, and tells the outside. *)
val parts = C.inputs (3, C.input ("part", C.Int))
val group =
  C.nodeType {name = "group", ports = [C.readsEach parts, C.writes (out, fn () => 0)],
              step = fn (self, ()) =>
                C.write (self, out, Vector.foldl (fn (p, sum) => sum + C.read (self, p)) 0 parts)}
val network = C.network ()
val whole = C.add (network, group, ())
val inner = C.group (C.inside whole, counter, 3, fn i => 10 * i)
val () = Vector.appi (fn (i, part) => C.connect ((C.node (inner, i), out), (whole, part))) parts
val outer = C.add (network, recorder, [])
val () = C.connect ((whole, out), (outer, into))
val machine = C.start network
val () = (C.run (machine, 5); say (map Int.toString (C.state (machine, outer))))
(* expect: 0 ~3 30 30 36 *)

(* Both kinds of step share channels of every standard sort. *)
fun echo (sort, first, toString, change) =
  let
    val (input, output) = (C.input ("in", sort), C.output ("out", sort))
    val ports = [C.reads input, C.writes (output, fn x => x)]
    val plain = C.nodeType {name = "plain", ports = ports, step = fn (self, _) =>
      (C.write (self, output, C.read (self, input)); C.read (self, input))}
    val vector = C.vectorType {name = "vector", state = C.one sort, ports = ports,
                               step = fn (self, _) =>
      let val next = change (C.readExp (self, input)) in C.writeExp (self, output, next); next end}
    val network = C.network ()
    val (a, b) = (C.add (network, plain, first), C.add (network, vector, first))
    val () = (C.connect ((a, output), (b, input)); C.connect ((b, output), (a, input)))
    val machine = C.start network
  in
    C.run (machine, 6);
    toString (C.state (machine, a))
  end
val () = say [echo (C.Bool, true, Bool.toString, Exp.not),
              echo (C.Int, ~100000000000000000, Int.toString, fn x => 3 * x),
              echo (C.Int32, ~5, Int32.toString, fn x => 3 * x),
              echo (C.Real, 1.5, Real.toString, fn x => 3.0 * x),
              echo (C.Real32, 0.5, Real32.toString, fn x => 3.0 * x)]
(* expect: false ~2700000000000000000 ~135 40.5 13.5 *)

(* An output that repeats the state may start otherwise. *)
val shifter =
  C.vectorType {name = "shifter", state = C.three (C.one C.Int, C.one C.Real, C.none),
                ports = [C.reads into, C.writes (out, fn (n, _, ()) => 100 * n)],
                step = fn (self, (n, x, ())) =>
                  let val next = n + C.readExp (self, into)
                  in C.writeExp (self, out, next); (next, x + 0.5, ()) end}
val network = C.network ()
val ring = C.grid (network, shifter, {rows = 1, cols = 4, wrap = C.Cylinder},
                   fn (_, col) => (col, 0.0, ()))
val () = C.connectGrids ((ring, out), (ring, into)) (0, 1)
val machine = C.start network
val () = (C.run (machine, 2); say (ints (Vector.map #1 (C.states (machine, ring)))))
(* expect: 301 503 305 103 *)
val () = say [Int.toString (C.total (machine, ring, fn (_, x, ()) => round x)),
              Int.toString (#1 (C.state (machine, C.at (ring, 0, 2))))]
(* expect: 4 305 *)

(* States may change their shape, and nodes that start with one ref do not share it. *)
datatype shape = Pair of int * real | Other of int * real | Many of int list | Done
fun grow (_, Pair (n, x)) = if n = 3 then Other (n, x) else Pair (n + 1, x + x)
  | grow (_, Other (n, x)) = Many [n, round x]
  | grow _ = Done
fun spell (Pair (n, x)) = Int.toString n ^ ":" ^ Real.toString x
  | spell (Other _) = "other"
  | spell (Many items) = String.concatWith "," (map Int.toString items)
  | spell Done = "done"
val shared = ref 0
val network = C.network ()
val shapes = C.group (network, C.nodeType {name = "shape", ports = [], step = grow}, 6,
                      fn i => Pair (i - 3, 1.0))
val refs = C.group (network, C.nodeType {name = "ref", ports = [],
                                         step = fn (_, r) => (r := !r + 1; r)}, 5, fn _ => shared)
val machine = C.start network
val () = C.run (machine, 4)
val () = say (map spell (Vector.foldr op :: [] (C.states (machine, shapes))))
(* expect: 1:16 2:16 3:16 other 3,4 done *)
val () = say (Int.toString (!shared) :: ints (Vector.map ! (C.states (machine, refs))))
(* expect: 0 4 4 4 4 4 *)

(* A machine can travel, and be empty. *)
val () = Process.result (Process.on 1 Process.spawn (fn () => C.run (machine, 2)))
val () = say [Int.toString (C.total (machine, refs, !))]
(* expect: 30 *)
val network = C.network ()
val nobody = C.group (network, counter, 0, fn i => i)
val machine = C.start network
val () = (C.run (machine, 2); say [Int.toString (Vector.length (C.states (machine, nobody)))])
(* expect: 0 *)
