(* One process's picture of a piece on another cell: the blocks that it has read, and the writes
   that it has yet to send. It shows every write that was made through it. *)
signature INTERNAL_MIRROR =
sig
  type t

  (* `held` counts the bytes of blocks, for all mirrors that share it. *)
  val new : {array : InternalArray.t, cell : int, length : int, held : int ref} -> t

  (* The block that holds a position, and where in it. A block shows later writes too. *)
  val blockLength : int
  val find : t * int -> InternalBuffer.t * int
  val write : 'a InternalExp.kind -> t * int * 'a -> unit

  (* `send` starts the writes on their way, and `await` waits until all that were sent are done. *)
  val send : t -> unit
  val await : t -> unit

  (* Its owner drops all mirrors once they hold more bytes than this. *)
  val budget : int
end

structure InternalMirror :> INTERNAL_MIRROR =
struct
  structure Buffer = InternalBuffer
  structure Remote = InternalRemotePiece

  val budget = 256 * 1024 * 1024
  val blockBits = 0w9
  val blockLength = 512
  val mostBlocksAtOnce = 128
  val mostWritesAtOnce = 16384

  type t =
    {array : InternalArray.t, kind : InternalKind.t, cell : int, length : int, held : int ref,
     blocks : Buffer.t array ref,           (* empty until the first read *)
     absent : Buffer.t,                     (* stands for a block that has not come *)
     misses : int ref,
     following : int ref,                   (* the block after those that came last *)
     positions : Buffer.t ref, values : Buffer.t ref, room : int ref, waiting : int ref,
     sent : Remote.visit option ref}

  fun noBlocks () : Buffer.t array = Array.fromList []

  fun new {array : InternalArray.t, cell : int, length : int, held : int ref} : t =
    let val nothing = Buffer.new (InternalKind.Int, 0)
    in
      {array = array, kind = InternalArray.kind array, cell = cell, length = length, held = held,
       blocks = ref (noBlocks ()), absent = nothing, misses = ref 0, following = ref 0,
       positions = ref nothing, values = ref nothing, room = ref 0, waiting = ref 0,
       sent = ref NONE}
    end

  fun await ({sent, ...} : t) : unit =
    case !sent of
      NONE => ()
    | SOME visit => (ignore (Process.result visit); sent := NONE)

  (* Visits would not keep their order, so there is one at a time. *)
  fun visit (mirror as {array, cell, positions, values, waiting, ...} : t, runs) =
    let
      val writes =
        if !waiting = 0 then NONE
        else SOME {count = !waiting, positions = !positions, values = !values}
    in
      await mirror;
      Remote.visit (array, cell) (writes, runs) before waiting := 0
    end

  fun send (mirror as {waiting, sent, ...} : t) : unit =
    if !waiting = 0 then () else sent := SOME (visit (mirror, []))

  fun blockOf position = Word.toIntX (Word.>> (Word.fromInt position, blockBits))
  fun within position =
    Word.toIntX (Word.andb (Word.fromInt position, Word.fromInt blockLength - 0w1))

  fun blockAt ({blocks, absent, ...} : t, block) =
    if InternalUnsafe.below (block, Array.length (!blocks)) then Array.sub (!blocks, block)
    else absent

  fun isAbsent (mirror : t, buffer) = Buffer.bytes buffer = Buffer.bytes (#absent mirror)

  (* The more misses, the more blocks come with each. Scattered reads of an array that will never
     fit the budget gain nothing by that. *)
  fun readAhead ({array, kind, misses, following, ...} : t, block) =
    let fun fits () = foldl op* (InternalKind.width kind) (InternalArray.shape array) <= budget
    in if block = !following orelse fits () then Int.min (mostBlocksAtOnce, 1 + 2 * !misses) else 1
    end

  fun fetch (mirror as {kind, length, held, blocks, misses, following, ...} : t, block) =
    let
      val count = blockOf (length - 1) + 1
      val () =
        if Array.length (!blocks) = 0 then blocks := Array.array (count, #absent mirror) else ()
      val wanted = readAhead (mirror, block)
      fun lacks other =
        0 <= other andalso other < count andalso isAbsent (mirror, blockAt (mirror, other))
      fun widen (first, last) =
        if last - first + 1 = wanted then (first, last)
        else if lacks (last + 1) then widen (first, last + 1)
        else if lacks (first - 1) then widen (first - 1, last)
        else (first, last)
      val (first, last) = widen (block, block)
      fun run index =
        let val start = (first + index) * blockLength
        in {first = start, count = Int.min (blockLength, length - start)}
        end
      fun keep (buffer, index) = (Array.update (!blocks, index, buffer); index + 1)
      val runs = List.tabulate (last - first + 1, run)
    in
      following := foldl keep first (Process.result (visit (mirror, runs)));
      misses := !misses + 1;
      held := !held + (last - first + 1) * blockLength * InternalKind.width kind;
      blockAt (mirror, block)
    end

  fun find (mirror : t, position : int) : Buffer.t * int =
    let val buffer = blockAt (mirror, blockOf position)
    in
      (if isAbsent (mirror, buffer) then fetch (mirror, blockOf position) else buffer,
       within position)
    end

  fun makeRoom (mirror as {kind, positions, values, room, waiting, ...} : t) =
    let
      fun enlarge (kind, buffer) =
        let val larger = Buffer.zeros (kind, !room)
        in
          Buffer.copy kind {from = !buffer, first = 0, count = !waiting, into = larger, at = 0};
          buffer := larger
        end
    in
      if !room >= mostWritesAtOnce then send mirror
      else (room := Int.max (4, 2 * !room);
            enlarge (InternalKind.Int, positions);
            enlarge (kind, values))
    end

  fun write (kind : 'a InternalExp.kind) (mirror : t, position : int, x : 'a) : unit =
    let val {positions, values, room, waiting, ...} = mirror
    in
      if !waiting = !room then makeRoom mirror else ();
      Buffer.setInt (!positions, !waiting, position);
      InternalExp.write kind (!values, !waiting, x);
      waiting := !waiting + 1;
      let val buffer = blockAt (mirror, blockOf position)
      in
        if isAbsent (mirror, buffer) then ()
        else InternalExp.write kind (buffer, within position, x)
      end
    end
end
