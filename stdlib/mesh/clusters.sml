(* Sorts points into compact clusters, by halving each set across its longest side. *)
signature INTERNAL_CLUSTERS =
sig
  (* A leaf is the points from one index of `order` up to another. *)
  datatype tree = Leaf of int * int | Fork of tree * tree

  (* The points have three coordinates each. Only coincident points make a leaf over `most`. *)
  val divide : {coordinates : real vector, most : int} -> {order : int array, tree : tree}
end

structure InternalClusters :> INTERNAL_CLUSTERS =
struct
  structure Flat = InternalFlat

  datatype tree = Leaf of int * int | Fork of tree * tree

  (* So many points tell a set's shape well enough. *)
  val sampled = 128

  fun divide {coordinates : real vector, most : int} : {order : int array, tree : tree} =
    let
      val count = Vector.length coordinates div 3
      val order = Array.tabulate (count, fn i => i)
      val spare = Array.array (count, 0)
      fun along (axis, point) = Vector.sub (coordinates, 3 * point + axis)

      (* The axis of the greatest variance, and the mean along it. The samples are scattered, since
         evenly spaced ones could all fall on one line of a grid. *)
      fun plane (first, stop) =
        let
          val size = stop - first
          fun scattered i = Word.toInt (Flat.hash (first + i) mod Word.fromInt size)
          val points =
            if size <= sampled then Vector.tabulate (size, fn i => Array.sub (order, first + i))
            else Vector.tabulate (sampled, fn i => Array.sub (order, first + scattered i))
          fun average term =
            Vector.foldl (fn (point, sum) => sum + term point) 0.0 points
            / real (Vector.length points)
          fun consider (axis, best as (_, _, greatest)) =
            let
              val mean = average (fn point => along (axis, point))
              val variance = average (fn point => (along (axis, point) - mean)
                                                  * (along (axis, point) - mean))
            in
              if variance > greatest then (axis, mean, variance) else best
            end
        in
          Flat.fold (0, 3) consider (0, 0.0, ~1.0)
        end

      (* It keeps the order on each side, so coordinates are always read upwards in memory. *)
      fun separate (first, stop, axis, mean) =
        let
          fun loop (i, low) =
            if i >= stop then low
            else
              let val point = Array.sub (order, i)
              in
                Array.update (order, low, point);
                Array.update (spare, i - low, point);
                loop (i + 1, if along (axis, point) < mean then low + 1 else low)
              end
          val middle = loop (first, first)
        in
          ArraySlice.copy {src = ArraySlice.slice (spare, 0, SOME (stop - middle)), dst = order,
                           di = middle};
          middle
        end

      fun build (first, stop) =
        if stop - first <= most then Leaf (first, stop)
        else
          let
            val (axis, mean, _) = plane (first, stop)
            val middle = separate (first, stop, axis, mean)
          in
            if middle = first orelse middle = stop then Leaf (first, stop)
            else Fork (build (first, middle), build (middle, stop))
          end
    in
      {order = order, tree = build (0, count)}
    end
end
