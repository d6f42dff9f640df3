(* While one array is just another, moved round the torus, reads go to that other. So a stencil that
   is written as copies and shifts becomes one pass, and the copies are often dead. *)
signature INTERNAL_FORWARDING =
sig
  val forward : InternalLinear.ranges -> InternalActions.t list -> InternalActions.t list
end

structure InternalForwarding :> INTERNAL_FORWARDING =
struct
  structure Actions = InternalActions
  structure Array = InternalArray
  structure Linear = InternalLinear
  structure Term = InternalTerm

  type alias = {copy : Array.t, source : Array.t, shifts : int list}

  fun forward (ranges : Linear.ranges) (actions : Actions.t list) : Actions.t list =
    let
      val coordinate = Linear.coordinate (ranges, Linear.ofTerm ranges)
      fun isWhole array = InternalAxes.whole (Array.shape array) = ranges

      (* Of an element that is a neighbour of the process's own. *)
      fun shiftsOf (array, indices) : int list option =
        let
          fun shift (axis, index) =
            case coordinate index of
              {coordinate, isSafe = true} =>
                (case Linear.shiftOf coordinate of
                   SOME {axis = along, by} => if along = axis then SOME by else NONE
                 | NONE => NONE)
            | _ => NONE
          val shifts = InternalAxes.mapi shift (ListPair.zip (indices, Array.shape array))
        in
          if isWhole array andalso List.all isSome shifts then SOME (map valOf shifts) else NONE
        end

      fun redirect ({source, shifts, ...} : alias) more =
        let fun index (axis, (by, extent)) = Term.around {axis = axis, by = by, extent = extent}
            val moves = ListPair.zip (ListPair.map op+ (shifts, more), Array.shape source)
        in Term.make (Term.Read (source, InternalAxes.mapi index moves))
        end

      fun rewrite [] = (fn term => term)
        | rewrite (aliases : alias list) = Term.memo (fn again => fn term =>
            let
              val redirected =
                case Term.node term of
                  Term.Read (element as (array, _)) =>
                    (case List.find (fn {copy, ...} => Array.same (copy, array)) aliases of
                       SOME alias => Option.map (redirect alias) (shiftsOf element)
                     | NONE => NONE)
                | _ => NONE
            in
              case redirected of
                SOME read => read
              | NONE => Term.withParts (term, map again (Term.parts term))
            end)

      fun aliasMade {array, indices, value, active} : alias list =
        case Term.node value of
          Term.Marked (_, marked) =>
            aliasMade {array = array, indices = indices, value = marked, active = active}
        | Term.Read (element as (source, _)) =>
            (case (shiftsOf (array, indices), shiftsOf element) of
               (SOME own, SOME shifts) =>
                 if Actions.isTrue active andalso not (Array.same (array, source))
                 then [{copy = array, source = source, shifts = ListPair.map op- (shifts, own)}]
                 else []
             | _ => [])
        | _ => []

      fun outlives array ({copy, source, ...} : alias) =
        not (Array.same (copy, array) orelse Array.same (source, array))

      fun step (action, (aliases, done)) =
        case action of
          Actions.Let {slot, value, active} =>
            (aliases,
             Actions.Let {slot = slot, value = rewrite aliases value, active = active} :: done)
        | Actions.Flag {test, active} =>
            (aliases, Actions.Flag {test = rewrite aliases test, active = active} :: done)
        | Actions.Assign {array, indices, value, active} =>
            let val new = {array = array, indices = map (rewrite aliases) indices,
                           value = rewrite aliases value, active = active}
            in (aliasMade new @ List.filter (outlives array) aliases, Actions.Assign new :: done)
            end
        | Actions.Invoke _ => ([], action :: done)
        | Actions.Loop {alive, body} => ([], Actions.Loop {alive = alive, body = run body} :: done)
        | Actions.Times (turns, body) => ([], Actions.Times (turns, run body) :: done)
        | Actions.Inner (range, body) =>
            ([], Actions.Inner (range, forward (ranges @ [range]) body) :: done)

      and run actions = rev (#2 (foldl step ([], []) actions))
    in
      run actions
    end
end
