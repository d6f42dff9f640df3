(* The mail of one rank. It has a single mailbox, and sorts what comes before it is wanted. *)
signature INTERNAL_RANKS_POST =
sig
  type t
  type letter
  val new : {id : int, own : letter Channel.t, directory : letter InternalRanksDirectory.t} -> t
  val id : t -> int
  val count : t -> int

  (* Values travel as exceptions, which is what lets one mailbox carry all types safely. *)
  type 'a topic
  val topic : unit -> 'a topic
  val nothing : unit topic

  exception Mismatch of string

  val send : t * 'a topic -> int * 'a -> unit
  val receive : t * 'a topic -> int -> 'a
  val receiveAny : t * 'a topic -> int * 'a

  (* One rank's part in a collective operation, whose mail never mixes with any other. *)
  datatype operation =
    Barrier | Halo | Broadcast | Scatter | Gather | AllGather | AllToAll | Reduce | AllReduce
  | Scan | ScanBefore
  type 'a turn
  val begin : t * 'a topic -> operation * int -> 'a turn       (* with its root, or else 0 *)
  val give : 'a turn -> int * 'a list -> unit
  val giveToOthers : 'a turn -> 'a list -> unit
  val take : 'a turn -> int -> 'a list
end

structure InternalRanksPost :> INTERNAL_RANKS_POST =
struct
  structure Senders = IntRedBlackMap

  exception Mismatch of string

  datatype operation =
    Barrier | Halo | Broadcast | Scatter | Gather | AllGather | AllToAll | Reduce | AllReduce
  | Scan | ScanBefore

  (* Collective operations are numbered from 1. *)
  type stamp = {number : int, operation : operation, root : int}

  datatype letter = Direct of int * exn | Collective of int * stamp * exn

  (* What has come early, by sender. No queue in it is empty. *)
  type 'a shelf = 'a Fifo.fifo Senders.map ref

  fun shelve (shelf : 'a shelf) (sender, item) =
    let val queue = getOpt (Senders.find (!shelf, sender), Fifo.empty)
    in shelf := Senders.insert (!shelf, sender, Fifo.enqueue (queue, item)) end

  fun unshelve (shelf : 'a shelf) sender =
    case Senders.find (!shelf, sender) of
      NONE => NONE
    | SOME queue =>
        let val (rest, item) = Fifo.dequeue queue
        in
          shelf := (if Fifo.isEmpty rest then #1 (Senders.remove (!shelf, sender))
                    else Senders.insert (!shelf, sender, rest));
          SOME item
        end

  type 'a topic = {wrap : 'a list -> exn, unwrap : exn -> 'a list option}

  fun topic () : 'a topic =
    let exception Topic of 'a list
    in {wrap = Topic, unwrap = fn Topic values => SOME values | _ => NONE} end

  exception Nothing
  val nothing : unit topic = {wrap = fn _ => Nothing, unwrap = fn _ => SOME [()]}

  (* A topic gets a shelf when the rank first receives on it. Until then its mail is `unclaimed`,
     the latest first. *)
  type t =
    {id : int,
     own : letter Channel.t,
     others : letter InternalRanksDirectory.view,
     turns : int ref,
     collective : (stamp * exn) shelf,
     shelves : {accepts : exn -> bool, shelf : exn shelf} list ref,
     unclaimed : (int * exn) list ref}

  fun new {id : int, own : letter Channel.t, directory : letter InternalRanksDirectory.t} : t =
    {id = id, own = own, others = InternalRanksDirectory.view (directory, id), turns = ref 0,
     collective = ref Senders.empty, shelves = ref [], unclaimed = ref []}

  fun id (post : t) : int = #id post
  fun count (post : t) : int = #count (#others post)
  fun mailbox (post : t, rank) = #mailbox (#others post) rank

  fun findShelf (post : t) value =
    Option.map #shelf (List.find (fn {accepts, ...} => accepts value) (!(#shelves post)))

  fun putAside (post : t) (Collective (sender, stamp, value)) =
        shelve (#collective post) (sender, (stamp, value))
    | putAside post (Direct (sender, value)) =
        case findShelf post value of
          SOME shelf => shelve shelf (sender, value)
        | NONE => #unclaimed post := (sender, value) :: !(#unclaimed post)

  fun shelfOf (post as {shelves, unclaimed, ...} : t, {wrap, unwrap} : 'a topic) =
    case findShelf post (wrap []) of
      SOME shelf => shelf
    | NONE =>
        let
          val shelf = ref Senders.empty
          val waiting = rev (!unclaimed)
        in
          shelves := {accepts = isSome o unwrap, shelf = shelf} :: !shelves;
          unclaimed := [];
          app (putAside post o Direct) waiting;
          shelf
        end

  fun rankName rank = "rank " ^ Int.toString rank

  fun stranded (post : t, sender, doing) =
    raise Mismatch
      (concat [rankName (id post), " waits in ", doing, " for ", rankName sender,
               if sender = id post then ", which is itself" else ", which has returned",
               if null (!(#unclaimed post)) then ""
               else "; it has mail of another topic (make topics before Ranks.run)"])

  (* The next letter from anyone, or NONE once no more can come from `sender`. *)
  fun await (post as {own, others, ...} : t, sender) =
    let fun ended () = (#confirm others sender; NONE)
    in
      case Channel.poll own of
        NONE =>
          if sender = id post then NONE
          else Channel.select [Channel.on (own, SOME),
                               Channel.closed (mailbox (post, sender), ended)]
      | letter => letter
    end

  fun send (post : t, topic : 'a topic) (receiver : int, value : 'a) : unit =
    Channel.send (mailbox (post, receiver), Direct (id post, #wrap topic [value]))

  fun opened (topic : 'a topic) value = hd (valOf (#unwrap topic value))

  fun receive (post : t, topic : 'a topic) (sender : int) : 'a =
    let
      fun wait () =
        case await (post, sender) of
          NONE => stranded (post, sender, "receive")
        | SOME (letter as Direct (from, value)) =>
            (case if from = sender then #unwrap topic value else NONE of
               SOME values => hd values
             | NONE => (putAside post letter; wait ()))
        | SOME letter => (putAside post letter; wait ())
    in
      if sender < 0 orelse sender >= count post then raise Subscript
      else
        case unshelve (shelfOf (post, topic)) sender of
          SOME value => opened topic value
        | NONE => wait ()
    end

  fun receiveAny (post : t, topic : 'a topic) : int * 'a =
    let
      val shelf = shelfOf (post, topic)
      fun wait () =
        case Senders.firsti (!shelf) of
          SOME (sender, _) => (sender, opened topic (valOf (unshelve shelf sender)))
        | NONE => (putAside post (Channel.recv (#own post)); wait ())
    in
      wait ()
    end

  type 'a turn = {post : t, topic : 'a topic, stamp : stamp}

  fun begin (post : t, topic : 'a topic) (operation : operation, root : int) : 'a turn =
    if root < 0 orelse root >= count post then raise Subscript
    else
      (#turns post := !(#turns post) + 1;
       {post = post, topic = topic,
        stamp = {number = !(#turns post), operation = operation, root = root}})

  fun letterOf ({post, topic, stamp} : 'a turn) values =
    Collective (id post, stamp, #wrap topic values)

  fun give (turn : 'a turn) (receiver : int, values : 'a list) : unit =
    Channel.send (mailbox (#post turn, receiver), letterOf turn values)

  fun giveToOthers (turn as {post, ...} : 'a turn) (values : 'a list) : unit =
    case List.filter (fn rank => rank <> id post) (List.tabulate (count post, fn rank => rank)) of
      [] => ()
    | [other] => give turn (other, values)
    | others =>
        Channel.broadcast (map (fn rank => mailbox (post, rank)) others, letterOf turn values)

  fun describe ({number, operation, root} : stamp) =
    let fun rooted name = name ^ " with root " ^ Int.toString root
    in
      (case operation of
         Barrier => "barrier" | Halo => "halo" | AllGather => "allGather" | AllToAll => "allToAll"
       | AllReduce => "allReduce" | Scan => "scan" | ScanBefore => "scanBefore"
       | Broadcast => rooted "broadcast" | Scatter => rooted "scatter"
       | Gather => rooted "gather" | Reduce => rooted "reduce")
      ^ " (collective " ^ Int.toString number ^ ")"
    end

  (* Ranks that agree take each other's collective mail in the order in which it was sent. *)
  fun take ({post, topic, stamp} : 'a turn) (sender : int) : 'a list =
    let
      fun wait () =
        case await (post, sender) of
          NONE => stranded (post, sender, describe stamp)
        | SOME (letter as Collective (from, theirs, value)) =>
            if from = sender then (theirs, value) else (putAside post letter; wait ())
        | SOME letter => (putAside post letter; wait ())
      val (theirs, value) =
        case unshelve (#collective post) sender of SOME early => early | NONE => wait ()
      fun disagree what =
        raise Mismatch (concat [rankName (id post), " is in ", describe stamp, ", but ",
                                rankName sender, what])
    in
      if theirs <> stamp then disagree (" in " ^ describe theirs)
      else
        case #unwrap topic value of
          SOME values => values
        | NONE => disagree " has another topic (make topics before Ranks.run)"
    end
end
