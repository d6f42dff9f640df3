(* What a reduction or a scan does with blocks of points. The types are shared by the built-in
   operators, ML's functions, and the code that takes either to the cells. *)
structure InternalFold =
struct
  type place = InternalMoves.place

  (* The terms to evaluate. `starts` is true where a segment does. *)
  type inputs = {values : InternalTerm.t list, mask : InternalTerm.t option,
                 starts : InternalTerm.t option}
  type block = {first : int, count : int, values : place list, mask : place option,
                starts : place option}

  (* What `emit` writes for a block: a running value for each point, or, at each start, the total of
     the segment that ends before it. interp/basis/arrays/sweeps.hpp has the same order. *)
  datatype yield = Nothing | Inclusive | Exclusive | Totals

  (* A state is what is known of a run of points, and `start` gives the empty one at a position.
     `emit` and `finish`, which writes the last segment's total, are for runs from position 0. *)
  type 'state t =
    {inputs : inputs,
     outputs : InternalKind.t list,
     start : int -> 'state,
     absorb : 'state * block -> 'state,
     join : 'state * 'state -> 'state,
     emit : 'state * block * place list -> 'state,
     finish : 'state * place list -> unit}

  (* The term where the mask is true, and elsewhere a constant with these bits. *)
  fun masked (mask : InternalTerm.t option, bits : Word64.word) (term : InternalTerm.t) =
    case mask of
      NONE => term
    | SOME mask =>
        InternalTerm.make (InternalTerm.Choose
          (mask, term, InternalTerm.make (InternalTerm.Constant (InternalTerm.kind term, bits))))

  (* Whether a term is an array's own elements, which are read in place and cannot fault. *)
  fun isAtHand (domain : InternalEngine.domain, term : InternalTerm.t) : bool =
    case InternalBoxes.unmarked term of
      InternalTerm.Read (array, indices) =>
        InternalBoxes.areOwn indices andalso InternalBoxes.covers (array, domain)
    | _ => false

  (* A term that cannot fault where the mask is false. *)
  fun guarded (domain : InternalEngine.domain, mask : InternalTerm.t option) term =
    if isAtHand (domain, term) then term else masked (mask, 0w0) term
end
