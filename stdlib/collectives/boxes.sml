(* Boxes of indices, and the cells that hold them. *)
signature INTERNAL_BOXES =
sig
  type t = InternalCut.run list

  val whole : int list -> t
  val extents : t -> int list

  (* The boxes that are some positions of a shape, counted row by row, each with its first one. *)
  val ofRun : int list * {first : int, count : int} -> (int * t) list

  (* Cuts so many positions into runs of at most `size`. *)
  val eachRun : {count : int, size : int} -> ({first : int, count : int} -> unit) -> unit

  (* What each cell has of a box of an array: which of the box's points, and where in its piece. *)
  val shares : InternalArray.t * t -> {cell : int, points : t, elements : t} list

  (* The view of the calling cell's piece. *)
  val piece : InternalArray.t -> InternalMoves.view

  (* Whether each piece is one run of the array's positions. *)
  val isInRuns : InternalArray.t -> bool

  (* Whether the array has an element at each point of the domain. *)
  val covers : InternalArray.t * InternalEngine.domain -> bool

  (* The indices of each process of a domain that has this rank, as terms. *)
  val indices : int -> InternalTerm.t list

  (* The same, counted from the domain's corner. *)
  val relative : InternalEngine.domain -> InternalTerm.t list

  (* Whether some terms are the process's own indices. *)
  val areOwn : InternalTerm.t list -> bool
  val unmarked : InternalTerm.t -> InternalTerm.node
end

structure InternalBoxes :> INTERNAL_BOXES =
struct
  structure Axes = InternalAxes
  structure Cut = InternalCut
  structure Moves = InternalMoves
  structure Term = InternalTerm

  val replace = Axes.replace

  type t = Cut.run list

  fun span (first, count) : Cut.run = {first = first, step = 1, count = count}
  fun whole (shape : int list) : t = map (fn extent => span (0, extent)) shape
  fun extents (box : t) : int list = map #count box

  fun ofRun (_ : int list, {count = 0, ...} : {first : int, count : int}) : (int * t) list = []
    | ofRun ([], _) = [(0, [])]
    | ofRun (shape as _ :: inner, {first, count}) =
        let
          val width = Axes.product inner
          val (row, column) = (first div width, first mod width)
          fun after taken = ofRun (shape, {first = first + taken, count = count - taken})
          fun inRow (position, box) = (row * width + position, span (row, 1) :: box)
          val ragged = Int.min (count, width - column)
        in
          if ragged < width
          then map inRow (ofRun (inner, {first = column, count = ragged})) @ after ragged
          else (first, span (row, count div width) :: whole inner)
               :: after (count - count mod width)
        end

  fun eachRun {count : int, size : int} (visit : {first : int, count : int} -> unit) : unit =
    let
      fun from first =
        if first >= count then ()
        else (visit {first = first, count = Int.min (size, count - first)}; from (first + size))
    in
      from 0
    end

  fun dealtRuns ({parts, ...} : Cut.t, {first, step, count} : Cut.run) =
    let
      val period = parts div Axes.commonDivisor (step, parts)
      fun share point =
        let val (index, many) = (first + point * step, (count - point + period - 1) div period)
        in
          (index mod parts, {first = point, step = period, count = many},
           {first = index div parts, step = step * period div parts, count = many})
        end
    in
      List.tabulate (Int.min (period, count), share)
    end

  fun spreadRuns (cut : Cut.t, {first, step, count} : Cut.run) =
    let
      fun from point =
        if point >= count then []
        else
          let
            val index = first + point * step
            val cell = Cut.owner (cut, index)
            val rows = Cut.part (cut, cell)
            val row = index - #first rows
            val many = Int.min (count - point, (#count rows - 1 - row) div step + 1)
          in
            (cell, span (point, many), {first = row, step = step, count = many})
            :: from (point + many)
          end
    in
      from 0
    end

  fun shares (array : InternalArray.t, box : t) : {cell : int, points : t, elements : t} list =
    let
      val (axis, cut) = (InternalArray.axis array, InternalArray.cut array)
      fun share (cell, points, elements) =
        {cell = cell, points = replace (whole (extents box), axis, points),
         elements = replace (box, axis, elements)}
    in
      if Axes.product (extents box) = 0 then []
      else map share ((if #cyclic cut then dealtRuns else spreadRuns) (cut, List.nth (box, axis)))
    end

  fun piece (array : InternalArray.t) : Moves.view =
    let val {rows, data, ...} = valOf (InternalArray.piece array)
    in
      Moves.dense ((data, 0),
                   replace (InternalArray.shape array, InternalArray.axis array, #count rows))
    end

  fun isInRuns (array : InternalArray.t) : bool =
    let val {parts, cyclic, ...} = InternalArray.cut array
        val outer = List.take (InternalArray.shape array, InternalArray.axis array)
    in parts = 1 orelse not cyclic andalso Axes.product outer = 1
    end

  fun covers (array : InternalArray.t, domain : InternalEngine.domain) : bool =
    let fun spans (extent, {first, count}) = first >= 0 andalso count <= extent - first
    in
      length domain = length (InternalArray.shape array) andalso
      (ListPair.all spans (InternalArray.shape array, domain) orelse
       List.exists (fn {count, ...} => count = 0) domain)
    end

  fun indices (rank : int) : Term.t list = List.tabulate (rank, Term.make o Term.Index)

  fun relative (domain : InternalEngine.domain) : Term.t list =
    let
      fun back (index, {first = 0, count = _}) = index
        | back (index, {first, ...}) =
            Term.apply (InternalOperator.Subtract, [index, Term.int first])
    in
      ListPair.map back (indices (length domain), domain)
    end

  fun unmarked (term : Term.t) : Term.node =
    case Term.node term of
      Term.Marked (_, marked) => unmarked marked
    | node => node

  fun areOwn (terms : Term.t list) : bool =
    let
      fun from (_, []) = true
        | from (axis, term :: rest) =
            case unmarked term of
              Term.Index own => own = axis andalso from (axis + 1, rest)
            | _ => false
    in
      from (0, terms)
    end
end
