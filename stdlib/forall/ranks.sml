(* What sets the structures of Forall apart: how they write a point, and their ML collections. *)
signature INTERNAL_FORALL_RANK =
sig
  type 'i each
  val rank : int option
  val toAxes : 'i each -> 'i list
  val fromAxes : 'i list -> 'i each

  (* The number of the element at a point of a shape, row by row. Raises Subscript. *)
  val number : int each * int each -> int
  val loop : InternalCut.run list * (int each -> unit) -> unit
  val lift : 'a Exp.kind -> (int each -> 'a) -> int Exp.t each -> 'a Exp.t

  (* `each f` calls f on the elements, row by row. The other way, a function gives each by its
     number. *)
  type 'a source = {shape : int list, each : ('a -> unit) -> unit}
  type 'a lists
  type 'a plain
  val ofLists : 'a lists -> 'a source
  val ofPlain : 'a plain -> 'a source
  val toLists : int each * (int -> 'a) -> 'a lists
  val toPlain : int each * (int -> 'a) -> 'a plain
end

(* What the ranks have in common. *)
signature INTERNAL_FORALL_SHAPES =
sig
  type 'a source = {shape : int list, each : ('a -> unit) -> unit}

  (* An index, if it is below the extent. Raises Subscript. *)
  val checked : int * int -> int

  (* `within (row, extent, index)` is row * extent + index, for a row of an array that exists. It
     checks the index. *)
  val within : int * int * int -> int

  (* These raise Size. `flat` takes a shape, and the number of elements that `each` gives. *)
  val size : int list -> int
  val commonLength : 'a list list -> int
  val flat : int list * int * (('a -> unit) -> unit) -> 'a source
  val flatArray : int list * 'a array -> 'a source
end

structure InternalForallShapes :> INTERNAL_FORALL_SHAPES =
struct
  type 'a source = {shape : int list, each : ('a -> unit) -> unit}

  fun checked (index : int, extent : int) : int =
    if InternalUnsafe.below (index, extent) then index else raise Subscript

  fun within (row : int, extent : int, index : int) : int =
    (_prim "AddWord" : int * int -> int)
      ((_prim "MulWord" : int * int -> int) (row, extent), checked (index, extent))

  fun size (shape : int list) : int = foldl op* 1 shape handle Overflow => raise Size

  fun commonLength ([] : 'a list list) : int = 0
    | commonLength (first :: others) =
        let val wanted = length first
        in if List.all (fn other => length other = wanted) others then wanted else raise Size
        end

  fun flat (shape : int list, count : int, each : ('a -> unit) -> unit) : 'a source =
    if size shape = count then {shape = shape, each = each} else raise Size

  fun flatArray (shape : int list, array : 'a array) : 'a source =
    flat (shape, Array.length array, fn f => Array.app f array)
end

structure InternalForallRank1 : INTERNAL_FORALL_RANK =
struct
  open InternalForallShapes
  type 'i each = 'i
  type 'a lists = 'a list
  type 'a plain = 'a array

  val rank = SOME 1
  fun toAxes i = [i]
  fun fromAxes axes = hd axes
  fun number (extent, i) = checked (i, extent)
  fun loop (box, body) = InternalParallel.each (hd box, body)
  val lift = Exp.lift

  fun ofLists list = {shape = [length list], each = fn f => app f list}
  fun ofPlain array = flatArray ([Array.length array], array)
  val toLists = List.tabulate
  val toPlain = Array.tabulate
end

structure InternalForallRank2 : INTERNAL_FORALL_RANK =
struct
  open InternalForallShapes
  type 'i each = 'i * 'i
  type 'a lists = 'a list list
  type 'a plain = 'a Array2.array

  val rank = SOME 2
  fun toAxes (i, j) = [i, j]
  fun fromAxes axes = (hd axes, List.nth (axes, 1))
  fun number ((rows, columns), (i, j)) = within (checked (i, rows), columns, j)
  val lift = Exp.lift2

  fun loop (box, body) =
    let val (rows, columns) = fromAxes box
    in InternalParallel.each (rows, fn i => InternalParallel.each (columns, fn j => body (i, j)))
    end

  fun ofLists rows = {shape = [length rows, commonLength rows], each = fn f => app (app f) rows}

  fun ofPlain array =
    {shape = toAxes (Array2.dimensions array), each = fn f => Array2.app Array2.RowMajor f array}

  fun toLists ((rows, columns), element) =
    List.tabulate (rows, fn i => List.tabulate (columns, fn j => element (i * columns + j)))

  fun toPlain ((rows, columns), element) =
    Array2.tabulate Array2.RowMajor (rows, columns, fn (i, j) => element (i * columns + j))
end

structure InternalForallRank3 : INTERNAL_FORALL_RANK =
struct
  open InternalForallShapes
  structure Plane = InternalForallRank2
  type 'i each = 'i * 'i * 'i
  type 'a lists = 'a list list list
  type 'a plain = int each * 'a array

  val rank = SOME 3
  fun toAxes (i, j, k) = [i, j, k]
  fun fromAxes axes = (hd axes, List.nth (axes, 1), List.nth (axes, 2))
  val lift = Exp.lift3

  fun number ((planes, rows, columns), (i, j, k)) =
    within (Plane.number ((planes, rows), (i, j)), columns, k)

  fun loop (box, body) =
    InternalParallel.each (hd box, fn i => Plane.loop (tl box, fn (j, k) => body (i, j, k)))

  fun ofLists planes =
    {shape = [length planes, commonLength planes, commonLength (List.concat planes)],
     each = fn f => app (app (app f)) planes}

  fun ofPlain (shape, array) = flatArray (toAxes shape, array)

  fun toLists ((planes, rows, columns), element) =
    List.tabulate (planes, fn i =>
      Plane.toLists ((rows, columns), fn number => element (i * rows * columns + number)))

  fun toPlain (shape, element) = (shape, Array.tabulate (size (toAxes shape), element))
end

structure InternalForallRankN : INTERNAL_FORALL_RANK =
struct
  open InternalForallShapes
  type 'i each = 'i list
  type 'a lists = int list * 'a list
  type 'a plain = int list * 'a array

  val rank = NONE
  fun toAxes [] = raise Size
    | toAxes axes = axes
  fun fromAxes axes = axes
  val lift = Exp.liftList

  fun number (shape, point) =
    let
      fun add (sofar, extent :: extents, index :: indices) =
            add (within (sofar, extent, index), extents, indices)
        | add (sofar, [], []) = sofar
        | add _ = raise Subscript
    in
      add (0, shape, point)
    end

  fun loop (box, body) =
    let
      fun from (outer, []) = body (rev outer)
        | from (outer, run :: inner) =
            InternalParallel.each (run, fn index => from (index :: outer, inner))
    in
      from ([], box)
    end

  fun ofLists (shape, list) = flat (shape, length list, fn f => app f list)
  val ofPlain = flatArray
  fun toLists (shape, element) = (shape, List.tabulate (size shape, element))
  fun toPlain (shape, element) = (shape, Array.tabulate (size shape, element))
end
