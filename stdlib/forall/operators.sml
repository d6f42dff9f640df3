(* One instance serves expression values of every kind. The type checker admits the kinds on whose
   numbers the operator is overloaded. *)
structure InternalExpOperators =
struct
  structure Operator = InternalOperator
  type t = unit InternalExp.t

  fun op + (operands : t * t) : t = InternalExp.binary Operator.Add operands
  fun op - (operands : t * t) : t = InternalExp.binary Operator.Subtract operands
  fun op * (operands : t * t) : t = InternalExp.binary Operator.Multiply operands
  fun op / (operands : t * t) : t = InternalExp.binary Operator.Divide operands
  fun op div (operands : t * t) : t = InternalExp.binary Operator.Div operands
  fun op mod (operands : t * t) : t = InternalExp.binary Operator.Mod operands
  fun ~ (x : t) : t = InternalExp.unary Operator.Negate x
  fun abs (x : t) : t = InternalExp.unary Operator.Abs x
end

_overload + : 'a * 'a -> 'a as InternalExpOperators.+
_overload - : 'a * 'a -> 'a as InternalExpOperators.-
_overload * : 'a * 'a -> 'a as InternalExpOperators.*
_overload / : 'a * 'a -> 'a as InternalExpOperators./
_overload div : 'a * 'a -> 'a as InternalExpOperators.div
_overload mod : 'a * 'a -> 'a as InternalExpOperators.mod
_overload ~ : 'a -> 'a as InternalExpOperators.~
_overload abs : 'a -> 'a as InternalExpOperators.abs
