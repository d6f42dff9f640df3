(* Lists with one item for each axis, the outermost first. *)
signature INTERNAL_AXES =
sig
  val mapi : (int * 'a -> 'b) -> 'a list -> 'b list
  val replace : 'a list * int * 'a -> 'a list

  (* Of extents: the number of elements, and the distances between neighbours row by row. *)
  val product : int list -> int
  val strides : int list -> int list

  val commonDivisor : int * int -> int

  val whole : int list -> InternalStatement.range list
end

structure InternalAxes :> INTERNAL_AXES =
struct
  fun mapi (f : int * 'a -> 'b) (items : 'a list) : 'b list =
    let
      fun from (_, []) = []
        | from (axis, item :: rest) = f (axis, item) :: from (axis + 1, rest)
    in
      from (0, items)
    end

  fun replace (items : 'a list, axis : int, new : 'a) : 'a list =
    mapi (fn (k, item) => if k = axis then new else item) items

  fun product (extents : int list) : int = foldl op* 1 extents

  fun strides (extents : int list) : int list =
    tl (foldr (fn (extent, later) => extent * hd later :: later) [1] extents)

  fun commonDivisor (one : int, 0 : int) : int = one
    | commonDivisor (one, other) = commonDivisor (other, one mod other)

  fun whole (extents : int list) : InternalStatement.range list =
    map (fn extent => {first = 0, count = extent}) extents
end
