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

  val cellBits = Word.fromInt InternalPlan.cellBits
  fun cellOf address = Word.toIntX (Word.andb (Word.fromInt address, Word.<< (0w1, cellBits) - 0w1))
  fun positionOf address = Word.toIntX (Word.>> (Word.fromInt address, cellBits))

  fun eachAddress addresses visit =
    let
      val count = Buffer.length (Kind.Int, addresses)
      fun from point =
        if point = count then ()
        else
          let val address = Buffer.int (addresses, point)
          in if address < 0 then () else visit (point, address); from (point + 1)
          end
    in
      from 0
    end

  fun move kind (source, (buffer, position)) =
    Buffer.setBits kind (buffer, position, Buffer.bits kind source)

  (* Numbers the addresses of each cell from 0, and gives their counts. *)
  fun deal (cells, addresses) visit : int array =
    let val counts = Array.array (cells, 0)
    in
      eachAddress addresses (fn (point, address) =>
        let
          val cell = cellOf address
          val place = Array.sub (counts, cell)
        in
          Array.update (counts, cell, place + 1);
          visit {point = point, address = address, cell = cell, place = place}
        end);
      counts
    end

  fun buckets (kind, counts) =
    Vector.tabulate (Array.length counts, fn cell => Buffer.new (kind, Array.sub (counts, cell)))

  (* A cell's own bucket is not copied. *)
  fun exchange (link as (rank, _)) buckets =
    let
      val self = Ranks.id rank
      val others = Vector.update (buckets, self, Buffer.new (Kind.Int, 0))
      val received = Ranks.allToAll link (Vector.foldr op:: [] others)
    in
      Vector.update (Vector.fromList received, self, Vector.sub (buckets, self))
    end

  fun read (kind, piece) (addresses, values) =
    eachAddress addresses (fn (point, address) =>
      move kind ((piece, positionOf address), (values, point)))

  fun fetch ({link = NONE, kind, piece, addresses, values} : batch) : unit =
        read (kind, piece) (addresses, values)
    | fetch {link = SOME link, kind, piece, addresses, values} =
        let
          val dealt = (Ranks.count (#1 link), addresses)
          val requests = buckets (Kind.Int, deal dealt ignore)
          fun ask {address, cell, place, point = _} =
            Buffer.setInt (Vector.sub (requests, cell), place, address)
          fun answer request =
            let val answers = Buffer.new (kind, Buffer.length (Kind.Int, request))
            in read (kind, piece) (request, answers); answers
            end
          val _ = deal dealt ask
          val answers = exchange link (Vector.map answer (exchange link requests))
          fun collect {point, cell, place, address = _} =
            move kind ((Vector.sub (answers, cell), place), (values, point))
        in
          ignore (deal dealt collect)
        end

  (* Only where there are many writes does a bit for each element pay. *)
  fun areDistinct (size, batches : (Buffer.t * Buffer.t) list) : bool =
    size <= 64 * foldl (fn ((places, _), sum) => sum + Buffer.length (Kind.Int, places)) 0 batches
    andalso
    let
      val seen = Word8Array.array (size div 8 + 1, 0w0)
      val repeated = ref 0w0
      fun mark (_, address) =
        let
          val position = positionOf address
          val bit = Word8.<< (0w1, Word.fromInt (position mod 8))
          val bits = Word8Array.sub (seen, position div 8)
        in
          repeated := Word8.orb (!repeated, Word8.andb (bits, bit));
          Word8Array.update (seen, position div 8, Word8.orb (bits, bit))
        end
    in
      app (fn (addresses, _) => eachAddress addresses mark) batches;
      !repeated = 0w0
    end

  (* Whoever does not find its own value afterwards has had a conflict. *)
  fun write (kind, piece, {mayConflict}) (batches : (Buffer.t * Buffer.t) list) : int option =
    let
      val least = ref NONE
      fun store (addresses, values) =
        eachAddress addresses (fn (point, address) =>
          move kind ((values, point), (piece, positionOf address)))
      fun verify (addresses, values) =
        eachAddress addresses (fn (point, address) =>
          let val position = positionOf address
          in
            if Buffer.bits kind (piece, position) = Buffer.bits kind (values, point) then ()
            else least := SOME (Int.min (position, getOpt (!least, position)))
          end)
    in
      app store batches;
      if mayConflict andalso not (areDistinct (Buffer.length (kind, piece), batches))
      then app verify batches else ();
      !least
    end

  fun send ({link = NONE, kind, piece, addresses, values} : batch, risk) : int option =
        write (kind, piece, risk) [(addresses, values)]
    | send ({link = SOME link, kind, piece, addresses, values}, risk) =
        let
          val dealt = (Ranks.count (#1 link), addresses)
          val counts = deal dealt ignore
          val (places, contents) = (buckets (Kind.Int, counts), buckets (kind, counts))
          fun post {point, address, cell, place} =
            (Buffer.setInt (Vector.sub (places, cell), place, address);
             move kind ((values, point), (Vector.sub (contents, cell), place)))
          val _ = deal dealt post
          fun received buckets = Vector.foldr op:: [] (exchange link buckets)
        in
          write (kind, piece, risk) (ListPair.zip (received places, received contents))
        end
end
