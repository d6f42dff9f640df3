(* Work that other cells are doing for the caller, who gets only some megabytes ahead of it. *)
signature INTERNAL_BACKLOG =
sig
  type t

  (* Finishes all that the function adds. *)
  val within : (t -> 'a) -> 'a

  (* Jobs are finished in order: the function waits for one, which holds so many bytes. *)
  val add : t -> int * (unit -> unit) -> unit
end

structure InternalBacklog :> INTERNAL_BACKLOG =
struct
  type t = {jobs : (int * (unit -> unit)) Fifo.fifo ref, bytes : int ref}

  val mostBytes = 4 * 1024 * 1024
  val bytesPerJob = 1024

  fun reduceTo (backlog as {jobs, bytes} : t, limit) =
    if !bytes <= limit then ()
    else
      let val (rest, (size, finish)) = Fifo.dequeue (!jobs)
      in jobs := rest; bytes := !bytes - size; finish (); reduceTo (backlog, limit)
      end

  fun within (work : t -> 'a) : 'a =
    let val backlog = {jobs = ref Fifo.empty, bytes = ref 0}
    in work backlog before reduceTo (backlog, 0)
    end

  fun add (backlog as {jobs, bytes} : t) (size : int, finish : unit -> unit) : unit =
    (jobs := Fifo.enqueue (!jobs, (size + bytesPerJob, finish));
     bytes := !bytes + size + bytesPerJob;
     reduceTo (backlog, mostBytes))
end
