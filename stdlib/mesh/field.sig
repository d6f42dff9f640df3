(* Values on a mesh, each of the same number of components. A field has either a value at each node,
   and is linear within each element, or one value for each element. *)
signature FIELD =
sig
  type t
  type mesh
  type point
  type element

  val atNodes : mesh * (int * point -> real list) -> t
  val inElements : mesh * (element -> real list) -> t
  val map : (real list -> real list) -> t -> t

  val mesh : t -> mesh
  val components : t -> int

  (* The value of one node or element; and one component of all their values. *)
  val sub : t * int -> real list
  val component : t * int -> real vector

  (* The value at a point, or NONE outside the mesh. `at field` builds an index, so keep that
     function for many points. *)
  val at : t -> point -> real list option

  (* Of a field at nodes, in each element: the first component's derivatives by x, y and (in 3D) z,
     then the second's, and so on. *)
  val gradient : t -> t

  (* A field at nodes from one in elements: the mean of those round each node, by their sizes. *)
  val smooth : t -> t

  (* Over the whole mesh. *)
  val integral : t -> real list

  (* The same values, on the mesh whose nodes are moved by `scale` times the displacement `by`. *)
  val deform : {by : t, scale : real} -> t -> t

  (* Writes fields of one mesh, under different names, for ParaView. Two components are written as a
     vector of three. *)
  val writeVtu : string * (string * t) list -> unit

  (* `writeSvg (path, title, field)` draws a field on triangles, or its length if it has several
     components. Where it is not finite, the picture is blank. *)
  val writeSvg : string * string * t -> unit
end
