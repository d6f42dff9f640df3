(* Distributed arrays, and the two FORALLs of Modula-2*. There is one structure for each rank:

     structure   'i each        'a lists             'a plain
     Forall      'i             'a list              'a Array.array
     Forall2     'i * 'i        'a list list         'a Array2.array
     Forall3     'i * 'i * 'i   'a list list list    int each * 'a Array.array
     ForallN     'i list        int each * 'a list   int each * 'a Array.array

   They share their statements, operators and exceptions, so one forall can use arrays of any ranks.
   Results never depend on layouts or on the number of cells. An index outside an array raises
   Subscript, and a shape that is negative, ragged or too large raises Size. *)
signature FORALL =
sig
  include FORALL_STATEMENTS

  (* One for each axis. *)
  type 'i each

  (* The first index and the last. It is empty if the last is less. *)
  type range = int * int
  type index = int Exp.t

  (* Arrays *)

  (* A name for elements that stay on their cells: every process that holds it has the same ones.
     They are indexed from 0, and freed when no process holds the name. *)
  type 'a array

  (* An array is cut along its first axis that is not Local: into one block for each cell, or dealt
     out like cards. Axes are Spread unless said, so arrays of one shape are aligned. *)
  datatype layout = Spread | Cyclic | Local

  (* Of that shape, with every element the same: `array (n, 0.0)`, `array (n, Exp.int k)`. *)
  val array : int each * 'a Exp.t -> 'a array

  (* Each element from its indices: by an expression, or by an ML function as in `parallel`. *)
  val compute : int each -> (index each -> 'a Exp.t) -> 'a array
  val tabulate : 'a Exp.kind -> int each -> (int each -> 'a) -> 'a array

  (* All zeros, or false: with that layout, or with the shape and layout of another array. *)
  val zeros : 'a Exp.kind -> int each * layout each -> 'a array
  val like : 'a Exp.kind -> 'b array -> 'a array

  (* New arrays with the same elements: laid out alike, or as given. *)
  val copy : 'a array -> 'a array
  val arrange : 'a array * layout each -> 'a array

  (* In bulk, from and to the caller's own lists and arrays. Flat ones go row by row. *)
  type 'a lists
  type 'a plain
  val fromList : 'a Exp.kind -> 'a lists -> 'a array
  val toList : 'a array -> 'a lists
  val fromArray : 'a Exp.kind -> 'a plain -> 'a array
  val toArray : 'a array -> 'a plain

  (* `indices` are the ranges of all its elements. `same` says if two names are of one array. *)
  val kind : 'a array -> 'a Exp.kind
  val shape : 'a array -> int each
  val indices : 'a array -> range each
  val same : 'a array * 'a array -> bool

  (* For any process. In a forall, those of other cells' elements are batched. Elsewhere each of
     those is a round trip, and a read sees every write that was complete before it. *)
  val sub : 'a array * int each -> 'a
  val update : 'a array * int each * 'a -> unit

  (* FORALL IN PARALLEL *)

  (* Runs the body for each point, in any order, and each in its own copy of the refs and ML arrays
     that it captured. A body sees its own writes; all are complete when the outermost forall ends.
     It may nest and recurse. An exception stops the other bodies, and is raised here. *)
  val parallel : range each -> (int each -> unit) -> unit

  (* The same, with each body on the cell where the array has the element of its indices. *)
  val parallelOn : 'a array -> range each -> (int each -> unit) -> unit

  (* FORALL IN SYNC *)

  (* Runs the statement in lock-step, with one process for each point. It raises the first fault:
     Subscript, Div, Overflow, Domain, Conflict, or what a closure raised. The arrays that the
     statement assigns then hold unspecified values. *)
  val sync : range each -> (index each -> statement) -> unit

  (* Within a statement: each process becomes one for each point. *)
  val forall : range each -> (index each -> statement) -> statement

  (* All processes read, and then all write. *)
  val assign : 'a array * index each * 'a Exp.t -> statement

  (* The element, as an expression. *)
  val at : 'a array * index each -> 'a Exp.t

  (* Any ML function of the indices, as an expression. It sees the arrays as its statement does. *)
  val call : 'a Exp.kind -> (int each -> 'a) -> index each -> 'a Exp.t

  (* One synchronous assignment to every element. *)
  val fill : 'a array -> (index each -> 'a Exp.t) -> unit

  (* Reductions and scans *)

  (* A value for each point of a box, row by row, which is computed only as it is used. *)
  type 'a values
  val elements : 'a array -> 'a values
  val over : range each -> (index each -> 'a Exp.t) -> 'a values

  (* Only the points where the test holds count, and no other's value is computed. *)
  val masked : 'a values * (index each -> bool Exp.t) -> 'a values

  (* A segment begins at the first point, and wherever the test holds, masked or not. *)
  val segmented : 'a values * (index each -> bool Exp.t) -> 'a values

  (* Sum and Product are of numbers, and And, Or and Xor of bools and integers: else Domain is
     raised. Min and Max pass over NaNs. `combine` is associative, and need not commute. *)
  datatype 'a operator =
      Sum | Product | Min | Max | And | Or | Xor
    | Monoid of {identity : 'a, combine : 'a * 'a -> 'a}

  (* This is Forall.array. *)
  type 'a line

  (* One result for all the values, or one for each segment. *)
  val reduce : 'a operator -> 'a values -> 'a
  val reduceSegments : 'a operator -> 'a values -> 'a line
  val sum : 'a array -> 'a

  (* These give an array of the box's shape. Each point gets the result for the values of its
     segment up to its own, or before its own; or the number of those before its own. *)
  val scan : 'a operator -> 'a values -> 'a array
  val scanBefore : 'a operator -> 'a values -> 'a array
  val enumerate : 'a values -> int array

  (* As `scan`, into the elements that have the points' indices. The values may come from them. *)
  val scanInto : 'a array -> 'a operator -> 'a values -> unit

  (* The number of points that count, and their values. *)
  val count : 'a values -> int
  val pack : 'a values -> 'a line

  (* The first point with the least or the greatest value, if any counts and is not a NaN. *)
  val least : 'a values -> (int each * 'a) option
  val greatest : 'a values -> (int each * 'a) option

  (* Files: CSV, PBM, PGM and .npy, and pictures in PNG. A point that is masked out is zero. *)

  exception Format of string
  datatype palette = Grey | Heat | Diverging | Colours of {red : int, green : int, blue : int} list

  (* What suits a file's values, its shape, and the names in a table's header. *)
  datatype content = Bools | Int32s | Ints | Real32s | Reals
  val inspect : string -> {content : content, shape : int list, names : string list}

  (* Into a new array, or one of the file's shape. Axes of extent 1 are dropped or added to fit. *)
  val load : 'a Exp.kind -> string -> 'a array
  val loadInto : 'a array * string -> unit

  (* In the format of the path's ending; or as CSV, on standard output. *)
  val store : string * 'a values -> unit
  val printTable : 'a values -> unit

  (* The palette spans the range, or else the values from the least to the greatest. *)
  val picture : string * {palette : palette, range : (real * real) option} * 'a values -> unit

  (* The three must be over the same box, or Size is raised. *)
  val pictureRgb : string * {range : (real * real) option}
                   * {red : 'a values, green : 'a values, blue : 'a values} -> unit
end
