(* Plural numbers that have two parts. *)
functor InternalSimdComplex (type element val kind : element Exp.kind) : SIMD_COMPLEX =
struct
  structure Operator = InternalOperator

  type number = element Exp.t
  type t = {re : number, im : number}

  fun binary operator (operands : number * number) : number = InternalExp.binary operator operands
  fun op+ operands = binary Operator.Add operands
  fun op- operands = binary Operator.Subtract operands
  fun op* operands = binary Operator.Multiply operands
  fun op/ operands = binary Operator.Divide operands
  fun number (x : real) : number = Exp.convert kind (Exp.real x)

  fun const {re : real, im : real} : t = {re = number re, im = number im}
  fun fromReal (x : number) : t = {re = x, im = number 0.0}
  fun add (a : t, b : t) : t = {re = #re a + #re b, im = #im a + #im b}
  fun subtract (a : t, b : t) : t = {re = #re a - #re b, im = #im a - #im b}
  fun multiply (a : t, b : t) : t =
    {re = #re a * #re b - #im a * #im b, im = #re a * #im b + #im a * #re b}
  fun scale (x : number, {re, im} : t) : t = {re = x * re, im = x * im}
  fun conjugate ({re, im} : t) : t = {re = re, im = InternalExp.unary Operator.Negate im}
  fun norm ({re, im} : t) : number = re * re + im * im

  (* The larger part's size, and the number divided by that: its squares cannot overflow. *)
  fun reduced ({re, im} : t) =
    let
      fun magnitude x : number = InternalExp.unary Operator.Abs x
      val larger = Exp.max (magnitude re, magnitude im)
      val usable = Exp.andAlso (Exp.gt (larger, number 0.0), Exp.lt (larger, number Real.posInf))
      val unit = Exp.cond (usable, larger, number 1.0)
    in
      (unit, {re = re / unit, im = im / unit})
    end

  fun abs (z : t) : number =
    let val (unit, small) = reduced z
    in unit * InternalExp.unary Operator.Sqrt (norm small)
    end

  fun divide (a : t, b : t) : t =
    let
      val (unit, small) = reduced b
      val {re, im} = multiply (a, conjugate small)
      val divisor = norm small * unit
    in
      {re = re / divisor, im = im / divisor}
    end
end

structure InternalSimdPair =
struct
  type number = Real32.real Exp.t
  type t = number * number

  fun number (x : real) : number = Exp.real32 (Real32.fromLarge IEEEReal.TO_NEAREST x)
  fun const (x : real, y : real) : t = (number x, number y)
  fun add ((a, b) : t, (c, d) : t) : t = (a + c, b + d)
  fun subtract ((a, b) : t, (c, d) : t) : t = (a - c, b - d)
  fun multiply ((a, b) : t, (c, d) : t) : t = (a * c, b * d)
  fun divide ((a, b) : t, (c, d) : t) : t = (a / c, b / d)
  fun scale (x : number, (a, b) : t) : t = (x * a, x * b)
  fun dot ((a, b) : t, (c, d) : t) : number = a * c + b * d
end
