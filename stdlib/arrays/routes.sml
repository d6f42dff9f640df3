(* Reads and writes of elements anywhere in an array, in one batch for each pair of cells. *)
signature INTERNAL_ROUTES =
sig
  (* With no link, every address is on this cell. Otherwise all cells call alike. *)
  type batch =
    {link : InternalWindows.link option, kind : InternalKind.t, piece : InternalBuffer.t,
     addresses : InternalBuffer.t, values : InternalBuffer.t}

  val fetch : batch -> unit

  (* Gives the least position in this piece that got two different values. *)
  val send : batch * {mayConflict : bool} -> int option
end

structure InternalRoutes :> INTERNAL_ROUTES =
struct
  structure Buffer = InternalBuffer
  structure Kind = InternalKind

  type batch =
    {link : InternalWindows.link option, kind : Kind.t, piece : Buffer.t, addresses : Buffer.t,
     values : Buffer.t}

  (* These take addresses and a value for each (interp/basis/arrays/routes.cpp). The first two move
     the values to and from a bucket for each cell, in order. The last gives the least position
     whose element is not its value, or else the piece's length. *)
  val deal = _prim "route_deal" : Kind.t * Buffer.t * Buffer.t * Buffer.t vector -> unit
  val collect = _prim "route_collect" : Kind.t * Buffer.t * Buffer.t * Buffer.t vector -> unit
  val read = _prim "route_read" : Kind.t * Buffer.t * Buffer.t * Buffer.t -> unit
  val write = _prim "route_write" : Kind.t * Buffer.t * Buffer.t * Buffer.t -> unit
  val firstDifference =
    _prim "route_first_difference" : Kind.t * Buffer.t * Buffer.t * Buffer.t -> int

  (* One counts the addresses of each cell. The other sets a bit for each position, and gives
     whether any was set already. *)
  val count = _prim "route_count" : Buffer.t * Buffer.t -> unit
  val mark = _prim "route_mark" : Buffer.t * Buffer.t -> bool

  fun length addresses = Buffer.length (Kind.Int, addresses)

  (* A cell's own bucket is not copied. *)
  fun exchange (link as (rank, _)) buckets =
    let
      val self = Ranks.id rank
      val others = Vector.update (buckets, self, Buffer.new (Kind.Int, 0))
      val received = Ranks.allToAll link (Vector.foldr op:: [] others)
    in
      Vector.update (Vector.fromList received, self, Vector.sub (buckets, self))
    end

  (* Sends each value to the cell of its address, and gives what came from each cell. *)
  fun courier (link as (rank, _), addresses) : Kind.t * Buffer.t -> Buffer.t vector =
    let
      val counts = Buffer.zeros (Kind.Int, Ranks.count rank)
      fun post (kind, values) =
        let
          fun bucket cell = Buffer.new (kind, Buffer.int (counts, cell))
          val buckets = Vector.tabulate (Ranks.count rank, bucket)
        in
          deal (kind, addresses, values, buckets);
          exchange link buckets
        end
    in
      count (addresses, counts);
      post
    end

  fun fetch ({link = NONE, kind, piece, addresses, values} : batch) : unit =
        read (kind, addresses, values, piece)
    | fetch {link = SOME link, kind, piece, addresses, values} =
        let
          fun answer request =
            let val answers = Buffer.new (kind, length request)
            in read (kind, request, answers, piece); answers
            end
          val requests = courier (link, addresses) (Kind.Int, addresses)
        in
          collect (kind, addresses, values, exchange link (Vector.map answer requests))
        end

  (* Only where there are many writes does a bit for each element pay. *)
  fun areDistinct (size, addresses : Buffer.t list) : bool =
    size <= 64 * foldl op+ 0 (map length addresses) andalso
    let val seen = Buffer.zeros (Kind.Bool, size div 8 + 1)
    in not (List.exists (fn some => mark (some, seen)) addresses)
    end

  (* Whoever does not find its own value afterwards has had a conflict. *)
  fun store (kind, piece, {mayConflict}) (batches : (Buffer.t * Buffer.t) list) : int option =
    let
      val size = Buffer.length (kind, piece)
      fun verify ((addresses, values), least) =
        Int.min (least, firstDifference (kind, addresses, values, piece))
    in
      app (fn (addresses, values) => write (kind, addresses, values, piece)) batches;
      if not mayConflict orelse areDistinct (size, map #1 batches) then NONE
      else Option.filter (fn least => least < size) (foldl verify size batches)
    end

  fun send ({link = NONE, kind, piece, addresses, values} : batch, risk) : int option =
        store (kind, piece, risk) [(addresses, values)]
    | send ({link = SOME link, kind, piece, addresses, values}, risk) =
        let val post = Vector.foldr op:: [] o courier (link, addresses)
        in
          store (kind, piece, risk)
                (ListPair.zip (post (Kind.Int, addresses), post (kind, values)))
        end
end
