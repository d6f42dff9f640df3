(* The geometry of one segment, triangle or tetrahedron. MESH describes points and elements. *)
signature INTERNAL_SIMPLEX =
sig
  type point = {x : real, y : real, z : real}
  datatype element = Element of {number : int, nodes : int vector, corners : point vector,
                                 centre : point, size : real, gradients : point vector}

  val minus : point * point -> point
  val scale : real * point -> point
  val dot : point * point -> real

  (* x, y or z, for 0, 1 or 2. *)
  val along : point * int -> real

  (* As "(0.5, -1)", with so many coordinates; and one number so. *)
  val show : int -> point -> string
  val showReal : real -> string

  val centre : point vector -> point
  val element : int * int vector * point vector -> element

  (* The area or volume times 2 or 6, and negative if the corners are in clockwise order. *)
  val determinant : point vector -> real

  (* Whether the area or volume is finite, and more than rounding could make of none. *)
  val isSound : point vector -> bool

  (* A rule that is exact for quadratics, with a point for each corner. `share (size, values) i` is
     the integral of a function times corner i's shape function, from its values at `samples`. *)
  val samples : point vector -> point vector
  val share : real * real vector -> int -> real
end

structure InternalSimplex :> INTERNAL_SIMPLEX =
struct
  type point = {x : real, y : real, z : real}
  datatype element = Element of {number : int, nodes : int vector, corners : point vector,
                                 centre : point, size : real, gradients : point vector}

  fun plus (a : point, b : point) : point = {x = #x a + #x b, y = #y a + #y b, z = #z a + #z b}
  fun minus (a : point, b : point) : point = {x = #x a - #x b, y = #y a - #y b, z = #z a - #z b}
  fun scale (factor : real, {x, y, z} : point) : point =
    {x = factor * x, y = factor * y, z = factor * z}
  fun dot (a : point, b : point) : real = #x a * #x b + #y a * #y b + #z a * #z b
  fun cross (a : point, b : point) : point =
    {x = #y a * #z b - #z a * #y b, y = #z a * #x b - #x a * #z b, z = #x a * #y b - #y a * #x b}

  fun along ({x, y, z} : point, axis : int) : real =
    if axis = 0 then x else if axis = 1 then y else z

  fun showReal (x : real) : string = Format.format "%g" [Format.REAL (x + 0.0)]

  fun show (dimension : int) (point : point) : string =
    let val coordinates = List.tabulate (dimension, fn axis => showReal (along (point, axis)))
    in "(" ^ String.concatWith ", " coordinates ^ ")" end

  fun centre (corners : point vector) : point =
    scale (1.0 / real (Vector.length corners),
           Vector.foldl plus {x = 0.0, y = 0.0, z = 0.0} corners)

  (* The edges from the first corner. A triangle's third is the normal of its plane. *)
  fun edges corners =
    let fun edge i = minus (Vector.sub (corners, i), Vector.sub (corners, 0))
    in
      (edge 1, edge 2, if Vector.length corners = 4 then edge 3 else {x = 0.0, y = 0.0, z = 1.0})
    end

  fun determinant (corners : point vector) : real =
    let val (u, v, w) = edges corners
    in dot (u, cross (v, w)) end

  fun isSound (corners : point vector) : bool =
    let
      val (u, v, w) = edges corners
      fun extent ({x, y, z} : point) = abs x + abs y + abs z
    in
      abs (dot (u, cross (v, w))) > 1E~14 * extent u * extent v * extent w
    end

  fun element (number : int, nodes : int vector, corners : point vector) : element =
    let
      val (u, v, w) = edges corners
      val determinant = dot (u, cross (v, w))
      val inverse = 1.0 / determinant
      val (second, third) = (scale (inverse, cross (v, w)), scale (inverse, cross (w, u)))
      val (size, gradients) =
        if Vector.length corners = 3 then
          (abs determinant / 2.0, #[scale (~1.0, plus (second, third)), second, third])
        else
          let val fourth = scale (inverse, cross (u, v))
          in
            (abs determinant / 6.0,
             #[scale (~1.0, plus (plus (second, third), fourth)), second, third, fourth])
          end
    in
      Element {number = number, nodes = nodes, corners = corners, centre = centre corners,
               size = size, gradients = gradients}
    end

  (* How far a sample lies along the way from the centre to its corner. *)
  fun reach count = 1.0 / Math.sqrt (real (count + 1))

  fun samples (corners : point vector) : point vector =
    let val (middle, reach) = (centre corners, reach (Vector.length corners))
    in Vector.map (fn corner => plus (middle, scale (reach, minus (corner, middle)))) corners end

  fun share (size : real, values : real vector) : int -> real =
    let
      val count = Vector.length values
      val (mean, reach) = (Vector.foldl op + 0.0 values / real count, reach count)
      val weight = size / real count
    in
      fn corner => weight * (mean + reach * (Vector.sub (values, corner) - mean))
    end
end
