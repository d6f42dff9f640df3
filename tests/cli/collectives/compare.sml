(* compare.sml SEED SIZE...: reductions and scans of seeded values, against a sequential reading.
   Reals must agree to the bit, so their reading has the same bracketing. *)
open Forall2

val (seed, sizes) =
  case List.mapPartial Int.fromString (CommandLine.arguments ()) of
    seed :: sizes => (seed, sizes)
  | [] => raise Fail "usage: compare.sml SEED SIZE..."

val generator = Random.rand (seed, 1)
fun below limit = Random.randRange (0, limit - 1) generator
fun pick choices = List.nth (choices, below (length choices))

(* The value of each number of points from the first, by pairs, and pairs of pairs. *)
fun running (identity, combine) (values, starts) =
  let
    val size = Vector.length values
    fun follow ((left, early), (right, late)) =
      (if late then right else combine (left, right), early orelse late)
    fun pairs nodes =
      Vector.tabulate (Vector.length nodes div 2,
                       fn i => follow (Vector.sub (nodes, 2 * i), Vector.sub (nodes, 2 * i + 1)))
    fun prefixes nodes =
      if Vector.length nodes = 0 then Vector.fromList [(identity, false)]
      else
        let val even = prefixes (pairs nodes)
            fun prefix past =
              if past mod 2 = 0 then Vector.sub (even, past div 2)
              else follow (Vector.sub (even, past div 2), Vector.sub (nodes, past - 1))
        in Vector.tabulate (Vector.length nodes + 1, prefix)
        end
  in
    Vector.map #1 (prefixes (Vector.tabulate (size, fn i => (Vector.sub (values, i), starts i))))
  end

(* The same for an operator that is truly associative. *)
fun leftToRight (identity, combine) (values, starts) =
  let
    fun step (i, value, all) = combine (if starts i then identity else hd all, value) :: all
  in
    Vector.fromList (rev (Vector.foldli step [identity] values))
  end

fun shapeOf size =
  let val rows = pick (List.filter (fn rows => size mod rows = 0) [1, 1, 2, 3, 5, size])
  in (rows, size div rows)
  end

fun layout () =
  pick [(Spread, Spread), (Spread, Spread), (Cyclic, Local), (Local, Spread), (Local, Cyclic)]

fun distribute kind ((rows, columns), values) =
  let fun value (row, column) = Vector.sub (values, row * columns + column)
  in arrange (fromArray kind (Array2.tabulate Array2.RowMajor (rows, columns, value)), layout ())
  end

val checks = ref 0

fun compare {name, kind, random, same, reading} size (label, operator, monoid as (identity, _)) =
  let
    val shape = shapeOf size
    fun flags oneIn = Vector.tabulate (size, fn _ => below oneIn = 0)
    val (values, mask, starts) =
      (Vector.tabulate (size, fn _ => random ()), flags (pick [1, 2, 40]),
       flags (pick [2, 9, 300, 100000]))
    val array = distribute kind (shape, values)
    val (maskArray, startsArray) =
      (distribute Exp.Bool (shape, mask), distribute Exp.Bool (shape, starts))
    val points = List.tabulate (size, fn i => i)

    fun variant (isMasked, isSegmented) =
      let
        fun check what agrees =
          if agrees then checks := !checks + 1
          else raise Fail (String.concatWith " " [what, label, name, Int.toString size,
                                                  Bool.toString isMasked,
                                                  Bool.toString isSegmented])
        fun flat array = List.concat (toList array)
        fun counts i = not isMasked orelse Vector.sub (mask, i)
        fun begins i = isSegmented andalso Vector.sub (starts, i)
        fun restrict values =
          let val values = if isMasked then masked (values, fn i => at (maskArray, i)) else values
          in if isSegmented then segmented (values, fn i => at (startsArray, i)) else values
          end
        fun computed i = Exp.cond (Exp.lt (#1 i, 0), Exp.const kind identity, at (array, i))
        val chosen = restrict (pick [elements array, over (indices array) computed])
        val sofar =
          reading monoid (Vector.mapi (fn (i, x) => if counts i then x else identity) values,
                          begins)
        fun through i = Vector.sub (sofar, i + 1)
        val agree = ListPair.allEq same
        val into = arrange (array, layout ())
        val numbers =
          leftToRight (0, op+) (Vector.tabulate (size, fn i => if counts i then 1 else 0), begins)
      in
        check "scan" (agree (flat (scan operator chosen), map through points));
        check "scanBefore" (agree (flat (scanBefore operator chosen),
                                   map (fn i => if begins i then identity else through (i - 1))
                                       points));
        scanInto into operator (restrict (elements into));
        check "scanInto" (agree (flat into, map through points));
        check "enumerate"
          (flat (enumerate chosen) =
           map (fn i => if begins i then 0 else Vector.sub (numbers, i)) points);
        if isSegmented then
          check "reduceSegments"
            (agree (Forall.toList (reduceSegments operator chosen),
                    map through (List.filter (fn i => i + 1 = size orelse begins (i + 1)) points)))
        else
          (check "reduce" (same (reduce operator chosen, through (size - 1)));
           check "count" (count chosen = Vector.sub (numbers, size));
           check "pack" (agree (Forall.toList (pack chosen),
                                map (fn i => Vector.sub (values, i)) (List.filter counts points))))
      end
  in
    app variant [(false, false), (true, false), (false, true), (true, true)]
  end

fun builtin (label, operator, identity, combine) = (label, operator, (identity, combine))
fun own (label, identity, combine) =
  (label, Monoid {identity = identity, combine = combine}, (identity, combine))

fun bitwise (toWord, fromWord) operation (a, b) = fromWord (operation (toWord a, toWord b))

fun ofBools size =
  app (compare {name = "bool", kind = Exp.Bool, random = fn () => below 5 > 0, same = op=,
                reading = leftToRight} size)
      (map builtin [("and", And, true, fn (a, b) => a andalso b),
                    ("or", Or, false, fn (a, b) => a orelse b),
                    ("xor", Xor, false, op<>), ("min", Min, true, fn (a, b) => a andalso b),
                    ("max", Max, false, fn (a, b) => a orelse b)])

(* A map of 0 .. 7 to itself in each int, and their composition, which does not commute. *)
val unchanged = foldr (fn (image, rest) => 8 * rest + image) 0 (List.tabulate (8, fn i => i))
fun image (map, i) = Word.toInt (Word.andb (Word.>> (Word.fromInt map, Word.fromInt (3 * i)), 0w7))
fun compose (f, g) =
  foldr (fn (i, rest) => 8 * rest + image (g, image (f, i))) 0 [0, 1, 2, 3, 4, 5, 6, 7]
fun permutation () =
  let val (factor, shift) = (2 * below 4 + 1, below 8)
  in foldr (fn (i, rest) => 8 * rest + (factor * i + shift) mod 8) 0 [0, 1, 2, 3, 4, 5, 6, 7]
  end

fun ofInts size =
  let
    fun using random =
      app (compare {name = "int", kind = Exp.Int, random = random, same = op=,
                    reading = leftToRight} size)
    val bits = bitwise (Word.fromInt, Word.toIntX)
  in
    using (fn () => (below 2000000 - 1000000) * 1000003)
      (map builtin [("sum", Sum, 0, op+), ("min", Min, valOf Int.maxInt, Int.min),
                    ("max", Max, valOf Int.minInt, Int.max), ("and", And, ~1, bits Word.andb),
                    ("or", Or, 0, bits Word.orb), ("xor", Xor, 0, bits Word.xorb)]);
    using (fn () => if below (size + 1) < 8 then 3 else pick [1, ~1])
      [builtin ("product", Product, 1, op* )];
    using permutation [own ("compose", unchanged, compose)]
  end

fun ofInt32s size =
  let val bits = bitwise (Word32.fromInt o Int32.toInt, Int32.fromInt o Word32.toIntX)
  in
    app (compare {name = "int32", kind = Exp.Int32, same = op=, reading = leftToRight,
                  random = fn () => Int32.fromInt (2 * below 1000000000 - 999999999)} size)
        (map builtin [("sum", Sum, 0, bits op+), ("product", Product, 1, bits op* ),
                      ("min", Min, valOf Int32.maxInt, Int32.min),
                      ("max", Max, valOf Int32.minInt, Int32.max),
                      ("and", And, ~1, bits Word32.andb), ("xor", Xor, 0, bits Word32.xorb)])
  end

fun nearOne () = pick [1.0, ~1.0] * Math.exp ((Random.randReal generator - 0.5) / 10.0)

fun ofReals size =
  app (compare {name = "real", kind = Exp.Real, random = nearOne, same = Real.==,
                reading = running} size)
      (own ("own sum", 0.0, op+)
       :: map builtin [("sum", Sum, 0.0, op+), ("product", Product, 1.0, op* ),
                       ("min", Min, Real.posInf, Real.min), ("max", Max, Real.negInf, Real.max)])

fun ofReal32s size =
  app (compare {name = "real32", kind = Exp.Real32, same = Real32.==, reading = running,
                random = Real32.fromLarge IEEEReal.TO_NEAREST o nearOne} size)
      (map builtin [("sum", Sum, 0.0, op+), ("product", Product, 1.0, op* ),
                    ("max", Max, Real32.negInf, Real32.max)])

val () =
  app (fn size => app (fn test => test size) [ofBools, ofInts, ofInt32s, ofReals, ofReal32s]) sizes
val () = print (Int.toString (!checks div length sizes) ^ " checks for each size\n")
