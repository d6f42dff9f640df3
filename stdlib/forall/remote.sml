(* Reads and writes a piece of an array that lies on another cell, by a process started there. *)
signature INTERNAL_REMOTE_PIECE =
sig
  (* The first `count` of these values go to the positions that the Ints give, in order. *)
  type writes = {count : int, positions : InternalBuffer.t, values : InternalBuffer.t}
  type run = {first : int, count : int}

  (* Does the writes on that cell, and then gives a copy of each run of the piece. *)
  type visit = (unit, InternalBuffer.t list) Process.t
  val visit : InternalArray.t * int -> writes option * run list -> visit
end

structure InternalRemotePiece :> INTERNAL_REMOTE_PIECE =
struct
  structure Buffer = InternalBuffer

  type writes = {count : int, positions : Buffer.t, values : Buffer.t}
  type run = {first : int, count : int}
  type visit = (unit, Buffer.t list) Process.t

  fun scatter (kind, data) ({count, positions, values} : writes) =
    let
      fun moving (read, write) =
        let
          fun from index =
            if index = count then ()
            else (write (data, Buffer.int (positions, index), read (values, index));
                  from (index + 1))
        in
          from 0
        end
    in
      case InternalKind.width kind of
        8 => moving (Buffer.real, Buffer.setReal)
      | 4 => moving (Buffer.real32, Buffer.setReal32)
      | _ => moving (Buffer.bool, Buffer.setBool)
    end

  fun extract (kind, data) ({first, count} : run) =
    let val copy = Buffer.new (kind, count)
    in Buffer.copy kind {from = data, first = first, count = count, into = copy, at = 0}; copy
    end

  fun visit (array : InternalArray.t, cell : int) (writes : writes option, runs : run list)
      : visit =
    Process.on cell Process.spawn (fn () =>
      let val piece = (InternalArray.kind array, #data (valOf (InternalArray.piece array)))
      in Option.app (scatter piece) writes; map (extract piece) runs
      end)
end
