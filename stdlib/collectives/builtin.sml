(* The built-in operators, whose loops are in interp/basis/arrays/folds.cpp. *)
signature INTERNAL_BUILTIN_FOLD =
sig
  (* The Sum of Bools counts them. An operator that the kind lacks raises Domain. *)
  datatype operator = Sum | Product | Min | Max | And | Or | Xor

  type state
  val fold : {operator : operator, term : InternalTerm.t, yield : InternalFold.yield,
              domain : InternalEngine.domain,
              mask : InternalTerm.t option, starts : InternalTerm.t option}
             -> state InternalFold.t

  val bits : state InternalFold.t -> state -> Word64.word

  (* For Min and Max: the first of a block's points that has the best value, if that beats the
     rival's. Where the mask is false, the value must be the identity. *)
  val locate : operator * InternalKind.t
               -> {values : InternalFold.place, mask : InternalFold.place option, count : int,
                   rival : InternalFold.place option}
               -> int option
end

structure InternalBuiltinFold :> INTERNAL_BUILTIN_FOLD =
struct
  structure Buffer = InternalBuffer
  structure Fold = InternalFold
  structure Kind = InternalKind

  datatype operator = Sum | Product | Min | Max | And | Or | Xor

  type state = string
  type place = Fold.place
  type plan = operator * Kind.t * Fold.yield

  (* The values, the mask, the starts and their number. *)
  type run = place * place option * place option * int

  val start = _prim "fold_start" : int -> state
  val join = _prim "fold_join" : plan * state * state -> state

  (* These give NONE and false if a value that they write does not fit. *)
  val absorb = _prim "fold_absorb" : plan * state * run -> state option
  val emit = _prim "fold_emit" : plan * state * run * place -> state option
  val finish = _prim "fold_finish" : plan * state * place -> bool

  fun bitsWritten (kind, write) =
    let val place = (Buffer.new (kind, 1), 0)
    in write place; Buffer.bits kind place
    end

  fun bits ({outputs, finish, ...} : state Fold.t) (state : state) : Word64.word =
    bitsWritten (hd outputs, fn place => finish (state, [place]))

  fun fold {operator : operator, term : InternalTerm.t, yield : Fold.yield,
            domain : InternalEngine.domain,
            mask : InternalTerm.t option, starts : InternalTerm.t option} : state Fold.t =
    let
      val kind = InternalTerm.kind term
      val isBitwise = operator = And orelse operator = Or orelse operator = Xor
      val plan = if isBitwise andalso (kind = Kind.Real orelse kind = Kind.Real32) then raise Domain
                 else (operator, kind, yield)
      val output = if operator = Sum andalso kind = Kind.Bool then Kind.Int else kind
      val identity = bitsWritten (output, fn place => ignore (finish (plan, start 0, place)))

      (* A kernel that computes the values applies the mask too. *)
      val (value, mask) =
        if Fold.isAtHand (domain, term) then (term, mask)
        else (Fold.masked (mask, identity) term, NONE)
      fun run ({values, mask, starts, count, ...} : Fold.block) : run =
        (hd values, mask, starts, count)
      fun fitting (SOME state) = state
        | fitting NONE = raise Overflow
    in
      {inputs = {values = [value], mask = mask, starts = starts},
       outputs = [output],
       start = start,
       absorb = fn (state, block) => fitting (absorb (plan, state, run block)),
       join = fn (left, right) => join (plan, left, right),
       emit = fn (state, block, out) => fitting (emit (plan, state, run block, hd out)),
       finish = fn (state, out) => if finish (plan, state, hd out) then () else raise Overflow}
    end

  fun locate (operator : operator, kind : Kind.t)
             {values : place, mask : place option, count : int, rival : place option} : int option =
    Option.filter (fn point => point >= 0)
      ((_prim "fold_locate" : bool * Kind.t * place * place option * int * place option -> int)
         (operator = Min, kind, values, mask, count, rival))
end
