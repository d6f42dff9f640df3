(* Indices that are linear in the axes of a domain, or so round a torus. *)
signature INTERNAL_LINEAR =
sig
  type ranges = InternalStatement.range list

  (* offset + the sum of factor * index, with a factor for each axis. *)
  type t = {offset : int, factors : int list}

  (* No index of a domain, and no linear function of them, reaches this magnitude. *)
  val limit : int

  val ofTerm : ranges -> InternalTerm.t -> t option

  (* The least and the greatest value on a domain that is not empty. *)
  val bounds : ranges * t -> int * int

  (* Only if no value of one, for any process, is the other's for any. *)
  val neverMeet : ranges * t * t -> bool

  (* As one axis's index plus a constant. *)
  val asShift : t -> {axis : int, by : int} option

  (* One index of an element. Around is modulo the array's extent. *)
  datatype coordinate = Linear of t | Around of {axis : int, by : int} | Computed

  (* Unless `isSafe`, the term may be outside 0 .. extent - 1, and the coordinate is then not its
     value. Even so, one that is not Computed is always inside. *)
  val coordinate : ranges * (InternalTerm.t -> t option) -> InternalTerm.t * int
                   -> {coordinate : coordinate, isSafe : bool}

  val shiftOf : coordinate -> {axis : int, by : int} option
end

structure InternalLinear :> INTERNAL_LINEAR =
struct
  structure Operator = InternalOperator
  structure Term = InternalTerm

  type ranges = InternalStatement.range list
  type t = {offset : int, factors : int list}
  datatype coordinate = Linear of t | Around of {axis : int, by : int} | Computed

  val limit : int = 0x400000000000

  fun bounds (ranges : ranges, {offset, factors} : t) : int * int =
    let
      fun widen ({first, count}, factor, (least, most)) =
        let val (one, other) = (factor * first, factor * (first + count - 1))
        in (least + Int.min (one, other), most + Int.max (one, other))
        end
    in
      ListPair.foldl widen (offset, offset) (ranges, factors)
    end

  fun neverMeet (ranges : ranges, one : t, other : t) : bool =
    let
      val ((least, most), (low, high)) = (bounds (ranges, one), bounds (ranges, other))
      val period = foldl InternalAxes.commonDivisor 0 (#factors one @ #factors other)
    in
      most < low orelse high < least
      orelse period <> 0 andalso (#offset one - #offset other) mod period <> 0
    end

  fun constant (ranges, offset) : t = {offset = offset, factors = map (fn _ => 0) ranges}

  fun shifted (ranges, {axis, by}) : t =
    {offset = by, factors = InternalAxes.mapi (fn (k, _) => if k = axis then 1 else 0) ranges}

  fun isConstant ({factors, ...} : t) = List.all (fn factor => factor = 0) factors

  fun scale (by, {offset, factors} : t) : t =
    {offset = by * offset, factors = map (fn factor => by * factor) factors}

  fun add (one : t, other : t) : t =
    {offset = #offset one + #offset other,
     factors = ListPair.map op+ (#factors one, #factors other)}

  fun combine (Operator.Add, [SOME a, SOME b]) = SOME (add (a, b))
    | combine (Operator.Subtract, [SOME a, SOME b]) = SOME (add (a, scale (~1, b)))
    | combine (Operator.Negate, [SOME a]) = SOME (scale (~1, a))
    | combine (Operator.Multiply, [SOME a, SOME b]) =
        if isConstant a then SOME (scale (#offset a, b))
        else if isConstant b then SOME (scale (#offset b, a))
        else NONE
    | combine _ = NONE

  fun ofTerm (ranges : ranges) : Term.t -> t option =
    let
      fun isModest linear =
        let val (least, most) = bounds (ranges, linear)
        in List.all (fn n => abs n < limit) (least :: most :: #offset linear :: #factors linear)
        end
      fun analyse again term =
        case Term.node term of
          Term.Constant (_, bits) => SOME (constant (ranges, Word64.toIntX bits))
        | Term.Index axis => SOME (shifted (ranges, {axis = axis, by = 0}))
        | Term.Apply (operator, operands) => combine (operator, map again operands)
        | Term.Marked (_, marked) => again marked
        | _ => NONE
      val ofInt = Term.memo (fn again => fn term =>
        if Term.kind term <> InternalKind.Int then NONE
        else Option.mapPartial (Option.filter isModest) (analyse again term)
             handle Overflow => NONE)
    in
      fn term => if Term.kind term = InternalKind.Int then ofInt term else NONE
    end

  fun asShift ({offset, factors} : t) : {axis : int, by : int} option =
    let
      fun search (axis, 0 :: rest) = search (axis + 1, rest)
        | search (axis, 1 :: rest) =
            if List.all (fn factor => factor = 0) rest then SOME {axis = axis, by = offset}
            else NONE
        | search _ = NONE
    in
      search (0, factors)
    end

  fun shiftOf (Linear linear : coordinate) : {axis : int, by : int} option = asShift linear
    | shiftOf (Around shift) = SOME shift
    | shiftOf Computed = NONE

  (* Each wrap cuts a kernel's box in two, so there may be only a few. *)
  fun wrapped (ranges : ranges, linear, extent) : coordinate =
    case asShift linear of
      NONE =>
        if isConstant linear andalso extent > 0
        then Linear (constant (ranges, #offset linear mod extent)) else Computed
    | SOME {axis, by} =>
        let val {first, count} = List.nth (ranges, axis)
        in
          if count > 2 * extent then Computed
          else
            let
              val start = (first + by) mod extent
              val shift = {axis = axis, by = start - first}
            in
              if start + count <= extent then Linear (shifted (ranges, shift)) else Around shift
            end
        end

  fun coordinate (ranges : ranges, linearOf : Term.t -> t option) (term : Term.t, extent : int) =
    case (linearOf term, Term.node term) of
      (SOME linear, _) =>
        let val (least, most) = bounds (ranges, linear)
        in
          if least >= 0 andalso most < extent then {coordinate = Linear linear, isSafe = true}
          else {coordinate = wrapped (ranges, linear, extent), isSafe = false}
        end
    | (_, Term.Marked (_, marked)) => coordinate (ranges, linearOf) (marked, extent)
    | (_, Term.Apply (Operator.Mod, [dividend, divisor])) =>
        if extent = 0 orelse linearOf divisor <> SOME (constant (ranges, extent))
        then {coordinate = Computed, isSafe = false}
        else {coordinate = case linearOf dividend of
                             SOME linear => wrapped (ranges, linear, extent)
                           | NONE => Computed,
              isSafe = true}
    | _ => {coordinate = Computed, isSafe = false}
end
