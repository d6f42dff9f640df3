(* Adds the nodes and edges of GML files to networks, as Cellular.Gml says. *)
signature INTERNAL_GML_LOAD =
sig
  type item = InternalGmlFile.item
  type 's nodeType = 's InternalCellularNodeType.typed
  type 's group = 's InternalCellularNetwork.group

  type binding
  type loaded
  val bind : 's nodeType * (item -> 's) -> binding
  val load : InternalCellularNetwork.t * string * binding list -> loaded
  val nodes : loaded * 's nodeType -> 's group

  val loadPlain :
    InternalCellularNetwork.t * string
    * {nodeType : 's nodeType, state : item -> 's, output : 'a InternalCellularPort.output,
       input : ('a, 'r) InternalCellularPort.input}
    -> 's group
end

structure InternalGmlLoad :> INTERNAL_GML_LOAD =
struct
  structure Channels = InternalCellularChannels
  structure Column = InternalCellularColumn
  structure File = InternalGmlFile
  structure Flat = InternalFlat
  structure Network = InternalCellularNetwork
  structure NodeType = InternalCellularNodeType
  structure Population = InternalCellularPopulation
  structure Port = InternalCellularPort

  type item = File.item
  type 's nodeType = 's NodeType.typed
  type 's group = 's Network.group

  type binding = {nodeType : NodeType.t, place : Network.t * File.t * int -> Network.span}
  type loaded = (Column.identity * Network.span) list

  fun bind (nodeType : 's nodeType, state : item -> 's) : binding =
    let
      fun place (network, file, number) =
        let val item = File.Node (file, number)
        in
          Network.place (network, nodeType, state item,
                         SOME {file = File.name file, line = File.line item, id = File.id item,
                               label = File.label item})
        end
    in
      {nodeType = #untyped nodeType, place = place}
    end

  fun loadPlain (network : Network.t, path : string, {nodeType : 's nodeType, state, output, input})
      : 's group =
    let
      val file = File.read path
      val (added, {place, ...}) =
        (Network.watch (network, #untyped nodeType), bind (nodeType, state))
      fun add number =
        if isSome (File.parent (file, number)) then
          File.fail (File.Node (file, number))
            ["node ", File.id (File.Node (file, number)),
             " is inside another, which takes Gml.load"]
        else ignore (place (network, file, number))
      val () = Flat.for (0, File.nodes file) add
      val group = Network.typed (nodeType, added ())
    in
      Channels.connectAll ((group, output), (group, input)) (fn channel =>
        File.appArcs file (fn (_, source, target) => channel (source, target)));
      group
    end

  (* Inputs or outputs. *)
  type side = {key : string, indexKey : string, noun : string, count : NodeType.ports -> int,
               port : NodeType.ports * int -> Port.t,
               find : NodeType.ports * (string * int option) -> int option}

  val inputs : side =
    {key = "inchannel", indexKey = "inindex", noun = "input", find = NodeType.inletNamed,
     count = Vector.length o #inlets o #all,
     port = fn ({all, ...}, slot) => #port (Vector.sub (#inlets all, slot))}
  val outputs : side =
    {key = "outchannel", indexKey = "outindex", noun = "output", find = NodeType.outletNamed,
     count = Vector.length o #outlets o #all,
     port = fn ({all, ...}, slot) => #port (Vector.sub (#outlets all, slot))}

  fun portsOf (span : Network.span) = #ports (#nodeType (#population span))
  fun describe ({population, first, ...} : Network.span) = Population.describe (population, first)
  fun failAt (file, line) words =
    Column.refuse (File.name file :: ":" :: Int.toString line :: ": " :: words)

  fun width ({find, ...} : side, ports, name) =
    let fun from i = if isSome (find (ports, (name, SOME i))) then from (i + 1) else i in from 0 end

  fun slotOf (file, side as {find, noun, ...} : side, span) (line, name, index) : int =
    case find (portsOf span, (name, index)) of
      SOME slot => slot
    | NONE =>
        failAt (file, line)
          ([describe span, " has no ", noun, " `", Port.spell (name, index), "`"] @
           (case width (side, portsOf span, name) of
              0 => if isSome (find (portsOf span, (name, NONE)))
                   then [": `", name, "` takes no index"]
                   else []
            | count => [": the indices of `", name, "` are 0 to ", Int.toString (count - 1)]))

  (* Files may have the names that C gives to types. *)
  fun isNameOf (said, name) =
    said = name orelse
    List.exists (fn pair => pair = (said, name))
                [("double", "real"), ("float", "real"), ("float", "real32"), ("int", "int32"),
                 ("long", "int")]

  fun checkDeclared (file, side : side, span) ({line, port, sort, number} : File.mention) =
    let
      val slot = slotOf (file, side, span) (line, port, Option.map (fn _ => 0) number)
      val {name, ...} = #storage (#port side (portsOf span, slot))
      val count = width (side, portsOf span, port)
      fun differs (own, said) =
        failAt (file, line)
               ["the ", #noun side, " `", port, "` of ", describe span, own, ", not ", said]
    in
      if not (isNameOf (valOf sort, name)) then differs (" carries " ^ name, valOf sort)
      else if getOpt (number, count) <> count then
        differs (" has the width " ^ Int.toString count, Int.toString (valOf number))
      else ()
    end

  fun bindingOf (bindings : binding list, item) : binding =
    let fun known () = String.concatWith ", " (map (#name o #nodeType) bindings)
    in
      case (File.text (item, "type"), bindings) of
        (NONE, [only]) => only
      | (NONE, _) => File.fail item ["node ", File.id item, " needs a type, one of: ", known ()]
      | (SOME name, _) =>
          case List.find (fn {nodeType, ...} => #name nodeType = name) bindings of
            SOME binding => binding
          | NONE => File.fail item ["node ", File.id item, " has the type `", name,
                                    "`, which is none of: ", known ()]
    end

  fun setting (item, key, least) =
    case File.integer (item, key) of
      NONE => NONE
    | SOME n => if n >= least andalso n <= 1000000000 then SOME n
                else File.fail item ["a ", key, " is from ", Int.toString least, " to 1000000000"]

  fun addNode (network, file, bindings, spans) number =
    let
      val item = File.Node (file, number)
      val around = case File.parent (file, number) of
                     SOME parent => Network.within (valOf (Array.sub (spans, parent)))
                   | NONE => network
      val span = #place (bindingOf (bindings, item)) (around, file, number)
    in
      app (fn side => app (checkDeclared (file, side, span)) (File.mentions (item, #key side)))
          [inputs, outputs];
      Option.app (fn cell => Network.pin (span, cell)) (setting (item, "cell", 0));
      Option.app (fn load => Network.weigh (span, load)) (setting (item, "load", 1));
      Array.update (spans, number, SOME span)
    end

  fun endOf (file, item, side as {key, indexKey, noun, count, ...} : side, span) : int =
    case (File.mentions (item, key), count (portsOf span)) of
      ([{line, port, number, ...}], _) =>
        slotOf (file, side, span)
               (line, port, if isSome number then number else File.integer (item, indexKey))
    | ([], 1) => 0
    | ([], 0) => File.fail item [describe span, " has no ", noun]
    | _ => File.fail item ["this edge needs one ", key, ", to say which ", noun, " of ",
                           describe span, " it joins"]

  fun addChannel (file, spans) (edge, source, target) =
    let
      val item = File.Edge (file, edge)
      val (from, to) = (valOf (Array.sub (spans, source)), valOf (Array.sub (spans, target)))
      val (output, input) = (endOf (file, item, outputs, from), endOf (file, item, inputs, to))
      val period = getOpt (setting (item, "period", 1),
                           #period (Vector.sub (#outlets (#all (portsOf from)), output)))
    in
      Channels.join ((from, output, period), (to, input))
      handle Column.Refused why => File.fail item [why]
    end

  fun checkNames [] = ()
    | checkNames (name :: rest) =
        if List.exists (fn other => other = name) rest then
          Column.refuse ["two types are called ", name]
        else checkNames rest

  fun load (network : Network.t, path : string, bindings : binding list) : loaded =
    let
      val () = checkNames (map (#name o #nodeType) bindings)
      val file = File.read path
      val watches =
        map (fn {nodeType, ...} => (#identity nodeType, Network.watch (network, nodeType))) bindings
      val spans = Array.array (File.nodes file, NONE)
      val ordered = ref []
      fun addOrKeep (arc as (edge, _, _)) =
        case File.integer (File.Edge (file, edge), "order") of
          SOME order => ordered := (order, arc) :: !ordered
        | NONE => addChannel (file, spans) arc
    in
      Flat.for (0, File.nodes file) (addNode (network, file, bindings, spans));
      File.appArcs file addOrKeep;
      app (addChannel (file, spans) o #2)
          (ListMergeSort.sort (fn ((a, _), (b, _)) => a > b) (rev (!ordered)));
      map (fn (identity, added) => (identity, added ())) watches
    end

  fun nodes (loaded : loaded, nodeType as {untyped, ...} : 's nodeType) : 's group =
    case List.find (fn (identity, _) => Column.same (identity, #identity untyped)) loaded of
      SOME (_, span) => Network.typed (nodeType, span)
    | NONE => Column.refuse ["the file was not loaded with the type ", #name untyped]
end
