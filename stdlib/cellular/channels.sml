(* Adds channels to networks, and refuses those that cannot be. *)
signature INTERNAL_CELLULAR_CHANNELS =
sig
  type span = InternalCellularNetwork.span
  type ('s, 't, 'a, 'r) ends =
    ('s InternalCellularNetwork.group * 'a InternalCellularPort.output)
    * ('t InternalCellularNetwork.group * ('a, 'r) InternalCellularPort.input)

  (* A channel from a node's slot, with a period, to another's. *)
  val join : (span * int * int) * (span * int) -> unit

  val connect : ('s, 't, 'a, 'r) ends -> unit
  val connectAll : ('s, 't, 'a, 'r) ends -> ((int * int -> unit) -> unit) -> unit
  val connectGrids : ('s, 't, 'a, 'r) ends -> int * int -> unit
end

structure InternalCellularChannels :> INTERNAL_CELLULAR_CHANNELS =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Network = InternalCellularNetwork
  structure NodeType = InternalCellularNodeType
  structure Population = InternalCellularPopulation
  structure Port = InternalCellularPort

  type span = Network.span
  type 's group = 's Network.group
  type ('s, 't, 'a, 'r) ends = ('s group * 'a Port.output) * ('t group * ('a, 'r) Port.input)

  fun describe ({population, first, count, ...} : span) : string =
    if count = 1 then Population.describe (population, first)
    else "the type " ^ #name (#nodeType population)

  fun slotOf (find, direction) (span : span, port) =
    case find (#ports (#nodeType (#population span)), port) of
      SOME slot => slot
    | NONE => Column.refuse [describe span, " has no ", direction, " ", Port.describe port]

  fun slots (({span = from, ...} : 's group, output), ({span = to, ...} : 't group, input)) =
    let val {port, period} = Port.outletOf output
    in
      ((from, slotOf (NodeType.outlet, "output") (from, port), period),
       (to, slotOf (NodeType.inlet, "input") (to, #port (Port.inletOf input))))
    end

  fun checkSorts ((from : span, output, _), (to : span, input)) =
    let
      fun portsOf (span : span) = #all (#ports (#nodeType (#population span)))
      val giver = #port (Vector.sub (#outlets (portsOf from), output))
      val taker = #port (Vector.sub (#inlets (portsOf to), input))
      val (given, taken) = (#storage giver, #storage taker)
    in
      if not (Network.same (#network from, #network to)) then
        Column.refuse [describe from, " and ", describe to, " are in different networks"]
      else if Column.same (#identity given, #identity taken) then ()
      else Column.refuse ["the output ", Port.describe giver, " of ", describe from, " gives ",
                          #name given, ", but the input ", Port.describe taker, " of ", describe to,
                          " takes ", if #name given = #name taken then "another " else "",
                          #name taken]
    end

  fun checkWalls (one : Population.t, i, other : Population.t, j) =
    let val (outer, others) =
          (#parent (Population.segment (one, i)), #parent (Population.segment (other, j)))
    in
      if outer = others orelse outer = SOME (#number other, j) orelse others = SOME (#number one, i)
      then ()
      else Column.refuse ["the channel from ", Population.describe (one, i), " to ",
                          Population.describe (other, j), " crosses the wall of an aggregate"]
    end

  fun logOf ({population, ...} : span, slot) = Vector.sub (#logs population, slot)

  fun join (ends as (giver as (from, _, _), taker as (to, _)) : (span * int * int) * (span * int))
      : unit =
    (checkSorts ends;
     checkWalls (#population from, #first from, #population to, #first to);
     Population.record (logOf taker, #first to, Network.tapOf giver, #first from))

  fun parentOfAll ({population, first, count, ...} : span) =
    if count = 0 then NONE else Population.commonParent (population, first, count)

  fun joiner (ends as (giver as (from : span, _, _), taker as (to : span, _))) : int * int -> unit =
    let
      val () = checkSorts ends
      val (log, tap) = (logOf taker, Network.tapOf giver)
      val parent = parentOfAll from
      val areSiblings = isSome parent andalso parent = parentOfAll to
    in
      fn (i, j) =>
        if not (InternalUnsafe.below (i, #count from) andalso InternalUnsafe.below (j, #count to))
        then raise Subscript
        else
          (if areSiblings then ()
           else checkWalls (#population from, #first from + i, #population to, #first to + j);
           Population.record (log, #first to + j, tap, #first from + i))
    end

  fun connect (ends : ('s, 't, 'a, 'r) ends) : unit = join (slots ends)
  fun connectAll (ends : ('s, 't, 'a, 'r) ends) (each : (int * int -> unit) -> unit) : unit =
    each (joiner (slots ends))

  fun connectGrids (ends : ('s, 't, 'a, 'r) ends) (down : int, right : int) : unit =
    let
      val ends as ((from, output, period), (to, input)) = slots ends
      val (given, grid as {rows, cols, wrap}) = (Network.gridOf from, Network.gridOf to)
      val () = if #rows given = rows andalso #cols given = cols then ()
               else Column.refuse ["the grids of ", describe from, " and ", describe to,
                                   " differ in shape"]
      val (source, target) = (#population from, #population to)

      (* The shortest way round keeps the margins narrow. *)
      fun shortest (wraps, by, extent) =
        if wraps then (by mod extent + extent div 2) mod extent - extent div 2 else by
      val shift = {tap = {population = #number source, slot = output, period = period},
                   down = shortest (wrap = Population.Torus, down, rows),
                   right = shortest (wrap <> Population.Plane, right, cols)}
      val served = Population.served target shift
      val isPassage = output >= Vector.length (#outlets (#face (#nodeType source)))
                      orelse input >= Vector.length (#inlets (#face (#nodeType target)))
    in
      checkSorts ends;
      app (fn node => checkWalls (source, node, target, node)) [0, rows * cols - 1];
      if #rows served <= 0 orelse #cols served <= 0 then ()
      else if isPassage then
        let val link = joiner ends
        in
          InternalCellularRectangle.appRows (served, cols) (fn row =>
            Flat.for row (fn node => link (Population.source (grid, shift, node), node)))
        end
      else Array.update (#shifts target, input, Array.sub (#shifts target, input) @ [shift])
    end
end
