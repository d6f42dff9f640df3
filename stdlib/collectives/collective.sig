(* Reductions and scans over the points of a domain, row by row. The bracketing depends on the
   points' positions alone, so that results are the same bits on any cells and with any layout.
   A term's fault is InternalEngine.Fault, and no value is evaluated where the mask is false. *)
signature INTERNAL_COLLECTIVE =
sig
  (* `first` is run in the same trip to the cells: `Sequence []` for nothing. The mask is a Bool,
     and a point where it is false counts as the identity. *)
  type over = {domain : InternalStatement.range list, first : InternalStatement.t,
               mask : InternalTerm.t option}

  (* A Bool that is true at the first point of each segment, masked or not. The domain's first
     point begins one in any case. *)
  type segments = InternalTerm.t

  (* A New array has the domain's extents. Fill writes the element at each point's indices, masked
     or not, or raises Subscript. The terms may read that array, and see it as it was. *)
  datatype target = New | Fill of InternalArray.t

  (* Sum and Product are of numbers, And, Or and Xor of Bools and integers, and Min and Max of all.
     An Int32 wraps. An Int raises Overflow just when a value that is asked for does not fit.
     Min and Max pass over NaNs. Of no points they give the kind's greatest and least values. *)
  datatype operator = Sum | Product | Min | Max | And | Or | Xor

  (* Gives bits, as InternalBuffer.bits and InternalTerm.Constant have them. *)
  val reduce : over -> operator * InternalTerm.t -> Word64.word

  (* The points where the mask is true. *)
  val count : over -> int

  (* The first point with the least (Min) or greatest (Max) value, unless all are masked or NaN. *)
  val locate : over -> operator * InternalTerm.t -> {value : Word64.word, indices : int list} option

  (* A new array of rank 1, with an element for each segment. *)
  val reduceSegments : over * segments -> operator * InternalTerm.t -> InternalArray.t

  (* These give the target's array. An exclusive scan leaves out each point's own value. *)
  type scan = {inclusive : bool, segments : segments option}
  val scan : over * scan -> operator * InternalTerm.t -> target -> InternalArray.t

  (* Ints: how many points before this one, in its segment, have a true mask. *)
  val enumerate : over * segments option -> target -> InternalArray.t

  (* For each term, a new array of rank 1 of its values where the mask is true. *)
  val pack : over -> InternalTerm.t list -> InternalArray.t list

  (* Any associative function, of values that are made of one term or several. It need not commute,
     and what it raises reaches the caller. `read places i` is the value at i positions past the
     places, one for each term; `write places (i, x)` stores one there, in the terms' kinds. *)
  type places = (InternalBuffer.t * int) list
  type 'a monoid = {identity : 'a, combine : 'a * 'a -> 'a, terms : InternalTerm.t list,
                    read : places -> int -> 'a}
  type 'a write = places -> int * 'a -> unit

  (* As above, with a target and an array for each term. *)
  val reduceWith : over -> 'a monoid -> 'a
  val reduceSegmentsWith : over * segments -> 'a monoid * 'a write -> InternalArray.t list
  val scanWith : over * scan -> 'a monoid * 'a write -> target list -> InternalArray.t list
end
