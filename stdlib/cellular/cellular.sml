structure Cellular :> CELLULAR =
struct
  structure Network = InternalCellularNetwork
  structure Population = InternalCellularPopulation

  open InternalCellularColumn InternalCellularPort InternalCellularNodeType
  open InternalCellularFunctionStep InternalCellularFormula InternalCellularNetwork
  open InternalCellularChannels InternalCellularExport InternalCellularMachine

  type self = int
  type network = Network.t
  type 's node = 's Network.group
  type machine = InternalCellularMachine.t
  datatype wrap = datatype Population.wrap

  val network : unit -> network = Network.new
  fun only (node : 's node) : 's group = node
  fun inside (node : 's node) : network = Network.within (#span node)
  fun pin (group : 's group, cell : int) : unit = Network.pin (#span group, cell)
  fun weigh (group : 's group, load : int) : unit = Network.weigh (#span group, load)

  structure Gml =
  struct
    open InternalGmlFile InternalGmlLoad
  end

  fun label ({span = {population, first, ...}, ...} : 's node) : string =
    Population.label (population, first)

  fun find (group as {span = {population, first, count, ...}, ...} : 's group, name : string)
      : 's node option =
    let
      fun search (spell, i) =
        if i >= count then NONE
        else if spell (population, first + i) = name then SOME (node (group, i))
        else search (spell, i + 1)
    in
      case search (Population.label, 0) of NONE => search (Population.id, 0) | found => found
    end

  fun state (machine : machine, node : 's node) : 's = Vector.sub (states (machine, node), 0)
end
