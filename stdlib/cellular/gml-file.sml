(* The nodes and edges of a GML file. Other attributes stay in the text until they are asked for. *)
signature INTERNAL_GML_FILE =
sig
  type t
  val read : string -> t
  val name : t -> string

  (* Nodes are numbered in the order of the file, so each comes after the one that holds it. *)
  val nodes : t -> int
  val parent : t * int -> int option

  (* An edge is one way if it, or else its graph, says so. *)
  val edges : t -> int
  val ends : t * int -> int * int
  val isOneWay : t * int -> bool

  (* Each edge with its source and target, and then the other way round unless it is one way. *)
  val appArcs : t -> (int * int * int -> unit) -> unit

  datatype item = Node of t * int | Edge of t * int
  val line : item -> int
  val fail : item -> string list -> 'a

  (* As Cellular.Gml says. *)
  val id : item -> string
  val label : item -> string option
  val text : item * string -> string option
  val number : item * string -> real option
  val integer : item * string -> int option
  val incoming : item -> item list
  val outgoing : item -> item list

  (* For the key inchannel or outchannel. *)
  type mention = InternalGmlParser.mention
  val mentions : item * string -> mention list
end

structure InternalGmlFile :> INTERNAL_GML_FILE =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices
  structure Parser = InternalGmlParser
  structure Scanner = InternalGmlScanner

  type node = Parser.node
  type mention = Parser.mention
  type t = {name : string, scanner : Scanner.t, nodes : node vector, edgesAt : int vector,
            lines : int vector, sources : Indices.t, targets : Indices.t, oneWay : Word8Array.array,
            incoming : Indices.rows option ref, outgoing : Indices.rows option ref}

  (* Finds the node whose id is at a position. Most files count their nodes, and need no table. *)
  fun finder (scanner, nodes : node vector) : int * int -> int =
    let
      val count = Vector.length nodes
      val base = if count > 0 andalso #id (Vector.sub (nodes, 0)) = "1" then 1 else 0
      val areCounted =
        Flat.all (0, count) (fn i => #id (Vector.sub (nodes, i)) = Int.toString (base + i))
      val table =
        HashTable.mkTable (HashString.hashString, op = : string * string -> bool) (16, Empty)
      fun enter (number, {id, line, ...} : node) =
        case HashTable.find table id of
          NONE => HashTable.insert table (id, number)
        | SOME other =>
            Scanner.fail (scanner, line) ["node ", id, " has the same id as the one on line ",
                                          Int.toString (#line (Vector.sub (nodes, other)))]
      fun byName (here, line) =
        let val id = (if HashTable.numItems table = 0 then Vector.appi enter nodes else ();
                      Scanner.id here)
        in
          case HashTable.find table id of
            SOME number => number
          | NONE => Scanner.fail (scanner, line)
                      ["this edge names node ", id, ", which the file does not have"]
        end
    in
      if areCounted then () else Vector.appi enter nodes;
      fn (at, line) =>
        let val here = Scanner.from (scanner, at, line)
            val number = if areCounted then Scanner.peekNumber here - base else ~1
        in if InternalUnsafe.below (number, count) then number else byName (here, line) end
    end

  fun read (name : string) : t =
    let
      val stream = TextIO.openIn name
      val text = TextIO.inputAll stream handle failure => (TextIO.closeIn stream; raise failure)
      val scanner = (TextIO.closeIn stream; Scanner.new {file = name, text = text})
      val {nodes, edgesAt, lines, ways, sources, targets, directed} = Parser.parse scanner
      val find = finder (scanner, nodes)
      fun resolve places =
        Indices.tabulate (Vector.length places, fn edge =>
          find (Vector.sub (places, edge), Vector.sub (lines, edge)))
      fun direction edge =
        let val way = Vector.sub (ways, edge)
        in
          if way < 2 then Word8.fromInt way
          else if Vector.sub (directed, way - 2) then 0w1
          else 0w0
        end
    in
      {name = name, scanner = scanner, nodes = nodes, edgesAt = edgesAt, lines = lines,
       sources = resolve sources, targets = resolve targets, incoming = ref NONE,
       outgoing = ref NONE, oneWay = Word8Array.tabulate (Vector.length ways, direction)}
    end

  fun name (file : t) : string = #name file
  fun nodes (file : t) : int = Vector.length (#nodes file)
  fun parent (file : t, node : int) : int option = #parent (Vector.sub (#nodes file, node))
  fun edges (file : t) : int = Vector.length (#lines file)
  fun isOneWay (file : t, edge : int) : bool = Word8Array.sub (#oneWay file, edge) = 0w1

  fun ends ({sources, targets, ...} : t, edge : int) : int * int =
    (Indices.sub (sources, edge), Indices.sub (targets, edge))

  fun appArcs (file : t) (visit : int * int * int -> unit) : unit =
    Flat.for (0, edges file) (fn edge =>
      let val (source, target) = ends (file, edge)
      in
        visit (edge, source, target);
        if isOneWay (file, edge) orelse source = target then () else visit (edge, target, source)
      end)

  datatype item = Node of t * int | Edge of t * int

  fun start (Node ({scanner, nodes, ...}, node)) =
        let val {at, line, ...} = Vector.sub (nodes, node) in Scanner.from (scanner, at, line) end
    | start (Edge ({scanner, edgesAt, lines, ...}, edge)) =
        Scanner.from (scanner, Vector.sub (edgesAt, edge), Vector.sub (lines, edge))

  fun line (item : item) : int = Scanner.line (start item)
  fun fail (item : item) (words : string list) : 'a = Scanner.fail (start item, line item) words

  (* The values of a key, in order. *)
  fun values (item, name, take) =
    let
      val (scanner, found) = (start item, ref [])
      val (inNode, insides) =
        case item of
          Node ({nodes, ...}, node) => (true, #insides (Vector.sub (nodes, node)))
        | Edge _ => (false, [])
      fun passGraph () =
        Scanner.jump (scanner,
                      valOf (List.find (fn (stop, _) => stop > Scanner.position scanner) insides))
    in
      Scanner.list scanner (fn key =>
        if Scanner.is (scanner, key, name) andalso not (Scanner.atList scanner)
        then found := take (scanner, inNode) :: !found
        else if inNode andalso Scanner.is (scanner, key, "graph") andalso Scanner.atList scanner
        then passGraph ()
        else Parser.skip (scanner, key, inNode));
      rev (!found)
    end

  fun mentions (item : item, key : string) : mention list = values (item, key, Parser.mention)

  fun text (item : item, key : string) : string option =
    let fun take (scanner, inNode) =
          if key = "inchannel" orelse key = "outchannel" then
            #port (Parser.mention (scanner, inNode))
          else if key = "id" orelse not inNode andalso (key = "source" orelse key = "target") then
            Scanner.id scanner
          else Scanner.text scanner
    in Option.map #1 (List.getItem (values (item, key, take))) end

  fun id (Node ({nodes, ...}, node) : item) : string = #id (Vector.sub (nodes, node))
    | id edge = getOpt (text (edge, "id"), "")

  fun label (item : item) : string option =
    case text (item, "label") of NONE => text (item, "name") | found => found

  fun convert (what, read) (item, key) =
    let
      fun subject () = case item of Node _ => "node " ^ id item | Edge _ => "this edge"
      fun value text =
        case read text of
          SOME value => value
        | NONE => fail item ["the ", key, " of ", subject (), " should be ", what, ", but is `",
                             String.toString text, "`"]
    in
      Option.map value (text (item, key))
    end

  fun number (field : item * string) : real option =
    convert ("a number", InternalGmlText.number) field
  fun integer (field : item * string) : int option =
    convert ("a whole number", InternalGmlText.integer) field

  fun adjacent (_, _) (Edge _) = []
    | adjacent (table, choose) (Node (file, node)) =
        let
          val () = if isSome (!(table file)) then ()
                   else table file := SOME (Indices.rows (nodes file, fn report =>
                          appArcs file (fn arc as (edge, _, _) => report (choose arc, edge))))
          val rows = valOf (!(table file))
          val (first, stop) = Indices.span (rows, node)
        in
          List.tabulate (stop - first, fn i => Edge (file, Indices.sub (#items rows, first + i)))
        end

  fun incoming (item : item) : item list =
    adjacent (#incoming : t -> Indices.rows option ref, #3) item
  fun outgoing (item : item) : item list =
    adjacent (#outgoing : t -> Indices.rows option ref, #2) item
end
