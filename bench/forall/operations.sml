(* Times each operation of Forall: microseconds for a call on a small array, and nanoseconds for
   each element of a large one. With arguments, only the operations whose names contain one. *)
structure F = Forall
structure G = Forall2

val (smallSide, largeSide) = (32, 2000)

fun operations side =
  let
    val n = side * side
    val (all, size) = ((0, n - 1), Exp.int n)
    val ints = F.compute n (fn i => i * i mod 1009)
    val reals = F.compute n (fn i => Exp.toReal (F.at (ints, i)))
    val order = F.compute n (fn i => i * 1234577 mod size)
    val (into, intsInto) = (F.array (n, 0.0), F.array (n, 0))
    val dealt = F.zeros Exp.Real (n, F.Cyclic)
    val (grid, other) = (G.array ((side, side), 1.0), G.array ((side, side), 0.0))
    val (list, plain) = (F.toList reals, F.toArray reals)
    val inner = (1, side - 2)

    fun x i = F.at (reals, i)
    fun isOdd i = Exp.eq (F.at (ints, i) mod 2, 1)
    fun starts i = Exp.lt (F.at (ints, i), 100)
    fun each build () = F.sync all build
    fun giving work () = ignore (work ())
    fun mean (i, j) =
      (G.at (grid, (i - 1, j)) + G.at (grid, (i + 1, j)) + G.at (grid, (i, j - 1))
       + G.at (grid, (i, j + 1))) * 0.25

    val values = F.elements reals
    val variants =
      [("", values), (", masked", F.masked (values, isOdd)),
       (", segmented", F.segmented (values, starts)),
       (", both", F.segmented (F.masked (values, isOdd), starts))]
    fun inAllVariants (name, work) =
      map (fn (how, values) => (name ^ how, fn () => work values)) variants
    fun reduce values = ignore (F.reduceSegments F.Sum values)
    val monoid = F.Monoid {identity = 0.0, combine = op+}
  in
    [("array", giving (fn () => F.array (n, 0.0))),
     ("compute", giving (fn () => F.compute n Exp.toReal)),
     ("tabulate", giving (fn () => F.tabulate Exp.Real n real)),
     ("copy", giving (fn () => F.copy reals)),
     ("arrange", giving (fn () => F.arrange (reals, F.Cyclic))),
     ("fromList", giving (fn () => F.fromList Exp.Real list)),
     ("toList", giving (fn () => F.toList reals)),
     ("fromArray", giving (fn () => F.fromArray Exp.Real plain)),
     ("toArray", giving (fn () => F.toArray reals)),
     ("sync: a x + b", fn () => F.fill into (fn i => 2.0 * x i + 1.0)),
     ("sync: sin", fn () => F.fill into (Exp.sin o x)),
     ("sync: int mod", fn () => F.fill intsInto (fn i => F.at (ints, i) mod 7)),
     ("sync: stencil",
      fn () => G.sync (inner, inner) (fn point => G.assign (grid, point, mean point))),
     ("sync: rotate", fn () => F.fill into (fn i => F.at (into, (i + 1) mod size))),
     ("sync: reverse", fn () => F.fill into (fn i => x (size - 1 - i))),
     ("sync: transpose", fn () => G.fill other (fn (i, j) => G.at (grid, (j, i)))),
     ("sync: gather", fn () => F.fill into (fn i => x (F.at (order, i)))),
     ("sync: scatter", each (fn i => F.assign (into, F.at (order, i), x i))),
     ("sync: branch",
      each (fn i => F.ifElse (isOdd i, F.assign (into, i, x i), F.assign (into, i, 0.0)))),
     ("sync: loop of 0 to 7", each (fn i =>
        F.for (1, F.at (ints, i) mod 8) (fn _ => F.assign (intsInto, i, F.at (intsInto, i) + 1)))),
     ("sync: nested forall", fn () => F.sync (0, side - 1) (fn i =>
        F.forall (0, side - 1) (fn j => G.assign (other, (i, j), G.at (grid, (i, j)))))),
     ("sync: closure", fn () => F.fill into (F.call Exp.Real (fn i => F.sub (reals, i) + 1.0))),
     ("sync: closure, reverse",
      fn () => F.fill into (F.call Exp.Real (fn i => F.sub (reals, n - 1 - i)))),
     ("parallel: aligned",
      fn () => F.parallel all (fn i => F.update (into, i, F.sub (reals, i) + 1.0))),
     ("parallel: two axes", fn () => G.parallel (G.indices grid) (fn point =>
        G.update (other, point, G.sub (grid, point) + 1.0))),
     ("parallel: cyclic",
      fn () => F.parallelOn dealt all (fn i => F.update (dealt, i, F.sub (dealt, i) + 1.0))),
     ("parallel: reverse",
      fn () => F.parallel all (fn i => F.update (into, i, F.sub (reals, n - 1 - i)))),
     ("parallel: gather",
      fn () => F.parallel all (fn i => F.update (into, i, F.sub (reals, F.sub (order, i))))),
     ("parallel: scatter",
      fn () => F.parallel all (fn i => F.update (into, F.sub (order, i), F.sub (reals, i)))),
     ("parallel: nested", fn () => F.parallel (0, side - 1) (fn i =>
        F.parallel (0, side - 1) (fn j => G.update (other, (i, j), 1.0)))),
     ("reduce", giving (fn () => F.reduce F.Sum values)),
     ("reduce, masked", giving (fn () => F.reduce F.Sum (F.masked (values, isOdd))))]
    @ List.drop (inAllVariants ("reduce", reduce), 2)
    @ inAllVariants ("scan", F.scanInto into F.Sum)
    @ inAllVariants ("enumerate", ignore o F.enumerate)
    @ [("scan to a new array", giving (fn () => F.scan F.Sum values)),
       ("reduce by a closure", giving (fn () => F.reduce monoid values)),
       ("scan by a closure", fn () => F.scanInto into monoid values),
       ("count", giving (fn () => F.count (F.masked (values, isOdd)))),
       ("pack", giving (fn () => F.pack (F.masked (values, isOdd)))),
       ("least", giving (fn () => F.least values))]
  end

(* The least of three calls, and of as many more as fit in 40 ms. *)
fun seconds work =
  let
    val whole = Timer.startRealTimer ()
    fun once () =
      let val timer = Timer.startRealTimer ()
      in work (); Time.toReal (Timer.checkRealTimer timer)
      end
    fun best sofar =
      if Time.toReal (Timer.checkRealTimer whole) > 0.04 then sofar
      else best (Real.min (sofar, once ()))
  in
    best (foldl Real.min (once ()) [once (), once ()])
  end

fun column figure = StringCvt.padLeft #" " 10 (Real.fmt (StringCvt.FIX (SOME 2)) figure)

fun isWanted name =
  null (CommandLine.arguments ())
  orelse List.exists (fn part => String.isSubstring part name) (CommandLine.arguments ())

fun row ((name, small), (_, large)) =
  if isWanted name then
    print (StringCvt.padRight #" " 24 name ^ column (seconds small * 1E6)
           ^ column (seconds large * 1E9 / real (largeSide * largeSide)) ^ "\n")
  else ()

val () = ListPair.app row (operations smallSide, operations largeSide)
