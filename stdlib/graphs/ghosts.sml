structure Ghosts :> GHOSTS =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices

  (* A route is another rank, and the slots that a message to or from it stands for, in order. *)
  type route = int * int vector
  type plan = {items : int vector, owned : int, sends : route list, receives : route list}

  fun search (items : int vector, item : int) (first, stop) : int option =
    let val at = first + Flat.last (stop - first) (fn i => Vector.sub (items, first + i) <= item)
    in if at < stop andalso Vector.sub (items, at) = item then SOME at else NONE end

  fun toVector indices = Vector.tabulate (Indices.length indices, fn i => Indices.sub (indices, i))

  (* Where each of the route's items stands among these, counted from `base`. *)
  fun slotsIn (items, base) (peer, route) : route =
    (peer, Vector.map (fn item => base + valOf (search (items, item) (0, Vector.length items)))
                      (toVector route))

  fun plans {parts : int, owners : int vector, reads : (int * int -> unit) -> unit} : plan list =
    let
      fun owner item = Vector.sub (owners, item)
      val () = Vector.app (fn part => if part < 0 orelse part >= parts then raise Subscript else ())
                          owners
      val foreign = Vector.tabulate (parts, fn _ => Flat.buffer ())
      fun note (reader, source) =
        if owner reader = owner source then ()
        else Flat.push (Vector.sub (foreign, owner reader), source)
      val () = reads note
      fun readsOf part =
        let val sources = Flat.contents (Vector.sub (foreign, part))
        in [Indices.tabulate (Vector.length sources, fn i => Vector.sub (sources, i))] end
      val needs = InternalNeeds.find {parts = parts, items = Vector.length owners, owner = owner,
                                        reads = readsOf}

      val sends = Array.array (parts, [])
      fun order reader (peer, items) =
        Array.update (sends, peer, (reader, items) :: Array.sub (sends, peer))
      val () = Vector.appi (fn (reader, routes) => app (order reader) routes) needs

      val own = Flat.classes (parts, owners)
      fun planOf part =
        let
          val (owned, routes) = (Flat.row (own, part), Vector.sub (needs, part))
          val unsorted = Vector.concat (map (toVector o #2) routes)
          val ghosts = Array.tabulate (Vector.length unsorted, fn i => Vector.sub (unsorted, i))
          val ghosts = (ArrayQSort.sort Int.compare ghosts; Array.vector ghosts)
        in
          {items = Vector.concat [owned, ghosts], owned = Vector.length owned,
           sends = map (slotsIn (owned, 0)) (rev (Array.sub (sends, part))),
           receives = map (slotsIn (ghosts, Vector.length owned)) routes}
        end
    in
      List.tabulate (parts, planOf)
    end

  fun items (plan : plan) : int vector = #items plan
  fun owned (plan : plan) : int = #owned plan

  fun slot ({items, owned, ...} : plan, item : int) : int option =
    case search (items, item) (0, owned) of
      NONE => search (items, item) (owned, Vector.length items)
    | found => found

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
