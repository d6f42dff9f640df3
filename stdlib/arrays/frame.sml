(* Where the processes of a forall run. *)
signature INTERNAL_FRAME =
sig
  (* The process with index i on `axis` is on the cell that `cut` gives for i + shift. *)
  type t = {ranges : InternalLinear.ranges, axis : int, cut : InternalCut.t, shift : int}

  (* As the elements of an array with the domain's extents and no hints. *)
  val plain : InternalLinear.ranges -> t

  (* With the elements that the actions assign, or else with those that they read. *)
  val aligned : InternalLinear.ranges * InternalActions.t list -> t

  (* Of a nested forall, whose processes stay with their parents. *)
  val deeper : t * InternalStatement.range -> t

  (* A cell's processes: their indices on each axis. *)
  type box = InternalCut.run list
  val box : t * int -> box
  val volume : box -> int

  (* The indices of a box's process, counted row by row. *)
  val process : box * int -> int list

  (* Raises Size for a domain that is too large. *)
  val points : InternalLinear.ranges -> int
end

structure InternalFrame :> INTERNAL_FRAME =
struct
  structure Actions = InternalActions
  structure Array = InternalArray
  structure Cut = InternalCut
  structure Linear = InternalLinear
  structure Term = InternalTerm

  type t = {ranges : Linear.ranges, axis : int, cut : Cut.t, shift : int}
  type box = Cut.run list

  fun points (ranges : Linear.ranges) : int =
    let
      fun times ({first, count}, sofar) =
        if abs first + abs count >= Linear.limit orelse sofar * count >= Linear.limit
        then raise Size
        else sofar * Int.max (0, count)
    in
      foldl times 1 ranges handle Overflow => raise Size
    end

  fun plain (ranges : Linear.ranges) : t =
    let val (axis, cut) = Array.chooseCut (map #count ranges, [])
    in {ranges = ranges, axis = axis, cut = cut, shift = ~(#first (List.nth (ranges, axis)))}
    end

  fun deeper ({ranges, axis, cut, shift} : t, range : InternalStatement.range) : t =
    (ignore (points (ranges @ [range]));
     {ranges = ranges @ [range], axis = axis, cut = cut, shift = shift})

  fun firstOf _ [] = NONE
    | firstOf find (item :: rest) = case find item of NONE => firstOf find rest | found => found

  fun aligned (outer : Linear.ranges, actions : Actions.t list) : t =
    let
      fun beside ranges (array, indices) : t option =
        let
          val cut = Array.cut array
          val index = (List.nth (indices, Array.axis array), #extent cut)
        in
          case #coordinate (Linear.coordinate (ranges, Linear.ofTerm ranges) index) of
            Linear.Linear linear =>
              (case Linear.asShift linear of
                 SOME {axis, by} =>
                   if axis < length outer andalso (#parts cut > 1 orelse Cell.count () = 1)
                   then SOME {ranges = outer, axis = axis, cut = cut, shift = by} else NONE
               | NONE => NONE)
          | _ => NONE
        end

      fun target ranges (Actions.Assign {array, indices, ...}) = beside ranges (array, indices)
        | target _ _ = NONE

      fun source ranges action =
        let
          val within = Term.memo (fn again => fn term =>
            case (case Term.node term of Term.Read element => beside ranges element | _ => NONE) of
              NONE => firstOf again (Term.parts term)
            | found => found)
        in
          case action of
            Actions.Assign {indices, value, ...} => firstOf within (value :: indices)
          | Actions.Let {value, ...} => within value
          | Actions.Flag {test, ...} => within test
          | _ => NONE
        end

      fun search find ranges =
        firstOf (fn Actions.Loop {body, ...} => search find ranges body
                  | Actions.Times (_, body) => search find ranges body
                  | Actions.Inner (range, body) => search find (ranges @ [range]) body
                  | action => find ranges action)
    in
      case firstOf (fn find => search find outer actions) [target, source] of
        SOME frame => frame
      | NONE => plain outer
    end

  fun box ({ranges, axis, cut, shift} : t, cell : int) : box =
    let
      fun along (k, {first, count}) : Cut.run =
        if k <> axis then {first = first, step = 1, count = count}
        else
          let
            val part = Cut.part (cut, cell)
            val (skipped, count) = Cut.between (part, first + shift, first + shift + count)
          in
            {first = #first part + skipped * #step part - shift, step = #step part, count = count}
          end
    in
      InternalAxes.mapi along ranges
    end

  fun volume (box : box) : int = foldl (fn ({count, ...}, sofar) => count * sofar) 1 box

  fun process (box : box, point : int) : int list =
    #2 (foldr (fn ({first, step, count}, (rest, indices)) =>
                 (rest div count, first + step * (rest mod count) :: indices))
              (point, []) box)
end
