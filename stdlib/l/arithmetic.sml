(* L's operators on single numbers. A zero divisor gives 0, and is the caller's to find. *)
signature INTERNAL_L_ARITHMETIC =
sig
  val number : bool -> int
  val unary : InternalLSyntax.unary -> int -> int
  val binary : InternalLSyntax.binary -> int * int -> int
end

structure InternalLArithmetic :> INTERNAL_L_ARITHMETIC =
struct
  open InternalLSyntax

  fun number (truth : bool) : int = if truth then 1 else 0
  fun wrapped operator (a, b) = wrap (operator (Word.fromInt a, Word.fromInt b))
  fun shifted operator = wrapped (fn (a, count) => operator (a, Word.andb (count, 0w31)))
  fun divided operator (a, b) = if b = 0 then 0 else wrap (Word.fromInt (operator (a, b)))

  fun unary (Plus : unary) : int -> int = (fn a => a)
    | unary Negate = (fn a => wrapped op- (0, a))
    | unary Not = (fn a => number (a = 0))
    | unary Complement = (fn a => ~1 - a)

  fun binary (operator : binary) : int * int -> int =
    case operator of
      Multiply => wrapped op*
    | Divide => divided Int.quot
    | Remainder => divided Int.rem
    | Add => wrapped op+
    | Subtract => wrapped op-
    | ShiftLeft => shifted Word.<<
    | ShiftRight => shifted Word.~>>
    | Less => number o op<
    | LessEqual => number o op<=
    | Greater => number o op>
    | GreaterEqual => number o op>=
    | Equal => number o op=
    | NotEqual => number o op<>
    | BitAnd => wrapped Word.andb
    | BitXor => wrapped Word.xorb
    | BitOr => wrapped Word.orb
    | AndAlso => (fn (a, b) => number (a <> 0 andalso b <> 0))
    | OrElse => (fn (a, b) => number (a <> 0 orelse b <> 0))
    | Comma => #2
end
