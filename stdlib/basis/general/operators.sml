(* The operators on int and char, which the library itself needs from the start. Each other
   numeric type adds its own instances when it is defined. *)

(* Arithmetic that raises Overflow and Div as INTEGER says. *)
signature INTERNAL_ARITHMETIC =
sig
  include INTERNAL_ORDER
  val + : t * t -> t
  val - : t * t -> t
  val * : t * t -> t
  val div : t * t -> t
  val mod : t * t -> t
  val quot : t * t -> t
  val rem : t * t -> t
  val ~ : t -> t
  val abs : t -> t
end

structure InternalInt :> INTERNAL_ARITHMETIC where type t = int =
struct
  structure Order = InternalSignedOrder (type t = int)
  open Order

  val op + = _prim "AddInt" : int * int -> int
  val op - = _prim "SubInt" : int * int -> int
  val op * = _prim "MulInt" : int * int -> int

  fun ~ (n : int) : int = 0 - n
  fun abs (n : int) : int = if n < 0 then ~ n else n

  (* Only a quotient by ~1 can overflow. A constant divisor folds the tests away. *)
  fun (a : int) div (b : int) : int =
    if b = 0 then raise Div
    else if b = ~1 then ~ a
    else (_prim "DivInt" : int * int -> int) (a, b)

  fun (a : int) mod (b : int) : int =
    if b = 0 then raise Div
    else (_prim "ModInt" : int * int -> int) (a, b)

  fun quot (a : int, b : int) : int =
    if b = 0 then raise Div
    else if b = ~1 then ~ a
    else (_prim "QuotInt" : int * int -> int) (a, b)

  fun rem (a : int, b : int) : int =
    if b = 0 then raise Div
    else (_prim "RemInt" : int * int -> int) (a, b)
end

structure InternalCharOrder = InternalSignedOrder (type t = char)

_overload + : 'a * 'a -> 'a as InternalInt.+
_overload - : 'a * 'a -> 'a as InternalInt.-
_overload * : 'a * 'a -> 'a as InternalInt.*
_overload div : 'a * 'a -> 'a as InternalInt.div
_overload mod : 'a * 'a -> 'a as InternalInt.mod
_overload ~ : 'a -> 'a as InternalInt.~
_overload abs : 'a -> 'a as InternalInt.abs
_overload < : 'a * 'a -> bool as InternalInt.< and InternalCharOrder.<
_overload <= : 'a * 'a -> bool as InternalInt.<= and InternalCharOrder.<=
_overload > : 'a * 'a -> bool as InternalInt.> and InternalCharOrder.>
_overload >= : 'a * 'a -> bool as InternalInt.>= and InternalCharOrder.>=
