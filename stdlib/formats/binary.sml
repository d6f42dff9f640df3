(* The numbers of binary files (interp/basis/arrays/binary.cpp). *)
signature INTERNAL_BINARY_NUMBERS =
sig
  datatype sort = Truth | Signed | Unsigned | Float
  type encoding = {sort : sort, width : int, bigEndian : bool}

  (* The narrowest kind that is for such numbers. *)
  val kindOf : encoding -> InternalKind.t

  (* Makes elements of bytes that it may change. It refuses the file if the kind cannot hold one,
     whose indices the function finds from its place among them. *)
  val decode : InternalFormatInput.t * encoding * InternalKind.t -> string * (int -> int list)
               -> InternalBuffer.t

  val showIndices : int list -> string
end

structure InternalBinaryNumbers :> INTERNAL_BINARY_NUMBERS =
struct
  structure Kind = InternalKind

  datatype sort = Truth | Signed | Unsigned | Float
  type encoding = {sort : sort, width : int, bigEndian : bool}

  fun kindOf ({sort, width, ...} : encoding) : Kind.t =
    case sort of
      Truth => Kind.Bool
    | Signed => if width <= 4 then Kind.Int32 else Kind.Int
    | Unsigned => if width < 4 then Kind.Int32 else Kind.Int
    | Float => if width <= 4 then Kind.Real32 else Kind.Real

  fun showIndices (indices : int list) : string =
    "element [" ^ String.concatWith ", " (map Int.toString indices) ^ "]"

  datatype decoded = Elements of InternalBuffer.t | Refused of int * string

  fun decode (input : InternalFormatInput.t, {sort, width, bigEndian} : encoding, kind : Kind.t)
             (bytes : string, indicesOf : int -> int list) : InternalBuffer.t =
    case (_prim "binary_decode" : sort * int * bool * Kind.t * string -> decoded)
           (sort, width, bigEndian, kind, bytes) of
      Elements elements => elements
    | Refused (index, cause) =>
        InternalFormatInput.refuse input (showIndices (indicesOf index) ^ ": " ^ cause)
end
