(* The variables of one run of an L program, on a Simd machine. *)
signature INTERNAL_L_MACHINE =
sig
  type t
  val new : {rows : int, cols : int} -> t
  val grid : t -> {rows : int, cols : int}

  (* `set` keeps 32 bits, and raises Size for a wrong length. *)
  val set : t * string * int vector -> unit
  val load : t * string * string -> unit

  (* Afterwards only the wanted variables mean anything. Raises InternalLSyntax.DivisionByZero. *)
  val run : t * InternalLSyntax.program * (string -> bool) -> unit

  val get : t * string -> int vector

  (* Prints rows of comma-separated integers. *)
  val show : t * string -> unit
end

structure InternalLMachine :> INTERNAL_L_MACHINE =
struct
  structure Kind = InternalKind
  structure Machine = InternalSimdMachine
  structure Simd = InternalSimd
  structure Statement = InternalStatement
  structure Syntax = InternalLSyntax
  structure Names = Syntax.Names

  (* Its type says Int32s, but `run` may store one as Bools. *)
  type number = Int32.int Simd.plural
  type variable = number Simd.var

  (* A variable has no memory until it is first changed. *)
  type t = {machine : Simd.machine, cols : int, variables : variable Names.map ref}

  fun new {rows : int, cols : int} : t =
    {machine = Simd.machine [rows, cols], cols = cols, variables = ref Names.empty}

  fun grid ({machine, cols, ...} : t) : {rows : int, cols : int} =
    {rows = Simd.size machine div cols, cols = cols}

  fun isStored ({variables, ...} : t) name = Names.inDomain (!variables, name)
  fun isZero state name = name <> Syntax.position andalso not (isStored state name)

  fun stored ({machine, variables, ...} : t, name) : number =
    case Names.find (!variables, name) of
      SOME found => Simd.get found
    | NONE => if name = Syntax.position then Simd.position machine else Simd.int 0

  fun value (state, name) : number = Exp.toInt32 (stored (state, name))

  fun arrayOf (variable : variable) = #array (#storage (hd (#places variable)))

  (* Moves a variable into memory of that kind, unless it is there. *)
  fun keep (state as {machine, variables, ...} : t, kind) name : variable =
    case Option.mapPartial (Option.filter (fn found => InternalArray.kind (arrayOf found) = kind))
                           (Names.find (!variables, name)) of
      SOME found => found
    | NONE =>
        let val made = Simd.var (machine, InternalSimdVariables.basic kind)
        in
          if isZero state name then ()
          else Simd.set (made, Exp.convert (InternalExp.typed kind) (stored (state, name)));
          variables := Names.insert (!variables, name, made);
          made
        end

  fun set (state : t, name : string, values : int vector) : unit =
    if Vector.length values <> Simd.size (#machine state) then raise Size
    else
      Simd.tabulate (keep (state, Kind.Int32) name,
                     fn u => Int32.fromInt (Syntax.wrap (Word.fromInt (Vector.sub (values, u)))))

  fun load (state : t, name : string, path : string) : unit =
    Simd.load (keep (state, Kind.Int32) name, path)

  fun tableOf (names, entry) =
    foldl (fn (name, table) => Names.insert (table, name, entry name)) Names.empty names

  (* Gives memory to all that the program changes, as bytes where those will do. *)
  fun arrange (state as {machine, ...} : t, {statements, variables} : Syntax.program) =
    let
      fun startsAsBit name =
        isZero state name orelse
        isStored state name andalso
        Simd.none (machine, Exp.toBool (Exp.Wrapping.shiftRight (value (state, name), 1)))
      val bits =
        InternalLBits.find (tableOf (List.filter startsAsBit variables, ignore), statements)
      fun place name =
        keep (state, if Names.inDomain (bits, name) then Kind.Bool else Kind.Int32) name
    in
      app (ignore o place)
          (List.filter (isStored state) variables @ InternalLConstants.written statements)
    end

  (* Gives what is known afterwards. *)
  fun runPart (state as {machine, cols, variables} : t, program : Syntax.program, isWanted) known =
    let
      val () = arrange (state, program)
      val resolve = #resolve (InternalSimdValues.resolver (machine, 0)) [0, 0] o InternalExp.term
      val terms = tableOf (#variables program, fn name => resolve (stored (state, name)))
      val {statement, divisions, known} =
        InternalLCompiler.compile
          {machine = machine, storage = fn name => arrayOf (Names.lookup (!variables, name)),
           read = fn name => Names.lookup (terms, name)}
          (known, #statements program)

      (* The engine drops the stores that these make useless, of which a loop has many. *)
      fun cleared array =
        Statement.Assign (array, Machine.own machine,
                          InternalTerm.make (InternalTerm.Constant (InternalArray.kind array, 0w0)))
      val clearing =
        map (cleared o arrayOf) (Names.listItems (Names.filteri (not o isWanted o #1) (!variables)))
    in
      Machine.trip (machine, Machine.Pure) (fn first =>
        (InternalEngine.run (Machine.domain (machine, []),
                             Statement.Sequence (first :: statement :: clearing));
         known))
      handle InternalEngine.Fault {cause = Div, mark = SOME mark, process = [row, col]} =>
        raise Syntax.DivisionByZero {place = Vector.sub (divisions, mark), row = row, col = col,
                                     element = row * cols + col}
    end

  fun hasLoop statement =
    Syntax.foldActions (fn (Syntax.While _, _) => true
                         | (Syntax.PluralWhile _, _) => true
                         | (_, found) => found)
                       false [statement]

  (* What precedes the first loop runs by itself, so that its values can decide how they are stored
     during the loops. *)
  fun run (state : t, {statements, variables} : Syntax.program, isWanted : string -> bool) : unit =
    let
      fun part (statements, isWanted) =
        runPart (state, {statements = statements, variables = variables}, isWanted)
      fun split (_, []) = part (statements, isWanted)
        | split (earlier, later as next :: others) =
            if hasLoop next then part (later, isWanted) o part (rev earlier, fn _ => true)
            else split (next :: earlier, others)
    in
      ignore (split ([], statements) (tableOf (List.filter (isZero state) variables, fn _ => 0)))
    end

  fun get (state : t, name : string) : int vector =
    Vector.map Int32.toInt (Simd.toVector (#machine state, value (state, name)))

  fun show (state : t, name : string) : unit =
    InternalSimdExchange.takeOut (#machine state, [InternalExp.term (value (state, name))])
      (fn (source, terms) => InternalArrayFile.print (source, hd terms))
end
