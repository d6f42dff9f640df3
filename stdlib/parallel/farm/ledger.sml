(* The results that a foreman has from its workers. They go up a block at a time, joined into as few
   pieces as can be, since the caller's work is by the piece. *)
signature INTERNAL_FARM_LEDGER =
sig
  type 'result t

  (* The function joins the results of consecutive chunks. *)
  val new : ('result list -> 'result) -> 'result t

  (* A block has come, and later each of its items is finished or given back. *)
  val enter : 'result t * {start : int, count : int} -> unit
  val finish : 'result t * 'result InternalFarmStock.piece -> unit
  val giveBack : 'result t * {start : int, count : int} -> unit

  (* Since when a result has waited for the rest of its block, and since when one has been ready. *)
  val waitingSince : 'result t -> int option
  val readySince : 'result t -> int option

  (* Once a task has failed, no result waits for the rest of its block. *)
  val hasFailure : 'result t -> bool
  val stopWaiting : 'result t -> unit
  val takeReady : 'result t -> 'result InternalFarmStock.piece list
end

structure InternalFarmLedger :> INTERNAL_FARM_LEDGER =
struct
  structure Clock = InternalFarmClock
  structure Queue = InternalFarmQueue
  structure Stock = InternalFarmStock

  (* `left` counts the items that are neither finished nor given back. *)
  type 'result account =
    {start : int, count : int, left : int ref, pieces : 'result Stock.piece Queue.t}

  (* Items that were given back may come again, so a position belongs to the latest account that
     covers it, which is the first in the list. *)
  type 'result t =
    {merge : 'result list -> 'result, accounts : 'result account list ref,
     ready : 'result Stock.piece list ref, waitingSince : int option ref,
     readySince : int option ref, hasFailure : bool ref}

  fun new (merge : 'result list -> 'result) : 'result t =
    {merge = merge, accounts = ref [], ready = ref [], waitingSince = ref NONE,
     readySince = ref NONE, hasFailure = ref false}

  fun waitingSince (ledger : 'result t) : int option = !(#waitingSince ledger)
  fun readySince (ledger : 'result t) : int option = !(#readySince ledger)

  fun hasFailure (ledger : 'result t) : bool = !(#hasFailure ledger)

  fun stamp since = if isSome (!since) then () else since := SOME (Clock.now ())

  (* Makes an account's pieces ready, in their longest runs. *)
  fun release ({merge, ready, readySince, ...} : 'result t) ({pieces, ...} : 'result account) =
    let
      fun close (start, stop, results) =
        {start = start, count = stop - start, result = SOME (merge (rev results)), failure = NONE}
        handle failure => {start = start, count = 0, result = NONE,
                           failure = SOME (InternalFarmTask.failure failure)}
      fun extend (run as (start, stop, results)) =
        case Queue.first pieces of
          SOME (next, {count, result = SOME result, failure = NONE, ...}) =>
            if next <> stop then close run
            else (Queue.dropFirst pieces; extend (start, stop + count, result :: results))
        | _ => close run
      fun add piece = (ready := piece :: !ready; stamp readySince; collect ())
      and collect () =
        case Queue.first pieces of
          NONE => ()
        | SOME (start, {failure = NONE, ...}) => add (extend (start, start, []))
        | SOME (_, failed) => (Queue.dropFirst pieces; add failed)
    in
      collect ()
    end

  fun stopWaiting (ledger as {accounts, waitingSince, ...} : 'result t) : unit =
    (List.app (release ledger) (!accounts); waitingSince := NONE)

  fun takeReady ({ready, readySince, ...} : 'result t) : 'result Stock.piece list =
    !ready before (ready := []; readySince := NONE)

  fun enter ({accounts, ...} : 'result t, {start : int, count : int}) : unit =
    accounts := {start = start, count = count, left = ref count, pieces = Queue.new ()} :: !accounts

  fun accountOf ({accounts, ...} : 'result t, position) =
    valOf (List.find (fn {start, count, ...} => start <= position andalso position < start + count)
                     (!accounts))

  fun settle (ledger as {accounts, ...} : 'result t,
              account as {left, ...} : 'result account, count) =
    (left := !left - count;
     if !left > 0 then ()
     else (release ledger account; accounts := List.filter (fn a => #left a <> left) (!accounts)))

  fun giveBack (ledger : 'result t, {start : int, count : int}) : unit =
    settle (ledger, accountOf (ledger, start), count)

  fun finish (ledger : 'result t, piece as {start, count, failure, ...} : 'result Stock.piece)
      : unit =
    let val account = accountOf (ledger, start)
    in
      Queue.add (#pieces account, start, piece);
      stamp (#waitingSince ledger);
      settle (ledger, account, count);
      if isSome failure then #hasFailure ledger := true else ();
      if hasFailure ledger then stopWaiting ledger else ()
    end
end
