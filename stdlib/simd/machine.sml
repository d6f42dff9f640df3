(* The control processor's side of a machine: its queue of statements, and its stack of contexts.
   The queue holds only statements that cannot fault, so when it runs is never seen. *)
signature INTERNAL_SIMD_MACHINE =
sig
  exception Fault of {cause : exn, element : int list}
  exception Misuse of string

  type t
  val new : int list -> t
  val shape : t -> int list
  val same : t * t -> bool

  (* The local axes come first, so that the torus's last has stride 1. The version counts the
     assignments. *)
  type storage = {array : InternalArray.t, version : int ref}
  val allocate : t * InternalKind.t * int list -> storage
  val changed : storage -> unit

  (* Arrays of the torus's shape, one of each kind listed, that the next call may give again. *)
  val scratch : t * InternalKind.t list -> InternalArray.t list

  (* With these local axes. *)
  val domain : t * int list -> InternalStatement.range list

  (* After so many local axes, the indices of the element that is so far along each axis. *)
  val indices : t * int * int list -> InternalTerm.t list
  val own : t -> InternalTerm.t list

  (* An Opaque statement may fault, and depends on more than the machine. *)
  datatype effect = Pure | Faults | Opaque

  val issue : t * InternalStatement.t * effect -> unit
  val wait : t -> unit

  (* The function must run the statement that it is given, which empties the queue. *)
  val trip : t * effect -> (InternalStatement.t -> 'a) -> 'a

  (* `absorbs` is shown each statement, and says whether that has been done already. The watch ends,
     with a call of `interrupted`, at the first `wait`, `trip` or context of all elements. *)
  type watcher = {absorbs : InternalStatement.t * effect -> bool, interrupted : unit -> unit}
  val watch : t * watcher option -> unit

  (* Whether each statement runs at once, for a debugger to see. *)
  val eager : t -> bool

  (* A mask is a Bool on each element; without one, all are active. The innermost is first. *)
  datatype role = Where | Loop | Turn | Everywhere
  type context = {role : role, mask : storage option}
  val contexts : t -> context list
  val mask : t -> storage option

  (* The masks of contexts at this depth and deeper. *)
  val masksFrom : t * int -> storage list

  (* Calls the function in a new context, whose mask it must assign first. *)
  val within : t * role -> (unit -> 'a) -> 'a
end

structure InternalSimdMachine :> INTERNAL_SIMD_MACHINE =
struct
  structure Statement = InternalStatement
  structure Term = InternalTerm

  exception Fault of {cause : exn, element : int list}
  exception Misuse of string

  type storage = {array : InternalArray.t, version : int ref}
  datatype effect = Pure | Faults | Opaque
  type watcher = {absorbs : Statement.t * effect -> bool, interrupted : unit -> unit}
  datatype role = Where | Loop | Turn | Everywhere
  type context = {role : role, mask : storage option}

  (* The queue has its latest statement first. `masks` has one for each depth so far reached.
     `allocated` counts the bytes of new variables since the queue was empty. In any copy of the
     machine, `original` holds NONE (marshal/private_ref.hpp). *)
  type t = {shape : int list, own : Term.t list, original : unit option ref, phrase : int ref,
            eager : bool, queue : Statement.t list ref, queued : int ref,
            watcher : watcher option ref, contexts : context list ref, masks : storage list ref,
            spares : InternalArray.t list ref, allocated : int ref}

  val longestQueue = 2048

  (* The queue keeps its variables alive. *)
  val mostAllocated = 32 * 1024 * 1024

  val phrase = _prim "process_scope" : unit -> int

  fun new (shape : int list) : t =
    if null shape orelse List.exists (fn extent => extent < 1) shape orelse
       (foldl op* 1 shape > 0x7FFFFFFF handle Overflow => true)
    then raise Size
    else
      let val original = (_prim "private_ref_new" : unit -> unit option ref) ()
      in
        original := SOME ();
        {shape = shape, own = List.tabulate (length shape, Term.make o Term.Index),
         original = original, phrase = ref (phrase ()),
         eager = (_prim "debug_attached" : unit -> bool) (),
         queue = ref [], queued = ref 0, watcher = ref NONE, contexts = ref [], masks = ref [],
         spares = ref [], allocated = ref 0}
      end

  fun shape (machine : t) : int list = #shape machine
  fun own (machine : t) : Term.t list = #own machine
  fun eager (machine : t) : bool = #eager machine
  fun same (one : t, other : t) : bool = #queued one = #queued other

  (* Ctrl-C in the REPL runs no handler, so each phrase closes what an earlier one left open. *)
  fun claim (machine : t) =
    if not (isSome (! (#original machine))) then
      raise Misuse "only the process that made a machine can use it; send vectors, not plurals"
    else if phrase () = ! (#phrase machine) then ()
    else (#phrase machine := phrase (); #contexts machine := []; #watcher machine := NONE)

  fun domain (machine : t, extents : int list) : Statement.range list =
    map (fn count => {first = 0, count = count}) (extents @ #shape machine)

  fun indices (machine : t, locals : int, offsets : int list) : Term.t list =
    let
      fun along (axis, extent :: extents, by :: offsets) =
            let val nearest = (by + extent div 2) mod extent - extent div 2
            in Term.around {axis = axis, by = nearest, extent = extent} ::
               along (axis + 1, extents, offsets)
            end
        | along _ = []
    in
      if locals = 0 andalso List.all (fn by => by = 0) offsets then #own machine
      else along (locals, #shape machine, offsets)
    end

  fun watch (machine : t, watcher : watcher option) : unit = #watcher machine := watcher

  fun interrupt (machine : t) =
    case ! (#watcher machine) of
      SOME {interrupted, ...} => (watch (machine, NONE); interrupted ())
    | NONE => ()

  fun refill ({queue, queued, ...} : t, statements) =
    (queue := rev statements; queued := length statements)

  fun take (machine : t) =
    InternalSimdRounds.fold (rev (! (#queue machine)))
    before (refill (machine, []); #allocated machine := 0)

  fun run (_, []) = ()
    | run (machine, statements) =
        InternalEngine.run (domain (machine, []), Statement.Sequence statements)

  fun flush machine = let val {folded, begun} = take machine in run (machine, folded @ begun) end

  fun wait (machine : t) : unit = (claim machine; interrupt machine; flush machine)

  (* A fault spoils all that its trip assigns, so the queue goes ahead in a trip of its own. *)
  fun attempt (machine : t, work) =
    (flush machine; work ())
    handle InternalEngine.Fault {cause, process, ...} =>
      raise Fault {cause = cause,
                   element = List.drop (process, length process - length (#shape machine))}

  fun trip (machine : t, effect : effect) (work : Statement.t -> 'a) : 'a =
    (claim machine;
     interrupt machine;
     if effect = Pure then
       let val {folded, begun} = take machine in work (Statement.Sequence (folded @ begun)) end
     else attempt (machine, fn () => work (Statement.Sequence [])))

  fun enqueue (machine as {queue, queued, ...} : t, statement) =
    (queue := statement :: !queue;
     queued := !queued + 1;
     if !queued < longestQueue then ()
     else
       let val {folded, begun} = take machine
       in run (machine, folded); refill (machine, begun)
       end)

  fun issue (machine : t, statement : Statement.t, effect : effect) : unit =
    let
      val () = claim machine
      val absorbed =
        case ! (#watcher machine) of
          SOME {absorbs, ...} => absorbs (statement, effect)
        | NONE => false
    in
      if absorbed then ()
      else if effect = Pure andalso not (#eager machine) then enqueue (machine, statement)
      else attempt (machine, fn () => run (machine, [statement]))
    end

  fun allocate (machine as {allocated, ...} : t, kind : InternalKind.t, extents : int list)
      : storage =
    let
      val () = claim machine
      val () = if !allocated > mostAllocated then flush machine else ()
      val shape = extents @ #shape machine
      val array = InternalArray.new {kind = kind, shape = shape,
                                     hints = map (fn _ => InternalArray.Local) extents}
    in
      allocated := !allocated + foldl op* (InternalKind.width kind) shape;
      {array = array, version = ref 0}
    end

  fun changed ({version, ...} : storage) : unit = version := !version + 1

  fun scratch (machine as {spares, ...} : t, kinds : InternalKind.t list) : InternalArray.t list =
    let
      fun take ([], _) = []
        | take (kind :: others, free) =
            case List.partition (fn array => InternalArray.kind array = kind) free of
              (found :: alike, unlike) => found :: take (others, alike @ unlike)
            | ([], _) =>
                let val {array, ...} = allocate (machine, kind, [])
                in spares := !spares @ [array]; array :: take (others, free)
                end
    in
      take (kinds, !spares)
    end

  fun contexts (machine : t) : context list = (claim machine; ! (#contexts machine))

  fun mask (machine : t) : storage option =
    case contexts machine of
      {mask, ...} :: _ => mask
    | [] => NONE

  fun masksFrom (machine : t, depth : int) : storage list = List.drop (! (#masks machine), depth)

  fun within (machine as {masks, ...} : t, role : role) (body : unit -> 'a) : 'a =
    let
      val outer = contexts machine
      val depth = length outer
      val () =
        if depth < length (!masks) then ()
        else masks := !masks @ [allocate (machine, InternalKind.Bool, [])]
      val mask = if role = Everywhere then NONE else SOME (List.nth (!masks, depth))
      val () = if role = Everywhere then interrupt machine else ()
      fun leave () = #contexts machine := outer
    in
      #contexts machine := {role = role, mask = mask} :: outer;
      (body () handle failure => (leave (); raise failure)) before leave ()
    end
end
