(* Finds the loops that ML code has unrolled into a queue. The engine plans a Repeat once, and can
   do several of its turns while the data is in cache. *)
signature INTERNAL_SIMD_ROUNDS =
sig
  (* Of statements such as a machine queues. Any others differ. *)
  val same : InternalStatement.t * InternalStatement.t -> bool

  (* `folded` and then `begun` do what the list does. `begun` is the start of one more round. *)
  val fold : InternalStatement.t list
             -> {folded : InternalStatement.t list, begun : InternalStatement.t list}
end

structure InternalSimdRounds :> INTERNAL_SIMD_ROUNDS =
struct
  structure Term = InternalTerm
  datatype statement = datatype InternalStatement.t

  val longestRound = 256

  (* Fewer are better fused with their surroundings. *)
  val fewestRounds = 4

  fun same (pair : statement * statement) : bool =
    case pair of
      (Assign (array, indices, value), Assign (array', indices', value')) =>
        Term.same (value, value') andalso InternalArray.same (array, array') andalso
        ListPair.allEq Term.same (indices, indices')
    | (If (test, yes, no), If (test', yes', no')) =>
        same (yes, yes') andalso same (no, no') andalso Term.same (test, test')
    | (Declare (variable, value, scope), Declare (variable', value', scope')) =>
        variable = variable' andalso Term.same (value, value') andalso same (scope, scope')
    | (Sequence these, Sequence those) => ListPair.allEq same (these, those)
    | _ => false

  (* Statements that are the same, and near enough to be in successive rounds, get one number. *)
  fun numbered statements =
    let
      val numbers = Array.array (Vector.length statements, 0)
      fun search (index, earlier) =
        if earlier < 0 orelse index - earlier > longestRound then index
        else if same (Vector.sub (statements, index), Vector.sub (statements, earlier)) then
          Array.sub (numbers, earlier)
        else search (index, earlier - 1)
    in
      Array.modifyi (fn (index, _) => search (index, index - 1)) numbers;
      numbers
    end

  (* The rounds from `start` on that cover the most. *)
  fun roundsAt (numbers, start) =
    let
      val total = Array.length numbers
      fun repeatsUpTo (period, index) =
        if index < total andalso Array.sub (numbers, index) = Array.sub (numbers, index - period)
        then repeatsUpTo (period, index + 1)
        else index
      fun search (period, best as {period = known, count, ...}) =
        if period > longestRound orelse start + fewestRounds * period > total then best
        else
          let
            val reach = repeatsUpTo (period, start + period)
            val rounds = (reach - start) div period
          in
            search (period + 1,
                    if rounds >= fewestRounds andalso reach > start + known * (count + 1) - 1
                    then {period = period, count = rounds, reach = reach}
                    else best)
          end
    in
      search (1, {period = 1, count = 1, reach = start})
    end

  fun fold (queue : statement list) : {folded : statement list, begun : statement list} =
    if length queue < fewestRounds then {folded = queue, begun = []}
    else
      let
        val statements = Vector.fromList queue
        val numbers = numbered statements
        val total = Vector.length statements
        fun part (first, count) = List.tabulate (count, fn k => Vector.sub (statements, first + k))
        fun walk (start, found) =
          if start = total then {folded = rev found, begun = []}
          else
            case roundsAt (numbers, start) of
              {count = 1, ...} => walk (start + 1, Vector.sub (statements, start) :: found)
            | {period, count, reach} =>
                let
                  val found = Repeat (count, Sequence (part (start, period))) :: found
                  val next = start + count * period
                in
                  if reach = total then {folded = rev found, begun = part (next, total - next)}
                  else walk (next, found)
                end
      in
        walk (0, [])
      end
end
