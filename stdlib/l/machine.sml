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
  structure Machine = InternalSimdMachine
  structure Simd = InternalSimd
  structure Statement = InternalStatement
  structure Syntax = InternalLSyntax
  structure Names = Syntax.Names

  type variable = Int32.int Simd.plural Simd.var

  (* A variable has no memory until it is first changed. *)
  type t = {machine : Simd.machine, cols : int, variables : variable Names.map ref}

  fun new {rows : int, cols : int} : t =
    {machine = Simd.machine [rows, cols], cols = cols, variables = ref Names.empty}

  fun grid ({machine, cols, ...} : t) : {rows : int, cols : int} =
    {rows = Simd.size machine div cols, cols = cols}

  fun value ({machine, variables, ...} : t, name) =
    case Names.find (!variables, name) of
      SOME found => Simd.get found
    | NONE => if name = Syntax.position then Simd.position machine else Simd.int 0

  fun variable ({machine, variables, ...} : t, name) : variable =
    case Names.find (!variables, name) of
      SOME found => found
    | NONE =>
        let val made = if name = Syntax.position then Simd.init (machine, Simd.Int, Simd.position machine)
                       else Simd.var (machine, Simd.Int)
        in variables := Names.insert (!variables, name, made); made
        end

  fun arrayOf (variable : variable) = #array (#storage (hd (#places variable)))

  fun set (state : t, name : string, values : int vector) : unit =
    if Vector.length values <> Simd.size (#machine state) then raise Size
    else
      Simd.tabulate (variable (state, name),
                     fn u => Int32.fromInt (Syntax.wrap (Word.fromInt (Vector.sub (values, u)))))

  fun load (state : t, name : string, path : string) : unit = Simd.load (variable (state, name), path)

  fun tableOf (names, entry) =
    foldl (fn (name, table) => Names.insert (table, name, entry name)) Names.empty names

  fun run (state as {machine, cols, variables} : t, {statements, variables = names} : Syntax.program,
           isWanted : string -> bool) : unit =
    let
      fun isZero name = name <> Syntax.position andalso not (Names.inDomain (!variables, name))
      val zeros = tableOf (List.filter isZero names, fn _ => 0)
      fun storage name = arrayOf (variable (state, name))
      val () = app (ignore o storage) (InternalLConstants.written statements)
      val resolve = #resolve (InternalSimdValues.resolver (machine, 0)) [0, 0]
      val terms = tableOf (names, fn name => resolve (InternalExp.term (value (state, name))))
      fun read name = Names.lookup (terms, name)
      val {statement, divisions} =
        InternalLCompiler.compile {machine = machine, storage = storage, read = read}
                                  (zeros, statements)

      (* The engine drops the stores that these make useless, of which a loop has many. *)
      fun cleared unwanted =
        Statement.Assign (arrayOf unwanted, Machine.own machine, InternalExp.term (Simd.int 0))
      val clearing =
        map cleared (Names.listItems (Names.filteri (not o isWanted o #1) (!variables)))
    in
      Machine.trip (machine, Machine.Pure) (fn first =>
        InternalEngine.run (Machine.domain (machine, []),
                            Statement.Sequence (first :: statement :: clearing)))
      handle InternalEngine.Fault {cause = Div, mark = SOME mark, process = [row, col]} =>
        raise Syntax.DivisionByZero {place = Vector.sub (divisions, mark), element = row * cols + col,
                                     row = row, col = col}
    end

  fun get (state : t, name : string) : int vector =
    Vector.map Int32.toInt (Simd.toVector (#machine state, value (state, name)))

  fun show (state : t, name : string) : unit =
    InternalSimdExchange.takeOut (#machine state, [InternalExp.term (value (state, name))])
      (fn (source, terms) => InternalArrayFile.print (source, hd terms))
end
