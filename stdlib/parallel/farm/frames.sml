(* The part of a divide-and-conquer tree that workers have given back to the caller. *)
signature INTERNAL_FARM_FRAMES =
sig
  type ('a, 'b) tree = ('a, 'b) InternalFarmTree.tree

  (* Consecutive open parts of one node. *)
  type ('a, 'b) job
  val count : ('a, 'b) job -> int
  val depth : ('a, 'b) job -> int
  val trees : ('a, 'b) job -> ('a, 'b) tree list
  val name : ('a, 'b) job -> string

  (* What part of the whole work it would be, if each problem split evenly. *)
  val weight : ('a, 'b) job -> real

  (* The first so many parts, and the rest. Either may have none. *)
  val split : ('a, 'b) job * int -> ('a, 'b) job * ('a, 'b) job

  (* The job of a whole problem, and a function that gives the answer once there is one. *)
  val root : 'a -> ('a, 'b) job * (unit -> 'b option)

  (* Records what became of a job, and gives the jobs that come of that, in the order of the
     sequential recursion. Raises a failure once all that comes before it is answered. *)
  val record : ('a, 'b) job * ('a, 'b) tree list -> ('a, 'b) job list
end

structure InternalFarmFrames :> INTERNAL_FARM_FRAMES =
struct
  datatype tree = datatype InternalFarmTree.tree

  (* A Join that has been opened, or the root. Parts before `settled` are answers, `missing` are
     not, and a part is kept until it is known what became of it. *)
  datatype ('a, 'b) frame =
    Frame of {parts : ('a, 'b) tree array, settled : int ref, missing : int ref, depth : int,
              above : (('a, 'b) frame * int) option}

  type ('a, 'b) job = {frame : ('a, 'b) frame, first : int, count : int, partWeight : real}

  (* Of a tree that is given back, only so many levels are opened to other workers. *)
  val openedLevels = 32

  fun count (job : ('a, 'b) job) : int = #count job
  fun depth ({frame = Frame {depth, ...}, ...} : ('a, 'b) job) : int = depth
  fun weight ({count, partWeight, ...} : ('a, 'b) job) : real = real count * partWeight

  fun trees ({frame = Frame {parts, ...}, first, count, ...} : ('a, 'b) job) : ('a, 'b) tree list =
    List.tabulate (count, fn n => Array.sub (parts, first + n))

  fun name ({frame, first, count, ...} : ('a, 'b) job) : string =
    let
      fun path (Frame {above = NONE, ...}, _, below) = below
        | path (Frame {above = SOME (outer, index), ...}, own, below) =
            path (outer, index, Int.toString own :: below)
      fun nameOf index = String.concatWith "." (path (frame, index, []))
    in
      if nameOf first = "" then "a task of the whole problem"
      else if count = 1 then "a task of part " ^ nameOf first
      else "a task of parts " ^ nameOf first ^ " to " ^ nameOf (first + count - 1)
    end

  fun split ({frame, first, count, partWeight} : ('a, 'b) job, front : int)
      : ('a, 'b) job * ('a, 'b) job =
    ({frame = frame, first = first, count = front, partWeight = partWeight},
     {frame = frame, first = first + front, count = count - front, partWeight = partWeight})

  fun newFrame (count, filler, above) =
    Frame {parts = Array.array (count, filler), settled = ref 0, missing = ref count, above = above,
           depth = case above of SOME (Frame {depth, ...}, _) => depth + 1 | NONE => 0}

  fun root (problem : 'a) : ('a, 'b) job * (unit -> 'b option) =
    let val frame as Frame {parts, ...} = newFrame (1, Problem problem, NONE)
    in
      ({frame = frame, first = 0, count = 1, partWeight = 1.0},
       fn () => case Array.sub (parts, 0) of Answer answer => SOME answer | _ => NONE)
    end

  (* Puts trees in a frame from `first` on, and adds the jobs that they hold to `jobs`, which is in
     reverse order. *)
  fun store (frame as Frame {parts, missing, ...}, first, trees, partWeight, levels,
             jobs : ('a, 'b) job list) =
    let
      fun extended (run : ('a, 'b) job list, index) =
        let val first = case run of [] => index | job :: _ => #first job
        in [{frame = frame, first = first, count = index + 1 - first, partWeight = partWeight}] end
      fun put (_, [], run, jobs) = run @ jobs
        | put (index, tree :: rest, run, jobs) =
            (Array.update (parts, index, tree);
             case tree of
               Answer _ => (missing := !missing - 1; put (index + 1, rest, [], run @ jobs))
             | Failure _ => put (index + 1, rest, [], run @ jobs)
             | Join inner =>
                 if levels = 0 then put (index + 1, rest, extended (run, index), jobs)
                 else
                   let val below = newFrame (length inner, tree, SOME (frame, index))
                       val weight = partWeight / real (length inner)
                       val jobs = store (below, 0, inner, weight, levels - 1, run @ jobs)
                   in put (index + 1, rest, [], jobs) end
             | _ => put (index + 1, rest, extended (run, index), jobs))
    in
      put (first, trees, [], jobs)
    end

  (* Passes a frame's first failure upwards, once all before it is answered. *)
  fun settle (frame as Frame {parts, settled, above, ...}) =
    if !settled = Array.length parts then ()
    else
      case (Array.sub (parts, !settled), above) of
        (Answer _, _) => (settled := !settled + 1; settle frame)
      | (Failure failure, NONE) => InternalRuntime.resume failure
      | (failure as Failure _, SOME (outer as Frame {parts, ...}, index)) =>
          (Array.update (parts, index, failure); settle outer)
      | _ => ()

  (* The job that joins a fully answered frame, and with it all those that wait for nothing else. *)
  fun joinOf (Frame {parts, above, ...}) : ('a, 'b) job list =
    case above of
      NONE => []
    | SOME (outer as Frame {parts = siblings, missing, above = further, ...}, index) =>
        (Array.update (siblings, index, Join (Array.foldr op:: [] parts));
         if !missing = 1 andalso isSome further then joinOf outer
         else [{frame = outer, first = index, count = 1, partWeight = 0.0}])

  fun record ({frame as Frame {missing, ...}, first, partWeight, ...} : ('a, 'b) job,
              trees : ('a, 'b) tree list) : ('a, 'b) job list =
    let val jobs = rev (store (frame, first, trees, partWeight, openedLevels, []))
    in settle frame; if !missing = 0 then joinOf frame else jobs end
end
