(* What the processes of a synchronous forall do in lock-step. In each statement every read precedes
   the writes. The first branch of an If runs before the second. *)
structure InternalStatement =
struct
  (* The indices first .. first + count - 1. *)
  type range = {first : int, count : int}

  datatype t =
      Assign of InternalArray.t * InternalTerm.t list * InternalTerm.t
    | Declare of int * InternalTerm.t * t      (* a Variable with its first value, and its scope *)
    | Set of int * InternalTerm.t              (* not from within a nested Forall *)
    | Sequence of t list
    | If of InternalTerm.t * t * t
    | While of InternalTerm.t * t              (* each process leaves when its own test fails *)
    | Break                                    (* these two are of the innermost While *)
    | Continue
    | WhileAny of InternalTerm.t * t           (* all go on while an active one's test holds *)
    | Repeat of int * t
    | Forall of range * t                      (* each process becomes many, on a new axis *)
end
