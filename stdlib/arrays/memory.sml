(* One cell's buffers while it runs a plan: its pieces, their ghosts, and the slots.

   A pass that writes what other processes read stores to a second buffer, and the two then swap
   roles. Only this run knows of that, and in the end it copies back just what it wrote. So runs on
   different parts of an array do not disturb each other. *)
signature INTERNAL_MEMORY =
sig
  type t
  val new : {plan : InternalPlan.t, link : InternalWindows.link,
             gifts : InternalWindows.block list vector} -> t
  val tiles : t -> InternalTiles.queue
  val patches : t -> InternalFrame.t -> InternalPlan.view vector -> InternalPatches.t

  (* Until the pass has run, only other passes may be begun. `exchange` fills its windows, and
     `moved` is how many of those need messages. *)
  val begin : t -> InternalPlan.pass
              -> {bindings : InternalPatches.binding vector, exchange : unit -> unit, moved : int}

  val slot : t -> InternalFrame.t -> InternalPlan.slot -> InternalBuffer.t
  val setSlot : t -> InternalPlan.slot * InternalBuffer.t -> unit
  val keepSlots : t -> int list -> unit

  (* These finish all passes. The first gives an array's piece, which the caller may change. After
     the second, any process finds the elements of all the arrays. *)
  val piece : t -> int -> InternalBuffer.t
  val publish : t -> unit
end

structure InternalMemory :> INTERNAL_MEMORY =
struct
  structure Buffer = InternalBuffer
  structure Frame = InternalFrame
  structure Kernel = InternalKernel
  structure Plan = InternalPlan
  structure Slots = IntRedBlackMap
  structure Tiles = InternalTiles
  structure Windows = InternalWindows

  type ghosts = Buffer.t vector ref

  (* `region` is what has been written since the piece was last whole. Outside it the `other`
     buffer, if there is one, is the same as the `current`. *)
  type holding =
    {array : InternalArray.t, piece : InternalArray.piece, current : Buffer.t ref,
     other : Buffer.t option ref, region : Plan.access option ref, ghosts : (int * ghosts) list ref}

  type t =
    {plan : Plan.t, link : Windows.link, self : int, windows : Windows.t vector,
     holdings : holding vector, slots : Buffer.t Slots.map ref, tiles : Tiles.queue}

  fun nothing () = Buffer.new (InternalKind.Bool, 0)

  fun hold array : holding =
    let
      val piece =
        case InternalArray.piece array of
          SOME piece => piece
        | NONE => {rows = {first = 0, step = 1, count = 0}, data = nothing (),
                   spare = ref NONE}
    in
      {array = array, piece = piece, current = ref (#data piece), other = ref NONE,
       region = ref NONE, ghosts = ref []}
    end

  fun new {plan : Plan.t, link : Windows.link, gifts : Windows.block list vector} : t =
    let
      val self = Ranks.id (#1 link)
      fun view (number, window) = Windows.forCell (plan, self) (window, Vector.sub (gifts, number))
    in
      {plan = plan, link = link, self = self, windows = Vector.mapi view (#windows plan),
       holdings = Vector.map hold (#arrays plan), slots = ref Slots.empty, tiles = Tiles.queue ()}
    end

  fun tiles (memory : t) : Tiles.queue = #tiles memory

  fun windowOf (memory : t) number : Windows.t = Vector.sub (#windows memory, number)
  fun holdingOf (memory : t) number =
    Vector.sub (#holdings memory, #array (#window (windowOf memory number)))
  fun frameOf memory ({window, ...} : Plan.access) = #frame (#window (windowOf memory window))

  fun patches (memory : t) (frame : Frame.t) : Plan.view vector -> InternalPatches.t =
    InternalPatches.make {arrays = #arrays (#plan memory), windowOf = windowOf memory,
                          frame = frame, box = Frame.box (frame, #self memory)}

  fun plain buffer : InternalPatches.binding =
    {own = buffer, skipped = 0, ghosts = ref (Vector.fromList [])}

  (* The elements of a region, counted within the piece. *)
  fun boxOf (memory : t) ({array, piece = {rows, ...}, ...} : holding, region : Plan.access) =
    let
      val box = Frame.box (frameOf memory region, #self memory)
      fun along (axis, InternalLinear.Linear linear) =
            let val (least, most) = Windows.span (box, linear)
            in
              if Frame.volume box = 0 then (0, 0)
              else if axis = InternalArray.axis array
              then InternalCut.between (rows, least, most + 1)
              else (least, most - least + 1)
            end
        | along _ = raise Match
    in
      InternalAxes.mapi along (#coordinates region)
    end

  fun copyOutside ({array, piece = {rows, ...}, ...} : holding, box) (source, target) =
    let
      val extents =
        InternalAxes.replace (InternalArray.shape array, InternalArray.axis array, #count rows)
      fun copy spans =
        let
          val part = map (fn (first, count) => {first = first, step = 1, count = count}) spans
          fun view buffer = InternalMoves.narrow (InternalMoves.dense ((buffer, 0), extents), part)
        in
          InternalMoves.copy (InternalArray.kind array)
                             {from = view source, into = view target, extents = map #2 spans}
        end
      fun peel (outer, (first, count) :: inner, extent :: extents) =
            let fun slab span = copy (outer @ span :: map (fn extent => (0, extent)) extents)
            in
              app slab [(0, first), (first + count, extent - first - count)];
              peel (outer @ [(first, count)], inner, extents)
            end
        | peel _ = ()
    in
      peel ([], box, extents)
    end

  (* As a stage, so that it follows the last pass through the cache. *)
  fun copyBack (memory : t) ({array, piece, current, ...} : holding, region) =
    let
      val (kind, frame) = (InternalArray.kind array, frameOf memory region)
      val builder = Kernel.builder ()
      val () = Kernel.store builder (1, Kernel.load builder (kind, 0))
      val views = Vector.fromList [Plan.Element region, Plan.Element region]
      val run = InternalPatches.run (patches memory frame views, Kernel.finish builder,
                                     Vector.fromList [plain (!current), plain (#data piece)])
      val rows = #count (List.nth (Frame.box (frame, #self memory), #axis frame))
    in
      Tiles.add (#tiles memory) {frame = frame, rows = rows}
                {exchange = ignore, run = ignore o run, radius = 0, rowBytes = 1}
    end

  fun isSwapped ({piece, current, ...} : holding) =
    Buffer.bytes (!current) <> Buffer.bytes (#data piece)

  fun settle (memory : t) (holdings : holding list) =
    let
      fun restore (holding as {region, ...} : holding) =
        if isSwapped holding then copyBack memory (holding, valOf (!region)) else ()
      fun reset (holding as {piece, current, other, region, ...} : holding) =
        (if isSwapped holding then other := SOME (!current) else ();
         Option.app (fn buffer => #spare piece := SOME buffer) (!other);
         current := #data piece;
         other := NONE;
         region := NONE)
    in
      app restore holdings;
      Tiles.flush (#tiles memory);
      app reset holdings
    end

  fun enterRegion memory (access as {window, ...} : Plan.access) =
    let val holding as {region, ...} = holdingOf memory window
    in
      case !region of
        SOME former => if former = access then () else settle memory [holding]
      | NONE => ();
      region := SOME access
    end

  fun spareOf memory (access as {window, ...} : Plan.access) : Buffer.t =
    let
      val holding as {array, piece = {spare, ...}, current, other, ...} = holdingOf memory window
      val kind = InternalArray.kind array
      fun prepare () =
        let
          val buffer = case !spare before spare := NONE of
                         SOME buffer => buffer
                       | NONE => Buffer.new (kind, Buffer.length (kind, !current))
        in
          copyOutside (holding, boxOf memory (holding, access)) (!current, buffer);
          other := SOME buffer;
          buffer
        end
    in
      case !other of SOME buffer => buffer | NONE => prepare ()
    end

  fun setSlot ({slots, ...} : t) ({number, ...} : Plan.slot, buffer : Buffer.t) : unit =
    slots := Slots.insert (!slots, number, buffer)

  fun slot (memory as {slots, self, ...} : t) (frame : Frame.t) (slot : Plan.slot) : Buffer.t =
    case Slots.find (!slots, #number slot) of
      SOME buffer => buffer
    | NONE =>
        let
          val box = List.take (Frame.box (frame, self), #depth slot)
          val buffer = Buffer.new (#kind slot, Frame.volume box)
        in
          setSlot memory (slot, buffer);
          buffer
        end

  fun keepSlots ({slots, ...} : t) (kept : int list) : unit =
    let fun isKept (number, _) = List.exists (fn other => other = number) kept
    in slots := Slots.filteri isKept (!slots)
    end

  fun begin (memory as {link, ...} : t) ({frame, views, writes, ...} : Plan.pass) =
    let
      val wanted = ref []
      val unused = plain (nothing ())

      (* Ghosts last until their array is written. *)
      fun ghostsOf ({array, current, ghosts, ...} : holding, number) : ghosts =
        if not (Windows.moves (array, #window (windowOf memory number))) then #ghosts unused
        else
          case List.find (fn (known, _) => known = number) (!ghosts) of
            SOME (_, filled) => filled
          | NONE =>
              let val filled = ref (Vector.fromList [])
              in
                ghosts := (number, filled) :: !ghosts;
                wanted := (filled, (array, windowOf memory number, !current)) :: !wanted;
                filled
              end

      fun bind (Plan.Element {window, ...}) =
            let val holding = holdingOf memory window
            in {own = !(#current holding), skipped = 0, ghosts = ghostsOf (holding, window)}
            end
        | bind (Plan.Spare access) = plain (spareOf memory access)
        | bind (Plan.Slot wanted) = plain (slot memory frame wanted)
        | bind _ = unused

      fun accessOf (Plan.Element access) = SOME access
        | accessOf (Plan.Spare access) = SOME access
        | accessOf _ = NONE

      fun swap (Plan.Spare {window, ...}) =
            let val {current, other, ...} = holdingOf memory window
            in other := SOME (!current before current := valOf (!other))
            end
        | swap _ = ()

      fun exchange () =
        (app (Windows.give link o #2) (!wanted);
         if null (!wanted) then () else InternalRanks.flush ();
         app (fn (filled, source) => filled := Windows.take link source) (!wanted))

      val written = List.mapPartial accessOf writes
      val () = app (enterRegion memory) written
      val bindings = Vector.map bind views
    in
      app swap writes;
      app (fn {window, ...} => #ghosts (holdingOf memory window) := []) written;
      {bindings = bindings, exchange = exchange, moved = length (!wanted)}
    end

  fun handOver memory holdings =
    (settle memory holdings; app (fn {ghosts, ...} => ghosts := []) holdings)

  fun piece (memory : t) (number : int) : Buffer.t =
    let val holding = Vector.sub (#holdings memory, number)
    in handOver memory [holding]; !(#current holding)
    end

  fun publish (memory : t) : unit = handOver memory (Vector.foldr op:: [] (#holdings memory))
end
