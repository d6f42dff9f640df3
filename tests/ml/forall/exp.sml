(* paraml: --cells 2 *)
(* Every operation on expression values gives what ML's own does, exceptions included. *)
structure F = Forall

fun outcome show work = show (work ()) handle failure => exnName failure

fun compare (name, kind, show) operands (onExps, onValues) =
  let
    fun isPlain pair = (ignore (onValues pair); true) handle _ => false
    fun found pairs =
      let val (xs, ys) = (F.fromList kind (map #1 pairs), F.fromList kind (map #2 pairs))
      in F.toList (F.compute (length pairs) (fn i => onExps (F.at (xs, i), F.at (ys, i))))
      end
    fun check pairs =
      let val showAll = outcome (String.concatWith " " o map show)
          val (got, wanted) =
            (showAll (fn () => found pairs), showAll (fn () => map onValues pairs))
      in if got = wanted then () else print (name ^ ": " ^ got ^ ", not " ^ wanted ^ "\n")
      end
    val (plain, faulty) = List.partition isPlain operands
  in
    check plain;
    app (fn pair => check [pair]) (List.take (faulty, Int.min (2, length faulty)))
  end

fun pairsOf xs = List.concat (map (fn x => map (fn y => (x, y)) xs) xs)
fun first (f, g) = (fn (x, _) => f x, fn (x, _) => g x)
val exact = Real.fmt StringCvt.EXACT

val ints = pairsOf [0, 1, ~1, 7, ~12, 1000003, valOf Int.maxInt, valOf Int.minInt]
fun onInts name = compare (name, Exp.Int, Int.toString) ints
fun onBits f (a, b) = Word.toIntX (f (Word.fromInt a, Word.fromInt b))
val () = app (fn (name, pair) => onInts name pair)
  [("+", (op+, op+)), ("-", (op-, op-)), ("*", (op*, op* )), ("div", (op div, op div)),
   ("mod", (op mod, op mod)), ("quot", (Exp.quot, Int.quot)), ("rem", (Exp.rem, Int.rem)),
   ("~", first (~, ~)), ("abs", first (abs, abs)), ("min", (Exp.min, Int.min)),
   ("max", (Exp.max, Int.max)), ("andb", (Exp.andb, onBits Word.andb)),
   ("orb", (Exp.orb, onBits Word.orb)), ("xorb", (Exp.xorb, onBits Word.xorb)),
   ("notb", first (Exp.notb, fn n => ~1 - n)),
   ("shiftLeft", first (fn n => Exp.shiftLeft (n mod 100, 3), fn n => n mod 100 * 8)),
   ("shiftRight", first (fn n => Exp.shiftRight (n, 2), fn n => n div 4)),
   ("constants", first (fn n => n mod 10 * 3 - 1, fn n => n mod 10 * 3 - 1)),
   ("cond", (fn (a, b) => Exp.cond (Exp.gt (b, 0), a div b, ~5),
             fn (a, b) => if b > 0 then a div b else ~5)),
   ("lift2", (Exp.lift2 Exp.Int Int.rem, Int.rem))]

fun testInts name = compare (name, Exp.Int, Bool.toString) ints
val () = app (fn (name, pair) => testInts name pair)
  [("eq", (Exp.eq, op=)), ("ne", (Exp.ne, op<>)), ("lt", (Exp.lt, op<)), ("le", (Exp.le, op<=)),
   ("gt", (Exp.gt, op>)), ("ge", (Exp.ge, op>=)), ("toBool", first (Exp.toBool, fn n => n <> 0)),
   ("andAlso", (fn (a, b) => Exp.andAlso (Exp.gt (b, 0), Exp.eq (a mod b, 0)),
                fn (a, b) => b > 0 andalso a mod b = 0)),
   ("orElse", (fn (a, b) => Exp.orElse (Exp.le (b, 0), Exp.not (Exp.eq (a mod b, 0))),
               fn (a, b) => b <= 0 orelse a mod b <> 0))]

val reals = pairsOf [0.0, 0.5, ~1.5, 2.5, 1E300, ~7.25, Real.posInf, 0.0 / 0.0]
fun onReals name = compare (name, Exp.Real, fn x => if Real.isNan x then "nan" else exact x) reals
val () = app (fn (name, pair) => onReals name pair)
  [("real +", (op+, op+)), ("real -", (op-, op-)), ("real *", (op*, op* )), ("/", (op/, op/)),
   ("real ~", first (~, ~)), ("real abs", first (abs, abs)), ("real min", (Exp.min, Real.min)),
   ("sqrt", first (Exp.sqrt, Math.sqrt)), ("exp", first (Exp.exp, Math.exp)),
   ("ln", first (Exp.ln, Math.ln)), ("sin", first (Exp.sin, Math.sin)),
   ("cos", first (Exp.cos, Math.cos)), ("tan", first (Exp.tan, Math.tan)),
   ("atan", first (Exp.atan, Math.atan)), ("tanh", first (Exp.tanh, Math.tanh)),
   ("atan2", (Exp.atan2, Math.atan2)), ("pow", (Exp.pow, Math.pow)),
   ("realFloor", first (Exp.realFloor, Real.realFloor)),
   ("realCeil", first (Exp.realCeil, Real.realCeil)),
   ("realTrunc", first (Exp.realTrunc, Real.realTrunc)),
   ("realRound", first (Exp.realRound, Real.realRound)),
   ("real constants", (fn (x, y) => (x + y) * 0.1, fn (x, y) => (x + y) * 0.1)),
   ("lift3", (fn (x, y) => Exp.lift3 Exp.Real Real.*+ (x, y, 2.0),
    fn (x, y) => Real.*+ (x, y, 2.0)))]

val () = app (fn (name, pair) => compare (name, Exp.Real, Int.toString) reals (first pair))
  [("floor", (Exp.floor, floor)), ("ceil", (Exp.ceil, ceil)), ("round", (Exp.round, round)),
   ("toInt", (Exp.toInt, trunc))]

val () = app (fn (name, pair) => compare (name, Exp.Real, Bool.toString) reals pair)
  [("real eq", (Exp.eq, Real.==)), ("real ne", (Exp.ne, Real.!=)), ("real ge", (Exp.ge, op>=))]

val () =
  app (fn (name, pair) => compare (name, Exp.Bool, Bool.toString) (pairsOf [false, true]) pair)
  [("bool eq", (Exp.eq, op=)), ("bool lt", (Exp.lt, fn (a, b) => not a andalso b)),
   ("bool min", (Exp.min, fn (a, b) => a andalso b)),
   ("bool max", (Exp.max, fn (a, b) => a orelse b))]

fun wrapping f (a, b) =
  Int32.fromInt (Word32.toIntX (Word32.fromLargeInt (f (Int32.toLarge a, Int32.toLarge b))))
val () =
  app (fn (name, (onExps, onLarge)) =>
         compare (name, Exp.Int32, Int32.toString) (pairsOf [0, ~1, 65537, 2147483647, ~2147483648])
                 (onExps, wrapping onLarge))
      [("Int32 +", (op+, op+)), ("Int32 *", (op*, op* )), ("Int32 div", (op div, op div)),
       ("Int32 quot", (Exp.Wrapping.quot, LargeInt.quot)),
       ("Int32 constants", first (fn n => n * 3 - 2147483647, fn n => n * 3 - 2147483647))]

val () =
  app (fn (name, pair) =>
         compare (name, Exp.Real32, Real32.fmt StringCvt.EXACT) (pairsOf [0.1, 3.0, 1E20]) pair)
      [("Real32 /", (op/, op/)), ("Real32 sqrt", first (Exp.Single.sqrt, Real32.Math.sqrt)),
       ("Real32 constants", first (fn x => x * 0.1, fn x => x * 0.1))]

(* A program that has no expression values keeps its types. *)
fun twice x = x + x
val half = 0.5
val () = print (Int.toString (twice 21) ^ " " ^ Real.toString half ^ "\n")
(* expect: 42 0.5 *)
