(* The elementwise operations. interp/kernel/ has the same order.
   Operands are of one kind, and so is the result unless said. None traps. *)
structure InternalOperator =
struct
  datatype t =
    (* Numbers. Integers wrap, and Min and Max of reals are Real.min and Real.max. *)
      Add | Subtract | Multiply | Negate | Abs | Min | Max
    (* Integers, as in the Basis. A zero divisor gives 0. *)
    | Quot | Rem | Div | Mod
    (* Bools, or the bits of integers. *)
    | And | Or | Xor | Not
    (* Integers. The count is taken modulo 32, or 64. ShiftRight keeps the sign. *)
    | ShiftLeft | ShiftRight | ShiftRightZeros
    (* These give a Bool. Only NotEqual is true of a NaN. *)
    | Equal | NotEqual | Less | LessEqual
    (* A Bool, and two values. *)
    | Select
    (* Reals, with the bits that Real and Math give. The last four give whole reals. *)
    | Divide | Sqrt | Exp | Ln | Sin | Cos | Tan | Atan | Tanh | Atan2 | Pow
    | Floor | Ceil | Trunc | Round
    (* Any kind to that one. A Bool is 0 or 1, and a number is true unless it is zero. An Int wraps
       to an Int32. A real goes towards zero, and gives 0 if it does not fit. *)
    | ToBool | ToInt32 | ToInt | ToReal32 | ToReal

  fun result (operator : t, operands : InternalKind.t list) : InternalKind.t =
    case operator of
      Equal => InternalKind.Bool
    | NotEqual => InternalKind.Bool
    | Less => InternalKind.Bool
    | LessEqual => InternalKind.Bool
    | ToBool => InternalKind.Bool
    | ToInt32 => InternalKind.Int32
    | ToInt => InternalKind.Int
    | ToReal32 => InternalKind.Real32
    | ToReal => InternalKind.Real
    | _ => List.last operands
end
