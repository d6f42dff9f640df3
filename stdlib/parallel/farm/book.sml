(* A boss's record of its work, in order: what is in stock, what its staff hold, and what is done.
   Neighbouring results meet as soon as both are there. *)
signature INTERNAL_FARM_BOOK =
sig
  type 'w lot = {work : 'w, size : int, position : int, weight : int,
                 blame : InternalFarmBlame.t}
  datatype status = Stocked | Held | Returned

  (* In a foreman's book, an Account comes before all that stands for one lot of its own boss. The
     cover, where the book begins and ends, is one too. *)
  datatype ('w, 'r) entry =
      Account of int
    | Lot of status * 'w lot
    | Finished of 'r InternalFarmWork.done
    | Broken of InternalFarmWork.failed
  type ('w, 'r) place = ('w, 'r) entry InternalFarmChain.place

  type ('w, 'r, 'v) t

  (* If there is a function, results go to it and not into the book. *)
  val new : ('w, 'r, 'v) InternalFarmWork.kind * ('r InternalFarmWork.done -> unit) option
            -> ('w, 'r, 'v) t
  val cover : ('w, 'r, 'v) t -> ('w, 'r) place
  val append : ('w, 'r, 'v) t * 'w * InternalFarmBlame.t -> unit

  (* The tasks in stock, and the earliest lot of them, unless that comes after a failure. *)
  val count : ('w, 'r, 'v) t -> int
  val first : ('w, 'r, 'v) t -> 'w lot option
  val weight : ('w, 'r, 'v) t -> int             (* of all that is in stock or held *)
  val hasFailure : ('w, 'r, 'v) t -> bool

  (* Has at most so many tasks of that lot Held. *)
  val take : ('w, 'r, 'v) t * int -> ('w, 'r) place

  (* Has the heaviest work in stock Returned: up to a third of all the work, in at most so
     many lots, of at least that weight. Gives whether there was any. *)
  val giveBack : ('w, 'r, 'v) t * {lots : int, least : int} -> bool
  val lotAt : ('w, 'r) place -> 'w lot

  (* Puts the parts in the place of a lot that was held. Gives those that still are. *)
  val record : ('w, 'r, 'v) t * ('w, 'r) place * ('w, 'r) InternalFarmWork.part list
               -> (int * ('w, 'r) place) list

  (* Takes back a lot whose holder has died, or fails it if it has now killed too many. *)
  val recover : ('w, 'r, 'v) t * ('w, 'r) place * InternalFarmBlame.death -> unit

  (* Whether an account has been wholly done, or anything has failed, since this was last asked. *)
  val hasOutcome : ('w, 'r, 'v) t -> bool

  (* The first entry that is not a result, if any. *)
  val front : ('w, 'r, 'v) t -> ('w, 'r) entry option
end

structure InternalFarmBook :> INTERNAL_FARM_BOOK =
struct
  structure Blame = InternalFarmBlame
  structure Chain = InternalFarmChain
  structure Queue = InternalFarmQueue
  structure Work = InternalFarmWork

  type 'w lot = {work : 'w, size : int, position : int, weight : int, blame : Blame.t}
  datatype status = Stocked | Held | Returned
  datatype ('w, 'r) entry =
      Account of int
    | Lot of status * 'w lot
    | Finished of 'r Work.done
    | Broken of Work.failed
  type ('w, 'r) place = ('w, 'r) entry Chain.place

  type ('w, 'r, 'v) t =
    {kind : ('w, 'r, 'v) Work.kind, deliver : ('r Work.done -> unit) option,
     cover : ('w, 'r) place, stock : ('w, 'r) place Queue.t, count : int ref, weight : int ref,
     horizon : int ref,               (* the position of the earliest failure *)
     hasOutcome : bool ref}

  val noHorizon = valOf Int.maxInt

  fun new (kind : ('w, 'r, 'v) Work.kind, deliver : ('r Work.done -> unit) option)
      : ('w, 'r, 'v) t =
    {kind = kind, deliver = deliver, cover = Chain.new (Account 0), stock = Queue.new (),
     count = ref 0, weight = ref 0, horizon = ref noHorizon, hasOutcome = ref false}

  fun cover (book : ('w, 'r, 'v) t) : ('w, 'r) place = #cover book
  fun count (book : ('w, 'r, 'v) t) : int = !(#count book)
  fun weight (book : ('w, 'r, 'v) t) : int = !(#weight book)
  fun hasFailure (book : ('w, 'r, 'v) t) : bool = !(#horizon book) < noHorizon
  fun hasOutcome ({hasOutcome, ...} : ('w, 'r, 'v) t) : bool =
    !hasOutcome before hasOutcome := false

  fun entryAt place = !(Chain.contents place)
  fun lotAt (place : ('w, 'r) place) : 'w lot =
    case entryAt place of Lot (_, lot) => lot | _ => raise Match

  (* ---- The stock ---- *)

  fun lotOf ({kind, ...} : ('w, 'r, 'v) t, work, size, blame) : 'w lot =
    {work = work, size = size, position = #position kind work, weight = #weight kind work,
     blame = blame}

  fun cut (book : ('w, 'r, 'v) t, {work, size, blame, ...} : 'w lot, count) =
    let val (front, back) = #cut (#kind book) (work, count)
    in (lotOf (book, front, count, blame), lotOf (book, back, size - count, blame)) end

  fun stockBefore ({stock, count, ...} : ('w, 'r, 'v) t, later, lot : 'w lot) =
    (Queue.add (stock, #position lot, Chain.insertBefore (later, Lot (Stocked, lot)));
     count := !count + #size lot)

  fun fresh (book : ('w, 'r, 'v) t, work, blame) =
    lotOf (book, work, #size (#kind book) work, blame)

  fun gain ({weight, ...} : ('w, 'r, 'v) t, lot : 'w lot) = (weight := !weight + #weight lot; lot)
  fun lose ({weight, ...} : ('w, 'r, 'v) t, lot : 'w lot) = weight := !weight - #weight lot

  fun append (book : ('w, 'r, 'v) t, work : 'w, blame : Blame.t) : unit =
    stockBefore (book, #cover book, gain (book, fresh (book, work, blame)))

  (* A lot that has been returned stays in the queue until it is the first. *)
  fun first (book as {stock, horizon, ...} : ('w, 'r, 'v) t) : 'w lot option =
    case Queue.first stock of
      NONE => NONE
    | SOME (position, place) =>
        case entryAt place of
          Lot (Stocked, lot) => if position <= !horizon then SOME lot else NONE
        | _ => (Queue.dropFirst stock; first book)

  fun take (book as {stock, count, ...} : ('w, 'r, 'v) t, most : int) : ('w, 'r) place =
    let
      val lot = valOf (first book)
      val (_, place) = valOf (Queue.first stock)
      fun part (taken, left) = (stockBefore (book, Chain.next place, left); taken)
    in
      Queue.dropFirst stock;
      count := !count - #size lot;
      Chain.contents place
        := Lot (Held, if #size lot <= most then lot else part (cut (book, lot, most)));
      place
    end

  fun heaviest ({cover, horizon, ...} : ('w, 'r, 'v) t, least) =
    let
      fun from (place, least, found) =
        if Chain.same (place, cover) then found
        else
          case entryAt place of
            Lot (Stocked, {weight, position, ...}) =>
              if weight < least orelse position > !horizon then
                from (Chain.previous place, least, found)
              else from (Chain.previous place, weight + 1, SOME place)
          | _ => from (Chain.previous place, least, found)
    in
      from (Chain.previous cover, least, NONE)
    end

  (* Returns what a lot can spare or, if it is one task, that. *)
  fun return (book as {kind, count, ...} : ('w, 'r, 'v) t, place) =
    let
      val lot as {work, size, ...} = lotAt place
      val given = Int.max (1, #spare kind work)
      fun part (kept, rest) =
        (Chain.contents place := Lot (Stocked, kept);
         Chain.insertBefore (Chain.next place, Lot (Returned, rest)))
    in
      count := !count - given;
      lose (book, lotAt (if given < size then part (cut (book, lot, size - given))
                         else (Chain.contents place := Lot (Returned, lot); place)))
    end

  (* A lot goes with the first only if it is not far lighter. *)
  fun giveBack (book : ('w, 'r, 'v) t, {lots : int, least : int}) : bool =
    let
      val enough = weight book - weight book div 3
      fun from (lots, least) =
        case heaviest (book, least) of
          NONE => false
        | SOME place =>
            let val least = 1 + #weight (lotAt place) div 8
            in
              return (book, place);
              if lots > 1 andalso weight book > enough then ignore (from (lots - 1, least)) else ();
              true
            end
    in
      from (lots, least)
    end

  (* ---- Reports ---- *)

  (* Has the entry at this place meet the next, if both are results. *)
  fun meetNext (book : ('w, 'r, 'v) t, left) =
    let val right = Chain.next left
        fun set (place, position, count, result) =
          Chain.contents place := Finished {position = position, count = count, result = result}
    in
      case (entryAt left, entryAt right) of
        (Finished one, Finished other) =>
          (case #meet (#kind book) (#result one, #result other) of
             Work.Joined result =>
               (set (left, #position one, #count one + #count other, result); Chain.remove right)
           | Work.Around (earlier, work, later) =>
               (set (left, #position one, #count one, earlier);
                set (right, #position other, #count other, later);
                stockBefore (book, right, fresh (book, work, Blame.none))))
      | _ => ()
    end

  fun isWholeAccount place =
    case (entryAt (Chain.previous place), entryAt place, entryAt (Chain.next place)) of
      (Account _, Finished _, Account _) => true
    | _ => false

  fun record (book as {deliver, horizon, hasOutcome, ...} : ('w, 'r, 'v) t, place : ('w, 'r) place,
              parts : ('w, 'r) Work.part list) : (int * ('w, 'r) place) list =
    let
      val rest = ref (lotAt place)
      fun next count =
        if count = 0 orelse count = #size (!rest) then !rest
        else let val (front, back) = cut (book, !rest, count) in rest := back; front end
      fun blamed (lot as {work, size, ...} : 'w lot, blame) =
        if Blame.count blame = 0 then lot else lotOf (book, work, size, blame)
      fun claim (Work.Next count, blame) = gain (book, blamed (next count, blame))
        | claim (Work.Anew work, blame) = gain (book, fresh (book, work, blame))
      fun put (Work.Done done, kept) =
            (ignore (next (#count done));
             case deliver of
               SOME deliver => deliver done
             | NONE => meetNext (book, Chain.previous (Chain.insertBefore (place, Finished done)));
             kept)
        | put (Work.Failed failed, kept) =
            (ignore (next (#count failed));
             ignore (Chain.insertBefore (place, Broken failed));
             horizon := Int.min (!horizon, #position failed);
             hasOutcome := true;
             kept)
        | put (Work.Open opened, kept) = (stockBefore (book, place, claim opened); kept)
        | put (Work.Kept (extent, number), kept) =
            (number, Chain.insertBefore (place, Lot (Held, claim (extent, Blame.none)))) :: kept
      val () = lose (book, !rest)
      val kept = foldl put [] parts
      val last = Chain.previous place
    in
      Chain.remove place;
      meetNext (book, last);
      if isWholeAccount last then hasOutcome := true else ();
      kept
    end

  fun recover (book : ('w, 'r, 'v) t, place : ('w, 'r) place, death : Blame.death) : unit =
    let
      val {work, size, position, blame, ...} = lotAt place
      val blame = Blame.add (blame, death)
      val part =
        if not (Blame.isGuilty blame) then Work.Open (Work.Next size, blame)
        else Work.Failed {position = position, count = size,
                          failure = Blame.verdict (blame, #name (#kind book) work)}
    in
      ignore (record (book, place, [part]))
    end

  fun front ({cover, ...} : ('w, 'r, 'v) t) : ('w, 'r) entry option =
    let fun from place =
          case entryAt place of
            Finished _ => from (Chain.next place)
          | Account _ => NONE
          | entry => SOME entry
    in from (Chain.next cover) end
end
