(* Plural values. A part that depends on a machine stays *deferred* until a statement uses it: only
   then is it known which element reads, and whether the variable still holds that value. *)
signature INTERNAL_SIMD_VALUES =
sig
  type machine = InternalSimdMachine.t

  (* Where a value is used: under so many local axes, on the element `by` away from each. *)
  type site = {machine : machine, locals : int, by : int list,
               resolve : int list -> InternalTerm.t -> InternalTerm.t,
               note : InternalSimdMachine.effect -> unit}

  (* The number and the parts only spread the terms' hashes. *)
  val defer : InternalKind.t * int * InternalTerm.t list -> (site -> InternalTerm.t)
              -> InternalTerm.t

  (* `resolve by term` gives what the engine can run, and `effect` that of all so far resolved. *)
  val resolver : machine * int -> {resolve : int list -> InternalTerm.t -> InternalTerm.t,
                                   effect : unit -> InternalSimdMachine.effect}

  (* Offsets, one for each axis. `add` raises Misuse for any other number. *)
  val here : machine -> int list
  val add : machine * int list * int list -> int list

  (* Raises Misuse unless the site is of this machine. *)
  val check : site * machine -> unit

  (* Reads the storage of the element `by` away, at local indices that are Int32s. *)
  type place = {storage : InternalSimdMachine.storage, by : int list, indices : InternalTerm.t list}
  val read : machine * place -> InternalTerm.t

  (* A place's resolved local indices as Ints, and whether they are sure to be in range. *)
  val address : InternalArray.t * InternalTerm.t list -> InternalTerm.t list * bool

  val coordinate : machine * int -> InternalTerm.t
  val position : machine -> InternalTerm.t
  val from : InternalTerm.t * int list -> InternalTerm.t
end

structure InternalSimdValues :> INTERNAL_SIMD_VALUES =
struct
  structure Kind = InternalKind
  structure Machine = InternalSimdMachine
  structure Operator = InternalOperator
  structure Term = InternalTerm

  type machine = Machine.t
  type site = {machine : machine, locals : int, by : int list,
               resolve : int list -> Term.t -> Term.t, note : Machine.effect -> unit}
  type place = {storage : Machine.storage, by : int list, indices : Term.t list}

  (* A deferred term is a Call under a negative mark. Its function yields the meaning when asked
     about position ~1, and fails if anything but a machine runs it. *)
  exception Meaning of site -> Term.t

  fun defer (kind : Kind.t, salt : int, parts : Term.t list) (meaning : site -> Term.t) : Term.t =
    let
      fun call _ position =
        raise (if position < 0 then Meaning meaning
               else Machine.Misuse "a machine's value is used outside Simd")
    in
      Term.make (Term.Marked (~1 - abs salt, Term.make (Term.Call (kind, parts, call))))
    end

  fun meaningOf term =
    case Term.node term of
      Term.Marked (mark, inner) =>
        (case (mark < 0, Term.node inner) of
           (true, Term.Call (_, _, call)) =>
             ((call ([], InternalBuffer.new (Kind.Bool, 0)) ~1; NONE)
              handle Meaning meaning => SOME meaning)
         | _ => NONE)
    | _ => NONE

  fun constantOf term =
    case Term.node term of
      Term.Constant (Kind.Int32, bits) => SOME (Word32.toIntX (Word32.fromLarge bits))
    | Term.Constant (Kind.Int, bits) => SOME (Word64.toIntX bits)
    | _ => NONE

  fun canFault (operator, operands) =
    let
      fun among operators = List.exists (fn each => each = operator) operators
      val kind = Term.kind (hd operands)
      open Operator
    in
      if among [Quot, Rem, Div, Mod] then
        case constantOf (List.last operands) of
          SOME divisor => divisor = 0 orelse divisor = ~1
        | NONE => true
      else if among [ToInt, ToInt32] then kind = Kind.Real orelse kind = Kind.Real32
      else kind = Kind.Int andalso
           among [Add, Subtract, Multiply, Negate, Abs, ShiftLeft, ShiftRightZeros]
    end

  fun here (machine : machine) : int list = map (fn _ => 0) (Machine.shape machine)

  fun add (machine : machine, these : int list, those : int list) : int list =
    let val shape = Machine.shape machine
    in
      ListPair.mapEq (fn (extent, (a, b)) => (a mod extent + b mod extent) mod extent)
                     (shape, ListPair.zipEq (these, those))
      handle ListPair.UnequalLengths =>
        raise Machine.Misuse ("a neighbour on this machine needs " ^ Int.toString (length shape) ^
                              " offsets, one for each axis")
    end

  fun resolver (machine : machine, locals : int) =
    let
      val worst = ref Machine.Pure
      fun note effect = if !worst = Machine.Opaque then () else worst := effect
      val walkers = ref []
      fun visit by again term =
        case (meaningOf term, Term.node term) of
          (SOME meaning, _) =>
            meaning {machine = machine, locals = locals, by = by, resolve = resolve, note = note}
        | (_, Term.Constant _) => term
        | (_, Term.Apply application) =>
            (if canFault application then note Machine.Faults else ();
             Term.withParts (term, map again (#2 application)))
        | (_, Term.Choose _) => Term.withParts (term, map again (Term.parts term))
        | (_, Term.Index _) => raise Machine.Misuse "a Forall's index is used on a machine"
        | (_, Term.Variable _) => raise Machine.Misuse "a value is used outside its scope"
        | _ => (note Machine.Opaque; Term.withParts (term, map again (Term.parts term)))
      and resolve by =
        case List.find (fn (known, _) => known = by) (!walkers) of
          SOME (_, walk) => walk
        | NONE => let val walk = Term.memo (visit by) in walkers := (by, walk) :: !walkers; walk end
    in
      {resolve = resolve, effect = fn () => !worst}
    end

  fun check (site : site, machine : machine) : unit =
    if Machine.same (#machine site, machine) then ()
    else raise Machine.Misuse "a value of one machine is used on another"

  (* The engine knows i + c and (i + c) mod n only as Ints. Small constants make no index wrap. *)
  fun widened term =
    let
      fun exact term =
        case (constantOf term, Term.node term) of
          (SOME n, _) => SOME (Term.int n)
        | (_, Term.Apply (Operator.ToInt32, [inner])) =>
            (case Term.node inner of Term.Index _ => SOME inner | _ => NONE)
        | (_, Term.Apply (operator, [left, right])) =>
            if List.exists (fn each => each = operator)
                           [Operator.Add, Operator.Subtract, Operator.Mod] andalso
               List.exists (fn SOME n => abs n < 0x10000 | NONE => false)
                           [constantOf left, constantOf right]
            then
              case (exact left, exact right) of
                (SOME a, SOME b) => SOME (Term.apply (operator, [a, b]))
              | _ => NONE
            else NONE
        | _ => NONE
    in
      case exact term of
        SOME wide => wide
      | NONE => Term.apply (Operator.ToInt, [term])
    end

  fun address (array : InternalArray.t, indices : Term.t list) : Term.t list * bool =
    (map widened indices,
     ListPair.all (fn (SOME n, extent) => n >= 0 andalso n < extent | (NONE, _) => false)
                  (map constantOf indices, InternalArray.shape array))

  fun saltOf (first, offsets) =
    foldl (fn (by, salt) => (salt * 31 + by) mod 0xFFFFFFF) first offsets

  fun read (owner : machine, {storage = {array, version}, by, indices} : place) : Term.t =
    let
      val current = !version
      val salt = saltOf (Word.toInt (Word.andb (InternalArray.hash array, 0wxFFFFFFF)), by)
    in
      defer (InternalArray.kind array, salt, indices) (fn site =>
        let
          val () = check (site, owner)
          val (local', safe) = address (array, map (#resolve site (#by site)) indices)
        in
          if safe then () else #note site Machine.Faults;
          if !version = current then ()
          else
            raise Machine.Misuse
              "this value was got from a variable that has been assigned since: get it again, \
              \keep it in a variable of its own, or assign both together with Simd.zip";
          Term.make (Term.Read (array, local' @ Machine.indices (owner, #locals site,
                                                                 add (owner, #by site, by))))
        end)
    end

  fun ofIndices (owner, salt, combine) =
    defer (Kind.Int32, salt, []) (fn site =>
      (check (site, owner);
       combine (map (fn index => Term.apply (Operator.ToInt32, [index]))
                    (Machine.indices (owner, #locals site, #by site)))))

  fun coordinate (machine : machine, axis : int) : Term.t =
    if axis < 0 orelse axis >= length (Machine.shape machine) then raise Subscript
    else ofIndices (machine, axis + 1, fn indices => List.nth (indices, axis))

  fun position (machine : machine) : Term.t =
    let
      fun extend (index, extent, sofar) =
        Term.apply (Operator.Add,
                    [Term.apply (Operator.Multiply,
                                 [sofar, Term.make (Term.Constant (Kind.Int32,
                                                                   Word64.fromInt extent))]),
                     index])
    in
      ofIndices (machine, 0, fn indices =>
        ListPair.foldl extend (hd indices) (tl indices, tl (Machine.shape machine)))
    end

  fun from (term : Term.t, offsets : int list) : Term.t =
    defer (Term.kind term, saltOf (1, map (fn by => by mod 0xFFFF) offsets), [term])
          (fn {machine, by, resolve, ...} => resolve (add (machine, by, offsets)) term)
end
