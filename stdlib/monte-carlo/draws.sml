(* Distributions from random words. They depend only on arithmetic that IEEE 754 fixes, since the C
   library's logarithm differs between processors in its last bit. *)
signature INTERNAL_MONTE_CARLO_DRAWS =
sig
  type stream = InternalMonteCarloStream.t
  val uniform : stream -> real
  val between : real * real -> stream -> real
  val int : int * int -> stream -> int
  val normal : stream -> real
  val exponential : stream -> real
  val discrete : real list -> stream -> int
end

structure InternalMonteCarloDraws :> INTERNAL_MONTE_CARLO_DRAWS =
struct
  type stream = InternalMonteCarloStream.t
  val next = InternalMonteCarloStream.next

  (* The low 63 bits, which unlike Word64.toIntX never overflows. *)
  fun narrow word = Word.toIntX (Word.fromLarge word)

  fun oddMultiple word = real (narrow (Word64.orb (word, 0w1))) * 1.1102230246251565E~16

  (* Odd multiples of 2^-53 from a word's top bits: between 0 and 1, and between ~1 and 1. *)
  fun fraction word = oddMultiple (Word64.>> (word, 0w11))
  fun signedFraction word = oddMultiple (Word64.~>> (word, 0w10))

  fun uniform (stream : stream) : real = fraction (next stream)

  fun between (low : real, high : real) (stream : stream) : real =
    low + (high - low) * uniform stream

  val twoTo32 : Word64.word = 0wx100000000

  (* Lemire's method: the top half of a product, unless it is one of the few that would bias it. *)
  fun belowSmall (count, stream) =
    let
      val product = Word64.>> (next stream, 0w32) * count
      val rest = Word64.andb (product, twoTo32 - 0w1)
    in
      if rest < count andalso rest < twoTo32 mod count then belowSmall (count, stream)
      else Word64.>> (product, 0w32)
    end

  (* The remainder, unless the word is in the last, incomplete multiple of `count`. *)
  fun belowLarge (count, stream) =
    let
      val word = next stream
      val rest = word mod count
    in
      if word - rest > 0w0 - count then belowLarge (count, stream) else rest
    end

  fun int (least : int, most : int) (stream : stream) : int =
    let val count = Word64.fromInt most - Word64.fromInt least + 0w1
    in
      if most < least then raise Domain
      else narrow (Word64.fromInt least + (if count <= twoTo32 then belowSmall (count, stream)
                                           else belowLarge (count, stream)))
    end

  (* For x > 0: ln m = 2 atanh ((m - 1) / (m + 1)), with m within a factor of sqrt 2 of 1. *)
  fun ln x =
    let
      val {man, exp} = Real.toManExp x
      val (man, exp) = if man < 0.7071067811865476 then (2.0 * man, exp - 1) else (man, exp)
      val z = (man - 1.0) / (man + 1.0)
      fun series (odd, sum) =
        if odd < 1.0 then sum else series (odd - 2.0, 1.0 / odd + z * z * sum)
    in
      real exp * 0.6931471805599453 + 2.0 * z * series (21.0, 0.0)
    end

  (* Marsaglia and Tsang's ziggurat: 256 layers of one area cover a falling density. Layer i reaches
     out to width i and from height i up to height i + 1. Layer 0 includes the tail. *)
  val layers = 256

  fun ziggurat {tailStart, tailHeight, area, inverse} =
    let
      fun above (layer, edge as (width, height)) =
        if layer = layers then [(0.0, 1.0)]
        else
          let val higher = Real.min (1.0, height + area / width)
          in edge :: above (layer + 1, (inverse higher, higher)) end
      val edges = Vector.fromList ((area / tailHeight, 0.0) :: above (1, (tailStart, tailHeight)))
    in
      (Vector.map #1 edges, Vector.map #2 edges)
    end

  fun layerOf word = narrow (Word64.andb (word, 0wxFF))

  (* A point in a random layer. Nearly all are under the layer above, and so under the density; the
     rest go to `atEdge`, which leaves a path short enough to be inlined. *)
  fun pick (widths, scaled, atEdge) stream =
    let
      val word = next stream
      val layer = layerOf word
      val x = scaled word * Vector.sub (widths, layer)
    in
      if abs x < Vector.sub (widths, layer + 1) then x else atEdge (layer, x, stream)
    end

  (* Whether a random height in the layer has a logarithm below the bound. The C library's is
     quicker, and settles all but the closest cases. *)
  fun isUnder (heights, layer, bound, stream) =
    let
      val height = between (Vector.sub (heights, layer), Vector.sub (heights, layer + 1)) stream
      val gap = Math.ln height - bound
    in
      if abs gap > 1E~9 then gap < 0.0 else ln height < bound
    end

  val exponentialTail = 7.69711747013104971
  val (exponentialWidths, exponentialHeights) =
    ziggurat {tailStart = exponentialTail, tailHeight = 0.000454134353841496755,
              area = 0.00394965982258155722, inverse = fn height => ~ (ln height)}

  fun exponentialAtEdge (layer, x, stream) =
    if layer > 0 andalso isUnder (exponentialHeights, layer, ~ x, stream) then x
    else
      (if layer = 0 then exponentialTail else 0.0)
      + pick (exponentialWidths, fraction, exponentialAtEdge) stream

  fun exponential (stream : stream) : real =
    pick (exponentialWidths, fraction, exponentialAtEdge) stream

  val normalTail = 3.65415288536100877
  val (normalWidths, normalHeights) =
    ziggurat {tailStart = normalTail, tailHeight = 0.00126028593049859756,
              area = 0.00492867323397465535, inverse = fn height => Math.sqrt (~2.0 * ln height)}

  fun beyondNormalTail stream =
    let val x = exponential stream / normalTail
    in if 2.0 * exponential stream > x * x then normalTail + x else beyondNormalTail stream end

  fun normalAtEdge (layer, x, stream) =
    if layer = 0 then Real.copySign (beyondNormalTail stream, x)
    else if isUnder (normalHeights, layer, ~0.5 * x * x, stream) then x
    else pick (normalWidths, signedFraction, normalAtEdge) stream

  fun normal (stream : stream) : real = pick (normalWidths, signedFraction, normalAtEdge) stream

  (* Walker's aliases, built as Vose does: each column is its own outcome up to its share, and one
     other above that. A column that is never paired is full but for rounding. *)
  fun discrete (weights : real list) : stream -> int =
    let
      val heaviest = foldl Real.max 0.0 weights
      val () =
        if heaviest > 0.0 andalso List.all (fn w => w >= 0.0 andalso Real.isFinite w) weights
        then ()
        else raise Domain
      val count = length weights
      val scale = real count / foldl (fn (weight, sum) => sum + weight / heaviest) 0.0 weights
      val shares = Array.fromList (map (fn weight => weight / heaviest * scale) weights)
      val aliases = Array.tabulate (count, fn column => column)
      fun isShort column = Array.sub (shares, column) < 1.0
      fun pair (short :: shorts, tall :: talls) =
            (Array.update (aliases, short, tall);
             Array.update (shares, tall,
                           Array.sub (shares, tall) + Array.sub (shares, short) - 1.0);
             if isShort tall then pair (tall :: shorts, talls) else pair (shorts, tall :: talls))
        | pair _ = ()
      (* Columns are paired from the front, so that rounding can leave no empty one unpaired. *)
      val (shorts, talls) = List.partition isShort (List.tabulate (count, fn column => column))
      val (empty, partial) = List.partition (fn column => Array.sub (shares, column) <= 0.0) shorts
      val () = pair (empty @ partial, talls)
      val (shares, aliases) = (Array.vector shares, Array.vector aliases)
    in
      fn stream =>
        let val column = int (0, count - 1) stream
        in if uniform stream < Vector.sub (shares, column) then column
           else Vector.sub (aliases, column) end
    end
end
