(* The pools of all cells as they are laid out, and what moves among them between supersteps. *)
signature INTERNAL_CELLULAR_TRAFFIC =
sig
  type t
  val new : int -> t

  (* The number of the pool for a sort, which is the same on all cells. *)
  val pool : t * InternalCellularColumn.storage -> int

  (* Takes that many elements of a cell's pool, and gives the first one's position. *)
  val reserve : t * {cell : int, pool : int} * int -> int

  (* A move, after each superstep that the period divides, from a piece on one cell to another. *)
  val add : t * {pool : int, period : int} * (int * InternalCellularColumn.piece)
            * (int * InternalCellularColumn.piece) -> unit

  (* What a cell sends to a peer is in the order in which that one receives it. *)
  type portion = {pool : int, period : int, piece : InternalCellularColumn.piece}
  type peer = {cell : int, sends : portion list, receives : portion list}
  type share =
    {sizes : int vector, copies : (portion * InternalCellularColumn.piece) list, peers : peer list}
  val share : t * int -> share
  val storages : t -> InternalCellularColumn.storage vector
end

structure InternalCellularTraffic :> INTERNAL_CELLULAR_TRAFFIC =
struct
  structure Column = InternalCellularColumn
  structure Peers = IntRedBlackMap

  type portion = {pool : int, period : int, piece : Column.piece}
  type peer = {cell : int, sends : portion list, receives : portion list}
  type share = {sizes : int vector, copies : (portion * Column.piece) list, peers : peer list}

  type t = {pools : {storage : Column.storage, sizes : int array} vector ref,
            copies : (portion * Column.piece) list array, peers : peer Peers.map array}

  fun new (cells : int) : t =
    {pools = ref #[], copies = Array.array (cells, []), peers = Array.array (cells, Peers.empty)}

  fun pool ({pools, copies, ...} : t, wanted : Column.storage) : int =
    let
      fun isWanted (_, {storage : Column.storage, sizes = _}) =
        Column.same (#identity storage, #identity wanted)
      fun another () = {storage = wanted, sizes = Array.array (Array.length copies, 0)}
    in
      case Vector.findi isWanted (!pools) of
        SOME (number, _) => number
      | NONE => Vector.length (!pools) before pools := Vector.concat [!pools, #[another ()]]
    end

  fun reserve ({pools, ...} : t, {cell : int, pool : int}, count : int) : int =
    let val {sizes, storage} = Vector.sub (!pools, pool)
        val first = Array.sub (sizes, cell)
    in
      if first + count > InternalIndices.greatest then
        Column.refuse ["a cell can hold at most 2 billion values of the sort ", #name storage]
      else (Array.update (sizes, cell, first + count); first)
    end

  fun add ({copies, peers, ...} : t, {pool : int, period : int}, (giver : int, from : Column.piece),
           (taker : int, into : Column.piece)) : unit =
    let
      fun portion piece = {pool = pool, period = period, piece = piece}
      fun extend (cell, other, sent, received) =
        let val known = Array.sub (peers, cell)
            val {sends, receives, ...} =
              getOpt (Peers.find (known, other), {cell = other, sends = [], receives = []})
        in
          Array.update (peers, cell,
                        Peers.insert (known, other, {cell = other, sends = sent @ sends,
                                                     receives = received @ receives}))
        end
    in
      if giver = taker then
        Array.update (copies, giver, (portion from, into) :: Array.sub (copies, giver))
      else (extend (giver, taker, [portion from], []); extend (taker, giver, [], [portion into]))
    end

  fun share ({pools, copies, peers} : t, cell : int) : share =
    {sizes = Vector.map (fn {sizes, ...} => Array.sub (sizes, cell)) (!pools),
     copies = Array.sub (copies, cell), peers = Peers.listItems (Array.sub (peers, cell))}

  fun storages ({pools, ...} : t) : Column.storage vector = Vector.map #storage (!pools)
end
