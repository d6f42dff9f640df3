(* What an element of a flat array is. interp/kernel/ has the same order. *)
structure InternalKind =
struct
  (* A Bool is a byte, 0 or 1. An Int32 wraps. An Int is stored in 64 bits, and holds an ML int. *)
  datatype t = Bool | Int32 | Int | Real32 | Real

  fun width (Bool : t) : int = 1
    | width Int32 = 4
    | width Real32 = 4
    | width _ = 8
end

(* Flat memory that kernels and ML both read. Positions count elements, and are not checked. *)
signature INTERNAL_BUFFER =
sig
  type t

  (* `new` leaves the elements undefined. *)
  val new : InternalKind.t * int -> t
  val zeros : InternalKind.t * int -> t
  val length : InternalKind.t * t -> int
  val bytes : t -> Word8Array.array
  val fromBytes : Word8Array.array -> t

  val bool : t * int -> bool
  val int32 : t * int -> int
  val int : t * int -> int
  val real32 : t * int -> Real32.real
  val real : t * int -> real

  val setBool : t * int * bool -> unit
  val setInt32 : t * int * int -> unit                (* keeps the low 32 bits *)
  val setInt : t * int * int -> unit
  val setReal32 : t * int * Real32.real -> unit
  val setReal : t * int * real -> unit

  (* An element of any kind, as its bits with zeros above them. *)
  val bits : InternalKind.t -> t * int -> Word64.word
  val setBits : InternalKind.t -> t * int * Word64.word -> unit

  val copy : InternalKind.t -> {from : t, first : int, count : int, into : t, at : int} -> unit
end

structure InternalBuffer :> INTERNAL_BUFFER =
struct
  structure Kind = InternalKind

  type t = Word8Array.array

  fun size (kind, count) =
    if count < 0 orelse count > InternalUnsafe.maxLength div Kind.width kind then raise Size
    else count * Kind.width kind

  fun new (request : Kind.t * int) : t = (_prim "NewBytes" : int -> t) (size request)
  fun zeros (request : Kind.t * int) : t = Word8Array.array (size request, 0w0)
  fun length (kind : Kind.t, buffer : t) : int = Word8Array.length buffer div Kind.width kind
  fun bytes (buffer : t) : Word8Array.array = buffer
  fun fromBytes (bytes : Word8Array.array) : t = bytes

  val bool = _prim "LoadByte" : t * int -> bool
  val setBool = _prim "StoreByte" : t * int * bool -> unit
  val real32 = _prim "Load" : t * int -> Real32.real
  val setReal32 = _prim "Store" : t * int * Real32.real -> unit
  val real = _prim "Load" : t * int -> real
  val setReal = _prim "Store" : t * int * real -> unit

  val word = _prim "Load" : t * int -> Word64.word
  val setWord = _prim "Store" : t * int * Word64.word -> unit
  val tag = _prim "Tag" : Word64.word -> int

  (* Moving a real changes none of its bits. *)
  fun half place = (_prim "RealToBits" : Real32.real -> Word64.word) (real32 place)
  fun setHalf (buffer, position, bits) =
    setReal32 (buffer, position, (_prim "BitsToReal" : Word64.word -> Real32.real) bits)

  fun int (place : t * int) : int = tag (word place)
  fun setInt (buffer : t, position : int, n : int) : unit =
    setWord (buffer, position, Word64.fromInt n)

  fun int32 (place : t * int) : int = tag (Word64.~>> (Word64.<< (half place, 0w32), 0w32))
  fun setInt32 (buffer : t, position : int, n : int) : unit =
    setHalf (buffer, position, Word64.andb (Word64.fromInt n, 0wxFFFFFFFF))

  fun bits (kind : Kind.t) (place : t * int) : Word64.word =
    case kind of
      Kind.Bool => if bool place then 0w1 else 0w0
    | Kind.Int32 => half place
    | Kind.Real32 => half place
    | _ => word place

  fun setBits (kind : Kind.t) (place as (buffer, position, bits) : t * int * Word64.word) : unit =
    case kind of
      Kind.Bool => setBool (buffer, position, bits <> 0w0)
    | Kind.Int32 => setHalf place
    | Kind.Real32 => setHalf place
    | _ => setWord place

  fun copy (kind : Kind.t) {from : t, first : int, count : int, into : t, at : int} : unit =
    let val width = Kind.width kind
    in
      (_prim "sequence_copy" : t * int * int * t * int -> unit)
        (from, first * width, count * width, into, at * width)
    end
end
