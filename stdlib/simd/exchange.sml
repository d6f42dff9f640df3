(* Data between a machine and its control processor, or files. *)
signature INTERNAL_SIMD_EXCHANGE =
sig
  type 'a var = 'a Exp.t InternalSimdVariables.var

  (* The shape in which a variable, or a whole local array, is seen from outside. *)
  val wholeShape : 'p InternalSimdVariables.var -> int list

  (* The function fills an array of that shape, which the active elements then have. *)
  val bringIn : 'a var * (InternalArray.t -> unit) -> unit
  val tabulate : 'a var * (int -> 'a) -> unit

  (* Each calls a function with terms for all elements' values, when the queue has been run. *)
  type 'r taker = InternalArrayFile.source * InternalTerm.t list -> 'r
  val takeOut : InternalSimdMachine.t * InternalTerm.t list -> 'r taker -> 'r
  val takeOutWhole : 'a var -> 'r taker -> 'r

  val toVector : 'a vector taker
  val store : string -> unit taker
  val read : InternalSimdMachine.t * 'a Exp.t * int list -> 'a
end

structure InternalSimdExchange :> INTERNAL_SIMD_EXCHANGE =
struct
  structure Buffer = InternalBuffer
  structure Machine = InternalSimdMachine
  structure Operator = InternalOperator
  structure Term = InternalTerm
  structure Values = InternalSimdValues
  structure Variables = InternalSimdVariables

  type 'a var = 'a Exp.t Variables.var
  type 'r taker = InternalArrayFile.source * Term.t list -> 'r

  fun shapes (variable : 'p Variables.var) =
    (Machine.shape (#machine variable), Variables.extents variable)

  fun wholeShape (variable : 'p Variables.var) : int list =
    let val (torus, locals) = shapes variable
    in if length torus = length locals then ListPair.map op* (torus, locals) else torus @ locals
    end

  fun axes (first, count) = List.tabulate (count, fn axis => Term.make (Term.Index (first + axis)))
  fun scaled operator (indices, extents) =
    ListPair.map (fn (index, extent) => Term.apply (operator, [index, Term.int extent]))
                 (indices, extents)

  fun bringIn (variable as {machine, places, ...} : 'a var, provide : InternalArray.t -> unit)
      : unit =
    let
      val (torus, locals) = shapes variable
      val {storage, by, indices} = hd places
      val kind = InternalArray.kind (#array storage)
      fun copyOf whole =
        InternalExp.fromTerm (Values.defer (kind, 0, []) (fn site =>
          let
            val element = Machine.indices (machine, #locals site, #by site)
            val inner = axes (0, length locals)
            fun inBlock (corner, index) = Term.apply (Operator.Add, [corner, index])
          in
            Term.make (Term.Read (whole,
                                  if length torus <> length locals then element @ inner
                                  else ListPair.map inBlock
                                         (scaled Operator.Multiply (element, locals), inner)))
          end))
    in
      if null locals andalso null indices andalso by = Values.here machine andalso
         not (isSome (Machine.mask machine))
      then (Machine.wait machine; Machine.changed storage; provide (#array storage))
      else
        let val whole = InternalArray.new {kind = kind, shape = wholeShape variable, hints = []}
        in
          provide whole;
          if null locals then Variables.set (variable, copyOf whole)
          else Variables.fill (variable, fn _ => copyOf whole)
        end
    end

  (* The function may itself use the machine, so it is called before anything changes. *)
  fun tabulate (variable : 'a var, value : int -> 'a) : unit =
    let
      val kind = hd (#kinds (#sort variable))
      val count = foldl op* 1 (wholeShape variable)
      val buffer = Buffer.new (kind, count)
      val write = InternalExp.write (InternalExp.typed kind)
      fun fillFrom position =
        if position = count then ()
        else (write (buffer, position, value position); fillFrom (position + 1))
    in
      fillFrom 0;
      bringIn (variable, fn array =>
        InternalTransfer.write (array, InternalTransfer.whole array, buffer))
    end

  fun takeOut (machine : Machine.t, terms : Term.t list) (taker : 'r taker) : 'r =
    let val ready = map (#resolve (Values.resolver (machine, 0)) (Values.here machine)) terms
    in
      Machine.trip (machine, Machine.Opaque) (fn first =>
        taker ({domain = Machine.domain (machine, []), first = first}, ready))
    end

  fun takeOutWhole (array as {machine, places, ...} : 'a var) (taker : 'r taker) : 'r =
    let
      val (torus, locals) = shapes array
      val outer = axes (0, length torus)
      val indices =
        if length torus <> length locals then axes (length torus, length locals) @ outer
        else scaled Operator.Rem (outer, locals) @ scaled Operator.Quot (outer, locals)
    in
      Machine.trip (machine, Machine.Opaque) (fn first =>
        taker ({domain = map (fn count => {first = 0, count = count}) (wholeShape array),
                first = first},
               [Term.make (Term.Read (#array (#storage (hd places)), indices))]))
    end

  fun toVector ({domain, first} : InternalArrayFile.source, terms : Term.t list) : 'a vector =
    let
      val kind = Term.kind (hd terms)
      val buffer = hd (InternalTransfer.values (domain, first, terms))
      val read = InternalExp.read (InternalExp.typed kind)
    in
      Vector.tabulate (Buffer.length (kind, buffer), fn position => read (buffer, position))
    end

  fun store (path : string) (source : InternalArrayFile.source, terms : Term.t list) : unit =
    InternalArrayFile.store (path, source, hd terms)

  fun read (machine : Machine.t, value : 'a Exp.t, element : int list) : 'a =
    if ListPair.allEq InternalUnsafe.below (element, Machine.shape machine) then
      takeOut (machine, [InternalExp.term value]) (fn ({first, ...}, terms) =>
        Vector.sub (toVector ({domain = map (fn index => {first = index, count = 1}) element,
                               first = first}, terms), 0))
    else raise Subscript
end
