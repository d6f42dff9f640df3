signature INTERNAL_RANKS =
sig
  include RANKS

  (* As `map`, with rank i on cell i. *)
  val mapOnCells : (t -> 'a -> 'r) -> 'a list -> 'r list

  (* Lets this cell's mail leave now. If a rank's own has come already it does not wait, so its mail
     would leave only after its next long primitive, and neighbours would work by turns. *)
  val flush : unit -> unit
end

structure InternalRanks :> INTERNAL_RANKS =
struct
  structure Post = InternalRanksPost
  structure Collectives = InternalRanksCollectives

  type shape = {rows : int, cols : int}
  type t = {post : Post.t, shape : shape}
  type 'a compass = {north : 'a, south : 'a, west : 'a, east : 'a}
  type 'a topic = 'a Post.topic

  exception Mismatch = Post.Mismatch

  fun squarest count : shape =
    let
      fun search (rows, best) =
        if rows * rows > count then best
        else search (rows + 1, if count mod rows = 0 then rows else best)
      val rows = search (1, 1)
    in
      {rows = rows, cols = count div rows}
    end

  (* The cell of each rank. Neighbours get the same or neighbouring cells where the two tori allow
     that with an even load. A group starts at its caller's cell, so that nested groups spread. *)
  fun placement ({rows, cols} : shape) : int -> int =
    let
      val machine = Cell.shape ()
      val living =
        Vector.fromList (List.filter Cell.alive (List.tabulate (Cell.count (), fn c => c)))
      val cells = Vector.length living
      val home = getOpt (Cell.self (), 0)
      val corner = Cell.position home
      fun squeeze (index, from, onto) = if from <= onto then index else index * onto div from
      fun onTorus rank =
        Cell.at {row = #row corner + squeeze (rank div cols, rows, #rows machine),
                 col = #col corner + squeeze (rank mod cols, cols, #cols machine)}
      fun inOrder rank = Vector.sub (living, (home + squeeze (rank, rows * cols, cells)) mod cells)
      val fits = rows <= #rows machine andalso cols <= #cols machine
      val tiles = rows mod #rows machine = 0 andalso cols mod #cols machine = 0
    in
      if cells = 0 then raise Process.Lost home
      else if cells = Cell.count () andalso (fits orelse tiles) then onTorus
      else inOrder
    end

  fun launch (shape : shape, cellOf : int -> int)
             (body : t -> 'a -> 'r) (inputs : 'a list) : 'r list =
    Process.scope (fn () =>
      let
        fun enter {mail, directory} (id, input) =
          body {post = Post.new {id = id, own = mail, directory = Channel.recv directory},
                shape = shape}
               input
        val form = Process.form (fn () => {mail = Channel.new (), directory = Channel.new ()}) enter
        fun start (_, []) = []
          | start (id, input :: rest) =
              Process.on (cellOf id) form (id, input) :: start (id + 1, rest)
        val ranks = start (0, inputs)
        val directory = InternalRanksDirectory.new {ranks = Vector.fromList ranks, mailbox = #mail,
                                                    cellOf = cellOf}
      in
        Channel.broadcast (map (#directory o Process.channels) ranks, directory);
        Process.results ranks
        handle Process.Cancelled =>
          raise getOpt (Option.map Process.Lost (InternalRanksDirectory.loss directory),
                        Process.Cancelled)
      end)

  fun runGrid (shape as {rows, cols} : shape) (body : t -> 'r) : 'r list =
    if rows < 1 orelse cols < 1 then raise Size
    else launch (shape, placement shape) (fn rank => fn () => body rank)
                (List.tabulate (rows * cols, ignore))

  fun run (count : int) (body : t -> 'r) : 'r list = runGrid (squarest count) body

  fun map (_ : t -> 'a -> 'r) ([] : 'a list) : 'r list = []
    | map body inputs =
        let val shape = squarest (length inputs) in launch (shape, placement shape) body inputs end

  fun mapOnCells (body : t -> 'a -> 'r) (inputs : 'a list) : 'r list =
    launch (squarest (length inputs), fn rank => rank) body inputs

  val flush = _prim "send_batches" : unit -> unit

  fun id (rank : t) : int = Post.id (#post rank)
  fun count (rank : t) : int = Post.count (#post rank)
  fun shape (rank : t) : shape = #shape rank

  fun position (rank as {shape = {cols, ...}, ...} : t) : {row : int, col : int} =
    {row = id rank div cols, col = id rank mod cols}

  fun at ({shape = {rows, cols}, ...} : t) {row : int, col : int} : int =
    row mod rows * cols + col mod cols

  fun neighbours (rank : t) : int compass =
    let val {row, col} = position rank
    in
      {north = at rank {row = row - 1, col = col}, south = at rank {row = row + 1, col = col},
       west = at rank {row = row, col = col - 1}, east = at rank {row = row, col = col + 1}}
    end

  fun share (rank : t) (length : int) : {first : int, count : int} =
    let val (each, spare) = (length div count rank, length mod count rank)
    in
      if length < 0 then raise Size
      else {first = id rank * each + Int.min (id rank, spare),
            count = if id rank < spare then each + 1 else each}
    end

  fun topic () : 'a topic = Post.topic ()

  fun link (rank : t, topic : 'a topic) = (#post rank, topic)

  fun send (over : t * 'a topic) : int * 'a -> unit = Post.send (link over)
  fun receive (over : t * 'a topic) : int -> 'a = Post.receive (link over)
  fun receiveAny (over : t * 'a topic) : int * 'a = Post.receiveAny (link over)

  fun exchange (over : t * 'a topic) (letters : (int * 'a) list) : 'a list =
    (app (send over) letters; List.map (receive over o #1) letters)

  (* On a narrow torus one rank is the neighbour on several sides, so mail is taken in the order
     in which it is sent: what went north comes from the south. *)
  fun halo (over as (rank, _) : t * 'a topic) ({north, south, west, east} : 'a compass) =
    let
      val turn = Post.begin (link over) (Post.Halo, 0)
      val beside = neighbours rank
      fun give (side, value) = Post.give turn (side beside, [value])
      fun take side : 'a = hd (Post.take turn (side beside))
    in
      app give [(#north, north), (#south, south), (#west, west), (#east, east)];
      {south = take #south, north = take #north, east = take #east, west = take #west}
    end

  fun barrier (rank : t) : unit = Collectives.barrier (#post rank, Post.nothing)

  fun broadcast (over : t * 'a topic) : int -> (unit -> 'a) -> 'a =
    Collectives.broadcast (link over)
  fun scatter (over : t * 'a topic) : int -> (unit -> 'a list) -> 'a =
    Collectives.scatter (link over)
  fun gather (over : t * 'a topic) : int -> 'a -> 'a list option = Collectives.gather (link over)
  fun allGather (over : t * 'a topic) : 'a -> 'a list = Collectives.allGather (link over)
  fun allToAll (over : t * 'a topic) : 'a list -> 'a list = Collectives.allToAll (link over)

  fun reduce (over : t * 'a topic) : int -> ('a * 'a -> 'a) -> 'a -> 'a option =
    Collectives.reduce (link over)
  fun allReduce (over : t * 'a topic) : ('a * 'a -> 'a) -> 'a -> 'a =
    Collectives.allReduce (link over)
  fun scan (over : t * 'a topic) : ('a * 'a -> 'a) -> 'a -> 'a = Collectives.scan (link over)
  fun scanBefore (over : t * 'a topic) : ('a * 'a -> 'a) -> 'a -> 'a option =
    Collectives.scanBefore (link over)
end

structure Ranks : RANKS = InternalRanks
