structure InternalSimd =
struct
  structure Collective = InternalCollective
  structure Contexts = InternalSimdContexts
  structure Exchange = InternalSimdExchange
  structure File = InternalArrayFile
  structure Kind = InternalKind
  structure Machine = InternalSimdMachine
  structure Values = InternalSimdValues
  structure Variables = InternalSimdVariables

  val term = InternalExp.term
  val plural = InternalExp.fromTerm

  exception Fault = Machine.Fault
  exception Misuse = Machine.Misuse
  exception Format = File.Format

  type machine = Machine.t
  val machine : int list -> machine = Machine.new
  val shape : machine -> int list = Machine.shape
  fun size (machine : machine) : int = foldl op* 1 (shape machine)
  val wait : machine -> unit = Machine.wait

  type 'a plural = 'a Exp.t
  structure Complex = InternalSimdComplex (type element = real val kind = Exp.Real)
  structure Complex32 = InternalSimdComplex (type element = Real32.real val kind = Exp.Real32)
  structure Pair = InternalSimdPair
  type complex = Complex.t
  type complex32 = Complex32.t
  type pair = Pair.t

  fun int (n : int) : Int32.int plural = Exp.int32 (Int32.fromInt n)
  val bool : bool -> bool plural = Exp.bool
  val float : real -> Real32.real plural = Pair.number
  val double : real -> real plural = Exp.real

  fun coordinate (request : machine * int) : Int32.int plural = plural (Values.coordinate request)
  fun position (machine : machine) : Int32.int plural = plural (Values.position machine)
  fun from (value : 'a plural, offsets : int list) : 'a plural =
    plural (Values.from (term value, offsets))

  type 'p sort = 'p Variables.sort
  val both = Variables.both
  val record = Variables.record
  fun complexOf (part : 'a sort) : {re : 'a, im : 'a} sort =
    record (fn (re, im) => {re = re, im = im}, fn {re, im} => (re, im)) (both (part, part))

  val Int : Int32.int plural sort = Variables.basic Kind.Int32
  val Long : int plural sort = Variables.basic Kind.Int
  val Bool : bool plural sort = Variables.basic Kind.Bool
  val Float : Real32.real plural sort = Variables.basic Kind.Real32
  val Double : real plural sort = Variables.basic Kind.Real
  val Complex : complex sort = complexOf Double
  val Complex32 : complex32 sort = complexOf Float
  val Pair : pair sort = both (Float, Float)

  type 'p var = 'p Variables.var
  val get = Variables.get
  val set = Variables.set
  val zip = Variables.zip
  val field = Variables.field
  val neighbour = Variables.neighbour
  fun var (machine : machine, sort : 'p sort) : 'p var = Variables.new (machine, sort, [])
  fun init (machine : machine, sort : 'p sort, value : 'p) : 'p var =
    let val variable = var (machine, sort) in set (variable, value); variable end
  fun shift (variable : 'p var, offsets : int list) : unit =
    set (variable, get (neighbour (variable, map ~ offsets)))

  fun where' (machine : machine) (test : bool plural) (body : unit -> 'a) : 'a =
    Contexts.enter (machine, Machine.Where, term test) body
  fun whereElse (machine : machine) (test : bool plural)
                (branches : (unit -> unit) * (unit -> unit)) : unit =
    Contexts.branch (machine, term test) branches
  fun everywhere (machine : machine) (body : unit -> 'a) : 'a =
    Machine.within (machine, Machine.Everywhere) body
  fun active (machine : machine) : bool plural = plural (Contexts.active machine)

  fun any (machine : machine, test : bool plural) : bool = Contexts.any (machine, term test)
  fun none (question : machine * bool plural) : bool = not (any question)
  fun all (machine : machine, test : bool plural) : bool = none (machine, Exp.not test)

  fun whileAny (machine : machine) (test : unit -> bool plural) (body : unit -> unit) : unit =
    while any (machine, test ()) do body ()
  fun pluralWhile (machine : machine) (test : unit -> bool plural) (body : unit -> unit) : unit =
    InternalSimdLoop.run (machine, term o test, body)
  fun break (machine : machine) : unit = Contexts.leave (machine, Machine.Loop)
  fun continue (machine : machine) : unit = Contexts.leave (machine, Machine.Turn)

  fun reduce operator (machine : machine, value : 'a plural) : 'a =
    InternalExp.fromBits (Exp.kind value) (Contexts.reduce (machine, operator, term value))
  fun sum (question as (_, value) : machine * 'a plural) : 'a =
    if InternalTerm.kind (term value) = Kind.Bool then raise Misuse "to add up bools, use count"
    else reduce Collective.Sum question
  fun min (question : machine * 'a plural) : 'a = reduce Collective.Min question
  fun max (question : machine * 'a plural) : 'a = reduce Collective.Max question
  fun count (machine : machine, test : bool plural) : int =
    Int32.toInt (sum (machine, Exp.toInt32 test))

  val tabulate = Exchange.tabulate
  val read = Exchange.read
  fun shapeOfFile (path : string) : int list = #shape (File.inspect path)
  fun load (variable : 'a plural var, path : string) : unit =
    Exchange.bringIn (variable, fn array => File.loadInto (path, array))
  fun toVector (machine : machine, value : 'a plural) : 'a vector =
    Exchange.takeOut (machine, [term value]) Exchange.toVector
  fun store (machine : machine, value : 'a plural, path : string) : unit =
    Exchange.takeOut (machine, [term value]) (Exchange.store path)

  datatype palette = datatype File.palette

  fun draw (machine, values, path, range, pictureOf) =
    Exchange.takeOut (machine, map term values) (fn (source, terms) =>
      File.picture (path, source,
                    {picture = pictureOf (fn number => List.nth (terms, number)), range = range}))

  fun picture (machine : machine, value : 'a plural, path : string) {palette, range} : unit =
    draw (machine, [value], path, range, fn term => File.Mapped (palette, term 0))
  fun pictureRgb (machine : machine, (red : 'a plural, green, blue), path : string) {range} : unit =
    draw (machine, [red, green, blue], path, range, fn term => File.Rgb (term 0, term 1, term 2))

  structure Local =
  struct
    type 'p array = 'p var

    fun array (request as (_, _, extents) : machine * 'p sort * int list) : 'p array =
      if null extents orelse List.exists (fn extent => extent < 1) extents then raise Size
      else Variables.new request
    val extents = Variables.extents
    val field = field

    fun at (array : 'p array, indices : Int32.int plural list) : 'p var =
      Variables.at (array, map term indices)
    fun sub (array : 'p array, indices : int list) : 'p var =
      if ListPair.allEq InternalUnsafe.below (indices, extents array) then
        at (array, map int indices)
      else raise Subscript
    fun fill (array : 'p array, value : Int32.int plural list -> 'p) : unit =
      Variables.fill (array, value o map plural)

    val wholeShape = Exchange.wholeShape
    val tabulate = tabulate
    val load = load
    fun toVector (array : 'a plural array) : 'a vector =
      Exchange.takeOutWhole array Exchange.toVector
    fun store (array : 'a plural array, path : string) : unit =
      Exchange.takeOutWhole array (Exchange.store path)
  end
end

structure Simd :> SIMD = InternalSimd
