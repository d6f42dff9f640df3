(* Millions of small processes, the nodes, which take their steps together. A program defines types
   of nodes, builds a network of them or loads one, and starts a machine for it on all cells.

   In each superstep every node reads its inputs and writes its outputs. What is written in one is
   read in the next. Results are the same on any number of cells. *)
signature CELLULAR =
sig
  (* What is wrong with a type, a network or a file: the text has the node, and any file and
     line. *)
  exception Refused of string

  (* What a channel carries. `data` makes a sort for any other type, with its name in GML. Its
     values must hold no ref or array. Both ends of a channel need the very same sort. *)
  type 'a sort
  val Bool : bool sort
  val Int : int sort
  val Int32 : Int32.int sort
  val Real : real sort
  val Real32 : Real32.real sort
  val data : string -> 'a sort

  (* An input takes channels of 'a, and is read as an 'r. A plain one takes one channel. The others
     take any number, in the order in which they were connected, regular ones first: as
     `foldl` would combine them from the first on, or side by side. *)
  type ('a, 'r) input
  val input : string * 'a sort -> ('a, 'a) input
  val combined : string * 'a sort * ('a * 'a -> 'a) -> ('a, 'a) input
  val intSum : string -> (int, int) input
  val realSum : string -> (real, real) input
  val set : string * 'a sort -> ('a, 'a vector) input

  (* What a node reads if no channel leads there. Sums start with 0, and sets with none. *)
  val withInitial : ('a, 'r) input * 'r -> ('a, 'r) input

  (* An output feeds any number of channels, and keeps its value until it is written again.
     `every (n, output)` is the same port, whose channels take its value only at the end of each
     nth superstep. Size unless n >= 1. *)
  type 'a output
  val output : string * 'a sort -> 'a output
  val every : int * 'a output -> 'a output

  (* Indexed ports: that many, each like the given one. *)
  val inputs : int * ('a, 'r) input -> ('a, 'r) input vector
  val outputs : int * 'a output -> 'a output vector

  (* The ports of a type whose state is an 's. An output has its first value from the first state.
     `passes` leads all the channels of a plain input on through an output, with no delay. *)
  type 's port
  val reads : ('a, 'r) input -> 's port
  val readsEach : ('a, 'r) input vector -> 's port
  val writes : 'a output * ('s -> 'a) -> 's port
  val writesEach : 'a output vector * ('s * int -> 'a) -> 's port
  val passes : ('a, 'a) input * 'a output -> 's port
  val passesEach : ('a, 'a) input vector * 'a output vector -> 's port

  (* A step gives the node's next state. Of several writes to a port, the last counts. Each cell has
     one copy of what the function captured, which it should leave as it is. *)
  type 's nodeType
  type self
  val nodeType : {name : string, ports : 's port list, step : self * 's -> 's} -> 's nodeType
  val read : self * ('a, 'r) input -> 'r
  val write : self * 'a output * 'a -> unit

  (* A type with no step, whose ports all pass. *)
  val aggregate : {name : string, ports : unit port list} -> unit nodeType

  (* A type whose step is an expression, and runs on vector instructions. The function is called
     once, here. It sees a state of type 's as an 'e, which has an expression for each part. *)
  type ('s, 'e) layout
  val none : (unit, unit) layout
  val one : 'a sort -> ('a, 'a Exp.t) layout
  val two : ('a, 'x) layout * ('b, 'y) layout -> ('a * 'b, 'x * 'y) layout
  val three : ('a, 'x) layout * ('b, 'y) layout * ('c, 'z) layout
              -> ('a * 'b * 'c, 'x * 'y * 'z) layout

  type lanes
  val vectorType :
    {name : string, state : ('s, 'e) layout, ports : 's port list, step : lanes * 'e -> 'e}
    -> 's nodeType
  val readExp : lanes * ('a, 'a) input -> 'a Exp.t
  val writeExp : lanes * 'a output * 'a Exp.t -> unit
  val writeExpIf : bool Exp.t -> lanes * 'a output * 'a Exp.t -> unit

  (* Nodes are added with their first states, which the caller computes in order. Those of a grid
     are numbered row by row. A Cylinder joins the ends of each row, and a Torus of each column
     too. *)
  type network
  type 's node
  type 's group
  datatype wrap = Plane | Cylinder | Torus
  val network : unit -> network
  val add : network * 's nodeType * 's -> 's node
  val group : network * 's nodeType * int * (int -> 's) -> 's group
  val grid : network * 's nodeType * {rows : int, cols : int, wrap : wrap} * (int * int -> 's)
             -> 's group

  val size : 's group -> int
  val node : 's group * int -> 's node
  val at : 's group * int * int -> 's node              (* a row and a column *)
  val only : 's node -> 's group

  (* What is added here is inside that node, of any type, which is then an aggregate. A channel
     joins two nodes within the same walls, or an aggregate and a node directly inside it. *)
  val inside : 's node -> network

  (* One channel. `connectAll` is given a function that makes one, from the numbers of a source and
     a target in their groups. *)
  val connect : ('s node * 'a output) * ('t node * ('a, 'r) input) -> unit
  val connectAll :
    ('s group * 'a output) * ('t group * ('a, 'r) input) -> ((int * int -> unit) -> unit) -> unit

  (* With (down, right), each node (r, c) of the second grid reads node (r + down, c + right) of the
     first, if the second's wrap gives one. They have one shape, and are mostly the same grid. *)
  val connectGrids : ('s group * 'a output) * ('t group * ('a, 'r) input) -> int * int -> unit

  (* `pin` puts nodes, and those inside them, on that cell modulo the number of cells. `weigh` says
     what a step costs, where reading a channel costs 1. That is also the default. *)
  val pin : 's group * int -> unit
  val weigh : 's group * int -> unit

  structure Gml :
  sig
    (* A node or an edge of a file. A value that is not of the kind asked for is refused. *)
    type item
    val id : item -> string
    val text : item * string -> string option
    val number : item * string -> real option
    val integer : item * string -> int option

    (* An edge for each channel to or from a node, in the order of the file. *)
    val incoming : item -> item list
    val outgoing : item -> item list

    (* Any graph, with one type for all nodes. An edge that is not directed is a channel each
       way. *)
    val loadPlain : network * string * {nodeType : 's nodeType, state : item -> 's,
                                        output : 'a output, input : ('a, 'r) input}
                    -> 's group

    (* A file whose nodes name their types and may hold graphs, and whose edges name their ports.
       `nodes` gives those of one type, from all levels, in the order of the file. *)
    type binding
    type loaded
    val bind : 's nodeType * (item -> 's) -> binding
    val load : network * string * binding list -> loaded
    val nodes : loaded * 's nodeType -> 's group
  end

  (* For a node from a file, its label or name there, or else its id. `find` takes either. *)
  val label : 's node -> string
  val find : 's group * string -> 's node option

  (* The whole network, without its states. Gml.load reads the first. *)
  val writeGml : network * string -> unit
  val writeGraphviz : network * string -> unit

  (* Flattens, checks and places the network as it is now. The states then stay on the cells, until
     no process holds the machine. What a step raises, a run raises, and the machine is then
     refused. *)
  type machine
  val start : network -> machine
  val run : machine * int -> unit

  (* Takes one superstep or more, up to the limit, until all the conditions hold at the end of one.
     Gives how many it took, or NONE if they never held. *)
  type condition
  val all : 's nodeType * ('s -> bool) -> condition
  val runUntil : machine * condition list * int -> int option

  (* Copies of the present states; a sum over them, made on the cells; and where they are. *)
  val state : machine * 's node -> 's
  val states : machine * 's group -> 's vector
  val total : machine * 's group * ('s -> int) -> int
  val cells : machine * 's group -> int vector
end
