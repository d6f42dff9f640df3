(* Forall's reductions, scans and files, for every rank at once: forall.sig says what each does. *)
signature INTERNAL_FORALL_VALUES =
sig
  (* Its terms are closed: they name the axes themselves. *)
  type 'a t = {domain : InternalStatement.range list, value : 'a Exp.t, mask : bool Exp.t option,
               starts : bool Exp.t option}
  val masked : 'a t * bool Exp.t -> 'a t
  val segmented : 'a t * bool Exp.t -> 'a t

  datatype 'a operator =
      Sum | Product | Min | Max | And | Or | Xor
    | Monoid of {identity : 'a, combine : 'a * 'a -> 'a}

  val reduce : 'a operator -> 'a t -> 'a
  val reduceSegments : 'a operator -> 'a t -> InternalArray.t
  val scan : {inclusive : bool, target : InternalCollective.target} -> 'a operator -> 'a t
             -> InternalArray.t
  val enumerate : 'a t -> InternalArray.t
  val count : 'a t -> int
  val pack : 'a t -> InternalArray.t
  val locate : InternalCollective.operator -> 'a t -> (int list * 'a) option

  datatype content = Bools | Int32s | Ints | Real32s | Reals
  val inspect : string -> {content : content, shape : int list, names : string list}

  (* With that rank, or else the file's own. *)
  val load : string * InternalKind.t * int option -> InternalArray.t
  val loadInto : InternalArray.t * string -> unit

  type range = (real * real) option
  val store : string * 'a t -> unit
  val printTable : 'a t -> unit
  val picture : string * {palette : InternalArrayFile.palette, range : range} * 'a t -> unit
  val pictureRgb : string * {range : range} * {red : 'a t, green : 'a t, blue : 'a t} -> unit
end

structure InternalForallValues :> INTERNAL_FORALL_VALUES =
struct
  structure Collective = InternalCollective
  structure File = InternalArrayFile
  structure Kind = InternalKind
  structure Term = InternalTerm

  type range = (real * real) option
  type 'a t = {domain : InternalStatement.range list, value : 'a Exp.t, mask : bool Exp.t option,
               starts : bool Exp.t option}

  datatype 'a operator =
      Sum | Product | Min | Max | And | Or | Xor
    | Monoid of {identity : 'a, combine : 'a * 'a -> 'a}

  val onCells = InternalForallStatements.onCells
  val nothing = InternalStatement.Sequence []
  fun termOf (values : 'a t) = InternalExp.term (#value values)
  fun kindOf (values : 'a t) = Exp.kind (#value values)

  fun over ({domain, mask, ...} : 'a t) : Collective.over =
    {domain = domain, first = nothing, mask = Option.map InternalExp.term mask}

  fun segments (values : 'a t) = Option.map InternalExp.term (#starts values)

  fun masked ({domain, value, mask, starts} : 'a t, test : bool Exp.t) : 'a t =
    {domain = domain, value = value, starts = starts,
     mask = SOME (case mask of SOME earlier => Exp.andAlso (earlier, test) | NONE => test)}

  fun segmented ({domain, value, mask, starts} : 'a t, test : bool Exp.t) : 'a t =
    {domain = domain, value = value, mask = mask,
     starts = SOME (case starts of SOME earlier => Exp.orElse (earlier, test) | NONE => test)}

  (* Gives the operator, with its values, to the first function if it is built in. *)
  fun either (operator : 'a operator, values : 'a t) (builtIn, general) =
    let
      val (term, kind) = (termOf values, kindOf values)
      fun unless kinds operator =
        if List.exists (fn other => other = Term.kind term) kinds then raise Domain
        else onCells (fn () => builtIn (operator, term))
      val arithmetic = unless [Kind.Bool]
      val logic = unless [Kind.Real, Kind.Real32]
      fun read places =
        let val (buffer, first) = hd places
        in fn index => InternalExp.read kind (buffer, first + index)
        end
      fun write places =
        let val (buffer, first) = hd places
        in fn (index, x) => InternalExp.write kind (buffer, first + index, x)
        end
    in
      case operator of
        Sum => arithmetic Collective.Sum
      | Product => arithmetic Collective.Product
      | Min => unless [] Collective.Min
      | Max => unless [] Collective.Max
      | And => logic Collective.And
      | Or => logic Collective.Or
      | Xor => logic Collective.Xor
      | Monoid {identity, combine} =>
          onCells (fn () =>
            general ({identity = identity, combine = combine, terms = [term], read = read}, write))
    end

  fun reduce (operator : 'a operator) (values : 'a t) : 'a =
    either (operator, values)
      (InternalExp.fromBits (kindOf values) o Collective.reduce (over values),
       fn (monoid, _) => Collective.reduceWith (over values) monoid)

  fun reduceSegments (operator : 'a operator) (values : 'a t) : InternalArray.t =
    let val cut = (over values, getOpt (segments values, Term.bool false))
    in
      either (operator, values)
        (Collective.reduceSegments cut, hd o Collective.reduceSegmentsWith cut)
    end

  fun scan {inclusive : bool, target : Collective.target} (operator : 'a operator) (values : 'a t)
      : InternalArray.t =
    let val how = (over values, {inclusive = inclusive, segments = segments values})
    in
      either (operator, values)
        (fn builtIn => Collective.scan how builtIn target,
         fn general => hd (Collective.scanWith how general [target]))
    end

  fun enumerate (values : 'a t) : InternalArray.t =
    onCells (fn () => Collective.enumerate (over values, segments values) Collective.New)

  fun count (values : 'a t) : int = onCells (fn () => Collective.count (over values))

  fun pack (values : 'a t) : InternalArray.t =
    onCells (fn () => hd (Collective.pack (over values) [termOf values]))

  fun locate (operator : Collective.operator) (values : 'a t) : (int list * 'a) option =
    Option.map (fn {value, indices} => (indices, InternalExp.fromBits (kindOf values) value))
               (onCells (fn () => Collective.locate (over values) (operator, termOf values)))

  fun source (values : 'a t) : File.source = {domain = #domain values, first = nothing}

  fun orZero (values : 'a t) : Term.t =
    case #mask values of
      NONE => termOf values
    | SOME mask =>
        InternalExp.term (Exp.cond (mask, #value values, Exp.convert (kindOf values) (Exp.int 0)))

  fun store (path : string, values : 'a t) : unit =
    onCells (fn () => File.store (path, source values, orZero values))

  fun printTable (values : 'a t) : unit =
    onCells (fn () => File.print (source values, orZero values))

  fun picture (path : string, {palette : File.palette, range : (real * real) option}, values : 'a t)
      : unit =
    onCells (fn () =>
      File.picture (path, source values,
                    {picture = File.Mapped (palette, orZero values), range = range}))

  fun pictureRgb (path : string, {range : (real * real) option},
                  {red : 'a t, green : 'a t, blue : 'a t}) : unit =
    if #domain green <> #domain red orelse #domain blue <> #domain red then raise Size
    else onCells (fn () =>
      File.picture (path, source red,
                    {picture = File.Rgb (orZero red, orZero green, orZero blue), range = range}))

  datatype content = Bools | Int32s | Ints | Real32s | Reals

  fun inspect (path : string) : {content : content, shape : int list, names : string list} =
    let val {kind, shape, names} = File.inspect path
    in
      {shape = shape, names = names,
       content = case kind of Kind.Bool => Bools | Kind.Int32 => Int32s | Kind.Int => Ints
                            | Kind.Real32 => Real32s | Kind.Real => Reals}
    end

  fun load (path : string, kind : Kind.t, rank : int option) : InternalArray.t =
    case rank of
      SOME rank => File.loadAs {path = path, kind = SOME kind, hints = [], rank = rank}
    | NONE => File.load {path = path, kind = SOME kind, hints = []}

  fun loadInto (array : InternalArray.t, path : string) : unit =
    onCells (fn () => File.loadInto (path, array))
end
