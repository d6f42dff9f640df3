functor InternalExpInteger (type element) : EXP_INTEGER =
struct
  structure Operator = InternalOperator
  type whole = element InternalExp.t

  fun binary operator (operands : whole * whole) : whole = InternalExp.binary operator operands

  fun quot operands = binary Operator.Quot operands
  fun rem operands = binary Operator.Rem operands
  fun andb operands = binary Operator.And operands
  fun orb operands = binary Operator.Or operands
  fun xorb operands = binary Operator.Xor operands
  fun notb (n : whole) : whole = InternalExp.unary Operator.Not n
  fun shiftLeft operands = binary Operator.ShiftLeft operands
  fun shiftRight operands = binary Operator.ShiftRight operands
end

functor InternalExpMath (type element) : EXP_MATH =
struct
  structure Operator = InternalOperator
  type number = element InternalExp.t

  fun unary operator (x : number) : number = InternalExp.unary operator x
  fun binary operator (operands : number * number) : number = InternalExp.binary operator operands

  fun sqrt x = unary Operator.Sqrt x
  fun exp x = unary Operator.Exp x
  fun ln x = unary Operator.Ln x
  fun sin x = unary Operator.Sin x
  fun cos x = unary Operator.Cos x
  fun tan x = unary Operator.Tan x
  fun atan x = unary Operator.Atan x
  fun tanh x = unary Operator.Tanh x
  fun atan2 operands = binary Operator.Atan2 operands
  fun pow operands = binary Operator.Pow operands
  fun realFloor x = unary Operator.Floor x
  fun realCeil x = unary Operator.Ceil x
  fun realTrunc x = unary Operator.Trunc x
  fun realRound x = unary Operator.Round x
end

structure Exp :> EXP where type 'a t = 'a InternalExp.t where type 'a kind = 'a InternalExp.kind =
struct
  structure Kind = InternalKind
  structure Operator = InternalOperator
  structure Term = InternalTerm
  open InternalExp

  fun bool (truth : bool) : bool t = fromTerm (Term.bool truth)
  fun int (n : int) : int t = fromTerm (Term.int n)
  fun int32 (n : Int32.int) : Int32.int t = const Int32 n
  fun real (x : real) : real t = const Real x
  fun real32 (x : Real32.real) : Real32.real t = const Real32 x

  fun has (wanted : Kind.t) (x : 'a t) : bool = Term.kind (term x) = wanted

  fun conversion Kind.Bool = Operator.ToBool
    | conversion Kind.Int = Operator.ToInt
    | conversion Kind.Int32 = Operator.ToInt32
    | conversion Kind.Real = Operator.ToReal
    | conversion Kind.Real32 = Operator.ToReal32

  fun convert (kind : 'b kind) (x : 'a t) : 'b t =
    if has (untyped kind) x then fromTerm (term x) else unary (conversion (untyped kind)) x

  fun toBool (x : 'a t) : bool t = convert Bool x
  fun toInt (x : 'a t) : int t = convert Int x
  fun toInt32 (x : 'a t) : Int32.int t = convert Int32 x
  fun toReal (x : 'a t) : real t = convert Real x
  fun toReal32 (x : 'a t) : Real32.real t = convert Real32 x

  fun floor (x : real t) : int t = toInt (unary Operator.Floor x : real t)
  fun ceil (x : real t) : int t = toInt (unary Operator.Ceil x : real t)
  fun round (x : real t) : int t = toInt (unary Operator.Round x : real t)

  fun ordered operator (x : 'a t, y : 'a t) : bool t =
    if has Kind.Bool x then binary operator (toInt32 x, toInt32 y) else binary operator (x, y)

  fun eq (operands : 'a t * 'a t) : bool t = binary Operator.Equal operands
  fun ne (operands : 'a t * 'a t) : bool t = binary Operator.NotEqual operands
  fun lt (operands : 'a t * 'a t) : bool t = ordered Operator.Less operands
  fun le (operands : 'a t * 'a t) : bool t = ordered Operator.LessEqual operands
  fun gt (x : 'a t, y : 'a t) : bool t = lt (y, x)
  fun ge (x : 'a t, y : 'a t) : bool t = le (y, x)

  fun min (x : 'a t, y : 'a t) : 'a t =
    binary (if has Kind.Bool x then Operator.And else Operator.Min) (x, y)
  fun max (x : 'a t, y : 'a t) : 'a t =
    binary (if has Kind.Bool x then Operator.Or else Operator.Max) (x, y)

  fun cond (test : bool t, yes : 'a t, no : 'a t) : 'a t =
    fromTerm (Term.make (Term.Choose (term test, term yes, term no)))
  fun andAlso (first : bool t, second : bool t) : bool t = cond (first, second, bool false)
  fun orElse (first : bool t, second : bool t) : bool t = cond (first, bool true, second)
  fun not (truth : bool t) : bool t = unary Operator.Not truth

  structure Ints = InternalExpInteger (type element = int)
  structure Reals = InternalExpMath (type element = real)
  structure Wrapping = InternalExpInteger (type element = Int32.int)
  structure Single = InternalExpMath (type element = Real32.real)
  open Ints Reals

  (* `apply (f, inputs) position` is the result there. A call's changes to what f captured are
     undone, so that no result depends on which elements share a cell. *)
  fun call (result : 'r kind, inputs, f : 'a -> 'r, apply) : 'r t =
    let
      val hasState = InternalFarmTask.reachesMutable f
      fun apart f =
        let val protected = InternalFarmTask.protect f
        in
          fn x => protected x
                  handle failure => InternalRuntime.resume (InternalFarmTask.failure failure)
        end
      fun step (buffers, output) =
        let val compute : int -> 'r = apply (if hasState then apart f else f, buffers)
        in
          InternalSession.beginStep ();
          fn position => write result (output, position, compute position)
        end
    in
      fromTerm (Term.make (Term.Call (untyped result, inputs, step)))
    end

  fun lift (result : 'r kind) (f : 'a -> 'r) (x : 'a t) : 'r t =
    let
      val a = kind x
      fun apply (f, buffers) = let val xs = hd buffers in fn at => f (read a (xs, at)) end
    in
      call (result, [term x], f, apply)
    end

  fun lift2 (result : 'r kind) (f : 'a * 'b -> 'r) (x : 'a t, y : 'b t) : 'r t =
    let
      val (a, b) = (kind x, kind y)
      fun apply (f, buffers) =
        let val (xs, ys) = (hd buffers, List.nth (buffers, 1))
        in fn at => f (read a (xs, at), read b (ys, at))
        end
    in
      call (result, [term x, term y], f, apply)
    end

  fun lift3 (result : 'r kind) (f : 'a * 'b * 'c -> 'r) (x : 'a t, y : 'b t, z : 'c t) : 'r t =
    let
      val (a, b, c) = (kind x, kind y, kind z)
      fun apply (f, buffers) =
        let val (xs, ys, zs) = (hd buffers, List.nth (buffers, 1), List.nth (buffers, 2))
        in fn at => f (read a (xs, at), read b (ys, at), read c (zs, at))
        end
    in
      call (result, [term x, term y, term z], f, apply)
    end

  fun liftList (result : 'r kind) (f : 'a list -> 'r) (xs : 'a t list) : 'r t =
    let
      val kinds = map kind xs
      fun apply (f, buffers) at = f (ListPair.map (fn (a, xs) => read a (xs, at)) (kinds, buffers))
    in
      call (result, map term xs, f, apply)
    end
end
