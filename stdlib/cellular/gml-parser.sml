(* One pass over a GML text, which finds where its nodes and edges are. *)
signature INTERNAL_GML_PARSER =
sig
  (* `at` is the position of its list. `insides` has the position and line after each inner
     graph. *)
  type node = {at : int, line : int, id : string, parent : int option, insides : (int * int) list}

  (* An edge's ends are positions in the text. Its way is 0 or 1 if it says itself whether it is
     directed, or else 2 plus the number of its graph. *)
  type found = {nodes : node vector, edgesAt : int vector, lines : int vector, ways : int vector,
                sources : int vector, targets : int vector, directed : bool vector}
  val parse : InternalGmlScanner.t -> found

  (* What follows inchannel or outchannel: `N int 1000` in a node, and `N 3` in an edge. Here and
     in `skip`, which passes the value of any key, the bool says that the list is a node. *)
  type mention = {line : int, port : string, sort : string option, number : int option}
  val mention : InternalGmlScanner.t * bool -> mention
  val skip : InternalGmlScanner.t * InternalGmlScanner.key * bool -> unit
end

structure InternalGmlParser :> INTERNAL_GML_PARSER =
struct
  structure Flat = InternalFlat
  structure Scanner = InternalGmlScanner

  type node = {at : int, line : int, id : string, parent : int option, insides : (int * int) list}
  type found = {nodes : node vector, edgesAt : int vector, lines : int vector, ways : int vector,
                sources : int vector, targets : int vector, directed : bool vector}

  fun isChannel (scanner, key) =
    Scanner.is (scanner, key, "inchannel") orelse Scanner.is (scanner, key, "outchannel")

  type mention = {line : int, port : string, sort : string option, number : int option}

  fun mention (scanner : Scanner.t, inNode : bool) : mention =
    let
      val port = Scanner.text scanner
      val line = Scanner.line scanner
      val sort = if inNode then SOME (Scanner.text scanner) else NONE
      val number = if Scanner.atDigit scanner then SOME (Scanner.peekNumber scanner) else NONE
    in
      if number = SOME ~1 then
        Scanner.fail (scanner, line) ["`", Scanner.text scanner, "` is no index or width"]
      else if isSome number then Scanner.skipValue scanner
      else ();
      {line = line, port = port, sort = sort, number = number}
    end

  fun skip (scanner : Scanner.t, key : Scanner.key, inNode : bool) : unit =
    if isChannel (scanner, key) then ignore (mention (scanner, inNode))
    else if Scanner.is (scanner, key, "id") then Scanner.skipId scanner
    else if not inNode
            andalso (Scanner.is (scanner, key, "source") orelse Scanner.is (scanner, key, "target"))
    then Scanner.skipId scanner
    else Scanner.skipValue scanner

  fun truth scanner =
    case Scanner.text scanner of
      "1" => true
    | "0" => false
    | other =>
        Scanner.fail (scanner, Scanner.line scanner) ["`directed` is 0 or 1, not `", other, "`"]

  (* To pass over these, as over any unknown key, would lose part of the graph. *)
  val miscased = ["Node", "NODE", "Edge", "EDGE", "Directed", "DIRECTED"]

  fun parse (scanner : Scanner.t) : found =
    let
      val nodes = DynamicArray.array (16, NONE)
      val (edgesAt, lines, ways) = (Flat.buffer (), Flat.buffer (), Flat.buffer ())
      val (sources, targets, graphs) = (Flat.buffer (), Flat.buffer (), Flat.buffer ())
      fun is (key, name) = Scanner.is (scanner, key, name)
      fun fail line = Scanner.fail (scanner, line)

      fun edge graph =
        let
          val (at, line) = (Scanner.position scanner, Scanner.line scanner)
          val (source, target, way) = (ref ~1, ref ~1, ref (2 + graph))
          fun mark (place, what) =
            if !place >= 0 then fail line ["this edge has two ", what, "s"]
            else (place := Scanner.position scanner; Scanner.skipId scanner)
        in
          Scanner.list scanner (fn key =>
            if is (key, "source") then mark (source, "source")
            else if is (key, "target") then mark (target, "target")
            else if is (key, "directed") then way := (if truth scanner then 1 else 0)
            else (if isChannel (scanner, key) then way := 1 else (); skip (scanner, key, false)));
          if !source < 0 then fail line ["this edge has no source"]
          else if !target < 0 then fail line ["this edge has no target"]
          else (Flat.push (edgesAt, at); Flat.push (lines, line); Flat.push (ways, !way);
                Flat.push (sources, !source); Flat.push (targets, !target))
        end

      fun node (parent, directed) =
        let
          val (at, line) = (Scanner.position scanner, Scanner.line scanner)
          val (number, id, insides) = (DynamicArray.bound nodes + 1, ref NONE, ref [])
        in
          DynamicArray.update (nodes, number, NONE);
          Scanner.list scanner (fn key =>
            if is (key, "id") then
              if isSome (!id) then fail line ["this node has two ids"]
              else id := SOME (Scanner.id scanner)
            else if is (key, "graph") andalso Scanner.atList scanner then
              (graph (SOME number, directed);
               insides := !insides @ [(Scanner.position scanner, Scanner.line scanner)])
            else skip (scanner, key, true));
          case !id of
            SOME id =>
              DynamicArray.update (nodes, number, SOME {at = at, line = line, id = id,
                                                        parent = parent, insides = !insides})
          | NONE => fail line ["this node has no id"]
        end

      and graph (parent, outer) =
        let
          val (number, own) = (Flat.count graphs, ref NONE)
          fun directed () = case !own of SOME said => said | NONE => outer ()
        in
          Flat.push (graphs, directed);
          Scanner.list scanner (fn key =>
            if is (key, "edge") then edge number
            else if is (key, "node") then node (parent, directed)
            else if is (key, "directed") then own := SOME (truth scanner)
            else other key)
        end

      and other key =
        if is (key, "Creator") andalso not (Scanner.atList scanner) then
          if Scanner.text scanner = "Gephi" then Scanner.expectGephi scanner else ()
        else if List.exists (fn name => is (key, name)) miscased then
          fail (Scanner.line scanner) ["the keys node, edge and directed are in lower case"]
        else Scanner.skipValue scanner
    in
      Scanner.top scanner (fn key =>
        if is (key, "graph") then
          if Flat.count graphs = 0 then graph (NONE, fn () => false)
          else fail (Scanner.line scanner) ["the file has a second graph"]
        else if is (key, "node") orelse is (key, "edge") then
          fail (Scanner.line scanner) ["this node or edge is outside `graph [ ... ]`"]
        else other key);
      if Flat.count graphs = 0 then fail 1 ["the file has no `graph [ ... ]`"] else ();
      {nodes = Vector.tabulate (DynamicArray.bound nodes + 1,
                                fn i => valOf (DynamicArray.sub (nodes, i))),
       edgesAt = Flat.contents edgesAt, lines = Flat.contents lines, ways = Flat.contents ways,
       sources = Flat.contents sources, targets = Flat.contents targets,
       directed = Vector.map (fn directed => directed ()) (Flat.contents graphs)}
    end
end
