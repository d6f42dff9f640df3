structure InternalMesh :> MESH where type t = InternalMeshData.t
                               where type element = InternalSimplex.element
                               where type place = InternalPlaces.place =
struct
  open InternalSimplex InternalMeshData InternalPlaces InternalGenerate InternalGmsh

  exception Malformed = InternalScanner.Malformed

  fun dimension (mesh : t) : int = #dimension mesh

  fun transform (move : point -> point) (mesh : t) : t = moved (mesh, fn i => move (node (mesh, i)))

  fun integrals (Element {corners, size, ...}, f : point -> real) : real vector =
    Vector.tabulate (Vector.length corners, share (size, Vector.map f (samples corners)))
end
