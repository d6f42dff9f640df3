(* Finds the element that holds a point, by a tree of bounding boxes. *)
signature INTERNAL_LOCATOR =
sig
  (* Applied to a mesh, it builds the tree. The reals are the corners' shape functions there. *)
  val locate : InternalMeshData.t -> InternalSimplex.point
               -> (InternalSimplex.element * real vector) option
end

structure InternalLocator :> INTERNAL_LOCATOR =
struct
  structure Data = InternalMeshData
  structure Simplex = InternalSimplex
  structure Clusters = InternalClusters

  type box = {low : Simplex.point, high : Simplex.point}
  datatype tree = Leaf of box * int vector | Fork of box * tree * tree

  (* By this fraction of an element, a point may lie outside it. Gmsh's nodes are that inexact. *)
  val slack = 1E~9

  fun boxOf (Leaf (box, _)) = box
    | boxOf (Fork (box, _, _)) = box

  fun join (one : box, other : box) : box =
    let
      fun each pick (a : Simplex.point, b : Simplex.point) =
        {x = pick (#x a, #x b), y = pick (#y a, #y b), z = pick (#z a, #z b)}
    in
      {low = each Real.min (#low one, #low other), high = each Real.max (#high one, #high other)}
    end

  fun bound (mesh, elements) =
    let
      fun single point = {low = point, high = point}
      fun extend (element, box) =
        Vector.foldl (fn (corner, box) => join (single corner, box)) box
                     (Data.cornersOf (mesh, element))
      val first = Vector.sub (Data.cornersOf (mesh, Vector.sub (elements, 0)), 0)
    in
      Vector.foldl extend (single first) elements
    end

  fun locate (mesh : Data.t) : Simplex.point -> (Simplex.element * real vector) option =
    let
      val centres =
        Data.flatten (Data.elementCount mesh, fn i => Simplex.centre (Data.cornersOf (mesh, i)))
      val {order, tree} = Clusters.divide {coordinates = centres, most = 32}
      fun boxed (Clusters.Leaf (first, stop)) =
            let val elements = Vector.tabulate (stop - first, fn i => Array.sub (order, first + i))
            in Leaf (bound (mesh, elements), elements) end
        | boxed (Clusters.Fork (left, right)) =
            let val (left, right) = (boxed left, boxed right)
            in Fork (join (boxOf left, boxOf right), left, right) end
      val root = boxed tree

      fun holds point ({low, high} : box) =
        InternalFlat.all (0, #dimension mesh) (fn axis =>
          let
            val (low, high) = (Simplex.along (low, axis), Simplex.along (high, axis))
            val (x, margin) = (Simplex.along (point, axis), slack * (high - low))
          in
            low - margin <= x andalso x <= high + margin
          end)
      fun try point (number, NONE) =
            let
              val element as Simplex.Element {centre, gradients, ...} = Data.element (mesh, number)
              val atCentre = 1.0 / real (Vector.length gradients)
              val offset = Simplex.minus (point, centre)
              val shapes = Vector.map (fn slope => atCentre + Simplex.dot (slope, offset)) gradients
            in
              if Vector.all (fn shape => shape >= ~slack) shapes then SOME (element, shapes)
              else NONE
            end
        | try _ (_, found) = found
      fun search (point, tree) =
        if not (holds point (boxOf tree)) then NONE
        else
          case tree of
            Leaf (_, elements) => Vector.foldl (try point) NONE elements
          | Fork (_, left, right) =>
              (case search (point, left) of NONE => search (point, right) | found => found)
    in
      fn point => search (point, root)
    end
end
