(* Waves on a membrane whose rim is fixed, from a source in its middle. Draws their heights.
   paraml run examples/waves.sml [SIZE STEPS] *)
structure C = Cellular

val (size, steps) =
  case List.mapPartial Int.fromString (CommandLine.arguments ()) of
    [size, steps] => (size, steps)
  | _ => (41, 34)

(* Nodes on the rim have fewer neighbours, and all but one have no force. *)
val around = C.realSum "around"
val force = C.withInitial (C.input ("force", C.Real), 0.0)
val height = C.output ("height", C.Real)

fun move (self, (now, former)) =
  let
    val bend = C.readExp (self, around) - 4.0 * now
    val next = 2.0 * now - former + 0.25 * bend + C.readExp (self, force)
  in
    C.writeExp (self, height, next);
    (next, now)
  end

val point = C.vectorType {name = "point", state = C.two (C.one C.Real, C.one C.Real), step = move,
                          ports = [C.reads around, C.reads force, C.writes (height, #1)]}

val push = C.output ("push", C.Real)
val source =
  C.nodeType {name = "source", ports = [C.writes (push, fn _ => 0.0)],
              step = fn (self, phase) =>
                (C.write (self, push, Math.sin phase); phase + 16.0 / real size)}

val network = C.network ()
val membrane =
  C.grid (network, point, {rows = size, cols = size, wrap = C.Plane}, fn _ => (0.0, 0.0))
val () =
  app (C.connectGrids ((membrane, height), (membrane, around))) [(~1, 0), (1, 0), (0, ~1), (0, 1)]
val () =
  C.connect ((C.add (network, source, 0.0), push), (C.at (membrane, size div 2, size div 2), force))

val machine = C.start network
val () = C.run (machine, steps)
val heights = Vector.map #1 (C.states (machine, membrane))
val highest = Vector.foldl (fn (h, most) => Real.max (abs h, most)) 0.0 heights

fun shade (row, col) =
  let val h = Vector.sub (heights, row * (size - 1) div 20 * size + col * (size - 1) div 40)
  in
    if abs h <= highest / 20.0 then #"."
    else if h < 0.0 then #"-"
    else if h < highest / 2.0 then #"+"
    else #"#"
  end

val () = app (fn row => print (CharVector.tabulate (41, fn col => shade (row, col)) ^ "\n"))
             (List.tabulate (21, fn row => row))
val () = print ("the greatest height is " ^ Real.fmt (StringCvt.FIX (SOME 6)) highest ^ "\n")
