(* Rectangles of nodes. Nodes that are in no grid count as one row. *)
signature INTERNAL_CELLULAR_RECTANGLE =
sig
  type t = {row : int, col : int, rows : int, cols : int}

  val ofSize : int * int -> t
  val area : t -> int
  val moved : t * (int * int) -> t
  val overlap : t * t -> t option
  val contains : t * t -> bool

  (* Cuts a rectangle into pieces, each wholly inside or outside each of the others. *)
  val regions : t * t list -> t list

  (* For each of its rows, the numbers `first, stop` of its nodes in a grid of that width. *)
  val appRows : t * int -> (int * int -> unit) -> unit
end

structure InternalCellularRectangle :> INTERNAL_CELLULAR_RECTANGLE =
struct
  type t = {row : int, col : int, rows : int, cols : int}

  fun ofSize (rows : int, cols : int) : t = {row = 0, col = 0, rows = rows, cols = cols}
  fun area ({rows, cols, ...} : t) : int = rows * cols

  fun moved ({row, col, rows, cols} : t, (down : int, right : int)) : t =
    {row = row + down, col = col + right, rows = rows, cols = cols}

  fun overlap (a : t, b : t) : t option =
    let
      val (row, col) = (Int.max (#row a, #row b), Int.max (#col a, #col b))
      val rows = Int.min (#row a + #rows a, #row b + #rows b) - row
      val cols = Int.min (#col a + #cols a, #col b + #cols b) - col
    in
      if rows > 0 andalso cols > 0 then SOME {row = row, col = col, rows = rows, cols = cols}
      else NONE
    end

  fun contains (outer : t, inner : t) : bool = overlap (outer, inner) = SOME inner

  (* The spans into which the ends of the others cut one. *)
  fun spans ((first, count), others) =
    let
      fun nearest (cut, best) = if cut > first andalso cut < best then cut else best
      val stop = foldl (fn ((at, n), best) => nearest (at, nearest (at + n, best)))
                       (first + count) others
    in
      if count <= 0 then []
      else (first, stop - first) :: spans ((stop, first + count - stop), others)
    end

  fun regions (whole : t, others : t list) : t list =
    let
      fun along axis = spans (axis whole, map axis others)
      val across = along (fn {col, cols, ...} : t => (col, cols))
      fun band (row, rows) =
        map (fn (col, cols) => {row = row, col = col, rows = rows, cols = cols}) across
    in
      List.concat (map band (along (fn {row, rows, ...} : t => (row, rows))))
    end

  fun appRows ({row, col, rows, cols} : t, width : int) (visit : int * int -> unit) : unit =
    InternalFlat.for (row, row + rows) (fn r => visit (r * width + col, r * width + col + cols))
end
