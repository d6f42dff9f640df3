(* Runs steps that are ML functions, a line of nodes at a time. *)
signature INTERNAL_CELLULAR_FUNCTION_STEP =
sig
  val nodeType :
    {name : string, ports : 's InternalCellularNodeType.port list, step : int * 's -> 's}
    -> 's InternalCellularNodeType.typed

  (* Refuses values of a port that would be shared by nodes on one cell, and not by others. *)
  val checkImmutable : InternalCellularPort.t -> InternalBuffer.t * InternalCellularColumn.piece
                       -> unit
end

structure InternalCellularFunctionStep :> INTERNAL_CELLULAR_FUNCTION_STEP =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure NodeType = InternalCellularNodeType
  structure Port = InternalCellularPort
  structure Rectangle = InternalCellularRectangle
  structure States = InternalCellularStates
  structure Tile = InternalCellularTile

  fun checkImmutable (port : Port.t) (values : Column.t * Column.piece) : unit =
    if Column.reachesMutable (#storage port) values then
      Column.refuse ["a value for the output ", Port.describe port,
                     " holds a ref or an array, which no channel carries: send a vector"]
    else ()

  (* `sweep` takes the steps of a line of nodes. *)
  fun engine (storage, copy, sweep : States.line -> unit) ({inlets, outlets} : NodeType.face)
             (tile as {rows, cols, stride, outputs, ...} : Tile.t, pools) : Tile.engine =
    let
      val states = States.new (storage, hd (#states tile), rows * cols, copy)
      val suppliers =
        Vector.mapi (fn (slot, inlet) =>
                       Tile.supplier (tile, pools) (inlet, Vector.sub (#inputs tile, slot)))
                    inlets
      fun prepare line = (line, Vector.map (fn supplier => supplier line) suppliers)
      fun linesOf regions = map prepare (List.concat (map (Tile.lines o #1) regions))
      val (calm, others) = Tile.regions tile

      fun run set (line, supplies) =
        let
          val count = Rectangle.area line
          fun supply (slot, {port, ...} : Port.inlet) =
            let val {window, fill} : Tile.supply = Vector.sub (Vector.sub (supplies, slot), set)
            in Option.app (fn fill => fill ()) fill; #window port := window end

          (* What a step does not write stays as it was. *)
          fun carry (slot, {port, ...} : Port.outlet) =
            let
              val {pool, offset} = Vector.sub (outputs, slot)
              val box = Tile.box (stride, offset) line
              val next = Tile.pool (pools, 1 - set, pool)
            in
              #move (#storage port) ((Tile.pool (pools, set, pool), Column.Box box),
                                     (next, Column.Box box));
              #window port := {column = next, offset = #offset box, count = count,
                               stride = Tile.along (stride, line)}
            end
          fun check (slot, {port, ...} : Port.outlet) =
            checkImmutable port
              (#column (!(#window port)),
               Column.Box (Tile.box (stride, #offset (Vector.sub (outputs, slot))) line))
        in
          Vector.appi supply inlets;
          Vector.appi carry outlets;
          States.modify (states, #offset (Tile.box (cols, 0) line), Tile.along (cols, line), count)
                        sweep;
          Vector.appi check outlets
        end

      fun step [] _ = ()
        | step lines set =
            (app (run set) lines;
             Vector.app (fn {port, ...} => #window port := Port.closed ()) inlets;
             Vector.app (fn {port, ...} => #window port := Port.closed ()) outlets)
    in
      {early = step (linesOf calm), late = step (linesOf others),
       states = fn _ => fn places => [States.extract states places]}
    end

  fun define (name, ports : 's NodeType.port list, sweep) : 's NodeType.typed =
    let
      val sort : 's Column.sort = Column.data "state"
      fun copy (place as (column, i)) =
        Column.set Column.Direct (column, i,
                                  InternalFarmTask.snapshot (Column.get Column.Direct place : 's))
    in
      NodeType.define {name = name, ports = ports, coding = NodeType.coding sort,
                       captured = fn () => InternalFarmTask.digest sweep,
                       engine = fn (face, _) => SOME (engine (#storage sort, copy, sweep) face)}
    end

  (* This is small, so that the compiler makes a copy of the loop with the step inside. *)
  fun nodeType {name : string, ports : 's NodeType.port list, step : int * 's -> 's}
      : 's NodeType.typed =
    define (name, ports, fn (states, first, stride, count) =>
      Flat.for (0, count) (fn node =>
        let val at = first + node * stride
        in Column.set Column.Direct (states, at, step (node, Column.get Column.Direct (states, at)))
        end))
end
