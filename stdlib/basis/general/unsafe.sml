(* Operations that look beneath types. The caller answers for their use. *)
signature INTERNAL_UNSAFE =
sig
  (* Between two types of one representation. Between others it gives zero. *)
  val cast : 'a -> 'b

  (* Whether a value is held as a tagged integer. A real or a raw word never is. *)
  val isImmediate : 'a -> bool

  (* `below (i, n)` is 0 <= i < n, and `atMost (i, n)` is 0 <= i <= n, each in one comparison.
     n is not negative. *)
  val below : int * int -> bool
  val atMost : int * int -> bool

  (* The greatest length of any vector, array or string. *)
  val maxLength : int
end

structure InternalUnsafe :> INTERNAL_UNSAFE =
struct
  val cast = _prim "Move" : 'a -> 'b
  val isImmediate = _prim "IsImmediate" : 'a -> bool
  val below = _prim "Below" : int * int -> bool
  val atMost = _prim "BelowEqual" : int * int -> bool

  (* interp/basis/sequences.cpp has the same figure. *)
  val maxLength : int = 0xFFFFFFFFFF
end
