(* Plural variables and local arrays. Each basic value in one has a distributed array of its own. *)
signature INTERNAL_SIMD_VARIABLES =
sig
  type machine = InternalSimdMachine.t
  type place = InternalSimdValues.place

  (* `build` takes its terms from the front of the list. *)
  type 'p sort = {kinds : InternalKind.t list, terms : 'p -> InternalTerm.t list,
                  build : InternalTerm.t list -> 'p}
  val basic : InternalKind.t -> 'a Exp.t sort
  val both : 'p sort * 'q sort -> ('p * 'q) sort
  val record : ('p -> 'r) * ('r -> 'p) -> 'p sort -> 'r sort

  (* A local array is a variable whose places lack their indices. *)
  type 'p var = {machine : machine, places : place list, sort : 'p sort}
  val new : machine * 'p sort * int list -> 'p var
  val extents : 'p var -> int list
  val at : 'p var * InternalTerm.t list -> 'p var
  val neighbour : 'p var * int list -> 'p var
  val zip : 'p var * 'q var -> ('p * 'q) var
  val field : ('p -> 'a Exp.t) -> 'p var -> 'a Exp.t var

  val get : 'p var -> 'p
  val set : 'p var * 'p -> unit
  val fill : 'p var * (InternalTerm.t list -> 'p) -> unit
end

structure InternalSimdVariables :> INTERNAL_SIMD_VARIABLES =
struct
  structure Machine = InternalSimdMachine
  structure Statement = InternalStatement
  structure Term = InternalTerm
  structure Values = InternalSimdValues

  type machine = Machine.t
  type place = Values.place
  type 'p sort = {kinds : InternalKind.t list, terms : 'p -> Term.t list, build : Term.t list -> 'p}
  type 'p var = {machine : machine, places : place list, sort : 'p sort}

  fun basic (kind : InternalKind.t) : 'a Exp.t sort =
    {kinds = [kind], terms = fn x => [InternalExp.term x],
     build = fn terms => InternalExp.fromTerm (hd terms)}

  fun both (first : 'p sort, second : 'q sort) : ('p * 'q) sort =
    {kinds = #kinds first @ #kinds second, terms = fn (p, q) => #terms first p @ #terms second q,
     build = fn terms =>
       (#build first terms, #build second (List.drop (terms, length (#kinds first))))}

  fun record (into : 'p -> 'r, outOf : 'r -> 'p) ({kinds, terms, build} : 'p sort) : 'r sort =
    {kinds = kinds, terms = terms o outOf, build = into o build}

  fun new (machine : machine, sort : 'p sort, extents : int list) : 'p var =
    {machine = machine, sort = sort,
     places = map (fn kind => {storage = Machine.allocate (machine, kind, extents),
                               by = Values.here machine, indices = []})
                  (#kinds sort)}

  fun extents ({machine, places, ...} : 'p var) : int list =
    let val {storage = {array, ...}, indices, ...} = hd places
    in
      List.drop (List.take (InternalArray.shape array,
                            length (InternalArray.shape array) - length (Machine.shape machine)),
                 length indices)
    end

  fun moved ({machine, places, sort} : 'p var, move) : 'p var =
    {machine = machine, places = map move places, sort = sort}

  fun at (array : 'p var, indices : Term.t list) : 'p var =
    if length indices <> length (extents array) then raise Subscript
    else moved (array, fn {storage, by, ...} => {storage = storage, by = by, indices = indices})

  fun neighbour (variable : 'p var, offsets : int list) : 'p var =
    moved (variable, fn {storage, by, indices} =>
      {storage = storage, by = Values.add (#machine variable, by, offsets), indices = indices})

  fun zip (one : 'p var, other : 'q var) : ('p * 'q) var =
    if Machine.same (#machine one, #machine other) then
      {machine = #machine one, places = #places one @ #places other,
       sort = both (#sort one, #sort other)}
    else raise Machine.Misuse "zip takes two variables of one machine"

  fun numbered list = ListPair.zip (List.tabulate (length list, fn number => number), list)

  fun field (select : 'p -> 'a Exp.t) ({machine, places, sort} : 'p var) : 'a Exp.t var =
    let
      val labels = map (fn (number, kind) => Term.make (Term.Variable (kind, number)))
                       (numbered (#kinds sort))
    in
      case Term.node (InternalExp.term (select (#build sort labels))) of
        Term.Variable (kind, number) =>
          {machine = machine, places = [List.nth (places, number)], sort = basic kind}
      | _ => raise Machine.Misuse "field takes a function that only selects, such as #re"
    end

  fun get ({machine, places, sort} : 'p var) : 'p =
    #build sort (map (fn place => Values.read (machine, place)) places)

  (* Where the guard holds, each element gives its own storage the value. *)
  type write = {guard : Term.t option, array : InternalArray.t, indices : Term.t list,
                value : Term.t}

  fun statementOf (own, {guard, array, indices, value} : write) =
    let val assign = Statement.Assign (array, indices @ own, value)
    in
      case guard of
        SOME test => Statement.If (test, assign, Statement.Sequence [])
      | NONE => assign
    end

  fun readsEarlier [] = false
    | readsEarlier (({array, ...} : write) :: later) =
        let
          val reads = Term.memo (fn again => fn term =>
            (case Term.node term of Term.Read (read, _) => InternalArray.same (read, array)
                                  | _ => false) orelse
            List.exists again (Term.parts term))
        in
          List.exists (fn {indices, value, ...} => List.exists reads (value :: indices)) later
          orelse readsEarlier later
        end

  (* All the writes, after all their reads. *)
  fun together (own, writes) =
    let
      val declared = ref []
      fun early guard term =
        let
          val (kind, number) = (Term.kind term, length (!declared))
          val zero = Term.make (Term.Constant (kind, 0w0))
          fun guarded test = Term.make (Term.Choose (test, term, zero))
        in
          if null (Term.parts term) then term
          else (declared := (number, getOpt (Option.map guarded guard, term)) :: !declared;
                Term.make (Term.Variable (kind, number)))
        end
      fun prepare ({guard, array, indices, value} : write) =
        {guard = guard, array = array, indices = map (early guard) indices,
         value = early guard value}
      val ready = if readsEarlier writes then map prepare writes else writes
    in
      foldl (fn ((number, term), scope) => Statement.Declare (number, term, scope))
            (Statement.Sequence (map (fn write => statementOf (own, write)) ready)) (!declared)
    end

  (* A write to a neighbour becomes that neighbour's read of what this element computes. *)
  fun assignment (machine, locals, places, values) =
    let
      val {resolve, effect} = Values.resolver (machine, locals)
      val here = Values.here machine
      val safe = ref true
      fun activeAt by ({array, ...} : Machine.storage) =
        Term.make (Term.Read (array, Machine.indices (machine, locals, by)))
      fun writeOf ({storage = {array, ...}, by, indices} : place, value) : write =
        let
          val sender = Values.add (machine, here, map ~ by)
          val (address, inRange) = Values.address (array, map (resolve sender) indices)
          fun guardOf mask =
            if sender = here then activeAt here mask
            else Term.apply (InternalOperator.And, [activeAt here mask, activeAt sender mask])
        in
          safe := (!safe andalso inRange);
          {guard = Option.map guardOf (Machine.mask machine), array = array, indices = address,
           value = resolve sender value}
        end
      val own = Machine.indices (machine, locals, here)
      val statement =
        case ListPair.map writeOf (places, values) of
          [write] => statementOf (own, write)
        | writes => together (own, writes)
    in
      app (Machine.changed o #storage) places;
      (statement, if !safe orelse effect () <> Machine.Pure then effect () else Machine.Faults)
    end

  fun set ({machine, places, sort} : 'p var, value : 'p) : unit =
    let val (statement, effect) = assignment (machine, 0, places, #terms sort value)
    in
      Machine.issue (machine, statement, effect)
      handle Machine.Fault {cause, element} =>
        raise Machine.Fault
          {cause = cause, element = Values.add (machine, element, map ~ (#by (hd places)))}
    end

  fun fill (array as {machine, sort, ...} : 'p var, compute : Term.t list -> 'p) : unit =
    let
      val locals = extents array
      val filling = ref true
      fun index axis =
        Values.defer (InternalKind.Int32, axis, []) (fn site =>
          if !filling andalso #locals site = length locals then
            Term.apply (InternalOperator.ToInt32, [Term.make (Term.Index axis)])
          else raise Machine.Misuse "an index of Local.fill is used outside it")
      val indices = List.tabulate (length locals, index)
      val (statement, _) =
        assignment (machine, length locals, #places (at (array, indices)),
                    #terms sort (compute indices))
    in
      filling := false;
      Machine.trip (machine, Machine.Opaque)
                   (fn _ => InternalEngine.run (Machine.domain (machine, locals), statement))
    end
end
