functor InternalForall (Rank : INTERNAL_FORALL_RANK) =
struct
  structure Elements = InternalElements
  structure Scope = InternalScope
  structure Term = InternalTerm
  structure Transfer = InternalTransfer
  structure Values = InternalForallValues
  open InternalForallStatements Rank

  type range = int * int
  type index = int Exp.t
  type 'a array = ('a, int each) Elements.t
  type 'a line = ('a, int) Elements.t
  type 'a values = 'a Values.t
  datatype layout = datatype InternalArray.hint
  datatype operator = datatype Values.operator
  datatype palette = datatype InternalArrayFile.palette
  datatype content = datatype Values.content
  exception Format = InternalArrayFile.Format

  val core = Elements.array
  fun wrap array : 'a array = Elements.make (array, fromAxes (InternalArray.shape array))
  fun wrapLine array : 'a line = Elements.make (array, hd (InternalArray.shape array))
  fun mapEach f each = fromAxes (map f (toAxes each))

  val kind : 'a array -> 'a Exp.kind = Elements.kind
  val shape : 'a array -> int each = Elements.shape
  fun spanning shape : range each = mapEach (fn extent => (0, extent - 1)) shape
  fun indices (array : 'a array) : range each = spanning (shape array)
  fun same (one : 'a array, other : 'a array) : bool = InternalArray.same (core one, core other)

  fun sub (array : 'a array, point : int each) : 'a =
    Elements.sub (array, number (shape array, point))

  fun update (array : 'a array, point : int each, x : 'a) : unit =
    Elements.update (array, number (shape array, point), x)

  fun domainOf (ranges : range each) =
    map (fn (first, last) => {first = first, count = if last < first then 0 else last - first + 1})
        (toAxes ranges)
    handle Overflow => raise Size

  fun sweep body (box, after) =
    loop (box, fn point => (body point; Option.app (fn finish => finish ()) after))

  fun parallel (ranges : range each) (body : int each -> unit) : unit =
    InternalParallel.run (domainOf ranges, NONE) (sweep body)

  fun parallelOn (array : 'a array) (ranges : range each) (body : int each -> unit) : unit =
    InternalParallel.run (domainOf ranges, SOME (core array)) (sweep body)

  (* Gives the function a new name for each axis. *)
  fun binding domain (build : index each -> 'r) : box * 'r =
    let val names = map (fn _ => Scope.newName InternalKind.Int) domain
    in ({domain = domain, names = names}, build (fromAxes (map InternalExp.fromTerm names)))
    end

  fun sync (ranges : range each) (build : index each -> statement) : unit =
    run (binding (domainOf ranges) build)

  fun forall (ranges : range each) (build : index each -> statement) : statement =
    nest (binding (domainOf ranges) build)

  fun subscripts (array : 'a array, point : index each) =
    if length (toAxes point) = length (toAxes (shape array))
    then map InternalExp.term (toAxes point)
    else raise Subscript

  fun at (place as (array, _) : 'a array * index each) : 'a Exp.t =
    InternalExp.fromTerm (Term.make (Term.Read (core array, subscripts place)))

  fun assign (array : 'a array, point : index each, value : 'a Exp.t) : statement =
    assignAt (core array, subscripts (array, point), InternalExp.term value)

  val call : 'a Exp.kind -> (int each -> 'a) -> index each -> 'a Exp.t = lift

  fun fill (array : 'a array) (build : index each -> 'a Exp.t) : unit =
    sync (indices array) (fn point => assign (array, point, build point))

  fun make allocate (kind : 'a Exp.kind, shape, hints) : 'a array =
    wrap (onCells (fn () =>
      allocate {kind = InternalExp.untyped kind, shape = shape, hints = hints}))

  (* A blank one is for a caller that writes every element before any other can read one. *)
  fun new request = make InternalArray.new request
  fun blank request = make InternalArray.blank request

  fun laidOut (kind, shape : int each, layout : layout each) =
    if length (toAxes shape) = length (toAxes layout) then (kind, toAxes shape, toAxes layout)
    else raise Size

  fun layoutOf (array : 'a array) : layout each =
    let
      val {parts, cyclic, ...} = InternalArray.cut (core array)
      fun hint axis =
        if parts = 1 orelse axis < InternalArray.axis (core array) then Local
        else if cyclic then Cyclic
        else Spread
    in
      fromAxes (List.tabulate (length (toAxes (shape array)), hint))
    end

  fun zeros (kind : 'a Exp.kind) (shape : int each, layout : layout each) : 'a array =
    new (laidOut (kind, shape, layout))

  fun like (kind : 'a Exp.kind) (model : 'b array) : 'a array =
    zeros kind (shape model, layoutOf model)

  fun arrange (model : 'a array, layout : layout each) : 'a array =
    let val array = blank (laidOut (kind model, shape model, layout))
    in fill array (fn point => at (model, point)); array
    end

  fun copy (model : 'a array) : 'a array = arrange (model, layoutOf model)

  fun compute (shape : int each) (build : index each -> 'a Exp.t) : 'a array =
    let
      val (box, (point, value)) =
        binding (domainOf (spanning shape)) (fn point => (point, build point))
      val array = blank (Exp.kind value, toAxes shape, [])
    in
      run (box, assign (array, point, value));
      array
    end

  fun array (shape : int each, value : 'a Exp.t) : 'a array =
    case Term.node (InternalExp.term value) of
      Term.Constant (_, 0w0) => new (Exp.kind value, toAxes shape, [])
    | _ => compute shape (fn _ => value)

  fun tabulate (kind : 'a Exp.kind) (shape : int each) (f : int each -> 'a) : 'a array =
    let val array = blank (kind, toAxes shape, [])
    in parallel (spanning shape) (fn point => update (array, point, f point)); array
    end

  fun fromSource (kind : 'a Exp.kind) ({shape, each} : 'a source) : 'a array =
    let
      val array = blank (kind, shape, [])
      val buffer = InternalBuffer.new (InternalExp.untyped kind, InternalForallShapes.size shape)
      val next = ref 0
    in
      each (fn x => (InternalExp.write kind (buffer, !next, x); next := !next + 1));
      Transfer.write (core array, Transfer.whole (core array), buffer);
      array
    end

  fun contents (array : 'a array) : int each * (int -> 'a) =
    let
      val buffer = onCells (fn () => Transfer.read (core array, Transfer.whole (core array)))
      val kind = kind array
    in
      (shape array, fn number => InternalExp.read kind (buffer, number))
    end

  fun fromList (kind : 'a Exp.kind) (lists : 'a lists) : 'a array = fromSource kind (ofLists lists)
  fun fromArray (kind : 'a Exp.kind) (plain : 'a plain) : 'a array = fromSource kind (ofPlain plain)
  fun toList (array : 'a array) : 'a lists = toLists (contents array)
  fun toArray (array : 'a array) : 'a plain = toPlain (contents array)

  fun closed domain (build : index each -> 'a Exp.t) : 'a Exp.t =
    let
      val ({names, ...}, value) = binding domain build
      val scope = Scope.withIndices (Scope.outermost (), names, domain)
    in
      InternalExp.fromTerm (Scope.close scope (InternalExp.term value))
    end

  fun over (ranges : range each) (build : index each -> 'a Exp.t) : 'a values =
    let val domain = domainOf ranges
    in {domain = domain, value = closed domain build, mask = NONE, starts = NONE}
    end

  fun elements (array : 'a array) : 'a values = over (indices array) (fn point => at (array, point))

  fun masked (values : 'a values, test : index each -> bool Exp.t) : 'a values =
    Values.masked (values, closed (#domain values) test)

  fun segmented (values : 'a values, test : index each -> bool Exp.t) : 'a values =
    Values.segmented (values, closed (#domain values) test)

  val reduce = Values.reduce
  val count = Values.count
  fun sum (array : 'a array) : 'a = reduce Sum (elements array)
  fun pack (values : 'a values) : 'a line = wrapLine (Values.pack values)
  fun enumerate (values : 'a values) : int array = wrap (Values.enumerate values)

  fun reduceSegments (operator : 'a operator) (values : 'a values) : 'a line =
    wrapLine (Values.reduceSegments operator values)

  fun scan (operator : 'a operator) (values : 'a values) : 'a array =
    wrap (Values.scan {inclusive = true, target = InternalCollective.New} operator values)

  fun scanBefore (operator : 'a operator) (values : 'a values) : 'a array =
    wrap (Values.scan {inclusive = false, target = InternalCollective.New} operator values)

  fun scanInto (array : 'a array) (operator : 'a operator) (values : 'a values) : unit =
    ignore (Values.scan {inclusive = true, target = InternalCollective.Fill (core array)}
                        operator values)

  fun locate operator values =
    Option.map (fn (point, x) => (fromAxes point, x)) (Values.locate operator values)

  fun least (values : 'a values) : (int each * 'a) option = locate InternalCollective.Min values
  fun greatest (values : 'a values) : (int each * 'a) option = locate InternalCollective.Max values

  val store = Values.store
  val printTable = Values.printTable
  val picture = Values.picture
  val pictureRgb = Values.pictureRgb
  val inspect = Values.inspect
  fun loadInto (array : 'a array, path : string) : unit = Values.loadInto (core array, path)

  fun load (kind : 'a Exp.kind) (path : string) : 'a array =
    wrap (onCells (fn () => Values.load (path, InternalExp.untyped kind, rank)))
end

(* One ascription seals all four, so that they can share types. *)
structure InternalForalls :>
sig
  structure Forall : FORALL
    where type 'i each = 'i
    where type 'a lists = 'a list
    where type 'a plain = 'a Array.array
  structure Forall2 : FORALL
    where type 'i each = 'i * 'i
    where type 'a lists = 'a list list
    where type 'a plain = 'a Array2.array
  structure Forall3 : FORALL
    where type 'i each = 'i * 'i * 'i
    where type 'a lists = 'a list list list
    where type 'a plain = (int * int * int) * 'a Array.array
  structure ForallN : FORALL
    where type 'i each = 'i list
    where type 'a lists = int list * 'a list
    where type 'a plain = int list * 'a Array.array

  sharing type Forall.array = Forall.line = Forall2.line = Forall3.line = ForallN.line
  sharing type Forall.statement = Forall2.statement = Forall3.statement = ForallN.statement
  sharing type Forall.variable = Forall2.variable = Forall3.variable = ForallN.variable
  sharing type Forall.layout = Forall2.layout = Forall3.layout = ForallN.layout
  sharing type Forall.operator = Forall2.operator = Forall3.operator = ForallN.operator
  sharing type Forall.palette = Forall2.palette = Forall3.palette = ForallN.palette
end =
struct
  structure Forall = InternalForall (InternalForallRank1)
  structure Forall2 = InternalForall (InternalForallRank2)
  structure Forall3 = InternalForall (InternalForallRank3)
  structure ForallN = InternalForall (InternalForallRankN)
end

structure Forall = InternalForalls.Forall
structure Forall2 = InternalForalls.Forall2
structure Forall3 = InternalForalls.Forall3
structure ForallN = InternalForalls.ForallN
