(* The product of a matrix and a vector, where a solver spends most of its time. *)
signature INTERNAL_PRODUCT =
sig
  (* `multiply (matrix, x, y) patch` stores that patch's rows of matrix * x in y. To save reading
     it, a diagonal of width 1 is taken to be 1: so it must be, in each row that is wanted and whose
     x is not 0. *)
  val multiply : InternalMatrix.t * real array * real array -> int -> unit
end

(* `overComponents` and `sum` go through 0 .. width - 1. They are written out for the usual widths,
   so that each gets loops of its own with nothing left to decide. *)
functor InternalProductOf (val width : InternalMatrix.t -> int
                           val overComponents : int * (int -> unit) -> unit
                           val sum : int * (int -> real) -> real) : INTERNAL_PRODUCT =
struct
  structure Flat = InternalFlat
  structure Matrix = InternalMatrix
  open InternalDense
  infix 6 ++
  infix 7 **

  fun multiply (matrix as {diagonal, inner, outer, ...} : Matrix.t, x : real array, y : real array)
               (patch : int) : unit =
    let
      val width = width matrix
      fun unknown (node, a) = node ** width ++ a

      (* Row a of a block, or with the strides swapped of its mirror image, times a node's x. *)
      fun product (values, entry, node) (a, rowStride, columnStride) =
        sum (width, fn b =>
          get (values, entry ** (width * width) ++ (a * rowStride + b * columnStride))
          * get (x, unknown (node, b)))
      fun sweep ({patchStarts, pairs, values, ...} : Matrix.entries) visit =
        Flat.for (Flat.span (patchStarts, patch)) (fn entry =>
          let val pair = item (pairs, entry)
          in visit (values, entry, Matrix.row pair, Matrix.column pair) end)
    in
      Flat.for (Flat.span (#patches matrix, patch)) (fn node =>
        if width = 1 then set (y, node, get (x, node))
        else
          overComponents (width, fn a =>
            set (y, unknown (node, a), product (diagonal, node, node) (a, width, 1))));
      sweep inner (fn (values, entry, row, column) =>
        overComponents (width, fn a =>
          let
            val toRow = product (values, entry, column) (a, width, 1)
            val toColumn = product (values, entry, row) (a, 1, width)
          in
            add (y, unknown (row, a), toRow);
            add (y, unknown (column, a), toColumn)
          end));
      sweep outer (fn (values, entry, row, column) =>
        overComponents (width, fn a =>
          add (y, unknown (row, a), product (values, entry, column) (a, width, 1))))
    end
end

structure InternalProduct :> INTERNAL_PRODUCT =
struct
  structure Ones =
    InternalProductOf (fun width _ = 1
                       fun overComponents (_, visit) = visit 0
                       fun sum (_, term) = term 0)
  structure Twos =
    InternalProductOf (fun width _ = 2
                       fun overComponents (_, visit) = (visit 0; visit 1)
                       fun sum (_, term) = term 0 + term 1 : real)
  structure Threes =
    InternalProductOf (fun width _ = 3
                       fun overComponents (_, visit) = (visit 0; visit 1; visit 2)
                       fun sum (_, term) = term 0 + term 1 + term 2 : real)
  structure Any =
    InternalProductOf (fun width (matrix : InternalMatrix.t) = #width matrix
                       fun overComponents (width, visit) = InternalFlat.for (0, width) visit
                       fun sum (width, term) = InternalFlat.sum (0, width) term)

  fun multiply (operands as ({width, ...}, _, _) : InternalMatrix.t * real array * real array)
               (patch : int) : unit =
    case width of
      1 => Ones.multiply operands patch
    | 2 => Twos.multiply operands patch
    | 3 => Threes.multiply operands patch
    | _ => Any.multiply operands patch
end
