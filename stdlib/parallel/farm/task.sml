(* Keeps the tasks of one worker from affecting one another: cellrt/isolation.hpp does the work. *)
signature INTERNAL_FARM_TASK =
sig
  (* For a worker. After each call of the function that this gives, what `f` captured is as it was
     before, and the result is as the call left it. If a call raises an exception, the worker must
     call `failure` before the next. *)
  val protect : ('a -> 'b) -> 'a -> 'b

  (* The same protection for whatever is shared within a group of items. *)
  val protectShared : 'a -> unit

  (* For the handler that has just caught a task's exception. *)
  val failure : exn -> InternalRuntime.failure

  (* A copy that shares no ref or array with the original. *)
  val snapshot : 'a -> 'a
  val reachesMutable : 'a -> bool

  (* A number that all but surely changes when a ref or array that the value reaches does. *)
  val digest : 'a -> int

  val perWorker : (unit -> 's) -> unit -> 's

  (* One place in each process, which lasts from task to task. *)
  val locker : unit -> exn option ref
end

structure InternalFarmTask :> INTERNAL_FARM_TASK =
struct
  datatype box = datatype InternalRuntime.box
  val unbox = InternalRuntime.unbox

  fun endTask (result : 'b) : 'b = unbox ((_prim "farm_end_task" : 'b box -> 'b box) (Box result))

  (* The optimiser cannot see through the primitive. So the task is called as a closure, and runs
     the code that checks its stores, even if that is first asked for later. *)
  fun protect (task : 'a -> 'b) : 'a -> 'b =
    let val watched = (_prim "farm_watch" : ('a -> 'b) -> 'a -> 'b) task
    in fn item => endTask (watched item) end

  fun protectShared (items : 'a) : unit = (_prim "farm_watch_shared" : 'a box -> unit) (Box items)

  fun failure (caught : exn) : InternalRuntime.failure = endTask (InternalRuntime.capture caught)

  fun snapshot (value : 'a) : 'a = unbox ((_prim "farm_snapshot" : 'a box -> 'a box) (Box value))

  fun reachesMutable (value : 'a) : bool =
    (_prim "farm_reaches_mutable" : 'a box -> bool) (Box value)

  fun digest (value : 'a) : int = (_prim "farm_digest" : 'a box -> int) (Box value)

  (* Exceptions serve as a type that holds values of any other. *)
  type kept = {states : exn list ref, locker : exn option ref}

  fun keep (kept : kept, hasState : bool) : unit =
    (_prim "farm_keep" : kept box * bool -> unit) (Box kept, hasState)

  fun kept () : kept =
    case (_prim "farm_kept" : unit -> kept box) () of
      Box kept => kept
    | Empty => let val kept = {states = ref [], locker = ref NONE} in keep (kept, false); kept end

  fun perWorker (setUp : unit -> 's) : unit -> 's =
    let
      exception State of 's
      fun lookUp (State state :: _) = state
        | lookUp (_ :: others) = lookUp others
        | lookUp [] =
            let val state = setUp ()
                val kept as {states, ...} = kept ()
            in states := State state :: !states; keep (kept, true); state end
    in
      fn () => lookUp (!(#states (kept ())))
    end

  fun locker () : exn option ref = #locker (kept ())
end
