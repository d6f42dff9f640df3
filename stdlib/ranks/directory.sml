(* How a rank finds the others. Among many cells, it would take n² names and links for each to hold
   every mailbox, though most ranks talk to few. Clerks then keep the mailboxes, a page each. *)
signature INTERNAL_RANKS_DIRECTORY =
sig
  (* Made for ranks that have started. It is then sent to them, and each opens it. *)
  type 'letter t
  val new : {ranks : ('c, 'r) Process.t vector, mailbox : 'c -> 'letter Channel.t,
             cellOf : int -> int} -> 'letter t

  (* `returned` is asked only of a rank that has ended, and is false if it failed. *)
  type 'letter view = {count : int, mailbox : int -> 'letter Channel.t, returned : int -> bool}
  val view : 'letter t -> 'letter view
end

structure InternalRanksDirectory :> INTERNAL_RANKS_DIRECTORY =
struct
  (* It is sent a place in its page, and where to answer. *)
  type 'letter clerk = (int * 'letter Channel.t Channel.t) Channel.t

  datatype 'letter book = Whole of 'letter Channel.t vector | Paged of 'letter clerk vector
  type 'letter t = {count : int, book : 'letter book, returned : int -> bool}
  type 'letter view = {count : int, mailbox : int -> 'letter Channel.t, returned : int -> bool}

  val fewCells = 64
  val pageSize = 64

  fun serve requests page : unit =
    let val (place, reply) = Channel.recv requests
    in Channel.send (reply, Vector.sub (page, place)); serve requests page end

  (* A clerk shares the cell of a rank, so it is never lost unless the whole group is. *)
  fun hireClerks (mailboxes, cellOf) =
    let
      val count = Vector.length mailboxes
      val clerk = Process.form Channel.new serve
      fun hire number =
        let val first = number * pageSize
            val page = Vector.tabulate (Int.min (pageSize, count - first),
                                        fn place => Vector.sub (mailboxes, first + place))
        in Process.channels (Process.on (cellOf first) clerk page) end
    in
      Vector.tabulate ((count + pageSize - 1) div pageSize, hire)
    end

  (* A form's image travels only when it is used, so ranks that agree never pay for the handles. *)
  fun inquest ranks : int -> bool =
    let
      fun judge () rank =
        case Process.outcome (Vector.sub (ranks, rank)) of Process.Returned _ => true | _ => false
    in
      Process.result o Process.form ignore judge
    end

  fun new {ranks, mailbox, cellOf} : 'letter t =
    let
      val mailboxes = Vector.map (mailbox o Process.channels) ranks
      val count = Vector.length ranks
    in
      {count = count, returned = inquest ranks,
       book = if Int.min (count, Cell.count ()) <= fewCells then Whole mailboxes
              else Paged (hireClerks (mailboxes, cellOf))}
    end

  fun lookUp (_, Whole mailboxes) = (fn rank => Vector.sub (mailboxes, rank))
    | lookUp (count, Paged clerks) =
        let
          val known = Array.array (count, NONE)
          fun ask rank =
            let val reply = Channel.new ()
            in
              Channel.send (Vector.sub (clerks, rank div pageSize), (rank mod pageSize, reply));
              Array.update (known, rank, SOME (Channel.recv reply))
            end
        in
          fn rank => (if isSome (Array.sub (known, rank)) then () else ask rank;
                      valOf (Array.sub (known, rank)))
        end

  fun view ({count, book, returned} : 'letter t) : 'letter view =
    {count = count, mailbox = lookUp (count, book), returned = returned}
end
