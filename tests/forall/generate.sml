(* A program has at most one cause of faults besides conflicts, so that its first is plain.
   It has up to about 500 points, times the scale. *)
datatype hazard = None | OutOfRange | ZeroDivisor | Raising

fun generate scale generator : program =
  let
    fun between range = Random.randRange range generator
    fun oneOf choices = List.nth (choices, between (0, length choices - 1))
    fun weighted choices =
      oneOf (List.concat (map (fn (weight, make) => map (fn _ => make) (upTo (1, weight))) choices))
            ()

    val rank = oneOf [1, 1, 2, 2, 2, 3]
    val longest =
      List.nth ([oneOf [9, 40, 500], oneOf [6, 14, 24], 7], rank - 1)
      * round (Math.pow (real scale, 1.0 / real rank))
    val extents = List.tabulate (rank, fn _ => between (oneOf [1, 4, 4, 4], longest))
    val hazard = oneOf [None, None, None, None, None, OutOfRange, ZeroDivisor, Raising]
    val margin = oneOf [0, 0, 1, 1, 2]
    fun rangeOf extent =
      weighted [(8, fn () =>
                    if extent > 2 * margin then (margin, extent - 1 - margin) else (0, extent - 1)),
                (1, fn () => (between (0, extent - 1), between (0, extent - 1)))]
    val allRanges = map rangeOf extents
    fun shapeOf axes =
      map (fn extent => extent + oneOf [0, 0, 0, 0, 0, 0, 0, 3]) (List.take (extents, axes))
    val arrays =
      map (fn axes => (oneOf [Int, Int, Int, Real, Real, Int32, Real32, Bool], shapeOf axes))
          (upTo (1, rank)
           @ List.tabulate (between (0, 2), fn _ => oneOf [rank, rank, between (1, rank)]))
    fun shape array = #2 (List.nth (arrays, array))
    fun ofRank axes =
      List.filter (fn array => length (shape array) = axes) (upTo (0, length arrays - 1))

    type scope = {axes : int, variables : int, settable : int list, inLoop : bool}
    fun small exp = Binary (Mod, exp, Const (oneOf [101, 256, 1000]))
    fun plus (exp, 0) = exp
      | plus (exp, n) =
          if n > 0 then Binary (Add, exp, Const n) else Binary (Subtract, exp, Const (~n))

    (* These give each index of the axis a different one. *)
    fun oneToOne (axis, extent) =
      let
        val (first, last) = List.nth (allRanges, axis)
        val slack = if hazard = OutOfRange then oneOf [0, 0, 0, 1] else 0
      in
        weighted
          [(6, fn () => Index axis),
           (5, fn () => plus (Index axis, between (Int.max (~first - slack, ~2),
                                                   Int.min (extent - 1 - last + slack, 2)))),
           (2, fn () => Binary (Mod, plus (Index axis, between (~3, 3)), Const extent)),
           (1, fn () => Binary (Subtract, Const (extent - 1), Index axis))]
      end

    fun anyIndex (scope : scope, depth, extent) =
      weighted
        [(2, fn () => Const (between (0, extent - 1))),
         (2, fn () => Binary (Mod, Index (between (0, #axes scope - 1)), Const extent)),
         (3, fn () => Binary (Mod, value (scope, depth - 1), Const extent)),
         (if hazard = OutOfRange then 1 else 0, fn () => value (scope, depth - 1))]
    and indicesOf (scope, depth, array, irregular) =
      ListPair.map (fn (axis, extent) =>
                      if axis < #axes scope andalso between (1, 100) > irregular
                      then oneToOne (axis, extent)
                      else anyIndex (scope, depth, extent))
                   (upTo (0, 2), shape array)
    and element (scope, depth) =
      let val array = between (0, length arrays - 1)
      in (array, indicesOf (scope, depth, array, if depth > 0 then 25 else 5))
      end
    and value (scope : scope, depth) =
      let
        fun part () = value (scope, depth - 1)
        fun deep weight = if depth > 0 then weight else 0
        fun only wanted = if hazard = wanted then deep 2 else 0
      in
        weighted
          [(1, fn () => Const (between (~5, 20))),
           (2, fn () => Index (between (0, #axes scope - 1))),
           (Int.min (3, 3 * #variables scope), fn () => Var (between (0, #variables scope - 1))),
           (if depth >= 0 then 6 else 0, fn () => Read (element (scope, depth))),
           (deep 1, fn () => ReadInClosure (element (scope, depth))),
           (deep 9,
            fn () => small (Binary (oneOf [Add, Add, Subtract, Multiply, Min], part (), part ()))),
           (deep 2, fn () => Cond (test (scope, depth - 1), part (), part ())),
           (only ZeroDivisor, fn () => Binary (oneOf [Div, Mod], part (), part ())),
           (only Raising, fn () => Picky (part ()))]
      end
    and test (scope, depth) =
      weighted
        [(3, fn () => Binary (Less, value (scope, depth), value (scope, depth))),
         (2, fn () => Binary (Equal, Binary (Mod, value (scope, depth), Const 2), Const 0))]

    fun declared ({axes, variables, settable, inLoop} : scope, more, own) : scope =
      {axes = axes, variables = variables + more, settable = own @ settable, inLoop = inLoop}
    fun looping ({axes, variables, settable, ...} : scope) : scope =
      {axes = axes, variables = variables, settable = settable, inLoop = true}

    fun assignment (scope : scope) =
      let val array = oneOf (ofRank (#axes scope))
      in
        weighted
          [(30, fn () => Assign (array, indicesOf (scope, 1, array, 0), value (scope, 2))),
           (1, fn () => Assign (array, indicesOf (scope, 1, array, 50), value (scope, 1))),
           (2, fn () => let val (array, at) = element (scope, 1)
                        in Assign (array, at, Const (between (0, 9))) end)]
      end

    fun statement (scope as {axes, variables, settable, inLoop} : scope, depth) =
      let
        fun deep weight = if depth > 0 then weight else 0
        fun body scope = statement (scope, depth - 1)
        fun few () = Binary (Mod, value (scope, 1), Const 4)
        fun countdown (loop, inner) =
          Declare (few (), loop (Binary (Less, Const 0, Var variables),
                                 Seq [Set (variables, plus (Var variables, ~1)),
                                      body (declared (inner, 1, []))]))
      in
        weighted
          [(6, fn () => assignment scope),
           (Int.min (2, 2 * length settable), fn () => Set (oneOf settable, value (scope, 2))),
           (if inLoop then 2 else 0,
            fn () => If (test (scope, 1), oneOf [Break, Continue], Seq [])),
           (deep 9, fn () => Seq (List.tabulate (between (2, 3), fn _ => body scope))),
           (deep 3, fn () => Declare (value (scope, 1), body (declared (scope, 1, [variables])))),
           (deep 3, fn () => If (test (scope, 1), body scope, oneOf [Seq [], body scope])),
           (deep 2, fn () => countdown (While, looping scope)),
           (deep 1, fn () => countdown (WhileAny, scope)),
           (deep 1, fn () => For (few (), few (), body (declared (looping scope, 2, [])))),
           (deep 4, fn () => Repeat (oneOf [0, 1, 2, 3, 5, 9], body scope)),
           (if axes < rank then deep 8 else 0,
            fn () => Forall (List.nth (allRanges, axes),
                             body {axes = axes + 1, variables = variables, settable = [],
                                   inLoop = false}))]
      end

    val axes = oneOf [rank, rank, between (1, rank)]
  in
    {arrays = arrays, ranges = List.take (allRanges, axes),
     body = statement ({axes = axes, variables = 0, settable = [], inLoop = false}, between (1, 4))}
  end

(* Loops of stencils, on arrays too large for the cache: the engine runs their steps in tiles. *)
fun generateStencils generator : program =
  let
    fun between range = Random.randRange range generator
    fun oneOf choices = List.nth (choices, between (0, length choices - 1))
    val shape =
      oneOf [[between (100000, 200000)], [between (300, 500), between (300, 400)],
             [between (2000, 3000), 50], [between (100, 200), 30, between (20, 30)]]
    val arrays = List.tabulate (between (1, 3), fn _ => (oneOf [Real, Real, Real32], shape))
    val margin = between (0, 3)
    val wraps = margin = 0 orelse between (1, 6) = 1

    fun near reach =
      (between (0, length arrays - 1),
       List.tabulate (length shape, fn axis =>
         let val moved = Binary (Add, Index axis, Const (between (~reach, reach)))
         in if wraps then Binary (Mod, moved, Const (List.nth (shape, axis))) else moved
         end))
    fun blend _ =
      Blend (near (oneOf [0, 0, 0, margin]),
             List.tabulate (between (1, 3), fn _ => near (if wraps then 2 else margin)))
    fun sometimes statement =
      if between (1, 4) > 1 then statement
      else If (Binary (Less, Index (between (0, length shape - 1)), Const 25), statement, blend ())
  in
    {arrays = arrays, ranges = map (fn extent => (margin, extent - 1 - margin)) shape,
     body = Repeat (between (2, 5), Seq (List.tabulate (between (1, 2), sometimes o blend)))}
  end
