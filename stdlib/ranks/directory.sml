(* How a rank finds the others. Among many cells, it would take n² names and links for each to hold
   every mailbox, though most ranks talk to few. Clerks then keep the mailboxes, a page each. *)
signature INTERNAL_RANKS_DIRECTORY =
sig
  (* Made for ranks that have started. It is then sent to them, and each opens it. *)
  type 'letter t
  val new : {ranks : ('c, 'r) Process.t vector, mailbox : 'c -> 'letter Channel.t,
             cellOf : int -> int} -> 'letter t

  (* In the maker, once a rank has been cancelled: the cell whose death that rank gave up on. *)
  val loss : 'letter t -> int option

  (* What the given rank sees. `confirm` is for a rank that has ended, and returns only if that one
     returned. Otherwise the group is about to stop, and no exception here must hide the cause. *)
  type 'letter view = {count : int, mailbox : int -> 'letter Channel.t, confirm : int -> unit}
  val view : 'letter t * int -> 'letter view
end

structure InternalRanksDirectory :> INTERNAL_RANKS_DIRECTORY =
struct
  (* A clerk is sent a place in its page, and where to answer. *)
  type 'letter clerk = {cell : int, requests : (int * 'letter Channel.t Channel.t) Channel.t}
  datatype 'letter book = Whole of 'letter Channel.t vector | Paged of 'letter clerk vector

  datatype errand = Judge of int | Cancel of int
  datatype fate = Returned | Failed | Lost of int

  type 'letter t = {count : int, book : 'letter book, run : errand -> fate, losses : int Channel.t}
  type 'letter view = {count : int, mailbox : int -> 'letter Channel.t, confirm : int -> unit}

  val fewCells = 64
  val pageSize = 64

  fun serve requests page : unit =
    let val (place, reply) = Channel.recv requests
    in Channel.send (reply, Vector.sub (page, place)); serve requests page end

  fun hireClerks (mailboxes, cellOf) =
    let
      val count = Vector.length mailboxes
      val clerk = Process.form Channel.new serve
      fun hire number =
        let val first = number * pageSize
            val page = Vector.tabulate (Int.min (pageSize, count - first),
                                        fn place => Vector.sub (mailboxes, first + place))
        in
          {cell = cellOf first, requests = Process.channels (Process.on (cellOf first) clerk page)}
        end
    in
      Vector.tabulate ((count + pageSize - 1) div pageSize, hire)
    end

  (* A form's image travels only when it is used, so ranks that agree never pay for the handles. *)
  fun errands ranks : errand -> fate =
    let
      fun perform () (Cancel rank) = (Process.cancel (Vector.sub (ranks, rank)); Failed)
        | perform () (Judge rank) =
            case Process.outcome (Vector.sub (ranks, rank)) of
              Process.Returned _ => Returned
            | Process.Died cell => Lost cell
            | _ => Failed
      val form = Process.form ignore perform
    in
      fn errand => Process.result (Process.on (valOf (Cell.self ())) form errand)
    end

  fun new {ranks, mailbox, cellOf} : 'letter t =
    let
      val mailboxes = Vector.map (mailbox o Process.channels) ranks
      val count = Vector.length ranks
    in
      {count = count, run = errands ranks, losses = Channel.new (),
       book = if Int.min (count, Cell.count ()) <= fewCells then Whole mailboxes
              else Paged (hireClerks (mailboxes, cellOf))}
    end

  fun loss (directory : 'letter t) : int option = Channel.poll (#losses directory)

  fun view ({count, book, run, losses} : 'letter t, self : int) : 'letter view =
    let
      (* The maker may know nothing of the loss: that cell's ranks may have returned before it died,
         with their mail still unsent. *)
      fun giveUp cell = (Channel.send (losses, cell); ignore (run (Cancel self)); Channel.select [])

      fun confirm rank =
        case run (Judge rank) of
          Returned => ()
        | Failed => Channel.select []
        | Lost cell => giveUp cell

      fun ask clerks rank =
        let
          val {cell, requests} = Vector.sub (clerks, rank div pageSize)
          val reply = Channel.new ()
        in
          Channel.send (requests, (rank mod pageSize, reply));
          Channel.select [Channel.on (reply, fn mailbox => mailbox),
                          Channel.closed (requests, fn () => giveUp cell)]
        end

      fun remembering find =
        let val known = Array.array (count, NONE)
        in
          fn rank => (if isSome (Array.sub (known, rank)) then ()
                      else Array.update (known, rank, SOME (find rank));
                      valOf (Array.sub (known, rank)))
        end
    in
      {count = count, confirm = confirm,
       mailbox = case book of
                   Whole mailboxes => (fn rank => Vector.sub (mailboxes, rank))
                 | Paged clerks => remembering (ask clerks)}
    end
end
