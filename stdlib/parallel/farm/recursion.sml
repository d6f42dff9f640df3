(* How a worker runs a stretch of a tree: from left to right, as the sequential recursion would. *)
signature INTERNAL_FARM_RECURSION =
sig
  datatype ('a, 'b) outcome = Solved of 'b | Split of 'a list

  (* They must be protected from one another. In a search, later parts may prove needless, so a
     worker gives back all that it can, and idle ones take the earliest. *)
  type ('a, 'b) steps = {visit : 'a -> ('a, 'b) outcome, join : 'b list -> 'b, isSearch : bool}

  val method : ('a, 'b) steps * 'v InternalFarmRunner.context
               -> (('a, 'b) InternalFarmTree.work, ('a, 'b) InternalFarmTree.result)
                  InternalFarmRunner.method
end

structure InternalFarmRecursion :> INTERNAL_FARM_RECURSION =
struct
  structure Clock = InternalFarmClock
  structure Gate = InternalFarmGate
  structure Task = InternalFarmTask
  structure Tree = InternalFarmTree
  structure Work = InternalFarmWork

  datatype token = datatype Tree.token
  datatype ('a, 'b) outcome = Solved of 'b | Split of 'a list
  type ('a, 'b) steps = {visit : 'a -> ('a, 'b) outcome, join : 'b list -> 'b, isSearch : bool}

  (* A deep tree is dear to write down. It is shared only once it has run so many times as long, so
     that one with no parallelism is not passed to and fro for nothing. *)
  val deep = 1000
  val dearPatience = 50

  (* How many of the first problems have no more than this width in all. *)
  fun within (room, Parts {count, width, ...} :: later) =
        if count * width <= room then count + within (room - count * width, later)
        else room div width
    | within (room, _ :: later) = within (room, later)
    | within (_, []) = 0

  fun done (position, result) = Work.Done {position = position, count = 0, result = result}

  (* The Ends at its end need not go with work that is given back. *)
  fun givenBack work =
    let fun from (ends, (last as End _) :: earlier) = from (last :: ends, earlier)
          | from (ends, earlier) =
              [Work.Open (Work.Anew (rev earlier), InternalFarmBlame.none),
               done (0, {tokens = rev ends, begins = 0, ends = length ends})]
    in from ([], rev work) end

  fun begin ({visit, join, isSearch} : ('a, 'b) steps,
             {gate, wanted, weight, ...} : 'v InternalFarmRunner.context)
            {number, work, terms : Work.terms} =
    let
      val began = Clock.now ()
      (* While a task runs, its token is still the first to do. *)
      val toDo = ref work
      val problems = ref (Tree.problemCount work)
      val past = ref []
      val (begins, ends) = (ref 0, ref 0)
      val covered = ref 0             (* the width of the leaves since the last pause *)
      val sharedFrom = ref began

      fun outside task argument = (Gate.leave gate; task argument before Gate.enter gate)
      fun pass token = (past := token :: !past; toDo := tl (!toDo))

      (* The steward may have taken some of the problem's later siblings meanwhile. *)
      fun settle (outcome, Parts parts :: later) =
            (case outcome of
               Solved answer =>
                 (past := Answer answer :: !past;
                  toDo := Tree.dropFirst (parts, later);
                  problems := !problems - 1;
                  covered := !covered + #width parts;
                  weight := !weight + #width parts)
             | Split inner =>
                 (Task.protectShared inner;
                  past := Begin :: !past;
                  begins := !begins + 1;
                  toDo := Tree.expand (parts, inner, later);
                  problems := !problems + length inner - 1))
        | settle _ = raise Match

      fun close (Answer answer :: earlier, answers) = close (earlier, answer :: answers)
        | close (earlier, answers) =
            let val answer = outside join answers
            in past := tl earlier; begins := !begins - 1; pass (Answer answer) end

      fun step () =
        case hd (!toDo) of
          Parts {problems, ...} => settle (outside visit (hd problems), !toDo)
        | token as End _ =>
            if !begins > 0 then close (!past, []) else (ends := !ends + 1; pass token)
        | Begin => (begins := !begins + 1; pass Begin)
        | token => pass token

      (* A split may have made something to give. *)
      fun stepsFrom (count, most) =
        (step ();
         if count = most orelse null (!toDo) orelse !wanted > 0 then count
         else stepsFrom (count + 1, most))

      fun mostToGive () = case !toDo of End _ :: _ => !problems | _ => !problems - 1

      fun giving count =
        let val (kept, given) = Tree.cut (!toDo, !problems - count)
        in
          (Work.Kept (Work.Anew (List.revAppend (!past, kept)), number)
           :: (if count = 0 then [] else givenBack given),
           fn () => (toDo := kept; problems := !problems - count))
        end

      (* It keeps about as much as it has done since the last pause. *)
      fun pause () =
        giving (Int.max (0, Int.min (mostToGive (), !problems - within (!covered, !toDo))))
        before covered := 0

      (* A task that is running may be changing any ref or array that it was given. *)
      fun share {others, isMidTask} =
        let
          val asked = Clock.now ()
          val gift = giving (Int.min (mostToGive (), if isSearch then !problems
                                                     else Tree.spare (!toDo, others)))
        in
          if length (!toDo) + length (!past) > deep then
            sharedFrom := began + dearPatience * Clock.since asked
          else ();
          if asked < !sharedFrom then (sharedFrom := 2 * !sharedFrom - began; NONE)
          else if isMidTask andalso Task.reachesMutable (#1 gift) then NONE
          else SOME gift
        end

      fun spare want =
        if mostToGive () <= 0 orelse Clock.now () < !sharedFrom then NONE else share want

      fun finish failure =
        done (0, {tokens = !past, begins = !begins, ends = !ends})
        :: (case failure of
              NONE => []
            | SOME failure =>
                [Work.Failed {position = Tree.position (!toDo), count = 0, failure = failure}])
    in
      {steps = fn most => stepsFrom (1, most), isDone = fn () => null (!toDo),
       spare = spare, finish = finish, pause = pause, longest = #slice terms}
    end

  fun method (steps : ('a, 'b) steps, context : 'v InternalFarmRunner.context)
      : (('a, 'b) Tree.work, ('a, 'b) Tree.result) InternalFarmRunner.method =
    {protect = Task.protectShared, begin = begin (steps, context)}
end
