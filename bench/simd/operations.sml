(* Arguments: a folder for files, and the sides of square tori. Prints the microseconds that each of
   Simd's operations takes on each, when it is waited for, and when it is one of many in a loop. *)
structure Local = Simd.Local

fun operations (m, folder) =
  let
    val here = Simd.position m
    val scattered = Exp.Wrapping.andb (Exp.Wrapping.shiftRight (here * 1103515245, 9), 7)
    fun doubles value = Simd.init (m, Simd.Double, value)
    val (x, y) = (doubles (Exp.toReal here), doubles 1.5)
    val (i, j) = (Simd.init (m, Simd.Int, scattered), Simd.init (m, Simd.Int, here + 1))
    val f = Simd.init (m, Simd.Float, 1.5)
    val z = Simd.init (m, Simd.Complex, {re = 0.6, im = 0.8})
    val turn = Simd.Complex.const {re = 0.8, im = 0.6}
    val (a, b) = (Local.array (m, Simd.Float, [8]), Local.array (m, Simd.Float, [8]))
    val n = Simd.var (m, Simd.Int)
    val get = Simd.get
    fun update (variable, change) () = Simd.set (variable, change (get variable))
    fun low () = Exp.lt (get i, 4)
    fun file ending = OS.Path.concat (folder, Int.toString (Simd.size m) ^ "." ^ ending)
    fun laplace v = Simd.from (v, [1, 0]) + Simd.from (v, [~1, 0]) + Simd.from (v, [0, 1]) +
                    Simd.from (v, [0, ~1]) : real Simd.plural
  in
    [("var", fn () => ignore (Simd.var (m, Simd.Double))),
     ("int a * b + c", update (n, fn v => v * get i + 1)),
     ("int division", update (n, fn v => v div get j + 1000)),
     ("float a * b + c", update (f, fn v => v * 0.5 + 1.0)),
     ("double a * b + c", update (y, fn v => v * 0.5 + get x)),
     ("complex product", update (z, fn v => Simd.Complex.multiply (v, turn))),
     ("whereElse",
      fn () => Simd.whereElse m (low ()) (update (y, fn v => v + 1.0), update (y, fn _ => get x))),
     ("shift across rows", fn () => Simd.shift (x, [1, 0])),
     ("shift along rows", fn () => Simd.shift (x, [0, 1])),
     ("four neighbours", update (y, fn v => laplace v * 0.25)),
     ("write to neighbour",
      fn () => Simd.where' m (low ()) (fn () => Simd.set (Simd.neighbour (y, [1, 0]), get x))),
     ("local element", update (Local.sub (a, [3]), fn v => v + get f)),
     ("read at offset", update (f, fn _ => get (Local.at (a, [get i])))),
     ("write at offset", fn () => Simd.set (Local.at (a, [get i]), get f)),
     ("fill, 8 floats", fn () => Local.fill (b, fn k => get (Local.at (a, k)) + get f)),
     ("any", fn () => ignore (Simd.any (m, Exp.lt (get i, 0)))),
     ("sum", fn () => ignore (Simd.sum (m, get x))),
     ("whileAny, 10 turns",
      fn () => (Simd.set (n, 0); Simd.whileAny m (fn () => Exp.lt (get n, 10))
                                               (update (n, fn v => v + 1)))),
     ("pluralWhile, 100 turns",
      fn () => (Simd.set (n, get i); Simd.pluralWhile m (fn () => Exp.lt (get n, 100))
                                                      (update (n, fn v => v + 1)))),
     ("read", fn () => ignore (Simd.read (m, get x, [1, 1]))),
     ("tabulate", fn () => Simd.tabulate (x, real)),
     ("toVector", fn () => ignore (Simd.toVector (m, get x))),
     ("store .npy", fn () => Simd.store (m, get x, file "npy")),
     ("load .npy", fn () => Simd.load (x, file "npy")),
     ("store .csv", fn () => Simd.store (m, get j, file "csv")),
     ("load .csv", fn () => Simd.load (j, file "csv")),
     ("picture", fn () => Simd.picture (m, get x, file "png") {palette = Simd.Heat, range = NONE})]
  end

(* The first call, which compiles, does not count. *)
fun microseconds (action, finish) =
  let
    fun repeat 0 = finish ()
      | repeat n = (action (); repeat (n - 1))
    fun measure count =
      let
        val timer = Timer.startRealTimer ()
        val () = repeat count
        val seconds = Time.toReal (Timer.checkRealTimer timer)
      in
        if seconds < 0.02 then measure (4 * count) else 1E6 * seconds / real count
      end
  in
    repeat 1;
    measure 1
  end

val sides = List.mapPartial Int.fromString (tl (CommandLine.arguments ()))
fun columnOf side =
  let val m = Simd.machine [side, side]
  in map (fn (name, action) => (name, action, fn () => Simd.wait m))
         (operations (m, hd (CommandLine.arguments ())))
  end
val columns = map columnOf sides

fun line (name, cells) =
  print (StringCvt.padRight #" " 24 name ^ concat (map (StringCvt.padLeft #" " 14) cells) ^ "\n")

fun times (_, action, wait) =
  map (Real.fmt (StringCvt.FIX (SOME 1)) o microseconds) [(wait o action, ignore), (action, wait)]

val () =
  line ("microseconds",
        List.concat (map (fn side => [Int.toString side ^ "^2 alone", "in a loop"]) sides))
val () =
  ignore (List.tabulate (length (hd columns), fn row =>
    line (#1 (List.nth (hd columns, row)),
          List.concat (map (fn column => times (List.nth (column, row))) columns))))
