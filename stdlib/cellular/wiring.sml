(* A network with its aggregates flattened, and its inputs checked. *)
signature INTERNAL_CELLULAR_WIRING =
sig
  (* The nodes of all taps are numbered in one series, the items. `listed` has, for each population
     and each input of its face, the items that each node reads besides its shifts. *)
  type t = {populations : InternalCellularPopulation.t vector,
            taps : InternalCellularPopulation.tap vector, bases : int vector,
            listed : InternalIndices.rows option vector vector}

  val flatten : InternalCellularNetwork.t -> t
  val items : t -> int

  (* The number of an item's tap. *)
  val tapOf : t * int -> int
end

structure InternalCellularWiring :> INTERNAL_CELLULAR_WIRING =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Population = InternalCellularPopulation
  structure Port = InternalCellularPort
  structure Rectangle = InternalCellularRectangle

  (* `bases` has the first item of each tap, and then the number of items. *)
  type t = {populations : Population.t vector, taps : Population.tap vector, bases : int vector,
            listed : Indices.rows option vector vector}

  fun items ({bases, ...} : t) : int = Vector.sub (bases, Vector.length bases - 1)

  fun search (bases, item) =
    Flat.last (Vector.length bases) (fn tap => Vector.sub (bases, tap) <= item)
  fun tapOf (wiring : t, item : int) : int = search (#bases wiring, item)

  fun tooMany () =
    Column.refuse ["a network can have at most 2 billion outputs, or channels to one port"]

  fun refuseAt (population, node) words =
    Column.refuse (Population.site (#origin (Population.segment (population, node))) :: words)

  fun gcd (a, 0) = a
    | gcd (a, b) = gcd (b, a mod b)

  fun checkInput (population : Population.t) (slot, listed : Indices.rows option) =
    let
      val {port, manner, initial, ...} = Vector.sub (#inlets (#face (#nodeType population)), slot)
      val served = map (Population.served population) (Array.sub (#shifts population, slot))
      val whole = Population.whole population
      val (least, most) = (if isSome initial then 0 else 1,
                           if manner = Port.Single then 1 else Indices.greatest)
      fun refuse (node, complaint) =
        refuseAt (population, node)
          ["the input ", Port.describe port, " of ", Population.describe (population, node),
           complaint]
      fun check (node, channels) =
        if channels < least then refuse (node, " has no channel, and no initial value")
        else if channels > most then
          refuse (node, " has " ^ Int.toString channels
                  ^ " channels, but is neither a combination nor a set")
        else ()
      fun checkRegion region =
        let val regular =
              length (List.filter (fn valid => Rectangle.contains (valid, region)) served)
        in
          case listed of
            NONE => check (#row region * #cols whole + #col region, regular)
          | SOME rows =>
              Rectangle.appRows (region, #cols whole) (fn row => Flat.for row (fn node =>
                let val (first, stop) = Indices.span (rows, node)
                in check (node, regular + stop - first) end))
        end
    in
      app checkRegion (Rectangle.regions (whole, served))
    end

  fun flatten (network : InternalCellularNetwork.t) : t =
    let
      val populations = InternalCellularNetwork.populations network
      fun populationOf ({population, ...} : Population.tap) = Vector.sub (populations, population)
      fun facing select (population : Population.t) = select (#face (#nodeType population))
      val (inputsOf, outputsOf) =
        (facing (Vector.length o #inlets), facing (Vector.length o #outlets))
      fun isPassage tap = #slot tap >= outputsOf (populationOf tap)

      val (allTaps, allBases, total) = (Flat.buffer (), Flat.buffer (), ref 0)
      fun number tap =
        (Flat.push (allTaps, tap);
         Flat.push (allBases, !total);
         total := !total + !(#count (populationOf tap));
         if !total > Indices.greatest then tooMany () else !total - !(#count (populationOf tap)))
      val taps = InternalCellularNetwork.taps network
      val bases = Vector.map number taps

      fun sort ({count, ...} : Population.t) log =
        if Population.isEmpty log then NONE
        else SOME (Indices.rows (!count, fn report =>
                     Population.appLog log (fn (node, tap, source) =>
                       report (node, Vector.sub (bases, tap) + source))))
      val written = Vector.map (fn population => Vector.map (sort population) (#logs population))
                               populations

      (* Passages with periods can call for taps that no channel has named. *)
      val slower = ref []
      fun slowed (tap : Population.tap) =
        case List.find (fn (known, _) => known = tap) (!slower) of
          SOME (_, base) => base
        | NONE => (slower := (tap, number tap) :: !slower; #2 (hd (!slower)))

      (* No path without a loop goes through more passages than there are. *)
      fun passagesOf tap = if isPassage tap then !(#count (populationOf tap)) else 0
      val passages = Vector.foldl op + 0 (Vector.map passagesOf taps)
      fun follow (report, outerPeriod, depth) item =
        let
          val index = search (bases, item)
          val tap as {slot, period = own, ...} = Vector.sub (taps, index)
          val (population, node) = (populationOf tap, item - Vector.sub (bases, index))
          val period = own div gcd (own, outerPeriod) * outerPeriod
        in
          if not (isPassage tap) then
            report (if period = own then item
                    else slowed {population = #population tap, slot = slot, period = period} + node)
          else if depth > passages then
            refuseAt (population, node)
              ["a channel passes through ", Population.describe (population, node),
               " again and again, and reaches no step"]
          else
            Option.app (fn rows => Indices.appRow (rows, node) (follow (report, period, depth + 1)))
                       (Vector.sub (Vector.sub (written, #population tap),
                                    inputsOf population + slot - outputsOf population))
        end
      fun resolve ({count, ...} : Population.t) rows =
        if passages = 0 then rows
        else Indices.rows (!count, fn report =>
               Flat.for (0, !count) (fn node =>
                 Indices.appRow (rows, node) (follow (fn item => report (node, item), 1, 0))))

      fun wire (number, population) =
        let
          val listed = Vector.tabulate (inputsOf population, fn slot =>
            Option.map (resolve population) (Vector.sub (Vector.sub (written, number), slot)))
        in
          Vector.appi (checkInput population) listed;
          listed
        end
      val listed = Vector.mapi wire populations
    in
      Flat.push (allBases, !total);
      {populations = populations, taps = Flat.contents allTaps, bases = Flat.contents allBases,
       listed = listed}
    end
    handle Size => tooMany ()
end
