structure InternalTerm :> INTERNAL_TERM =
struct
  structure Kind = InternalKind
  structure Operator = InternalOperator

  type call = InternalBuffer.t list * InternalBuffer.t -> int -> unit

  (* Terms of the same structure have the same hash. *)
  datatype t = Term of {kind : Kind.t, hash : word, node : node}
  and node =
      Constant of Kind.t * Word64.word
    | Index of int
    | Variable of Kind.t * int
    | Apply of Operator.t * t list
    | Choose of t * t * t
    | Read of InternalArray.t * t list
    | Call of Kind.t * t list * call
    | Marked of int * t

  fun node (Term {node, ...}) : node = node
  fun kind (Term {kind, ...}) : Kind.t = kind
  fun hash (Term {hash, ...}) : word = hash

  fun parts (term : t) : t list =
    case node term of
      Apply (_, operands) => operands
    | Choose (test, yes, no) => [test, yes, no]
    | Read (_, indices) => indices
    | Call (_, inputs, _) => inputs
    | Marked (_, term) => [term]
    | _ => []

  fun mix (word, sofar) =
    let val product = (sofar + word) * 0wx2545F4914F6CDD1D
    in Word.xorb (product, Word.>> (product, 0w29))
    end

  fun make (node : node) : t =
    let
      fun term (kind, sort, own, parts) =
        Term {kind = kind, node = node, hash = foldl mix (mix (own, sort)) (map hash parts)}
      val number = Word.fromInt
    in
      case node of
        Constant (kind, bits) => term (kind, 0w1, Word.fromLarge bits, [])
      | Index axis => term (Kind.Int, 0wx200, number axis, [])
      | Variable (kind, variable) => term (kind, 0wx30000, number variable, [])
      | Apply (operator, operands) =>
          term (Operator.result (operator, map kind operands), 0wx4000000,
                InternalUnsafe.cast operator, operands)
      | Choose (test, yes, no) => term (kind yes, 0w5, 0w0, [test, yes, no])
      | Read (array, indices) =>
          term (InternalArray.kind array, 0w6, InternalArray.hash array, indices)
      | Call (kind, inputs, _) => term (kind, 0w7, 0w0, inputs)
      | Marked (mark, marked) => term (kind marked, 0wx800000000, number mark, [marked])
    end

  fun int (n : int) : t = make (Constant (Kind.Int, Word64.fromInt n))
  fun bool (truth : bool) : t = make (Constant (Kind.Bool, if truth then 0w1 else 0w0))
  fun apply (application : Operator.t * t list) : t = make (Apply application)

  fun around {axis : int, by : int, extent : int} : t =
    if by mod extent = 0 then make (Index axis)
    else apply (Operator.Mod, [apply (Operator.Add, [make (Index axis), int by]), int extent])

  fun withParts (term : t, parts : t list) : t =
    case (node term, parts) of
      (Apply (operator, _), _) => make (Apply (operator, parts))
    | (Choose _, [test, yes, no]) => make (Choose (test, yes, no))
    | (Read (array, _), _) => make (Read (array, parts))
    | (Call (kind, _, call), _) => make (Call (kind, parts, call))
    | (Marked (mark, _), [part]) => make (Marked (mark, part))
    | _ => term

  val identical = _prim "Equal" : t * t -> bool

  (* What is known of terms, found by their hash. *)
  structure Table =
  struct
    fun new () = {buckets = ref (Array.array (8, [])), count = ref 0}

    fun bucketOf (buckets, term) =
      Word.toIntX (Word.andb (hash term, Word.fromInt (Array.length buckets - 1)))

    fun find ({buckets, count = _}, term, accepts) =
      List.find accepts (Array.sub (!buckets, bucketOf (!buckets, term)))

    fun insert buckets (entry as (term, _)) =
      let val index = bucketOf (buckets, term)
      in Array.update (buckets, index, entry :: Array.sub (buckets, index))
      end

    fun add ({buckets, count}, entry) =
      (count := !count + 1;
       if !count <= 2 * Array.length (!buckets) then ()
       else
         let val wider = Array.array (4 * Array.length (!buckets), [])
         in Array.app (app (insert wider)) (!buckets); buckets := wider
         end;
       insert (!buckets) entry)
  end

  fun sameNode (one, other) =
    case (node one, node other) of
      (Constant a, Constant b) => a = b
    | (Index a, Index b) => a = b
    | (Variable a, Variable b) => a = b
    | (Apply (a, _), Apply (b, _)) => a = b
    | (Choose _, Choose _) => true
    | (Read (a, _), Read (b, _)) => InternalArray.same (a, b)
    | (Call (_, _, a), Call (_, _, b)) => (_prim "Equal" : call * call -> bool) (a, b)
    | (Marked (a, _), Marked (b, _)) => a = b
    | _ => false

  fun sameInDepth terms =
    let
      val matched = Table.new ()
      fun known (one, other) =
        isSome (Table.find (matched, one, fn (a, b) =>
                              identical (a, one) andalso identical (b, other)))
      fun compare (pair as (one, other)) =
        identical pair orelse
        hash one = hash other andalso
        (known pair orelse
         sameNode pair andalso ListPair.allEq compare (parts one, parts other) andalso
         (Table.add (matched, pair); true))
    in
      compare terms
    end

  fun same (terms as (one, other) : t * t) : bool =
    identical terms orelse hash one = hash other andalso sameInDepth terms

  fun memo (visit : (t -> 'a) -> t -> 'a) : t -> 'a =
    let
      val table = Table.new ()
      fun again term =
        case Table.find (table, term, fn (known, _) => same (known, term)) of
          SOME (_, answer) => answer
        | NONE => let val answer = visit again term in Table.add (table, (term, answer)); answer end
    in
      again
    end
end
