(* Summaries of consecutive samples. They are merged along one binary tree of the samples' indices,
   so the bits depend neither on how a run is cut into tasks nor on where it was interrupted, and
   rounding errors grow only with the logarithm of the count. *)
signature INTERNAL_MONTE_CARLO_MOMENTS =
sig
  (* Of one quantity. `squares` is the sum of squared distances from the mean, and each extreme
     comes with the first sample that has it. *)
  type moments =
    {mean : real, squares : real, min : real, minAt : int, max : real, maxAt : int}
  type summary = {count : int, quantities : moments vector}

  (* Of `count` values from `offset` on, which are those of the samples from `first` on. The count
     is a power of two. *)
  val measure : {values : real array, offset : int, count : int, first : int} -> moments

  (* Of the one's samples and then the other's. Size if their quantities differ in number. *)
  val merge : summary * summary -> summary

  (* The whole subtrees that cover the samples from 0 on, the latest and smallest first. *)
  type forest = summary list
  val extend : forest * summary -> forest
  val total : forest -> summary

  (* Whether the bits are the same. *)
  val same : summary * summary -> bool
end

structure InternalMonteCarloMoments :> INTERNAL_MONTE_CARLO_MOMENTS =
struct
  type moments =
    {mean : real, squares : real, min : real, minAt : int, max : real, maxAt : int}
  type summary = {count : int, quantities : moments vector}
  type forest = summary list

  (* The update of Chan, Golub and LeVeque. `part` is the second's share of the samples, and
     `weight` is that times the first's count. *)
  fun pooled (part, weight) (mean, squares) (otherMean, otherSquares) : real * real =
    let val gap = otherMean - mean
    in (mean + gap * part, squares + otherSquares + gap * gap * weight) end

  fun measure {values : real array, offset : int, count : int, first : int} : moments =
    let
      fun value i = Array.sub (values, i)
      val past = offset + count
      fun extremes (i, min, minAt, max, maxAt) =
        if i >= past then (min, first + minAt - offset, max, first + maxAt - offset)
        else if value i < min then extremes (i + 1, value i, i, max, maxAt)
        else if value i > max then extremes (i + 1, min, minAt, value i, i)
        else extremes (i + 1, min, minAt, max, maxAt)
      val (min, minAt, max, maxAt) = extremes (offset, value offset, offset, value offset, offset)

      (* The last levels are written out, which saves most of the calls. *)
      fun halves (size, half) i = pooled (0.5, 0.5 * real size) (half i) (half (i + size))
      fun one i = (value i, 0.0)
      fun tree 1 i = one i
        | tree 8 i = halves (4, halves (2, halves (1, one))) i
        | tree count i = halves (count div 2, tree (count div 2)) i
      val (mean, squares) = tree count offset
    in
      {mean = mean, squares = squares, min = min, minAt = minAt, max = max, maxAt = maxAt}
    end

  fun merge (early : summary, late : summary) : summary =
    let
      val count = #count early + #count late
      val part = real (#count late) / real count
      fun both (quantity, one : moments) =
        let
          val other = Vector.sub (#quantities late, quantity)
          val (mean, squares) = pooled (part, real (#count early) * part)
                                       (#mean one, #squares one) (#mean other, #squares other)
          val {min, minAt, ...} = if #min other < #min one then other else one
          val {max, maxAt, ...} = if #max other > #max one then other else one
        in
          {mean = mean, squares = squares, min = min, minAt = minAt, max = max, maxAt = maxAt}
        end
    in
      if Vector.length (#quantities early) <> Vector.length (#quantities late) then raise Size
      else {count = count, quantities = Vector.mapi both (#quantities early)}
    end

  fun extend ([] : forest, late : summary) : forest = [late]
    | extend (forest as last :: earlier, late) =
        if #count last = #count late then extend (earlier, merge (last, late)) else late :: forest

  fun total (forest : forest) : summary = foldl merge (hd forest) (tl forest)

  fun same (one : summary, other : summary) : bool =
    let
      fun sameReal (x, y) = Real.== (x, y) orelse Real.isNan x andalso Real.isNan y
      fun sameMoments (a : moments, b : moments) =
        List.all (fn field => sameReal (field a, field b)) [#mean, #squares, #min, #max]
        andalso #minAt a = #minAt b andalso #maxAt a = #maxAt b
      fun listOf (summary : summary) = Vector.foldr op:: [] (#quantities summary)
    in
      #count one = #count other andalso ListPair.allEq sameMoments (listOf one, listOf other)
    end
end
