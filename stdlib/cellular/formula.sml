(* Types of nodes whose step is an expression, which Cellular's signature describes. *)
signature INTERNAL_CELLULAR_FORMULA =
sig
  type ('s, 'e) layout
  val none : (unit, unit) layout
  val one : 'a InternalCellularColumn.sort -> ('a, 'a Exp.t) layout
  val two : ('a, 'x) layout * ('b, 'y) layout -> ('a * 'b, 'x * 'y) layout
  val three : ('a, 'x) layout * ('b, 'y) layout * ('c, 'z) layout
              -> ('a * 'b * 'c, 'x * 'y * 'z) layout

  type lanes
  val readExp : lanes * ('a, 'a) InternalCellularPort.input -> 'a Exp.t
  val writeExp : lanes * 'a InternalCellularPort.output * 'a Exp.t -> unit
  val writeExpIf : bool Exp.t -> lanes * 'a InternalCellularPort.output * 'a Exp.t -> unit

  val vectorType : {name : string, state : ('s, 'e) layout,
                    ports : 's InternalCellularNodeType.port list, step : lanes * 'e -> 'e}
                   -> 's InternalCellularNodeType.typed
end

structure InternalCellularFormula :> INTERNAL_CELLULAR_FORMULA =
struct
  structure Column = InternalCellularColumn
  structure NodeType = InternalCellularNodeType
  structure Port = InternalCellularPort
  structure Term = InternalTerm

  fun variable (storage : Column.storage, number) : Term.t =
    case #kind storage of
      SOME kind => Term.make (Term.Variable (kind, number))
    | NONE => Column.refuse ["an expression cannot hold a value of the sort ", #name storage]

  (* `variables` is given the number of the first. *)
  type ('s, 'e) layout =
    {coding : 's NodeType.coding, variables : int -> 'e, terms : 'e -> Term.t list}

  val none : (unit, unit) layout =
    {coding = NodeType.nothing, variables = ignore, terms = fn () => []}

  fun one (sort : 'a Column.sort) : ('a, 'a Exp.t) layout =
    {coding = NodeType.coding sort, terms = fn exp => [InternalExp.term exp],
     variables = fn number => InternalExp.fromTerm (variable (#storage sort, number))}

  fun two (a : ('a, 'x) layout, b : ('b, 'y) layout) : ('a * 'b, 'x * 'y) layout =
    let
      val width = length (#storages (#coding a))
      fun get columns =
        let val (first, second) =
              (#get (#coding a) columns, #get (#coding b) (List.drop (columns, width)))
        in fn i => (first i, second i) end
      fun set columns =
        let val (first, second) =
              (#set (#coding a) columns, #set (#coding b) (List.drop (columns, width)))
        in fn (i, (x, y)) => (first (i, x); second (i, y)) end
    in
      {coding = {storages = #storages (#coding a) @ #storages (#coding b), get = get, set = set},
       variables = fn number => (#variables a number, #variables b (number + width)),
       terms = fn (x, y) => #terms a x @ #terms b y}
    end

  fun three (a : ('a, 'x) layout, b : ('b, 'y) layout, c : ('c, 'z) layout)
      : ('a * 'b * 'c, 'x * 'y * 'z) layout =
    let
      val {coding = {storages, get, set}, variables, terms} = two (a, two (b, c))
      fun flatten (x, (y, z)) = (x, y, z)
      fun nest (x, y, z) = (x, (y, z))
    in
      {coding = {storages = storages, get = fn columns => flatten o get columns,
                 set = fn columns => set columns o (fn (i, state) => (i, nest state))},
       variables = flatten o variables, terms = terms o nest}
    end

  type lanes = {name : string, face : NodeType.face, ports : NodeType.ports, width : int,
                written : Term.t option array}

  fun slotOf (lanes : lanes, find, count, port) =
    case Option.mapPartial (Option.filter (fn slot => slot < count)) (find (#ports lanes, port)) of
      SOME slot => slot
    | NONE => Column.refuse ["the step of ", #name lanes, " uses the port ", Port.describe port,
                             ", which that type neither reads nor writes"]

  fun readExp (lanes as {face, width, written, ...} : lanes, input : ('a, 'a) Port.input)
      : 'a Exp.t =
    let val {port, ...} = Port.inletOf input
        val slot = slotOf (lanes, NodeType.inlet, Vector.length (#inlets face), port)
    in InternalExp.fromTerm (variable (#storage port, width + Array.length written + slot)) end

  fun replace choose (lanes as {width, written, ...} : lanes, output : 'a Port.output,
                      value : 'a Exp.t) =
    let
      val {port, ...} = Port.outletOf output
      val slot = slotOf (lanes, NodeType.outlet, Array.length written, port)
      val former = getOpt (Array.sub (written, slot), variable (#storage port, width + slot))
    in
      Array.update (written, slot, SOME (choose (InternalExp.term value, former)))
    end

  fun writeExp (write : lanes * 'a Port.output * 'a Exp.t) : unit = replace #1 write

  fun writeExpIf (test : bool Exp.t) (write : lanes * 'a Port.output * 'a Exp.t) : unit =
    replace (fn (value, former) => Term.make (Term.Choose (InternalExp.term test, value, former)))
            write

  (* Refuses what no kernel can compute from a node's own variables. *)
  fun checker (name, variables : InternalKind.t vector) : Term.t -> unit =
    let fun refuse what = Column.refuse ["the step of ", name, " uses ", what]
    in
      Term.memo (fn again => fn term =>
        case Term.node term of
          Term.Call _ => refuse "Exp.lift: for ML functions, there is Cellular.nodeType"
        | Term.Read _ => refuse "a distributed array, but a node has only its state and its ports"
        | Term.Index _ => refuse "the index of a forall"
        | Term.Variable (kind, number) =>
            if InternalUnsafe.below (number, Vector.length variables)
               andalso Vector.sub (variables, number) = kind then ()
            else refuse "a variable from elsewhere"
        | _ => app again (Term.parts term))
    end

  fun vectorType {name : string, state = {coding, variables, terms} : ('s, 'e) layout,
                  ports : 's NodeType.port list, step : lanes * 'e -> 'e} : 's NodeType.typed =
    let
      fun engine (face as {inlets, outlets} : NodeType.face, ports) =
        let
          val written = Array.array (Vector.length outlets, NONE)
          val lanes = {name = name, face = face, ports = ports, width = length (#storages coding),
                       written = written}
          val states = terms (step (lanes, variables 0))
          val storages = Vector.concat [Vector.fromList (#storages coding),
                                        Vector.map (#storage o #port) outlets,
                                        Vector.map #reading inlets]
          fun kindOf storage = Term.kind (variable (storage, 0))
          val check = checker (name, Vector.map kindOf storages)
          val formulas = {states = states, storages = #storages coding,
                          outputs = Array.vector written}
        in
          app check states;
          Array.app (Option.app check) written;
          SOME (InternalCellularVectorStep.engine (formulas, face))
        end
    in
      NodeType.define {name = name, ports = ports, coding = coding, engine = engine,
                       captured = fn () => 0}
    end
end
