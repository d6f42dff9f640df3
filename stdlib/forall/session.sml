(* A stretch of one process's life in which it may mirror other cells' pieces: its share of the
   bodies of a parallel forall, or of the calls of one closure in one synchronous step. *)
signature INTERNAL_SESSION =
sig
  type t

  (* The session, if any, that a process is in. *)
  type current = t option ref
  val current : unit -> current

  (* For a worker of the engine: begins a session in which no write is put off. *)
  val beginStep : unit -> unit

  (* In the caller's session, or else a new one whose writes are all done when the work returns.
     `isFresh` says that the process has touched no element yet. *)
  val batching : {isFresh : bool} -> (unit -> unit) -> unit

  (* For work that other processes do on the caller's behalf, and which it awaits. They see its
     writes, and it then sees theirs. The session also lets go of the arrays that it has used. *)
  val delegating : (unit -> 'a) -> 'a

  (* What a session holds of one array, for all its handles. A handle that attaches itself may keep
     it, and any buffer from it, until the session calls the handle's function to detach it. *)
  type shadow
  val attach : t * InternalArray.t * (unit -> unit) -> shadow
  val part : shadow * int -> {rows : InternalCut.run, mirror : InternalMirror.t}
  val putsOffWrites : shadow -> bool

  (* An array that is much read and not written is copied whole, after which no read has to ask
     where its element lies. `charge` adds to what reads have cost without a copy, in the time that
     copying an element takes; and may detach. Every write that a handle does not make straight
     to its own piece, or makes while there is a copy, needs `beforeWrite`, which may detach too. *)
  val copy : shadow -> InternalBuffer.t option
  val charge : shadow * int -> unit
  val beforeWrite : shadow -> unit

  (* Detaches all handles if the session holds more than its budget. *)
  val economise : shadow -> unit
end

structure InternalSession :> INTERNAL_SESSION =
struct
  structure Geometry = InternalGeometry
  structure Mirror = InternalMirror

  type part = {rows : InternalCut.run, mirror : Mirror.t}

  (* A copy needs every handle to be attached, so that none writes unseen. `held` counts bytes, and
     `price` is what reads have yet to cost before a copy is made. *)
  datatype t =
    Session of {putsOff : bool, mayCopy : bool, held : int ref, shadows : shadow list ref}
  withtype shadow =
    {session : t, array : InternalArray.t, parts : part option array, mirrors : Mirror.t list ref,
     handles : (unit -> unit) list ref, copy : InternalBuffer.t option ref, price : int ref}
  type current = t option ref

  val never = 0x1000000000000000
  val priceOfAVisit = 4096

  fun new {putsOff, mayCopy} =
    Session {putsOff = putsOff, mayCopy = mayCopy, held = ref 0, shadows = ref []}

  fun putsOffWrites ({session = Session {putsOff, ...}, ...} : shadow) : bool = putsOff
  fun complete mirrors = (app Mirror.send mirrors; app Mirror.await mirrors)
  fun detach ({handles, ...} : shadow) = (app (fn forget => forget ()) (!handles); handles := [])

  fun settle (Session {held, shadows, ...}) =
    let val all = !shadows
    in shadows := []; held := 0; app detach all; complete (List.concat (map (! o #mirrors) all))
    end

  fun current () : current =
    case InternalRuntime.elementAccess () of
      ref (SOME (_, current)) => current
    | access =>
        let val current = ref NONE
        in access := SOME (fn () => Option.app settle (!current), current); current
        end

  fun beginStep () : unit =
    (InternalRuntime.settleElements (); current () := SOME (new {putsOff = false, mayCopy = true}))

  fun batching {isFresh : bool} (work : unit -> unit) : unit =
    case current () of
      ref (SOME _) => work ()
    | current =>
        let
          val session = new {putsOff = true, mayCopy = isFresh}
          fun finish () = (current := NONE; settle session)
        in
          current := SOME session;
          work () handle failure => (finish (); raise failure);
          finish ()
        end

  fun delegating (work : unit -> 'a) : 'a = (InternalRuntime.settleElements (); work ())

  fun sizeOf array = Geometry.size (Geometry.ofArray array)

  fun addShadow (session as Session {mayCopy, shadows, ...}, array) : shadow =
    let
      val parts = #parts (InternalArray.cut array)
      val shadow =
        {session = session, array = array, parts = Array.array (parts, NONE), mirrors = ref [],
         handles = ref [], copy = ref NONE,
         price = ref (if mayCopy then sizeOf array + parts * priceOfAVisit else never)}
    in
      shadows := shadow :: !shadows;
      shadow
    end

  fun attach (session as Session {shadows, ...}, array : InternalArray.t, forget : unit -> unit)
      : shadow =
    let
      val shadow as {handles, ...} =
        case List.find (fn shadow => InternalArray.same (#array shadow, array)) (!shadows) of
          SOME shadow => shadow
        | NONE => addShadow (session, array)
    in
      handles := forget :: !handles;
      shadow
    end

  fun addPart ({session = Session {held, ...}, array, parts, mirrors, ...} : shadow, cell) =
    let
      val rows = InternalCut.part (InternalArray.cut array, cell)
      val length = Geometry.length (Geometry.ofArray array, rows)
      val mirror = Mirror.new {array = array, cell = cell, length = length, held = held}
      val part = {rows = rows, mirror = mirror}
    in
      Array.update (parts, cell, SOME part);
      mirrors := mirror :: !mirrors;
      part
    end

  fun part (shadow : shadow, cell : int) : part =
    case Array.sub (#parts shadow, cell) of
      SOME part => part
    | NONE => addPart (shadow, cell)

  fun copy (shadow : shadow) : InternalBuffer.t option = !(#copy shadow)

  (* Half of the budget is left for mirrors. *)
  fun makeCopy (shadow as {session = Session {held, ...}, array, copy, price, ...} : shadow) =
    let val bytes = sizeOf array * InternalKind.width (InternalArray.kind array)
    in
      price := never;
      if !held + bytes > Mirror.budget div 2 then ()
      else (copy := SOME (InternalTransfer.read (array, InternalTransfer.whole array));
            held := !held + bytes;
            detach shadow)
    end

  fun charge (shadow as {price, ...} : shadow, cost : int) : unit =
    (price := !price - cost; if !price < 0 then makeCopy shadow else ())

  fun beforeWrite (shadow as {copy, price, ...} : shadow) : unit =
    (price := never; if isSome (!copy) then (copy := NONE; detach shadow) else ())

  fun economise ({session as Session {held, ...}, ...} : shadow) : unit =
    if !held > Mirror.budget then settle session else ()
end
