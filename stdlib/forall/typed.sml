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
  type 'a kind = Kind.t

  val Bool = Kind.Bool
  val Int = Kind.Int
  val Int32 = Kind.Int32
  val Real = Kind.Real
  val Real32 = Kind.Real32

  fun untyped (kind : 'a kind) : Kind.t = kind
  fun typed (kind : Kind.t) : 'a kind = kind

  (* Polymorphic code is compiled for each representation, so the first test costs nothing, and a
     real is moved in its own width. The other three types are all held as ints. *)
  val cast = InternalUnsafe.cast

  fun read (kind : 'a kind) (place : Buffer.t * int) : 'a =
    if not (InternalUnsafe.isImmediate (cast 0 : 'a)) then
      (_prim "Load" : Buffer.t * int -> 'a) place
    else if kind = Kind.Int then cast (Buffer.int place)
    else if kind = Kind.Bool then cast (Buffer.bool place)
    else cast (Buffer.int32 place)

  fun write (kind : 'a kind) (buffer : Buffer.t, position : int, x : 'a) : unit =
    if not (InternalUnsafe.isImmediate (cast 0 : 'a)) then
      (_prim "Store" : Buffer.t * int * 'a -> unit) (buffer, position, x)
    else if kind = Kind.Int then Buffer.setInt (buffer, position, cast x)
    else if kind = Kind.Bool then Buffer.setBool (buffer, position, cast x)
    else Buffer.setInt32 (buffer, position, cast x)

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

  fun constant (kind : 'a kind) (x : 'a) = Term.make (Term.Constant (untyped kind, toBits kind x))

  fun term (exp : 'a t) : Term.t =
    case cast exp of
      IntLiteral n => Term.int n
    | RealLiteral x => constant Real x
    | Int32Literal n => constant Int32 n
    | Real32Literal x => constant Real32 x
    | Computed term => term

  fun fromTerm (term : Term.t) : 'a t = cast (Computed term)
  fun kind (exp : 'a t) : 'a kind = typed (Term.kind (term exp))
  fun const (kind : 'a kind) (x : 'a) : 'a t = fromTerm (constant kind x)

  fun unary (operator : InternalOperator.t) (x : 'a t) : 'r t =
    fromTerm (Term.apply (operator, [term x]))

  fun binary (operator : InternalOperator.t) (x : 'a t, y : 'a t) : 'r t =
    fromTerm (Term.apply (operator, [term x, term y]))
end
