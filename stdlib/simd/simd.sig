(* Complex numbers on every element, made of two reals. *)
signature SIMD_COMPLEX =
sig
  type number
  type t = {re : number, im : number}

  val const : {re : real, im : real} -> t
  val fromReal : number -> t
  val add : t * t -> t
  val subtract : t * t -> t
  val multiply : t * t -> t
  val divide : t * t -> t
  val scale : number * t -> t
  val conjugate : t -> t
  val norm : t -> number                        (* re * re + im * im *)
  val abs : t -> number
end

(* A SIMD machine: a torus of virtual elements, which lie on the cells and all do the same thing,
   each to its own data. The process that made the machine is its control processor. ML's own
   values are that processor's scalars, and all ML code runs there, whichever elements are active.
   Results are the same on any number of cells. *)
signature SIMD =
sig
  (* The first active element, row by row, at which an operation failed. The cause is Div,
     Overflow, Domain, Subscript, or what a lifted function raised. It is raised by the call that
     asked for the operation, and the variable that this call assigns is then unspecified. *)
  exception Fault of {cause : exn, element : int list}

  (* A mistake that types cannot catch. The text says which. *)
  exception Misuse of string

  type machine
  val machine : int list -> machine             (* the extents, or Size; all elements are active *)
  val shape : machine -> int list
  val size : machine -> int

  (* Work is queued until a scalar is wanted of it. This does it now, as a timing needs. *)
  val wait : machine -> unit

  (* ---- Plural values: one on each element. Exp has their operations. ---- *)

  type 'a plural = 'a Exp.t
  type complex = {re : real plural, im : real plural}
  type complex32 = {re : Real32.real plural, im : Real32.real plural}
  type pair = Real32.real plural * Real32.real plural

  (* Scalars become plural, as constants do by themselves. `int` raises Overflow beyond 32 bits. *)
  val int : int -> Int32.int plural
  val bool : bool -> bool plural
  val float : real -> Real32.real plural
  val double : real -> real plural

  (* An element's place along one axis, and among all of them row by row; each from 0. *)
  val coordinate : machine * int -> Int32.int plural
  val position : machine -> Int32.int plural

  (* The value that the element so far along each axis has, round the torus, be it idle or not. *)
  val from : 'a plural * int list -> 'a plural

  structure Complex : SIMD_COMPLEX where type number = real plural
  structure Complex32 : SIMD_COMPLEX where type number = Real32.real plural
  structure Pair :
  sig
    val const : real * real -> pair
    val add : pair * pair -> pair
    val subtract : pair * pair -> pair
    val multiply : pair * pair -> pair
    val divide : pair * pair -> pair
    val scale : Real32.real plural * pair -> pair
    val dot : pair * pair -> Real32.real plural
  end

  (* ---- Variables. A sort says what one holds. ---- *)

  type 'p sort
  val Int : Int32.int plural sort               (* wraps *)
  val Long : int plural sort                    (* ML's int, which raises Overflow *)
  val Bool : bool plural sort
  val Float : Real32.real plural sort
  val Double : real plural sort
  val Complex : complex sort
  val Complex32 : complex32 sort
  val Pair : pair sort

  (* Records: nested pairs, and two functions that give their parts other names. *)
  val both : 'p sort * 'q sort -> ('p * 'q) sort
  val record : ('p -> 'r) * ('r -> 'p) -> 'p sort -> 'r sort

  type 'p var
  val var : machine * 'p sort -> 'p var         (* zero, or false, on all elements *)
  val init : machine * 'p sort * 'p -> 'p var   (* `var`, and then `set` *)

  (* The value stands for what the variable holds now. To use it after the variable has been
     assigned raises Misuse; keep it in another variable, or assign the two together by `zip`. *)
  val get : 'p var -> 'p

  (* Changes the active elements. All of them read before any writes. *)
  val set : 'p var * 'p -> unit

  (* Other names for the same memory: two variables as one, and one field, as in `field #re z`. *)
  val zip : 'p var * 'q var -> ('p * 'q) var
  val field : ('p -> 'a plural) -> 'p var -> 'a plural var

  (* The variable of the element so far along each axis. A write needs both to be active. *)
  val neighbour : 'p var * int list -> 'p var

  (* Values move so far along each axis, to the elements that are active. *)
  val shift : 'p var * int list -> unit

  (* ---- Contexts. A body is always called, even if no element is active in it. ---- *)

  val where' : machine -> bool plural -> (unit -> 'a) -> 'a
  val whereElse : machine -> bool plural -> (unit -> unit) * (unit -> unit) -> unit
  val everywhere : machine -> (unit -> 'a) -> 'a
  val active : machine -> bool plural

  (* Repeats while the test holds on any active element, and leaves the context as it is. *)
  val whileAny : machine -> (unit -> bool plural) -> (unit -> unit) -> unit

  (* Each element is idle from when its own test fails, and the loop ends when all are. The body is
     called once a turn. `break` makes the active elements idle until the loop ends, and `continue`
     until the turn does; both return, since the control processor goes on. *)
  val pluralWhile : machine -> (unit -> bool plural) -> (unit -> unit) -> unit
  val break : machine -> unit
  val continue : machine -> unit

  (* ---- Scalars, from the active elements. ---- *)

  val any : machine * bool plural -> bool
  val all : machine * bool plural -> bool
  val none : machine * bool plural -> bool
  val count : machine * bool plural -> int
  val sum : machine * 'a plural -> 'a
  val min : machine * 'a plural -> 'a           (* of no elements, the type's greatest value *)
  val max : machine * 'a plural -> 'a

  (* ---- Data in and out. Files are CSV, PBM, PGM or .npy: see docs/array-files.md. ---- *)

  exception Format of string

  (* These change the active elements. The function is called for each position in turn. *)
  val tabulate : 'a plural var * (int -> 'a) -> unit
  val load : 'a plural var * string -> unit
  val shapeOfFile : string -> int list

  (* These are of all elements, whatever the context. *)
  val read : machine * 'a plural * int list -> 'a
  val toVector : machine * 'a plural -> 'a vector
  val store : machine * 'a plural * string -> unit

  (* PNG files. The range's ends get the first and last colours; with none, the values' own do. *)
  datatype palette = Grey | Heat | Diverging | Colours of {red : int, green : int, blue : int} list
  val picture : machine * 'a plural * string -> {palette : palette, range : (real * real) option}
                -> unit
  val pictureRgb : machine * ('a plural * 'a plural * 'a plural) * string
                   -> {range : (real * real) option} -> unit

  (* ---- Local arrays: each element has a whole one. ---- *)

  structure Local :
  sig
    type 'p array
    val array : machine * 'p sort * int list -> 'p array
    val extents : 'p array -> int list
    val field : ('p -> 'a plural) -> 'p array -> 'a plural array

    (* At the same indices on all elements, or Subscript; and at each element's own. *)
    val sub : 'p array * int list -> 'p var
    val at : 'p array * Int32.int plural list -> 'p var

    (* Sets all of the array at once. The function is called once, for all indices together. *)
    val fill : 'p array * (Int32.int plural list -> 'p) -> unit

    (* Seen from outside, local arrays of the torus's rank are the blocks of one large array.
       Those of another rank follow each other: the shape is the torus's, and then their own. *)
    val wholeShape : 'p array -> int list
    val tabulate : 'a plural array * (int -> 'a) -> unit
    val load : 'a plural array * string -> unit
    val toVector : 'a plural array -> 'a vector
    val store : 'a plural array * string -> unit
  end
end
