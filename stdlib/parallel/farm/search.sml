(* Branch and bound, as divide and conquer in which the workers share the best value so far.

   Between equal values the earlier place in the tree wins. A problem is dropped only if a known
   solution beats all that it could hold in that order, so the answer does not depend on timing. *)
signature INTERNAL_FARM_SEARCH =
sig
  val best : {branch : 'a -> 'a list, value : 'a -> 'v option, bound : 'a -> 'v,
              better : 'v * 'v -> bool}
             -> 'a -> ('a * 'v) option
end

structure InternalFarmSearch :> INTERNAL_FARM_SEARCH =
struct
  structure Recursion = InternalFarmRecursion
  structure Task = InternalFarmTask

  (* A value, and the number of each branch on the way to its problem, the last first. *)
  type 'v rank = 'v * int list

  (* Only the whole problem has no bound. *)
  type ('a, 'v) node = {problem : 'a, path : int list, bound : 'v option}

  fun beats (better : 'v * 'v -> bool) ((value, path) : 'v rank, (rival, rivalPath) : 'v rank) =
    better (value, rival) orelse
    not (better (rival, value)) andalso List.collate Int.compare (rev path, rev rivalPath) = LESS

  fun prepare {branch : 'a -> 'a list, value, bound, better}
              ({best, offer, ...} : 'v rank InternalFarmRunner.context) =
    let
      val expand =
        Task.protect (fn problem =>
          (problem, map (fn part => (part, bound part)) (branch problem)))
      val evaluate = Task.protect (fn problem => Option.map (fn v => (problem, v)) (value problem))

      fun isHopeless ({path, bound, ...} : ('a, 'v) node) =
        case (best (), bound) of
          (SOME known, SOME bound) => beats better (known, (bound, path))
        | _ => false

      fun hopeful (_, _, []) = []
        | hopeful (path, number, (part, bound) :: rest) =
            let val node = {problem = part, path = number :: path, bound = SOME bound}
                val later = hopeful (path, number + 1, rest)
            in if isHopeless node then later else node :: later end

      fun solve (leaf, path) =
        let val found = evaluate leaf
        in Option.app (fn (_, value) => offer (value, path)) found; found end

      fun visit (node as {problem, path, ...}) =
        if isHopeless node then Recursion.Solved NONE
        else
          case expand problem of
            (leaf, []) => Recursion.Solved (solve (leaf, path))
          | (_, parts) =>
              case hopeful (path, 0, parts) of
                [] => Recursion.Solved NONE
              | nodes => Recursion.Split nodes

      fun choose (later as SOME (_, value), earlier as SOME (_, rival)) =
            if better (value, rival) then later else earlier
        | choose (later, NONE) = later
        | choose (NONE, earlier) = earlier
    in
      {visit = visit, join = foldl choose NONE, isSearch = true}
    end

  fun best (search : {branch : 'a -> 'a list, value : 'a -> 'v option, bound : 'a -> 'v,
                      better : 'v * 'v -> bool})
           (problem : 'a) : ('a * 'v) option =
    InternalFarmDivide.run
      {prepare = prepare search, isBetter = beats (#better search)}
      {problem = problem, path = [], bound = NONE}
end
