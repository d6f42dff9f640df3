(* The items of a loop that have been read, and that no worker holds. *)
signature INTERNAL_FARM_STOCK =
sig
  (* Consecutive items, from the position `start`. *)
  type 'a lot = {start : int, items : 'a VectorSlice.slice, blame : InternalFarmBlame.t}
  val size : 'a lot -> int
  val split : 'a lot * int -> 'a lot * 'a lot

  (* What became of consecutive items. After a failure, `count` is of those before it. *)
  type 'result piece =
    {start : int, count : int, result : 'result option, failure : InternalRuntime.failure option}

  type 'a t
  val new : unit -> 'a t
  val add : 'a t * 'a lot -> unit
  val count : 'a t -> int

  (* Items from this position on are not needed, since one has failed there. *)
  val cutOff : 'a t * int -> unit
  val horizon : 'a t -> int

  (* The earliest lot that is needed; `take` removes that many items of it, or fewer. *)
  val first : 'a t -> 'a lot option
  val take : 'a t * int -> 'a lot

  (* Takes back a lot whose holder has died. If the lot has now killed too many, gives its
     failure instead. *)
  val recover : 'a t * 'a lot * InternalFarmBlame.death -> 'result piece option
end

structure InternalFarmStock :> INTERNAL_FARM_STOCK =
struct
  structure Blame = InternalFarmBlame
  structure Queue = InternalFarmQueue

  type 'a lot = {start : int, items : 'a VectorSlice.slice, blame : Blame.t}

  fun size (lot : 'a lot) : int = VectorSlice.length (#items lot)

  fun split ({start, items, blame} : 'a lot, count : int) : 'a lot * 'a lot =
    ({start = start, items = VectorSlice.subslice (items, 0, SOME count), blame = blame},
     {start = start + count, items = VectorSlice.subslice (items, count, NONE), blame = blame})

  type 'result piece =
    {start : int, count : int, result : 'result option, failure : InternalRuntime.failure option}

  type 'a t = {lots : 'a lot Queue.t, count : int ref, horizon : int ref}

  fun new () : 'a t = {lots = Queue.new (), count = ref 0, horizon = ref (valOf Int.maxInt)}

  fun add ({lots, count, ...} : 'a t, lot : 'a lot) : unit =
    if size lot = 0 then () else (Queue.add (lots, #start lot, lot); count := !count + size lot)

  fun count (stock : 'a t) : int = !(#count stock)

  fun cutOff ({horizon, ...} : 'a t, position : int) : unit =
    horizon := Int.min (!horizon, position)

  fun horizon (stock : 'a t) : int = !(#horizon stock)

  fun first ({lots, horizon, ...} : 'a t) : 'a lot option =
    case Queue.first lots of
      SOME (start, lot) => if start < !horizon then SOME lot else NONE
    | NONE => NONE

  fun take (stock as {lots, count, ...} : 'a t, most : int) : 'a lot =
    let val lot = valOf (first stock)
    in
      Queue.dropFirst lots;
      count := !count - size lot;
      if size lot <= most then lot
      else let val (taken, left) = split (lot, most) in add (stock, left); taken end
    end

  fun recover (stock : 'a t, lot as {start, items, blame} : 'a lot, death : Blame.death)
      : 'result piece option =
    let val blame = Blame.add (blame, death)
    in
      if Blame.isGuilty blame then
        (cutOff (stock, start);
         SOME {start = start, count = 0, result = NONE,
               failure = SOME (Blame.verdict (blame, Blame.nameTasks {start = start,
                                                                      count = size lot}))})
      else (add (stock, {start = start, items = items, blame = blame}); NONE)
    end
end
