(* What differs between the widths of real. *)
signature INTERNAL_REAL_CORE =
sig
  include INTERNAL_REAL_OPERATORS

  (* The primitives take doubles, and are told by this which width those stand for. *)
  val isSingle : bool
  val precision : int
  val maxFinite : t
  val minPos : t
  val minNormalPos : t

  val widen : t -> real

  (* In the current rounding mode. *)
  val narrow : real -> t
  val fromLarge : IEEEReal.rounding_mode -> real -> t
end

functor InternalMath (Core : INTERNAL_REAL_CORE) :> MATH where type real = Core.t =
struct
  type t = Core.t

  fun through f x = Core.narrow (f (Core.widen x))

  val pi : t = Core.narrow 3.141592653589793
  val e : t = Core.narrow 2.718281828459045

  val sqrt = _prim "SqrtReal" : t -> t
  fun sin (x : t) : t = through (_prim "math_sin" : real -> real) x
  fun cos (x : t) : t = through (_prim "math_cos" : real -> real) x
  fun tan (x : t) : t = through (_prim "math_tan" : real -> real) x
  fun asin (x : t) : t = through (_prim "math_asin" : real -> real) x
  fun acos (x : t) : t = through (_prim "math_acos" : real -> real) x
  fun atan (x : t) : t = through (_prim "math_atan" : real -> real) x
  fun exp (x : t) : t = through (_prim "math_exp" : real -> real) x
  fun ln (x : t) : t = through (_prim "math_ln" : real -> real) x
  fun log10 (x : t) : t = through (_prim "math_log10" : real -> real) x
  fun sinh (x : t) : t = through (_prim "math_sinh" : real -> real) x
  fun cosh (x : t) : t = through (_prim "math_cosh" : real -> real) x
  fun tanh (x : t) : t = through (_prim "math_tanh" : real -> real) x

  fun atan2 (y : t, x : t) : t =
    Core.narrow ((_prim "math_atan2" : real * real -> real) (Core.widen y, Core.widen x))

  fun pow (x : t, y : t) : t =
    Core.narrow ((_prim "math_pow" : real * real -> real) (Core.widen x, Core.widen y))

  type real = t
end

functor InternalReal (Core : INTERNAL_REAL_CORE) :> REAL where type real = Core.t =
struct
  open Core
  structure Math = InternalMath (Core)
  structure Double = InternalDouble

  val radix : int = 2
  val zero = fromInt 0
  val posInf : t = fromInt 1 / zero
  val negInf : t = ~ posInf
  val toLarge = widen

  fun rem (x : t, y : t) : t = narrow ((_prim "real_rem" : real * real -> real) (widen x, widen y))
  fun *+ (a : t, b : t, c : t) : t = a * b + c
  fun *- (a : t, b : t, c : t) : t = a * b - c

  (* The second test of each needs no branch, and the first is predictable. *)
  fun min (x : t, y : t) : t = if isNan x then y else if y < x then y else x
  fun max (x : t, y : t) : t = if isNan x then y else if x < y then y else x

  fun sign (x : t) : int =
    if x > zero then 1 else if x < zero then ~1 else if isNan x then raise Domain else 0

  fun signBit (x : t) : bool = Double.signBit (widen x)
  fun sameSign (x : t, y : t) : bool = signBit x = signBit y
  fun copySign (x : t, y : t) : t = if signBit y then ~ (abs x) else abs x

  fun != (x : t, y : t) : bool = not (== (x, y))
  fun ?= (x : t, y : t) : bool = not (x < y orelse x > y)
  fun unordered (x : t, y : t) : bool = isNan x orelse isNan y

  fun compare (x : t, y : t) : order =
    if x < y then LESS
    else if x > y then GREATER
    else if == (x, y) then EQUAL
    else raise IEEEReal.Unordered

  fun compareReal (x : t, y : t) : IEEEReal.real_order =
    if x < y then IEEEReal.LESS
    else if x > y then IEEEReal.GREATER
    else if == (x, y) then IEEEReal.EQUAL
    else IEEEReal.UNORDERED

  fun isFinite (x : t) : bool = abs x <= maxFinite
  fun isNormal (x : t) : bool = abs x >= minNormalPos andalso isFinite x

  fun class (x : t) : IEEEReal.float_class =
    if isNormal x then IEEEReal.NORMAL
    else if == (x, zero) then IEEEReal.ZERO
    else if isFinite x then IEEEReal.SUBNORMAL
    else if isNan x then IEEEReal.NAN
    else IEEEReal.INF

  fun checkFloat (x : t) : t = if isFinite x then x else raise (if isNan x then Div else Overflow)

  fun fromManExp {man : t, exp : int} : t = narrow (Double.scale (widen man, exp))

  fun toManExp (x : t) : {man : t, exp : int} =
    let val exp = Double.exponent (widen x)
    in {man = fromManExp {man = x, exp = Int.~ exp}, exp = exp}
    end

  fun nextAfter (x : t, towards : t) : t =
    if isNan towards then towards
    else if == (x, towards) orelse not (isFinite x) then x
    else
      narrow ((_prim "real_next" : real * real * bool -> real) (widen x, widen towards, isSingle))

  fun floor (x : t) : int = Double.floor (widen x)
  fun ceil (x : t) : int = Double.ceil (widen x)
  fun trunc (x : t) : int = Double.trunc (widen x)
  fun round (x : t) : int = Double.round (widen x)
  fun toInt (mode : IEEEReal.rounding_mode) (x : t) : int = Double.toInt mode (widen x)

  fun toLargeInt (mode : IEEEReal.rounding_mode) (x : t) : LargeInt.int =
    Double.toLargeInt mode (widen x)

  fun realFloor (x : t) : t = narrow (Double.integral Double.floor (widen x))
  fun realCeil (x : t) : t = narrow (Double.integral Double.ceil (widen x))
  fun realTrunc (x : t) : t = narrow (Double.integral Double.trunc (widen x))
  fun realRound (x : t) : t = narrow (Double.integral Double.round (widen x))

  fun split (x : t) : {whole : t, frac : t} =
    let val whole = realTrunc x
    in {whole = whole, frac = copySign (if == (x, whole) then zero else x - whole, x)}
    end

  fun realMod (x : t) : t = #frac (split x)

  (* The top 60 bits, made odd if any below them is set, round as the whole number does. *)
  fun fromLargeInt (n : LargeInt.int) : t =
    if InternalUnsafe.isImmediate n then fromInt (Int.fromLarge n)
    else
      let
        val shift = Int.- (IntInf.log2 (IntInf.abs n), 59)
        val top = IntInf.~>> (n, Word.fromInt shift)
        val sticky = if IntInf.<< (top, Word.fromInt shift) = n then top else IntInf.orb (top, 1)
      in
        fromManExp {man = fromInt (Int.fromLarge sticky), exp = shift}
      end

  fun toDecimal (x : t) : IEEEReal.decimal_approx =
    let
      val shortest = (_prim "real_shortest" : real * bool -> string) (widen x, isSingle)
      val {digits, exp, ...} = valOf (IEEEReal.fromString shortest)
    in
      {class = class x, sign = signBit x, digits = digits, exp = exp}
    end

  (* Rounds to the nearest, or else by the current mode. *)
  fun convert ({class, sign, digits, exp} : IEEEReal.decimal_approx, byMode) =
    let
      val parse = _prim "real_parse" : bool * int list * int * bool * bool -> real
      fun signed x = SOME (if sign then ~ x else x)
    in
      if List.all (fn d => InternalUnsafe.below (d, 10)) digits then
        case class of
          IEEEReal.ZERO => signed zero
        | IEEEReal.INF => signed posInf
        | IEEEReal.NAN => signed (abs (zero / zero))
        | _ => SOME (narrow (parse (sign, digits, exp, isSingle, byMode)))
      else NONE
    end

  fun fromDecimal (decimal : IEEEReal.decimal_approx) : t option = convert (decimal, false)

  fun scan (getc : (char, 'a) StringCvt.reader) (source : 'a) : (t * 'a) option =
    case IEEEReal.scan getc source of
      SOME (decimal, rest) => SOME (valOf (convert (decimal, true)), rest)
    | NONE => NONE

  fun fromString (text : string) : t option = StringCvt.scanString scan text

  val scientific = _prim "real_scientific" : real * int -> string
  val fixed = _prim "real_fixed" : real * int -> string
  val general = _prim "real_general" : real * int -> string

  fun withDigits (format, count, least) =
    if Int.< (count, least) orelse Int.> (count, Int.- (String.maxSize, 400)) then raise Size
    else fn x => format (widen x, count)

  fun fmt (format : StringCvt.realfmt) : t -> string =
    case format of
      StringCvt.SCI decimals => withDigits (scientific, getOpt (decimals, 6), 0)
    | StringCvt.FIX decimals => withDigits (fixed, getOpt (decimals, 6), 0)
    | StringCvt.GEN digits => withDigits (general, getOpt (digits, 12), 1)
    | StringCvt.EXACT => fn x => if isNan x then "nan" else IEEEReal.toString (toDecimal x)

  fun toString (x : t) : string = general (widen x, 12)

  type real = t
end

structure Real =
  InternalReal
    (struct
       open InternalReal64

       val isSingle : bool = false
       val precision : int = 53
       val maxFinite : t = 1.7976931348623157E308
       val minPos : t = 4.9406564584124654E~324
       val minNormalPos : t = 2.2250738585072014E~308

       fun widen (x : t) : real = x
       val narrow = widen
       fun fromLarge (_ : IEEEReal.rounding_mode) (x : real) : t = x
     end)

structure Real32 =
  InternalReal
    (struct
       open InternalReal32

       val isSingle : bool = true
       val precision : int = 24
       val maxFinite : t = 3.40282346E38
       val minPos : t = 1.40129846E~45
       val minNormalPos : t = 1.17549435E~38

       val widen = _prim "ConvertReal" : t -> real
       val narrow = _prim "ConvertReal" : real -> t

       fun fromLarge (mode : IEEEReal.rounding_mode) (x : real) : t =
         narrow ((_prim "real_to_single" : IEEEReal.rounding_mode * real -> real) (mode, x))
     end)

structure Real64 = Real
structure LargeReal = Real
structure Math = Real.Math

val ceil = Real.ceil
val floor = Real.floor
val real = Real.fromInt
val round = Real.round
val trunc = Real.trunc
