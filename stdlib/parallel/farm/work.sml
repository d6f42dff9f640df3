(* What the processes of a farm agree on, whatever its skeleton.

   The work is a sequence, in the order of the sequential program. A boss cuts it into lots and
   grants them to its staff, who are workers or foremen. A report says what stands in a lot's place
   now. The boss keeps each lot until then, and so can grant it again after a death. *)
structure InternalFarmWork =
struct
  (* Positions never fall along the sequence. A count is of the lot's own tasks. *)
  type 'r done = {position : int, count : int, result : 'r}
  type failed = {position : int, count : int, failure : InternalRuntime.failure}

  (* So many of the lot's own tasks, or work that has come of them. *)
  datatype 'w extent = Next of int | Anew of 'w

  (* What is Kept goes on under that number. *)
  datatype ('w, 'r) part =
      Done of 'r done
    | Failed of failed
    | Open of 'w extent * InternalFarmBlame.t
    | Kept of 'w extent * int

  (* Two neighbouring results make one, or there is more to do between them. *)
  datatype ('w, 'r) meeting = Joined of 'r | Around of 'r * 'w * 'r

  (* A kind of work 'w, with its results 'r and the values 'v that its workers tell one another. *)
  type ('w, 'r, 'v) kind =
    {size : 'w -> int,                      (* in tasks, and at least 1 *)
     position : 'w -> int,
     weight : 'w -> int,                    (* a guess at its cost, by the kind's own measure *)
     cut : 'w * int -> 'w * 'w,             (* after fewer tasks than it has *)
     spare : 'w -> int,                     (* how many of its last tasks make about half *)
     name : 'w -> string,
     meet : 'r * 'r -> ('w, 'r) meeting,
     packWork : 'w -> 'w,                   (* for sending *)
     packer : unit -> 'r -> 'r,             (* the same; it is made in a foreman *)
     (* If tasks give rise to others: how to write down work that is partly done. *)
     growth : {ofResult : 'r -> 'w, concat : 'w list -> 'w} option,
     isBetter : 'v * 'v -> bool}

  type 'w lot = {number : int, work : 'w, blame : InternalFarmBlame.t}

  (* `left` guesses how many more tasks there will be for the receiver. A lot should take
     `chunkTime`, or `slice` if its tasks give rise to others. None of it is given back within
     `patience`. *)
  type terms =
    {left : int, share : InternalFarmPlan.share, chunkTime : int, slice : int, patience : int}

  (* A Want is of work for so many others. It stands until it is met, or until a Grant. *)
  datatype ('w, 'v) order =
      Grant of {lots : 'w lot list, terms : terms, news : 'v option}
    | Want of int
    | News of 'v

  (* For `idle` workers now, and for `tasks` in all if there are plenty, in lots of `chunk`. It
     counts only if no grant has been sent since the `grants` that its sender has had. *)
  type request = {grants : int, idle : int, tasks : int, chunk : int}

  (* What has been done since the last report. *)
  type tally = {tasks : int ref, weight : int ref}

  (* A foreman `holds` less weight than its lots had, once parts of them are done. *)
  datatype ('w, 'r, 'v) report =
      Report of {lots : (int * ('w, 'r) part list) list, request : request option,
                 holds : int option, tasks : int, weight : int}
    | Offer of 'v

  type ('w, 'r, 'v) link = (('w, 'v) order, ('w, 'r, 'v) report) InternalFarmLink.t
  type ('w, 'r, 'v) crew = (('w, 'v) order, ('w, 'r, 'v) report) InternalFarmLink.crew

  fun report (link : ('w, 'r, 'v) link, {tasks, weight} : tally) {lots, request, holds} : unit =
    (InternalFarmLink.report (link, Report {lots = lots, request = request, holds = holds,
                                            tasks = !tasks, weight = !weight});
     tasks := 0;
     weight := 0)
end
