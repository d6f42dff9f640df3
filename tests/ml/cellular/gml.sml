(* paraml: --cells 2 *)
structure C = Cellular
structure Gml = C.Gml

fun save (path, lines) =
  let val file = TextIO.openOut path
  in TextIO.output (file, String.concatWith "\n" lines); TextIO.closeOut file; path end
fun show path = let val file = TextIO.openIn path in print (TextIO.inputAll file) end
fun say words = print (String.concatWith " " words ^ "\n")
fun refused work = (work (); print "accepted\n") handle C.Refused why => print (why ^ "\n")

(* Plain graphs: each node shows its label, the weights of its edges and whom it hears. *)
val ids : string C.sort = C.data "id"
val (heard, spoken) = (C.set ("heard", ids), C.output ("spoken", ids))
val listener =
  C.nodeType {name = "listener", ports = [C.reads heard, C.writes (spoken, #1)],
              step = fn (self, (id, weights)) =>
                (String.concatWith "," (Vector.foldr op :: [] (C.read (self, heard))), weights)}

fun plain lines = refused (fn () =>
  let
    fun weight edge = Option.map Real.toString (Gml.number (edge, "weight"))
    val network = C.network ()
    val nodes = Gml.loadPlain (network, save ("g.gml", lines),
      {nodeType = listener, output = spoken, input = heard,
       state = fn node => (Gml.id node, List.mapPartial weight (Gml.incoming node))})
    val machine = C.start network
  in
    C.run (machine, 1);
    Vector.appi (fn (i, (from, weights)) =>
                   print (concat ([C.label (C.node (nodes, i)), "<", from] @
                                  map (fn weight => "@" ^ weight) weights @ ["; "])))
                (C.states (machine, nodes))
  end)

(* As NetworkX writes them *)
val () = plain ["graph [", "  directed 1", "  multigraph 1",
                "  node [ id 0 label \"a &#34;b&#34; &#233;\" type \"person\" d [ a 1 ] l 1 l 2 ]",
                "  node [ id 1 label \"[x]\" n NAN cell \"no\" ]",
                "  edge [ source 0 target 1 key 0 weight 1.E-20 ]",
                "  edge [ source 0 target 1 key 1 weight -INF ]", "]"]
(* expect: a "b" é<; [x]<0,0@1E~20@~inf; accepted *)

(* As igraph does, with a mark, a comment and the line ends of Windows *)
val () = plain ["\239\187\191Creator \"igraph version 0.10.2\"\r", "Version 1 # [\r",
                "graph\r", "[\r", "  directed 0\r", "  edge [ source 7 target 3 weight 1e+30 ]\r",
                "  node [ id 3 name \"a&quot;&amp;&auml;&b\" ] node [ id 7 ]\r",
                "  edge [ source 7 target 7 ]\r", "]\r"]
(* expect: a"&ä&b<7@1E30; 7<3,7@1E30; accepted *)

(* As Gephi does, for a mixed graph, with one more edge typed in *)
val () = plain ["graph", "[", "  Creator \"Gephi\"", "  directed 1", "  node", "  [",
                "    id Jean Valjean", "    label \"the \"mayor\" &\"",
                "    graphics", "    [", "      x NaN", "      fill \"#c0c0c0\"", "    ]", "  ]",
                "  node", "  [", "    id Jean", "    Größe(m) \"1.0\"", "  ]",
                "  edge", "  [", "    id 0", "    source Jean Valjean", "    target Jean",
                "    directed 0", "    weight \"2.0\"", "  ]",
                "  edge [ source Jean target Jean ]", "]"]
(* expect: the "mayor" &<Jean@2; Jean<Jean Valjean,Jean@2; accepted *)

val () = app plain
  [[], ["graph [", "node [ id 1 ]", "node [ id 1 ] ]"], ["graph [", "node [ label \"a ]", "]"],
   ["graph [ node [ id 1 ]", "", "edge [ source 1 target 2 ] ]"], ["graph [", "node [ id 1 ]"],
   ["graph [ node [ id 1 2 ] ]"], ["graph [ node [ id 1 ]\r edge [ source 1 ] ]"],
   ["graph [ node [ id 1 ] edge [ source 1 target 1 weight 1,5 ] ]"], ["graph [ ] ]"]]
(* expect: g.gml:1: the file has no `graph [ ... ]` *)
(* expect: g.gml:3: node 1 has the same id as the one on line 2 *)
(* expect: g.gml:2: this string is never closed *)
(* expect: g.gml:3: this edge names node 2, which the file does not have *)
(* expect: g.gml:1: this `[` is never closed *)
(* expect: g.gml:1: expected a key or `]`, but found `2` *)
(* expect: g.gml:2: this edge has no target *)
(* expect: g.gml:1: the weight of this edge should be a number, but is `1,5` *)
(* expect: g.gml:1: expected a key, but found `]` *)

(* The nested form: a value goes round two stripes, and gains 1 in each superstep. *)
val (north, south, flag) = (C.input ("N", C.Int), C.output ("S", C.Int), C.output ("F", C.Bool))
val gridCell =
  C.vectorType {name = "grid_cell", state = C.one C.Int,
                ports = [C.reads north, C.writes (south, fn n => n), C.writes (flag, fn _ => true)],
                step = fn (self, _) => let val next = C.readExp (self, north) + 1
                                       in C.writeExp (self, south, next); next end}
fun wall (from, to) =
  C.passesEach (C.inputs (2, C.input (from, C.Int)), C.outputs (2, C.output (to, C.Int)))
val stripe = C.aggregate {name = "stripe", ports = [wall ("outside_in_N", "inside_out_N"),
                                                    wall ("inside_in_S", "outside_out_S")]}
val nested =
  ["graph [",
   "  node [ id 1 type stripe inchannel outside_in_N int 2 outchannel inside_out_N int 2",
   "    graph [",
   "      node [ id 1.1 type grid_cell inchannel N int outchannel S int start 100 ]",
   "      node [ id 1.10 type grid_cell label \"a\\\\ &quot;é\" load 5 ]",
   "      edge [ id 1.1 source 1 outchannel inside_out_N 0 target 1.1 inchannel N ]",
   "      edge [ id 1.2 source 1.1 outchannel S target 1.10 inchannel N ]",
   "      edge [ id 1.3 source 1.10 outchannel S target 1 inchannel inside_in_S 1 ] ] cell 1 ]",
   "  node [ id 2 type grid_cell start 200 ]",
   "  edge [ source 1 outchannel outside_out_S 1 target 2 inchannel N period 2 ]",
   "  edge [ source 2 outchannel S target 1 inchannel outside_in_N 0 ]",
   "]"]

fun load path =
  let
    val network = C.network ()
    fun start node = getOpt (Gml.integer (node, "start"), 0)
    val loaded = Gml.load (network, path, [Gml.bind (stripe, ignore), Gml.bind (gridCell, start)])
  in
    (network, Gml.nodes (loaded, gridCell), C.start network)
  end

val (network, cells, machine) = load (save ("n.gml", nested))
val () = C.run (machine, 4)
val () = say (map (fn id => Int.toString (C.state (machine, valOf (C.find (cells, id)))))
                  ["1.1", "1.10", "2"])
(* expect: 204 3 203 *)

fun changed (line, text) = refused (fn () =>
  ignore (load (save ("n.gml", List.take (nested, line - 1) @ text :: List.drop (nested, line)))))
val () = app changed
  [(9, "node [ id 2 type cell ]"), (9, "node [ id 2 ]"),
   (9, "node [ id 2 type grid_cell inchannel N double ]"),
   (2, "node [ id 1 type stripe inchannel outside_in_N int 1000"),
   (7, "edge [ source 1.1 outchannel F target 1.10 inchannel N ]"),
   (7, "edge [ source 1.1 outchannel E target 1.10 inchannel N ]"),
   (7, "edge [ source 1.1 target 1.10 inchannel N ]"),
   (11, "edge [ source 2 outchannel S target 1 inchannel outside_in_N 2 ]"),
   (11, "edge [ source 2 outchannel S target 1.1 inchannel N ]"), (11, ""),
   (7, "edge [ source 1.1 outchannel S target 1.10 inchannel N period 0 ]")]
(* expect: n.gml:9: node 2 has the type `cell`, which is none of: stripe, grid_cell *)
(* expect: n.gml:9: node 2 needs a type, one of: stripe, grid_cell *)
(* expect: n.gml:9: the input `N` of node 2 of type grid_cell carries int, not double *)
(* expect: n.gml:2: the input `outside_in_N` of node 1 of type stripe has the width 2, not 1000 *)
(* expect: n.gml:7: the output `F` of node 1.1 of type grid_cell gives bool, but the input `N` of node 1.10 of type grid_cell takes int *)
(* expect: n.gml:7: node 1.1 of type grid_cell has no output `E` *)
(* expect: n.gml:7: this edge needs one outchannel, to say which output of node 1.1 of type grid_cell it joins *)
(* expect: n.gml:11: node 1 of type stripe has no input `outside_in_N[2]`: the indices of `outside_in_N` are 0 to 1 *)
(* expect: n.gml:11: the channel from node 2 of type grid_cell to node 1.1 of type grid_cell crosses the wall of an aggregate *)
(* expect: n.gml:4: the input `N` of node 1.1 of type grid_cell has no channel, and no initial value *)
(* expect: n.gml:7: a period is from 1 to 1000000000 *)

val () = (C.writeGml (network, "out.gml"); show "out.gml")
val () = (C.writeGraphviz (network, "out.dot"); show "out.dot")
(* expect: Creator "paraml" *)
(* expect: Version 1 *)
(* expect: graph [ *)
(* expect:   directed 1 *)
(* expect:   multigraph 1 *)
(* expect:   node [ id 0 label "1" type "stripe" cell 1 *)
(* expect:     graph [ *)
(* expect:       directed 1 *)
(* expect:       multigraph 1 *)
(* expect:       node [ id 1 label "1.1" type "grid_cell" ] *)
(* expect:       node [ id 2 label "a\\ &quot;&#233;" type "grid_cell" load 5 ] *)
(* expect:       edge [ source 2 outchannel "S" target 0 inchannel "inside_in_S" inindex 1 order 1 ] *)
(* expect:       edge [ source 0 outchannel "inside_out_N" outindex 0 target 1 inchannel "N" ] *)
(* expect:       edge [ source 1 outchannel "S" target 2 inchannel "N" ] *)
(* expect:     ] *)
(* expect:   ] *)
(* expect:   node [ id 3 label "2" type "grid_cell" ] *)
(* expect:   edge [ source 3 outchannel "S" target 0 inchannel "outside_in_N" inindex 0 order 0 ] *)
(* expect:   edge [ source 0 outchannel "outside_out_S" outindex 1 target 3 inchannel "N" period 2 ] *)
(* expect: ] *)
(* expect: digraph { *)
(* expect:   subgraph cluster_0 { *)
(* expect:     0 [label="1"] *)
(* expect:     0 [shape=box] *)
(* expect:     1 [label="1.1"] *)
(* expect:     2 [label="a\\\\ &quot;&#233;"] *)
(* expect:   } *)
(* expect:   3 [label="2"] *)
(* expect:   3 -> 0 [label="S to outside_in_N[0]"] *)
(* expect:   0 -> 3 [label="outside_out_S[1] to N, every 2"] *)
(* expect:   2 -> 0 [label="S to inside_in_S[1]"] *)
(* expect:   0 -> 1 [label="inside_out_N[0] to N"] *)
(* expect:   1 -> 2 [label="S to N"] *)
(* expect: } *)
