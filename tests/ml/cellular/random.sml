(* paraml: --cells 3 *)
(* Seeded networks of grids, loose nodes and aggregates, with both kinds of step, beside a plain
   sequential reading of the model. Half are also written as GML, loaded again and run.
   The arguments, if any, are the first seed and the number of networks. *)
structure C = Cellular

val (firstSeed, networks) =
  case List.mapPartial Int.fromString (CommandLine.arguments ()) of
    [first, count] => (first, count)
  | _ => (1, 6)

fun upTo n = List.tabulate (n, fn i => i)
fun mix (sofar, x) = (3 * sofar + x) mod 1009

datatype inlet = Single | Mixed | Sum | Set | Entry
datatype outlet = Always | Sometimes | Exit
datatype kind = Function | Formula | Wall

val (single, mixed) = (C.withInitial (C.input ("single", C.Int), 7),
                       C.withInitial (C.combined ("mixed", C.Int, mix), 11))
val (sum, set, entry) = (C.intSum "sum", C.set ("set", C.Int), C.input ("entry", C.Int))
val (always, sometimes, exit) =
  (C.output ("always", C.Int), C.output ("sometimes", C.Int), C.output ("exit", C.Int))
val common = [C.reads single, C.reads mixed, C.reads sum, C.writes (always, fn state => state),
              C.writes (sometimes, fn state => state + 1), C.passes (entry, exit)]

val function =
  C.nodeType {name = "function", ports = C.reads set :: common, step = fn (self, state) =>
    let
      val all = Vector.foldl (fn (x, sofar) => mix (sofar, x)) 0 (C.read (self, set))
      val next = (state + C.read (self, single) + 2 * C.read (self, mixed)
                  + 3 * C.read (self, sum) + all) mod 1009
    in
      C.write (self, always, ~1);
      C.write (self, always, next);
      if next mod 3 = 0 then C.write (self, sometimes, state) else ();
      next
    end}

val formula =
  C.vectorType {name = "formula", state = C.one C.Int, ports = common, step = fn (self, state) =>
    let val next = (state + C.readExp (self, single) + 2 * C.readExp (self, mixed)
                    + 3 * C.readExp (self, sum)) mod 1009
    in
      C.writeExp (self, always, next);
      C.writeExpIf (Exp.eq (next mod 3, 0)) (self, sometimes, state);
      next
    end}

val wall = C.nodeType {name = "wall", ports = [C.passes (entry, exit)], step = #2}

fun typeOf Function = function
  | typeOf Formula = formula
  | typeOf Wall = wall

type channel = {source : int, outlet : outlet, period : int, target : int, inlet : inlet}

(* The states after that many supersteps. A channel holds a value of its own. *)
fun plainly (nodes : (kind * int) vector, channels : channel list, supersteps) =
  let
    fun into (target, inlet) =
      List.filter (fn c => #target c = target andalso #inlet c = inlet) channels
    fun multiple (a, b) =
      valOf (List.find (fn n => n mod a = 0) (List.tabulate (a, fn k => (k + 1) * b)))
    fun origins outer ({source, outlet, period, ...} : channel) =
      if outlet = Exit then
        List.concat (map (origins (multiple (outer, period))) (into (source, Entry)))
      else [(source, outlet, multiple (outer, period))]
    val states = Array.tabulate (Vector.length nodes, fn i => #2 (Vector.sub (nodes, i)))
    val rare = Array.tabulate (Vector.length nodes, fn i => Array.sub (states, i) + 1)
    fun offered (source, outlet) = Array.sub (if outlet = Always then states else rare, source)
    fun hold (source, outlet, period) = (source, outlet, period, ref (offered (source, outlet)))
    fun holdAll node inlet = map hold (List.concat (map (origins 1) (into (node, inlet))))
    val held = Vector.mapi (fn (node, _) => map (holdAll node) [Single, Mixed, Sum, Set]) nodes
    fun step (node, state) =
      let
        fun values k = map (! o #4) (List.nth (Vector.sub (held, node), k))
        fun fold (_, initial, []) = initial
          | fold (f, _, x :: rest) = foldl (fn (y, sofar) => f (sofar, y)) x rest
        val next = (state + fold (#1, 7, values 0) + 2 * fold (mix, 11, values 1)
                    + 3 * fold (op +, 0, values 2) + fold (mix, 0, 0 :: values 3)) mod 1009
      in
        if #1 (Vector.sub (nodes, node)) = Wall then state
        else (if next mod 3 = 0 then Array.update (rare, node, state) else (); next)
      end
    fun carry time (source, outlet, period, value) =
      if time mod period = 0 then value := offered (source, outlet) else ()
  in
    app (fn time => (Array.modifyi step states; Vector.app (app (app (carry (time + 1)))) held))
        (upTo supersteps);
    Array.vector states
  end

(* A file has no states, so all start at 5. It has the nodes in another order. *)
fun survivesGml (original, supersteps, states) =
  let
    val (network, types) = (C.network (), [function, formula, wall])
    val () = C.writeGml (original, "network.gml")
    val loaded =
      C.Gml.load (network, "network.gml", map (fn each => C.Gml.bind (each, fn _ => 5)) types)
    val machine = C.start network
    val () = C.run (machine, supersteps)
    val found =
      Vector.concat (map (fn each => C.states (machine, C.Gml.nodes (loaded, each))) types)
    fun sorted states = ListMergeSort.sort op > (Vector.foldr op :: [] states)
  in
    sorted found = sorted states
  end

fun trial seed =
  let
    val generator = Random.rand (seed, 17)
    fun below n = Random.randRange (0, n - 1) generator
    fun oneOf items = List.nth (items, below (length items))
    fun period () = oneOf [1, 1, 1, 1, 2, 3]

    val isUniform = seed mod 2 = 0
    val network = C.network ()
    val nodes : {node : int C.node, kind : kind, state : int, parent : int option} list ref = ref []
    val groups = ref []
    fun info i = List.nth (!nodes, i)
    fun add (parent, kind, make) =
      let
        val (first, states) = (length (!nodes), ref [])
        fun state () = (states := (if isUniform then 5 else below 1009) :: !states; hd (!states))
        val group =
          make (case parent of SOME p => C.inside (#node (info p)) | NONE => network, state)
        fun member (i, state) =
          {node = C.node (group, i), kind = kind, state = state, parent = parent}
      in
        nodes := !nodes @ ListPair.map member (upTo (C.size group), rev (!states));
        groups := !groups @ [group];
        if below 5 = 0 then C.pin (group, below 5) else ();
        (first, group)
      end
    fun anyParent () =
      if null (!nodes) orelse below 2 = 0 then NONE else SOME (below (length (!nodes)))

    val channels : channel list ref = ref []
    fun joined (connect, connectSet) (outlet, period, inlet) (from, to) =
      let
        val output = case outlet of Always => always | Sometimes => sometimes | Exit => exit
        val input = case inlet of Single => single | Mixed => mixed | Sum => sum | _ => entry
        val source = (from, C.every (period, output))
      in
        if inlet = Set then connectSet (source, (to, set)) else connect (source, (to, input))
      end
    fun note (outlet, period, inlet) (source, target) =
      channels := {source = source, outlet = outlet, period = period, target = target,
                   inlet = inlet} :: !channels
    fun manyToOne kind = if kind = Function then [Mixed, Sum, Set] else [Mixed, Sum, Sum]

    fun addGrids () =
      let
        val (rows, cols, parent) = (oneOf [1, 2, 5, 9], oneOf [1, 3, 6, 17], anyParent ())
        fun layer _ =
          let
            val (kind, wrap) = (oneOf [Function, Formula], oneOf [C.Plane, C.Cylinder, C.Torus])
            fun make (network, state) =
              C.grid (network, typeOf kind, {rows = rows, cols = cols, wrap = wrap}, state o ignore)
          in
            (kind, wrap, add (parent, kind, make))
          end
        val layers = List.tabulate (1 + below 2, layer)
        fun shift (wrap, (first, group)) inlet =
          let
            val (_, _, (base, from)) = oneOf layers
            val (down, right) = (oneOf [~1, 0, 1, 2, ~7], oneOf [~1, 0, 1, ~2, 8])
            val how = (oneOf [Always, Sometimes], period (), inlet)
            fun link node =
              let
                val (r, c) = (node div cols + down, node mod cols + right)
                val r = if wrap = C.Torus then r mod rows else r
                val c = if wrap = C.Plane then c else c mod cols
              in
                if r < 0 orelse r >= rows orelse c < 0 orelse c >= cols then ()
                else note how (base + r * cols + c, first + node)
              end
          in
            joined (C.connectGrids, C.connectGrids) how (from, group) (down, right);
            app link (upTo (rows * cols))
          end
      in
        app (fn (kind, wrap, grid) =>
               app (shift (wrap, grid)) (List.tabulate (below 2, fn _ => Single) @
                                         List.tabulate (below 5, fn _ => oneOf (manyToOne kind))))
            layers
      end
    fun addLoose () =
      let val kind = oneOf [Function, Formula, Wall]
          fun make (network, state) = C.group (network, typeOf kind, 1 + below 8, state o ignore)
      in ignore (add (anyParent (), kind, make))
      end
    val () = app (fn _ => oneOf [addGrids, addLoose, addLoose] ()) (upTo (2 + below 5))
    val count = length (!nodes)

    (* Passages lead only to later ones, so they make no loop. *)
    fun tryChannel _ =
      let
        val (source, target) = (below count, below count)
        val source = if below 4 = 0 then getOpt (#parent (info target), source) else source
        val target = if below 4 = 0 then getOpt (#parent (info source), target) else target
        val (from, to) = (info source, info target)
        val outlet = if #kind from = Wall then Exit else oneOf [Always, Sometimes, Exit]
        val inlet =
          if #kind to = Wall then Entry else oneOf (Single :: Entry :: manyToOne (#kind to))
        val how = (outlet, period (), inlet)
        val isAllowed = #parent from = #parent to orelse #parent from = SOME target
                        orelse #parent to = SOME source
        val isFree = inlet <> Single orelse outlet <> Exit andalso
                     not (List.exists (fn c => #target c = target andalso #inlet c = Single)
                                      (!channels))
      in
        if not isFree orelse outlet = Exit andalso inlet = Entry andalso source >= target then ()
        else
          (joined (C.connect, C.connect) how (#node from, #node to);
           note how (source, target);
           if isAllowed then () else print "a channel crossed a wall\n")
          handle C.Refused why => if isAllowed then print (why ^ "\n") else ()
      end
    val () = app tryChannel (upTo (oneOf [3, count, 3 * count]))
    val () = if below 3 = 0 then C.pin (C.only (#node (info (below count))), below 4) else ()

    val (some, more) = (below 5, 1 + below 7)
    val expected = plainly (Vector.fromList (map (fn {kind, state, ...} => (kind, state)) (!nodes)),
                            rev (!channels), some + more)
    val machine = C.start network
    val () = (C.run (machine, some); C.run (machine, more))
    val found = Vector.concat (map (fn group => C.states (machine, group)) (!groups))
  in
    found = expected andalso (not isUniform orelse survivesGml (network, some + more, found))
  end

val wrong = List.filter (not o trial) (List.tabulate (networks, fn i => firstSeed + i))
val () = print ("wrong seeds: [" ^ String.concatWith " " (map Int.toString wrong) ^ "]\n")
(* expect: wrong seeds: [] *)
