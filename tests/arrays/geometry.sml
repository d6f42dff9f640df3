(* geometry.sml FIRST-SEED COUNT POINTS: random assignments among arrays of about so many elements,
   against a plain sequential reading. They vary what decides how elements are reached: ranks,
   layouts, domains, and the forms of indices. Prints the seeds that differ. *)
val (firstSeed, count, points) =
  case List.mapPartial Int.fromString (CommandLine.arguments ()) of
    [first, count, points] => (first, count, points)
  | _ => raise Fail "usage"

(* An index as an expression, and as a function. *)
type index = (int Exp.t list -> int Exp.t) * (int list -> int)
type array = {shape : int list, real : Int32.int ForallN.array, model : Word32.word Array.array}
type element = array * index list
type assignment = {target : element, sources : element list, mask : element option}

val product = foldl op* 1
fun upTo n = List.tabulate (n, fn k => k)

fun position ({shape, ...} : array, indices : index list) point =
  ListPair.foldl (fn ((_, index), extent, sofar) =>
                    let val i = index point
                    in if i < 0 orelse i >= extent then raise Subscript else sofar * extent + i
                    end)
                 0 (indices, shape)

fun valueAt (element as ({model, ...}, _) : element) point =
  Array.sub (model, position element point)

fun pointsOf [] = [[]]
  | pointsOf ((low, high) :: rest) =
      let val tails = pointsOf rest
      in List.concat (map (fn k => map (fn tail => low + k :: tail) tails) (upTo (high - low + 1)))
      end

fun imitate points ({target as ({model, ...}, _), sources, mask} : assignment) =
  let
    fun isActive point =
      case mask of SOME mask => Word32.andb (valueAt mask point, 0w4) = 0w0 | NONE => true
    fun mix point (source, sum) = 0w3 * sum + valueAt source point
    fun write point = (position target point, foldl (mix point) 0w1 sources)
    val writes = map write (List.filter isActive points)
  in
    app (fn (at, value) => Array.update (model, at, value)) writes;
    if List.all (fn (at, value) => Array.sub (model, at) = value) writes then ()
    else raise Forall.Conflict []
  end

fun statement point ({target = ({real, ...}, indices), sources, mask} : assignment) =
  let
    fun terms indices = map (fn (index, _) : index => index point) indices
    fun read ({real, ...} : array, indices) = ForallN.at (real, terms indices)
    val value = foldl (fn (source, sum) => 3 * sum + read source) (Exp.int32 1) sources
    val assignment = ForallN.assign (real, terms indices, value)
  in
    case mask of
      SOME mask => Forall.ifThen (Exp.eq (Exp.Wrapping.andb (read mask, 4), 0), assignment)
    | NONE => assignment
  end

fun trial seed =
  let
    val generator = Random.rand (seed, 17)
    fun below n = Random.randRange (0, n - 1) generator
    fun oneOf items = List.nth (items, below (length items))
    fun oneIn n = below n = 0

    (* A tame trial has only neighbours among aligned arrays, and so is tiled if it is large. *)
    val isTame = oneIn 2
    val rank = 1 + below 3
    val side = Real.ceil (Math.pow (real points, 1.0 / real rank))
    val base = List.tabulate (rank, fn _ => if oneIn 12 then 1 else side div 2 + 1 + below side)
    val margin = if List.all (fn extent => extent > 4) base then oneOf [0, 0, 1, 2] else 0
    val ranges = map (fn extent => (margin, extent - 1 - margin)) base
    val ranges = if oneIn 6 then map (fn (low, high) => (low + below (high - low + 1), high)) ranges
                 else ranges

    fun layouts shape =
      map (fn _ => oneOf [Forall.Spread, Forall.Spread, Forall.Cyclic, Forall.Local]) shape
    val common = if oneIn 2 then map (fn _ => Forall.Spread) base else layouts base
    fun newArray number : array =
      let
        val shape = if isTame orelse number = 0 orelse oneIn 2 then base
                    else oneOf [rev base, map (fn extent => extent + below 4) base, [product base],
                                map (fn extent => 2 * extent) base, 3 :: base, [hd base],
                                [9 * product base + 5000]]
        val model = Array.tabulate (product shape, fn _ => Word32.fromInt (below 1000000))
        fun signed k = Int32.fromInt (Word32.toIntX (Array.sub (model, k)))
        val values = Array.tabulate (product shape, signed)
      in
        {shape = shape, model = model,
         real = ForallN.arrange (ForallN.fromArray Exp.Int32 (shape, values),
                                 if isTame then common else layouts shape)}
      end
    val arrays = List.tabulate (3, newArray)

    fun shifted (axis, by) : index =
      (fn point => List.nth (point, axis) + Exp.int by, fn point => List.nth (point, axis) + by)
    fun scaled (factor, (term, index) : index) : index =
      (fn point => Exp.int factor * term point, fn point => factor * index point)
    fun plus ((a, f) : index, (b, g) : index) : index = (fn p => a p + b p, fn p => f p + g p)
    fun wrapped extent ((term, index) : index) : index =
      (fn point => term point mod Exp.int extent, fn point => index point mod extent)
    fun constant n : index = (fn _ => Exp.int n, fn _ => n)
    fun flat () =
      foldl (fn (axis, sofar) => plus (scaled (List.nth (base, axis), sofar), shifted (axis, 0)))
            (constant 0) (upTo rank)

    fun near (axis, extent) =
      oneOf [shifted (axis, 0), shifted (axis, below (2 * margin + 1) - margin),
             wrapped extent (shifted (axis, below 5 - 2))]
    fun fitting extent =
      case List.filter (fn axis => List.nth (base, axis) <= extent) (upTo rank) of
        [] => constant (below extent)
      | axes => shifted (oneOf axes, 0)
    fun anywhere extent =
      case below 40 of
        0 => shifted (below rank, below 3 - 1)
      | _ => oneOf [fitting extent, fitting extent, constant (below extent),
                    plus (scaled (~1, fitting extent), constant (extent - 1)),
                    wrapped extent (shifted (below rank, below (3 * extent) - extent)),
                    if extent >= product base then flat () else fitting extent,
                    wrapped extent (scaled (7919, flat ()))]

    fun mostlyNear (axis, extent) =
      if not isTame andalso oneIn 4 then anywhere extent else near (axis, extent)
    fun element (array as {shape, ...} : array) : element =
      if shape = base andalso (isTame orelse oneIn 2)
      then (array, ListPair.map mostlyNear (upTo rank, shape))
      else if shape = map (fn extent => 2 * extent) base andalso not (oneIn 4) then
        (array, map (fn axis => plus (scaled (2, shifted (axis, 0)), constant (below 2)))
                    (upTo rank))
      else (array, map anywhere shape)
    fun target () =
      if isTame orelse oneIn 2
      then (oneOf (List.filter (fn {shape, ...} => shape = base) arrays),
            map (fn axis => shifted (axis, 0)) (upTo rank))
      else element (oneOf arrays)
    fun assignment _ : assignment =
      {target = target (), sources = List.tabulate (below 4, fn _ => element (oneOf arrays)),
       mask = if oneIn 4 then SOME (element (oneOf arrays)) else NONE}

    val body = List.tabulate (1 + below 4, assignment)
    val turns = oneOf [1, 2, 3, 7]
    val outer = 1 + below rank
    fun whole point = Forall.repeat (turns, Forall.seq (map (statement point) body))
    fun nested point =
      if outer = rank then whole point
      else ForallN.forall (List.drop (ranges, outer)) (fn inner => whole (point @ inner))

    fun outcome run =
      (run (); "done") handle Subscript => "Subscript" | Forall.Conflict _ => "Conflict"
    val all = pointsOf ranges
    val expected = outcome (fn () => app (fn _ => app (imitate all) body) (upTo turns))
    fun agrees ({real, model, ...} : array) =
      let
        val (_, values) = ForallN.toArray real
        fun differs (k, value) = Int32.toInt (Array.sub (values, k)) <> Word32.toIntX value
      in
        not (isSome (Array.findi differs model))
      end
  in
    outcome (fn () => ForallN.sync (List.take (ranges, outer)) nested) = expected
    andalso (expected <> "done" orelse List.all agrees arrays)
  end

fun report (seed, what) = print (concat ["seed ", Int.toString seed, " ", what, "\n"])

val () =
  app (fn seed => (if trial seed then () else report (seed, "differs"))
                  handle failure => report (seed, exnMessage failure))
      (List.tabulate (count, fn k => firstSeed + k))
val () = print (Int.toString count ^ " trials\n")
