(* Expression values, without their ML types. Each process of a forall evaluates one for itself. *)
signature INTERNAL_TERM =
sig
  type t

  (* An ML function, called for each active process as `f (inputs, output) position`: it reads its
     arguments at that position, and writes its result there. *)
  type call = InternalBuffer.t list * InternalBuffer.t -> int -> unit

  datatype node =
      Constant of InternalKind.t * Word64.word
    | Index of int                               (* an Int: along that axis, the outermost first *)
    | Variable of InternalKind.t * int           (* private to the process; or a node's input *)
    | Apply of InternalOperator.t * t list       (* checked as InternalKernel.checked says *)
    | Choose of t * t * t                        (* only the chosen side can fault *)
    | Read of InternalArray.t * t list           (* at Int indices, or Subscript *)
    | Call of InternalKind.t * t list * call
    | Marked of int * t                          (* a fault within gives the innermost mark *)

  val make : node -> t
  val node : t -> node
  val kind : t -> InternalKind.t

  (* The terms directly within one, and the same term with others in their place. *)
  val parts : t -> t list
  val withParts : t * t list -> t

  val int : int -> t
  val bool : bool -> t
  val apply : InternalOperator.t * t list -> t

  (* The neighbour `by` further along an axis of a torus: (Index axis + by) mod extent. *)
  val around : {axis : int, by : int, extent : int} -> t

  (* Terms share their parts, so a walk visits only one of those that are the `same`:
     `memo (fn again => fn term => ...)`. *)
  val memo : ((t -> 'a) -> t -> 'a) -> t -> 'a

  (* The same structure, constants and arrays, and the very same ML functions. *)
  val same : t * t -> bool
end
