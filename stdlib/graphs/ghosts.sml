structure Ghosts :> GHOSTS =
struct
  structure Flat = InternalFlat
  structure Peers = IntRedBlackMap

  (* A route is another rank, and the slots that a message to or from it stands for, in order. *)
  type route = int * int vector
  type plan = {items : int vector, owned : int, sends : route list, receives : route list}

  fun plans {parts : int, owners : int vector, reads : (int * int -> unit) -> unit} : plan list =
    let
      fun owner item = Vector.sub (owners, item)
      val () = Vector.app (fn part => if part < 0 orelse part >= parts then raise Subscript else ())
                          owners
      val (sources, readers) = (Flat.buffer (), Flat.buffer ())
      fun note (reader, source) =
        if owner reader = owner source then ()
        else (Flat.push (sources, source); Flat.push (readers, owner reader))
      val () = reads note
      val readsOf = Flat.classes (Vector.length owners, Flat.contents sources)
      val readers = Flat.contents readers

      val own = Flat.classes (parts, owners)
      val owned = Vector.tabulate (parts, fn part => Flat.row (own, part))
      val ghosts = Vector.tabulate (parts, fn _ => Flat.buffer ())
      val (sends, receives) = (Array.array (parts, Peers.empty), Array.array (parts, Peers.empty))
      fun extend (routes, part, peer, slot) =
        case Peers.find (Array.sub (routes, part), peer) of
          SOME slots => Flat.push (slots, slot)
        | NONE =>
            (Array.update (routes, part,
                           Peers.insert (Array.sub (routes, part), peer, Flat.buffer ()));
             extend (routes, part, peer, slot))

      val ownSlots = Array.array (parts, 0)
      val latestGhost = Array.array (parts, ~1)
      fun share (item, slot) reader =
        if Array.sub (latestGhost, reader) = item then ()
        else
          let val known = Vector.sub (ghosts, reader)
          in
            Array.update (latestGhost, reader, item);
            extend (sends, owner item, reader, slot);
            extend (receives, reader, owner item,
                    Vector.length (Vector.sub (owned, reader)) + Flat.count known);
            Flat.push (known, item)
          end
      fun place (item, part) =
        let val slot = Flat.next (ownSlots, part)
        in
          Flat.appRow (readsOf, item) (fn read => share (item, slot) (Vector.sub (readers, read)))
        end

      fun routesOf (routes, part) =
        Peers.listItemsi (Peers.map Flat.contents (Array.sub (routes, part)))
      fun planOf part =
        {items = Vector.concat [Vector.sub (owned, part),
                                Flat.contents (Vector.sub (ghosts, part))],
         owned = Vector.length (Vector.sub (owned, part)),
         sends = routesOf (sends, part), receives = routesOf (receives, part)}
    in
      Vector.appi place owners;
      List.tabulate (parts, planOf)
    end

  fun items (plan : plan) : int vector = #items plan
  fun owned (plan : plan) : int = #owned plan

  fun slot ({items, owned, ...} : plan, item : int) : int option =
    let
      fun search (first, stop) =
        if first >= stop then NONE
        else
          let val middle = (first + stop) div 2
          in
            case Int.compare (item, Vector.sub (items, middle)) of
              EQUAL => SOME middle
            | LESS => search (first, middle)
            | GREATER => search (middle + 1, stop)
          end
    in
      case search (0, owned) of NONE => search (owned, Vector.length items) | found => found
    end

  fun widthOf ({items, ...} : plan, values) =
    let val width = Array.length values div Int.max (1, Vector.length items)
    in if width * Vector.length items = Array.length values then width else raise Size end

  fun send (over : Ranks.t * 'a vector Ranks.topic) (plan : plan) (values : 'a array) : unit =
    let
      val width = widthOf (plan, values)
      fun value slots i = Array.sub (values, Vector.sub (slots, i div width) * width + i mod width)
      fun give (peer, slots) =
        Ranks.send over (peer, Vector.tabulate (width * Vector.length slots, value slots))
    in
      app give (#sends plan)
    end

  fun receive (over : Ranks.t * 'a vector Ranks.topic) (plan : plan) (values : 'a array) : unit =
    let
      val width = widthOf (plan, values)
      fun take (peer, slots) =
        let
          val message = Ranks.receive over peer
          fun store (i, slot) =
            Flat.for (0, width) (fn k =>
              Array.update (values, slot * width + k, Vector.sub (message, i * width + k)))
        in
          if Vector.length message = width * Vector.length slots then Vector.appi store slots
          else raise Size
        end
    in
      app take (#receives plan)
    end

  fun update (over : Ranks.t * 'a vector Ranks.topic) (plan : plan) (values : 'a array) : unit =
    (send over plan values; receive over plan values)
end
