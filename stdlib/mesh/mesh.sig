(* Meshes of triangles in a plane, or of tetrahedra. They are immutable. Nodes and elements are
   numbered from 0; what makes no sense raises FiniteElement.Invalid. *)
signature MESH =
sig
  type t
  type point = {x : real, y : real, z : real}

  (* The text begins with the file and the line, as in "plate.msh:12: there is no node 99". *)
  exception Malformed of string

  (* Reads Gmsh's ASCII format 2.2 or 4.1. The elements are the file's tetrahedra or, if it has
     none, its triangles. Nodes keep their order, but those of no element are left out. Raises
     Malformed, or IO.Io. *)
  val read : string -> t

  (* Writes format 2.2, groups included. *)
  val write : string * t -> unit

  (* A grid from the origin, of two triangles to a square or six tetrahedra to a cube. Its sides are
     the groups "left" and "right" (x), "bottom" and "top" (y), and "back" and "front" (z). *)
  val rectangle : {size : real * real, divisions : int * int} -> t
  val box : {size : real * real * real, divisions : int * int * int} -> t

  (* An element lists the numbers of its three or four nodes, in any order. *)
  val make : {nodes : point list, elements : int list list} -> t

  (* Moves every node. *)
  val transform : (point -> point) -> t -> t

  (* 2 or 3. *)
  val dimension : t -> int

  val nodeCount : t -> int
  val node : t * int -> point

  (* `size` is the area or volume. Each corner has a linear shape function, which is 1 there and 0
     at the other corners, and whose gradient is given. *)
  datatype element = Element of {number : int, nodes : int vector, corners : point vector,
                                 centre : point, size : real, gradients : point vector}
  val elementCount : t -> int
  val element : t * int -> element

  (* The scalar product, as of two gradients. *)
  val dot : point * point -> real

  (* For each corner, the integral over the element of the function times that corner's shape
     function. Exact if the function is linear. *)
  val integrals : element * (point -> real) -> real vector

  (* The names of the physical groups, in order. One that Gmsh knows only by number is called
     "point 7", "curve 7", "surface 7" or "volume 7". *)
  val groups : t -> string list

  (* Part of a mesh. `Boundary` includes the rims of holes. `Where test` has the nodes that pass the
     test, inner ones too; the facets of the boundary whose corners all pass; and the elements whose
     centres pass. A place that has nothing of what is asked for raises Invalid. *)
  datatype place = Boundary | Group of string | Where of point -> bool

  (* The nodes of a place, in order. *)
  val nodes : t * place -> int vector

  (* The edges of a place in 2D, or its faces in 3D. `size` is the length or area, and `normal` has
     length 1 and points out of the mesh. *)
  type facet = {nodes : int vector, corners : point vector, size : real, normal : point}
  val facets : t * place -> facet vector

  (* `within (mesh, place)` looks the place up, and gives a quick test for its elements. Those of
     `Boundary` have a facet on it. *)
  val within : t * place -> element -> bool
end
