(* A stretch of one process's life in which it may mirror other cells' pieces: its share of the
   bodies of a parallel forall, or of the calls of one closure in one synchronous step. *)
signature INTERNAL_SESSION =
sig
  type t

  (* The session, if any, that a process is in. *)
  type current = t option ref
  val current : unit -> current

  (* Calls of the function that this gives share one session, in which no write is put off. *)
  val reading : ('a -> 'b) -> 'a -> 'b

  (* In the caller's session, or else a new one whose writes are all done when the work returns. *)
  val batching : (unit -> unit) -> unit
  val putsOffWrites : t -> bool

  (* For work that other processes do on the caller's behalf, and which it awaits. They see its
     writes, and it then sees theirs. The session also lets go of the arrays that it has used. *)
  val delegating : (unit -> 'a) -> 'a

  (* The mirrors of one array's pieces. They serve only while they are of the current session. *)
  type mirrors
  val mirrors : t * InternalArray.t -> mirrors
  val serves : mirrors * t -> bool
  val part : mirrors * int -> {rows : InternalCut.run, mirror : InternalMirror.t}
end

structure InternalSession :> INTERNAL_SESSION =
struct
  structure Mirror = InternalMirror

  type part = {rows : InternalCut.run, mirror : Mirror.t}

  (* `held` also tells one session from another, and from itself before it delegated. *)
  datatype t = Session of {putsOff : bool, held : int ref ref, arrays : mirrors list ref}
  withtype mirrors =
    {array : InternalArray.t, held : int ref, parts : part option array, all : Mirror.t list ref}
  type current = t option ref

  fun allMirrors (Session {arrays, ...}) = List.concat (map (! o #all) (!arrays))

  fun new putsOff = Session {putsOff = putsOff, held = ref (ref 0), arrays = ref []}
  fun putsOffWrites (Session {putsOff, ...}) : bool = putsOff

  fun complete session =
    let val mirrors = allMirrors session
    in app Mirror.send mirrors; app Mirror.await mirrors
    end

  fun forget (session as Session {held, arrays, ...}) =
    (app Mirror.dropBlocks (allMirrors session); arrays := []; held := ref 0)

  fun settle session = (complete session; forget session)

  fun current () : current =
    case InternalRuntime.elementAccess () of
      ref (SOME (_, current)) => current
    | access =>
        let val current = ref NONE
        in access := SOME (fn () => Option.app settle (!current), current); current
        end

  fun within (current, inner) f x =
    let
      val outer = !current
      val () = current := inner
      val result = f x handle failure => (current := outer; raise failure)
    in
      current := outer;
      result
    end

  fun reading (f : 'a -> 'b) : 'a -> 'b =
    let val place = (current (), SOME (new false))
    in fn x => within place f x
    end

  fun batching (work : unit -> unit) : unit =
    case !(current ()) of
      SOME _ => work ()
    | NONE =>
        let val session = new true
        in
          within (current (), SOME session) work ()
          handle failure => (settle session; raise failure);
          settle session
        end

  fun delegating (work : unit -> 'a) : 'a = (InternalRuntime.settleElements (); work ())

  fun mirrors (session as Session {held, arrays, ...}, array : InternalArray.t) : mirrors =
    let
      fun add () =
        let
          val parts = Array.array (#parts (InternalArray.cut array), NONE)
          val fresh = {array = array, held = !held, parts = parts, all = ref []}
        in
          arrays := fresh :: !arrays;
          fresh
        end
    in
      if !(!held) > Mirror.budget then settle session else ();
      case List.find (fn known => InternalArray.same (#array known, array)) (!arrays) of
        SOME known => known
      | NONE => add ()
    end

  fun serves (mirrors : mirrors, Session {held, ...}) : bool =
    #held mirrors = !held andalso !(!held) <= Mirror.budget

  fun addPart ({array, held, parts, all} : mirrors, cell) =
    let
      val cut = InternalArray.cut array
      val rows = InternalCut.part (cut, cell)
      val length = foldl op* 1 (InternalArray.shape array) div #extent cut * #count rows
      val mirror = Mirror.new {array = array, cell = cell, length = length, held = held}
      val part = {rows = rows, mirror = mirror}
    in
      Array.update (parts, cell, SOME part);
      all := mirror :: !all;
      part
    end

  fun part (mirrors : mirrors, cell : int) : part =
    case Array.sub (#parts mirrors, cell) of
      SOME part => part
    | NONE => addPart (mirrors, cell)
end
