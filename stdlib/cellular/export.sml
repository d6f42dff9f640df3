(* Writes a network as it was built, aggregates and all. *)
signature INTERNAL_CELLULAR_EXPORT =
sig
  val writeGml : InternalCellularNetwork.t * string -> unit
  val writeGraphviz : InternalCellularNetwork.t * string -> unit
end

structure InternalCellularExport :> INTERNAL_CELLULAR_EXPORT =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Network = InternalCellularNetwork
  structure Population = InternalCellularPopulation
  structure Port = InternalCellularPort

  (* Nodes are numbered through all populations. Level 0 is the top, and level n + 1 the inside of
     node n. A channel's period is given where it is not its output's. *)
  type node = {label : string, nodeType : string, pin : int, weight : int}
  type channel = {source : int, output : Port.t, target : int, input : Port.t, period : int,
                  usual : int}
  type drawing = {node : int -> node, members : Indices.rows, channel : int -> channel,
                  channels : Indices.rows}

  fun appChannels (population : Population.t, taps) visit =
    let
      fun regular slot (shift : Population.shift) =
        let val grid = valOf (#grid population)
            fun link node = visit (node, slot, #tap shift, Population.source (grid, shift, node))
        in
          InternalCellularRectangle.appRows (Population.served population shift, #cols grid)
                                            (fn row => Flat.for row link)
        end
      fun ofInput (slot, log) =
        (app (regular slot) (Array.sub (#shifts population, slot));
         Population.appLog log (fn (node, tap, source) =>
           visit (node, slot, Vector.sub (taps, tap), source)))
    in
      Vector.appi ofInput (#logs population)
    end

  fun draw (network : Network.t) : drawing =
    let
      val (populations, taps) = (Network.populations network, Network.taps network)
      val firsts = Flat.starts (Vector.map (! o #count) populations)
      val count = Vector.sub (firsts, Vector.length populations)
      fun numberOf (population, node) = Vector.sub (firsts, population) + node
      fun locate number =
        let val found =
              Flat.last (Vector.length populations) (fn i => Vector.sub (firsts, i) <= number)
        in (Vector.sub (populations, found), number - Vector.sub (firsts, found)) end
      val levels = Indices.tabulate (count, fn number =>
        case #parent (Population.segment (locate number)) of
          SOME parent => numberOf parent + 1
        | NONE => 0)

      val (pins, weights) =
        (Vector.map Population.pins populations, Vector.map Population.weights populations)
      fun node number =
        let
          val place as ({number = which, nodeType = {name, ...}, ...} : Population.t, i) =
            locate number
          fun setting all = Population.numberOf (Vector.sub (all, which)) i
        in
          {label = Population.label place, nodeType = name, pin = setting pins,
           weight = setting weights}
        end

      val (sources, targets, inputs, through) =
        (Flat.buffer (), Flat.buffer (), Flat.buffer (), Flat.buffer ())
      fun collect (population : Population.t) =
        appChannels (population, taps) (fn (node, slot, tap, source) =>
          (Flat.push (sources, numberOf (#population tap, source));
           Flat.push (targets, numberOf (#number population, node));
           Flat.push (inputs, slot);
           Flat.push (through, tap)))
      val () = Vector.app collect populations
      val (sources, targets) = (Flat.contents sources, Flat.contents targets)
      val (inputs, through) = (Flat.contents inputs, Flat.contents through)
      fun channel i =
        let
          val (source, target) = (Vector.sub (sources, i), Vector.sub (targets, i))
          val {slot, period, ...} : Population.tap = Vector.sub (through, i)
          fun portsOf number = #all (#ports (#nodeType (#1 (locate number))))
          val outlet = Vector.sub (#outlets (portsOf source), slot)
        in
          {source = source, output = #port outlet, target = target, period = period,
           usual = #period outlet,
           input = #port (Vector.sub (#inlets (portsOf target), Vector.sub (inputs, i)))}
        end
      fun levelOf i =
        let val (source, target) = (Vector.sub (sources, i), Vector.sub (targets, i))
        in
          if Indices.sub (levels, source) = target + 1 then target + 1
          else Indices.sub (levels, target)
        end
      fun byLevel (items, level) =
        Indices.rows (count + 1, fn report => Flat.for (0, items) (fn i => report (level i, i)))
    in
      {node = node, members = byLevel (count, fn number => Indices.sub (levels, number)),
       channel = channel, channels = byLevel (Vector.length sources, levelOf)}
    end

  fun hasInside ({members, ...} : drawing, number) = op < (Indices.span (members, number + 1))

  (* Deep nesting is not indented further, which keeps the size of a file linear. *)
  fun printer put depth words =
    (put (substring ("                ", 0, Int.min (16, 2 * depth))); app put words; put "\n")
  val int = Int.toString

  fun writeGml (network : Network.t, path : string) : unit =
    InternalGmsh.writeFile (path, fn put =>
      let
        val drawing as {node, members, channel, channels} = draw network
        val line = printer put
        fun string (key, text) = [" ", key, " \"", InternalGmlText.encode text, "\""]
        fun integer (key, n) = [" ", key, " ", int n]
        fun unless (test, words) = if test then [] else words
        fun port (side, {name, index, ...} : Port.t) =
          string (side ^ "channel", name)
          @ (case index of SOME i => integer (side ^ "index", i) | NONE => [])

        (* NetworkX names nodes by their labels, and so wants them to differ. *)
        val labels =
          HashTable.mkTable (HashString.hashString, op = : string * string -> bool) (16, Empty)
        fun unique (label, number) =
          if HashTable.inDomain labels label then unique (concat [label, " #", int number], number)
          else (HashTable.insert labels (label, ()); label)

        (* The channels to an aggregate are written on two levels, so they say their order. *)
        fun writeChannel depth i =
          let val {source, output, target, input, period, usual} = channel i
          in
            line depth (["edge ["] @ integer ("source", source) @ port ("out", output)
                        @ integer ("target", target) @ port ("in", input)
                        @ unless (period = 1 andalso usual = 1, integer ("period", period))
                        @ unless (not (hasInside (drawing, target)), integer ("order", i)) @ [" ]"])
          end
        fun writeNode depth number =
          let
            val {label, nodeType, pin, weight} = node number
            val words =
              "node [" :: integer ("id", number) @ string ("label", unique (label, number))
              @ string ("type", nodeType) @ unless (pin = 0, integer ("cell", pin - 1))
              @ unless (weight = 1, integer ("load", weight))
          in
            if hasInside (drawing, number) then
              (line depth words; writeLevel (depth + 1) (number + 1); line depth ["]"])
            else line depth (words @ [" ]"])
          end
        and writeLevel depth level =
          (line depth ["graph ["];
           line (depth + 1) ["directed 1"];
           line (depth + 1) ["multigraph 1"];
           Indices.appRow (members, level) (writeNode (depth + 1));
           Indices.appRow (channels, level) (writeChannel (depth + 1));
           line depth ["]"])
      in
        line 0 ["Creator \"paraml\""];
        line 0 ["Version 1"];
        writeLevel 0 0
      end)

  fun writeGraphviz (network : Network.t, path : string) : unit =
    InternalGmsh.writeFile (path, fn put =>
      let
        val drawing as {node, members, channel, channels} = draw network
        val line = printer put

        (* Graphviz reads entities too, and then escapes of its own. *)
        val escape = String.translate (fn #"\\" => "\\\\" | c => str c) o InternalGmlText.encode
        fun label words = "[label=\"" ^ escape (concat words) ^ "\"]"
        fun spell ({name, index, ...} : Port.t) = Port.spell (name, index)

        fun writeNode depth number =
          let fun own depth = line depth [int number, " ", label [#label (node number)]]
          in
            if not (hasInside (drawing, number)) then own depth
            else (line depth ["subgraph cluster_", int number, " {"];
                  own (depth + 1);
                  line (depth + 1) [int number, " [shape=box]"];
                  Indices.appRow (members, number + 1) (writeNode (depth + 1));
                  line depth ["}"])
          end
        fun writeChannel i =
          let val {source, output, target, input, period, ...} = channel i
          in
            line 1 [int source, " -> ", int target, " ",
                    label ([spell output, " to ", spell input]
                           @ (if period = 1 then [] else [", every ", int period]))]
          end
      in
        line 0 ["digraph {"];
        Indices.appRow (members, 0) (writeNode 1);
        Indices.app writeChannel (#items channels);
        line 0 ["}"]
      end)
end
