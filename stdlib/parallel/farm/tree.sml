(* What the caller and the workers of divide and conquer agree on. It has types alone. *)
structure InternalFarmTree =
struct
  datatype ('a, 'b) tree =
      Problem of 'a
    | Leaf of 'a                        (* known not to split *)
    | Join of ('a, 'b) tree list
    | Answer of 'b
    | Failure of InternalRuntime.failure

  datatype 'a parts = Whole of 'a | Parts of 'a list
  type ('a, 'b) steps = {split : 'a -> 'a parts, solve : 'a -> 'b, join : 'b list -> 'b}

  (* The best of the values that any worker has offered, as far as this one has heard. *)
  type 'v board = {best : unit -> 'v option, offer : 'v -> unit}

  (* `prepare` runs in each worker, and gives steps that are protected from one another. In a
     search, later parts may prove needless, so idle workers take the earliest. *)
  type ('a, 'b, 'v) method =
    {prepare : 'v board -> ('a, 'b) steps, isBetter : 'v * 'v -> bool, isSearch : bool}

  (* Work is `wanted` from the start, or from a later Want. Even so, the worker goes on for
     `patience`, so that a tree with no parallelism is not passed to and fro for nothing. It stops
     sooner only before a leaf, if leaves take more than `slowLeaf`. A worker that has solved none
     takes them to last `leafTime`. Unwanted, it stops after `longest`. *)
  datatype ('a, 'b, 'v) order =
      Run of {trees : ('a, 'b) tree list, wanted : bool, patience : int, longest : int,
              slowLeaf : int, leafTime : int, best : 'v option, share : InternalFarmPlan.share}
    | Want
    | Best of 'v

  datatype ('a, 'b, 'v) report =
      Trees of {trees : ('a, 'b) tree list, leaves : int, leafTime : int}
    | Offer of 'v
end
