(* Divides a mesh among ranks. Its nodes are first gathered into patches: compact, connected sets of
   a few hundred, which depend on the mesh and the equation alone. METIS deals out whole patches.
   Every sum of the solver is taken within a patch and then over the patches in order, which is why
   a solution has the same bits on any number of ranks. *)
signature INTERNAL_LAYOUT =
sig
  (* What one rank has. Its `mesh` is the elements that touch its own nodes, and numbers the nodes
     by their slots in the plan. `nodes` and `elements` give their numbers in the whole mesh. Its
     patch i is patches[i] of all, and has the slots from starts[i] up to starts[i + 1]. *)
  type piece = {plan : Ghosts.plan, mesh : InternalMeshData.t, nodes : int vector,
                elements : int vector, patches : int vector, starts : int vector,
                ghostPatches : int vector}

  (* `parts` is told how many patches there are. `home` gives a node's rank and slot. *)
  val divide : {mesh : InternalMeshData.t, patchSize : int, parts : int -> int}
               -> {pieces : piece list, home : int -> int * int}
end

structure InternalLayout :> INTERNAL_LAYOUT =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Clusters = InternalClusters

  type piece = {plan : Ghosts.plan, mesh : Data.t, nodes : int vector, elements : int vector,
                patches : int vector, starts : int vector, ghostPatches : int vector}

  fun appPairs ({dimension, corners, ...} : Data.t, element) visit =
    let val stop = (dimension + 1) * (element + 1)
    in
      Flat.for ((dimension + 1) * element, stop) (fn i =>
        Flat.for (i + 1, stop) (fn j => visit (Vector.sub (corners, i), Vector.sub (corners, j))))
    end

  (* The patch of each node, and the nodes of each patch. A cluster may span a gap or a crack, so
     each connected part of one is a patch. *)
  fun findPatches (mesh : Data.t, patchSize) =
    let
      val {order, tree} = Clusters.divide {coordinates = #coordinates mesh, most = patchSize}
      val labels = Array.array (Data.nodeCount mesh, 0)
      fun label (Clusters.Leaf (first, stop)) =
            Flat.for (first, stop) (fn i => Array.update (labels, Array.sub (order, i), first))
        | label (Clusters.Fork (left, right)) = (label left; label right)

      val parents = Array.tabulate (Data.nodeCount mesh, fn node => node)
      fun root node =
        let val parent = Array.sub (parents, node)
            val above = Array.sub (parents, parent)
        in if parent = above then parent else (Array.update (parents, node, above); root above) end
      fun connect (one, other) =
        if Array.sub (labels, one) <> Array.sub (labels, other) then ()
        else
          let val (one, other) = (root one, root other)
          in Array.update (parents, Int.max (one, other), Int.min (one, other)) end

      (* A cluster's nodes ascend, so a root comes before the rest of its set. *)
      fun number (node, count) =
        if root node = node then (Array.update (labels, node, count); count + 1)
        else (Array.update (labels, node, Array.sub (labels, root node)); count)

      val () = label tree
      val () = Flat.for (0, Data.elementCount mesh) (fn element => appPairs (mesh, element) connect)
      val count = Array.foldl number 0 order
      val patchOf = Flat.freeze labels
    in
      (patchOf, Flat.classes (count, patchOf))
    end

  fun divide {mesh as {dimension, corners, ...} : Data.t, patchSize : int, parts : int -> int} =
    let
      val (patchOf, {starts, items = nodeAt}) = findPatches (mesh, patchSize)
      val patchCount = Vector.length starts - 1
      val parts = parts patchCount
      fun patch node = Vector.sub (patchOf, node)
      fun sizeOf patch = Vector.sub (starts, patch + 1) - Vector.sub (starts, patch)

      (* An element lies within one patch, or else in a last row, of those that join several. *)
      fun rowOf element =
        let
          val first = (dimension + 1) * element
          val own = patch (Vector.sub (corners, first))
          fun isOwn i = patch (Vector.sub (corners, i)) = own
        in
          if Flat.all (first + 1, first + dimension + 1) isOwn then own else patchCount
        end
      val elements = Flat.classes (patchCount + 1, Vector.tabulate (Data.elementCount mesh, rowOf))
      fun links visit = Flat.appRow (elements, patchCount) (fn each => appPairs (mesh, each) visit)

      fun edges report = links (fn (one, other) => report (patch one, patch other, 1))
      val partOf =
        if parts = 1 then Vector.tabulate (patchCount, fn _ => 0)
        else Partition.split {graph = Partition.graph {vertices = patchCount, edges = edges},
                              parts = parts, load = sizeOf}
      fun part node = Vector.sub (partOf, patch node)
      val patchesOf = Flat.classes (parts, partOf)

      fun touches report element =
        let val seen = ref []
        in
          Data.appNodes (mesh, element) (fn node =>
            if List.exists (fn other => other = part node) (!seen) then ()
            else (seen := part node :: !seen; report (part node, element)))
        end
      val joinsOf =
        Flat.rows (parts, fn report => Flat.appRow (elements, patchCount) (touches report))

      (* The items of the plans are places in `nodeAt`, so that a patch's slots are adjacent. *)
      val places = Array.array (Data.nodeCount mesh, 0)
      val () = Vector.appi (fn (place, node) => Array.update (places, node, place)) nodeAt
      fun reads report =
        links (fn (one, other) =>
          if part one = part other then ()
          else
            let val (one, other) = (Array.sub (places, one), Array.sub (places, other))
            in report (one, other); report (other, one) end)
      val plans = Vector.fromList
        (Ghosts.plans {parts = parts, owners = Vector.map part nodeAt, reads = reads})

      val slots = Array.array (Data.nodeCount mesh, 0)
      fun piece (part, plan) : piece =
        let
          val nodes = Flat.pick (nodeAt, 1) (Ghosts.items plan)
          val patches = Flat.row (patchesOf, part)
          fun prepend (patch, rows) = Flat.row (elements, patch) :: rows
          val own = Vector.concat (Vector.foldr prepend [Flat.row (joinsOf, part)] patches)
          val localCorners = Array.array ((dimension + 1) * Vector.length own, 0)
          fun copy (i, element) =
            Flat.for (0, dimension + 1) (fn k =>
              Array.update (localCorners, (dimension + 1) * i + k,
                            Array.sub (slots, Vector.sub (corners, (dimension + 1) * element + k))))
          fun extend (patch, starts) = hd starts + sizeOf patch :: starts
        in
          Vector.appi (fn (slot, node) => Array.update (slots, node, slot)) nodes;
          Vector.appi copy own;
          {plan = plan, nodes = nodes, elements = own, patches = patches,
           mesh = {dimension = dimension, coordinates = Flat.pick (#coordinates mesh, 3) nodes,
                   corners = Flat.freeze localCorners, groups = []},
           starts = Vector.fromList (rev (Vector.foldl extend [0] patches)),
           ghostPatches =
             VectorSlice.map patch (VectorSlice.slice (nodes, Ghosts.owned plan, NONE))}
        end
      fun home node =
        (part node, valOf (Ghosts.slot (Vector.sub (plans, part node), Array.sub (places, node))))
    in
      {pieces = Vector.foldr op :: [] (Vector.mapi piece plans), home = home}
    end
end
