(* Where an array's elements lie. An element's number counts row by row through the array, and its
   position through its piece. *)
signature INTERNAL_GEOMETRY =
sig
  type t
  val ofArray : InternalArray.t -> t
  val size : t -> int
  val owner : t * int -> int

  (* These are of the piece that has those rows. `position` is ~1 if the element is not in it. *)
  val length : t * InternalCut.run -> int
  val position : t * InternalCut.run * int -> int

  (* Elements whose numbers and positions are both consecutive. `whole` is all of a piece, or else
     empty, and `around` is the longest that has an element of the piece. *)
  type stretch = {first : int, count : int}
  val whole : t * InternalCut.run -> stretch
  val around : t * InternalCut.run * int -> stretch

  (* Whether no two neighbours are in one piece. *)
  val isScattered : t -> bool
end

structure InternalGeometry :> INTERNAL_GEOMETRY =
struct
  structure Cut = InternalCut

  (* The array is slabs of rows of `width` elements, and is cut between its rows. *)
  type t = {cut : Cut.t, width : int, slabs : int, slab : int}
  type stretch = {first : int, count : int}

  fun ofArray (array : InternalArray.t) : t =
    let
      val (shape, axis) = (InternalArray.shape array, InternalArray.axis array)
      val cut = InternalArray.cut array
      val width = foldl op* 1 (List.drop (shape, axis + 1))
    in
      {cut = cut, width = width, slabs = foldl op* 1 (List.take (shape, axis)),
       slab = #extent cut * width}
    end

  fun size ({slabs, slab, ...} : t) : int = slabs * slab
  fun length ({slabs, width, ...} : t, rows : Cut.run) : int = slabs * #count rows * width
  fun isScattered ({cut, width, ...} : t) : bool = #cyclic cut andalso width = 1

  (* Division is slow, and mostly not needed. *)
  fun divide (n, 1) = (n, 0)
    | divide (n, by) =
        if n < by then (0, n) else let val times = Int.quot (n, by) in (times, n - times * by) end

  fun owner ({cut, width, slab, ...} : t, number : int) : int =
    Cut.owner (cut, #1 (divide (#2 (divide (number, slab)), width)))

  fun placeIn ({first, step, count} : Cut.run, row) =
    case divide (row - first, step) of
      (place, 0) => if InternalUnsafe.below (place, count) then place else ~1
    | _ => ~1

  fun position ({width, slab, slabs, ...} : t, rows : Cut.run, number : int) : int =
    if width = 1 andalso slabs = 1 then placeIn (rows, number)
    else
      let
        val (slabs, rest) = divide (number, slab)
        val (row, column) = divide (rest, width)
      in
        case placeIn (rows, row) of
          ~1 => ~1
        | place => (slabs * #count rows + place) * width + column
      end

  fun whole (geometry as {cut, width, slabs, ...} : t, rows : Cut.run) : stretch =
    {first = #first rows * width,
     count = if #step rows = 1 andalso (slabs = 1 orelse #parts cut = 1)
             then length (geometry, rows)
             else 0}

  fun around ({width, slab, ...} : t, rows : Cut.run, number : int) : stretch =
    if #step rows = 1
    then {first = number - #2 (divide (number, slab)) + #first rows * width,
          count = #count rows * width}
    else {first = number - #2 (divide (number, width)), count = width}
end
