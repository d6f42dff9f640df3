(* The library's view of expression values: terms and buffers with ML types. Whoever gives a term
   or a kind its type answers for it. *)
signature INTERNAL_EXP =
sig
  type 'a t = 'a Builtin.exp
  type 'a kind

  val Bool : bool kind
  val Int : int kind
  val Int32 : Int32.int kind
  val Real : real kind
  val Real32 : Real32.real kind

  val untyped : 'a kind -> InternalKind.t
  val typed : InternalKind.t -> 'a kind

  val term : 'a t -> InternalTerm.t
  val fromTerm : InternalTerm.t -> 'a t
  val kind : 'a t -> 'a kind
  val const : 'a kind -> 'a -> 'a t

  (* For operands of any kind. *)
  val unary : InternalOperator.t -> 'a t -> 'r t
  val binary : InternalOperator.t -> 'a t * 'a t -> 'r t

  val read : 'a kind -> InternalBuffer.t * int -> 'a
  val write : 'a kind -> InternalBuffer.t * int * 'a -> unit

  (* As in InternalBuffer.bits and InternalTerm.Constant. *)
  val toBits : 'a kind -> 'a -> Word64.word
  val fromBits : 'a kind -> Word64.word -> 'a
end

structure InternalExp :> INTERNAL_EXP =
struct
  structure Buffer = InternalBuffer
  structure Kind = InternalKind
  structure Term = InternalTerm

  type 'a t = 'a Builtin.exp
  type 'a kind =
    {untyped : Kind.t, read : Buffer.t * int -> 'a, write : Buffer.t * int * 'a -> unit}

  val narrow = _prim "Move" : int -> Int32.int

  val Bool = {untyped = Kind.Bool, read = Buffer.bool, write = Buffer.setBool}
  val Int = {untyped = Kind.Int, read = Buffer.int, write = Buffer.setInt}
  val Real = {untyped = Kind.Real, read = Buffer.real, write = Buffer.setReal}
  val Real32 = {untyped = Kind.Real32, read = Buffer.real32, write = Buffer.setReal32}
  val Int32 =
    {untyped = Kind.Int32, read = fn place => narrow (Buffer.int32 place),
     write = fn (buffer, position, n) => Buffer.setInt32 (buffer, position, Int32.toInt n)}

  fun untyped (kind : 'a kind) : Kind.t = #untyped kind

  fun typed (kind : Kind.t) : 'a kind =
    case kind of
      Kind.Bool => InternalUnsafe.cast Bool
    | Kind.Int => InternalUnsafe.cast Int
    | Kind.Int32 => InternalUnsafe.cast Int32
    | Kind.Real => InternalUnsafe.cast Real
    | Kind.Real32 => InternalUnsafe.cast Real32

  fun read (kind : 'a kind) (place : Buffer.t * int) : 'a = #read kind place
  fun write (kind : 'a kind) (place : Buffer.t * int * 'a) : unit = #write kind place

  fun toBits (kind : 'a kind) (x : 'a) : Word64.word =
    let val buffer = Buffer.new (untyped kind, 1)
    in write kind (buffer, 0, x); Buffer.bits (untyped kind) (buffer, 0)
    end

  fun fromBits (kind : 'a kind) (bits : Word64.word) : 'a =
    let val buffer = Buffer.new (untyped kind, 1)
    in Buffer.setBits (untyped kind) (buffer, 0, bits); read kind (buffer, 0)
    end

  (* The compiler makes the first four of numeric constants (lang/front/lower/expressions.cpp). *)
  datatype form =
      IntLiteral of int
    | RealLiteral of real
    | Int32Literal of Int32.int
    | Real32Literal of Real32.real
    | Computed of Term.t

  fun constant kind x = Term.make (Term.Constant (untyped kind, toBits kind x))

  fun term (exp : 'a t) : Term.t =
    case InternalUnsafe.cast exp of
      IntLiteral n => Term.int n
    | RealLiteral x => constant Real x
    | Int32Literal n => constant Int32 n
    | Real32Literal x => constant Real32 x
    | Computed term => term

  fun fromTerm (term : Term.t) : 'a t = InternalUnsafe.cast (Computed term)
  fun kind (exp : 'a t) : 'a kind = typed (Term.kind (term exp))
  fun const (kind : 'a kind) (x : 'a) : 'a t = fromTerm (constant kind x)

  fun unary (operator : InternalOperator.t) (x : 'a t) : 'r t =
    fromTerm (Term.apply (operator, [term x]))

  fun binary (operator : InternalOperator.t) (x : 'a t, y : 'a t) : 'r t =
    fromTerm (Term.apply (operator, [term x, term y]))
end
