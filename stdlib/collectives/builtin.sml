(* The built-in operators, whose loops are in interp/basis/arrays/folds.cpp. *)
signature INTERNAL_BUILTIN_FOLD =
sig
  (* The Sum of Bools counts them. An operator that the kind lacks raises Domain. *)
  datatype operator = Sum | Product | Min | Max | And | Or | Xor

  type state
  val fold : {operator : operator, term : InternalTerm.t, yield : InternalFold.yield,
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

  val start = _prim "fold_start" : int -> state
  val absorb = _prim "fold_absorb" : plan * state * place * place option * int -> state
  val join = _prim "fold_join" : plan * state * state -> state

  (* These give NONE and false if a value that they write does not fit. *)
  val emit = _prim "fold_emit" : plan * state * place * place option * int * place -> state option
  val finish = _prim "fold_finish" : plan * state * place -> bool

  fun bitsWritten (kind, write) =
    let val place = (Buffer.new (kind, 1), 0)
    in write place; Buffer.bits kind place
    end

  fun bits ({outputs, finish, ...} : state Fold.t) (state : state) : Word64.word =
    bitsWritten (hd outputs, fn place => finish (state, [place]))

  fun fold {operator : operator, term : InternalTerm.t, yield : Fold.yield,
            mask : InternalTerm.t option, starts : InternalTerm.t option} : state Fold.t =
    let
      val kind = InternalTerm.kind term
      val isBitwise = operator = And orelse operator = Or orelse operator = Xor
      val plan = if isBitwise andalso (kind = Kind.Real orelse kind = Kind.Real32) then raise Domain
                 else (operator, kind, yield)
      val output = if operator = Sum andalso kind = Kind.Bool then Kind.Int else kind
      val identity = bitsWritten (output, fn place => ignore (finish (plan, start 0, place)))
    in
      {inputs = {values = [Fold.masked (mask, identity) term], mask = NONE, starts = starts},
       outputs = [output],
       start = start,
       absorb = fn (state, {values, starts, count, ...}) =>
         absorb (plan, state, hd values, starts, count),
       join = fn (left, right) => join (plan, left, right),
       emit = fn (state, {values, starts, count, ...}, out) =>
         case emit (plan, state, hd values, starts, count, hd out) of
           SOME state => state
         | NONE => raise Overflow,
       finish = fn (state, out) => if finish (plan, state, hd out) then () else raise Overflow}
    end

  fun locate (operator : operator, kind : Kind.t)
             {values : place, mask : place option, count : int, rival : place option} : int option =
    Option.filter (fn point => point >= 0)
      ((_prim "fold_locate" : bool * Kind.t * place * place option * int * place option -> int)
         (operator = Min, kind, values, mask, count, rival))
end
