(* The operations on whole numbers that have no operator. *)
signature EXP_INTEGER =
sig
  type whole

  (* As in Int. *)
  val quot : whole * whole -> whole
  val rem : whole * whole -> whole

  (* On the bits of the two's complement. *)
  val andb : whole * whole -> whole
  val orb : whole * whole -> whole
  val xorb : whole * whole -> whole
  val notb : whole -> whole

  (* The count is taken modulo 64, or modulo 32 for an Int32.int. shiftRight keeps the sign. *)
  val shiftLeft : whole * whole -> whole
  val shiftRight : whole * whole -> whole
end

(* The functions of Math and Real, which give the same bits here. *)
signature EXP_MATH =
sig
  type number

  (* As in Math, to the bit. *)
  val sqrt : number -> number
  val exp : number -> number
  val ln : number -> number
  val sin : number -> number
  val cos : number -> number
  val tan : number -> number
  val atan : number -> number
  val tanh : number -> number
  val atan2 : number * number -> number
  val pow : number * number -> number

  (* As in Real. *)
  val realFloor : number -> number
  val realCeil : number -> number
  val realTrunc : number -> number
  val realRound : number -> number
end

(* Expression values: what each process of a Forall, element of a Simd machine or cell of an
   automaton computes for itself. Making one computes nothing. They are fused, and run on vector
   instructions.

   The operators + - * / div mod ~ abs and numeric constants are overloaded on them, as on the
   numbers that they stand for, so `(x + y) * 0.25` is a `real Exp.t` if x is one. An int raises
   Overflow and Div as in ML. An Int32.int wraps, and raises only Div. *)
signature EXP =
sig
  type 'a t

  (* The five types that an expression, or an element of a distributed array, can have. *)
  type 'a kind
  val Bool : bool kind
  val Int : int kind
  val Int32 : Int32.int kind
  val Real : real kind
  val Real32 : Real32.real kind
  val kind : 'a t -> 'a kind

  (* An ML value, the same for all. *)
  val bool : bool -> bool t
  val int : int -> int t
  val int32 : Int32.int -> Int32.int t
  val real : real -> real t
  val real32 : Real32.real -> Real32.real t
  val const : 'a kind -> 'a -> 'a t

  (* =, <>, <, <=, > and >=. Only `ne` is true of a NaN, and false is less than true. *)
  val eq : 'a t * 'a t -> bool t
  val ne : 'a t * 'a t -> bool t
  val lt : 'a t * 'a t -> bool t
  val le : 'a t * 'a t -> bool t
  val gt : 'a t * 'a t -> bool t
  val ge : 'a t * 'a t -> bool t
  val min : 'a t * 'a t -> 'a t
  val max : 'a t * 'a t -> 'a t

  (* As with if, andalso and orelse, the side that is not needed cannot raise. *)
  val cond : bool t * 'a t * 'a t -> 'a t
  val andAlso : bool t * bool t -> bool t
  val orElse : bool t * bool t -> bool t
  val not : bool t -> bool t

  (* A bool is 0 or 1, and a number is true unless it is zero. An int wraps to an Int32.int. A real
     goes towards zero, and raises Overflow or Domain as `trunc` does. *)
  val toBool : 'a t -> bool t
  val toInt : 'a t -> int t
  val toInt32 : 'a t -> Int32.int t
  val toReal : 'a t -> real t
  val toReal32 : 'a t -> Real32.real t
  val convert : 'b kind -> 'a t -> 'b t

  (* As in Real. *)
  val floor : real t -> int t
  val ceil : real t -> int t
  val round : real t -> int t

  include EXP_INTEGER where type whole = int t
  include EXP_MATH where type number = real t

  (* The same for Int32.int and for Real32.real. *)
  structure Wrapping : EXP_INTEGER where type whole = Int32.int t
  structure Single : EXP_MATH where type number = Real32.real t

  (* Any ML function, given the kind of its result. It is called for one element at a time, each in
     its own copy of the refs and ML arrays that it captured, and may read distributed arrays. *)
  val lift : 'r kind -> ('a -> 'r) -> 'a t -> 'r t
  val lift2 : 'r kind -> ('a * 'b -> 'r) -> 'a t * 'b t -> 'r t
  val lift3 : 'r kind -> ('a * 'b * 'c -> 'r) -> 'a t * 'b t * 'c t -> 'r t
  val liftList : 'r kind -> ('a list -> 'r) -> 'a t list -> 'r t
end
