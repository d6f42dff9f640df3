(* paraml: --cells 2 *)
(* Random synchronous programs, against a sequential reading of their meaning: in each statement all
   active processes read and then all write. Each runs with several layouts.

   The arguments are the first seed and the number of programs. tests/cli/forall.sh runs more, on
   other numbers of cells. *)
structure F = ForallN

datatype operator = Add | Subtract | Multiply | Div | Mod | Min | Less | Equal

(* Every value is an int, which an array keeps in its own kind. *)
datatype exp =
    Const of int
  | Index of int
  | Var of int
  | Binary of operator * exp * exp
  | Cond of exp * exp * exp
  | Read of int * exp list
  | ReadInClosure of int * exp list
  | Picky of exp                       (* a closure that raises for some values *)

datatype statement =
    Assign of int * exp list * exp
  | Declare of exp * statement         (* variables are numbered from the outermost *)
  | Set of int * exp
  | Seq of statement list
  | If of exp * statement * statement
  | While of exp * statement
  | For of exp * exp * statement
  | Break
  | Continue
  | WhileAny of exp * statement
  | Repeat of int * statement
  | Forall of F.range * statement

datatype kind = Int | Real | Int32 | Real32 | Bool
type program = {arrays : (kind * int list) list, ranges : F.range list, body : statement}

exception Refused
fun picky n = if n mod 23 = 7 then raise Refused else n div 2
fun initial (array, number) = (number * number * 7 + number * 3 + array * 13) mod 101
fun upTo (first, last) = List.tabulate (Int.max (0, last - first + 1), fn k => first + k)

(* The meaning *)

exception Clash

fun meaning ({arrays, ranges, body} : program) : int list list =
  let
    datatype state = Running | Broken | Continued
    type process = {indices : int list, variables : int ref list, state : state ref}

    fun stored (array, n) = if #1 (List.nth (arrays, array)) = Bool then Int.min (1, abs n) else n
    val memory =
      List.tabulate (length arrays, fn array =>
        Array.tabulate (foldl op* 1 (#2 (List.nth (arrays, array))),
                        fn number => stored (array, initial (array, number))))

    fun apply (Add, a, b) = a + b
      | apply (Subtract, a, b) = a - b
      | apply (Multiply, a, b) = a * b
      | apply (Div, a, b) = a div b
      | apply (Mod, a, b) = a mod b
      | apply (Min, a, b) = Int.min (a, b)
      | apply (Less, a, b) = if a < b then 1 else 0
      | apply (Equal, a, b) = if a = b then 1 else 0

    fun evaluate (process : process) exp =
      case exp of
        Const n => n
      | Index axis => List.nth (#indices process, axis)
      | Var number => !(List.nth (#variables process, number))
      | Binary (operator, a, b) => apply (operator, evaluate process a, evaluate process b)
      | Cond (test, yes, no) => evaluate process (if holds test process then yes else no)
      | Read (array, at) => Array.sub (List.nth (memory, array), place process (array, at))
      | ReadInClosure element => evaluate process (Read element)
      | Picky a => picky (evaluate process a)
    and holds test process = evaluate process test <> 0
    and place process (array, at) =
      ListPair.foldlEq
        (fn (index, extent, sofar) =>
           if index < 0 orelse index >= extent then raise Subscript else sofar * extent + index)
        0 (map (evaluate process) at, #2 (List.nth (arrays, array)))

    fun assign (array, at, value) processes =
      let
        val elements = List.nth (memory, array)
        val writes =
          map (fn p => (place p (array, at), stored (array, evaluate p value))) processes
      in
        app (fn (number, n) => Array.update (elements, number, n)) writes;
        app (fn (number, n) => if Array.sub (elements, number) = n then () else raise Clash) writes
      end

    fun declare first (process as {indices, variables, state} : process) =
      {indices = indices, variables = variables @ [ref (evaluate process first)], state = state}

    fun split range ({indices, variables, ...} : process) =
      map (fn index => {indices = indices @ [index], variables = variables, state = ref Running})
          (upTo range)

    fun running processes = List.filter (fn p : process => !(#state p) = Running) processes
    fun become (from, to) =
      app (fn {state, ...} : process => if !state = from then state := to else ())

    fun run statement everyone =
      let val processes = running everyone
      in
        if null processes then () else
        case statement of
          Assign assignment => assign assignment processes
        | Declare (first, body) => run body (map (declare first) processes)
        | Set (number, value) =>
            app (fn p => List.nth (#variables p, number) := evaluate p value) processes
        | Seq statements => app (fn each => run each processes) statements
        | If (test, yes, no) =>
            let val (those, others) = List.partition (holds test) processes
            in run yes those; run no others
            end
        | While (test, body) =>
            let
              fun turn [] = ()
                | turn going =
                    let val going = List.filter (holds test) going
                    in run body going; become (Continued, Running) going; turn (running going)
                    end
            in
              turn processes;
              become (Broken, Running) processes
            end
        | For (first, last, body) =>
            let
              val own = length (#variables (hd processes))
              val step = Set (own, Binary (Add, Var own, Const 1))
            in
              run (Declare (Binary (Subtract, first, Const 1), Declare (last,
                     While (Binary (Less, Var own, Var (own + 1)), Seq [step, body]))))
                  processes
            end
        | Break => become (Running, Broken) processes
        | Continue => become (Running, Continued) processes
        | WhileAny (test, body) =>
            if null (List.filter (holds test) processes) then ()
            else (run body processes; run statement processes)
        | Repeat (times, body) => app (fn _ => run body processes) (upTo (1, times))
        | Forall (range, body) => run body (List.concat (map (split range) processes))
      end
  in
    run (foldr Forall body ranges) [{indices = [], variables = [], state = ref Running}];
    map (Array.foldr op:: []) memory
  end

(* The same program in Forall *)

type array = {at : F.index list -> int Exp.t, sub : int list -> int, toList : unit -> int list,
              assign : F.index list * int Exp.t -> F.statement}

fun newArray (array, (kind, shape), layout) : array =
  let
    fun ofKind (kind, toInt) =
      let
        val elements = F.zeros kind (shape, layout)
        fun number at = ListPair.foldl (fn (i, extent, sofar) => sofar * extent + i) 0 (at, shape)
      in
        F.fill elements (Exp.convert kind o F.call Exp.Int (fn at => initial (array, number at)));
        {at = fn at => Exp.toInt (F.at (elements, at)), sub = fn at => toInt (F.sub (elements, at)),
         toList = fn () => map toInt (#2 (F.toList elements)),
         assign = fn (at, value) => F.assign (elements, at, Exp.convert kind value)}
      end
  in
    case kind of
      Int => ofKind (Exp.Int, fn n => n)
    | Real => ofKind (Exp.Real, trunc)
    | Int32 => ofKind (Exp.Int32, Int32.toInt)
    | Real32 => ofKind (Exp.Real32, Real32.trunc)
    | Bool => ofKind (Exp.Bool, fn truth => if truth then 1 else 0)
  end

fun execute ({arrays, ranges, body} : program, layoutOf) : int list list =
  let
    val arrays =
      ListPair.map (fn (number, array) => newArray (number, array, layoutOf (#2 array)))
                   (upTo (0, length arrays - 1), arrays)

    fun apply (Add, operands : int Exp.t * int Exp.t) = op+ operands
      | apply (Subtract, operands) = op- operands
      | apply (Multiply, operands) = op* operands
      | apply (Div, operands) = op div operands
      | apply (Mod, operands) = op mod operands
      | apply (Min, operands) = Exp.min operands
      | apply (Less, operands) = Exp.toInt (Exp.lt operands)
      | apply (Equal, operands) = Exp.toInt (Exp.eq operands)

    fun translate (scope as (indices, variables)) statement =
      let
        fun value (Const n) = Exp.int n
          | value (Index axis) = List.nth (indices, axis)
          | value (Var number) = #1 (List.nth (variables, number))
          | value (Binary (operator, a, b)) = apply (operator, (value a, value b))
          | value (Cond (a, yes, no)) = Exp.cond (test a, value yes, value no)
          | value (Read (array, at)) = #at (List.nth (arrays, array)) (map value at)
          | value (ReadInClosure (array, at)) =
              F.call Exp.Int (#sub (List.nth (arrays, array))) (map value at)
          | value (Picky a) = Exp.lift Exp.Int picky (value a)
        and test (Binary (Less, a, b)) = Exp.lt (value a, value b)
          | test other = Exp.toBool (value other)
        val inner = translate scope
      in
        case statement of
          Assign (array, at, x) => #assign (List.nth (arrays, array)) (map value at, value x)
        | Declare (first, body) =>
            F.var (value first) (fn v => translate (indices, variables @ [(F.get v, SOME v)]) body)
        | Set (number, x) => F.set (valOf (#2 (List.nth (variables, number))), value x)
        | Seq statements => F.seq (map inner statements)
        | If (a, yes, no) => F.ifElse (test a, inner yes, inner no)
        | While (a, body) => F.whileDo (test a, inner body)
        | For (first, last, body) =>
            F.for (value first, value last) (fn k =>
              translate (indices, variables @ [(k, NONE), (k, NONE)]) body)
        | Break => F.break
        | Continue => F.continue
        | WhileAny (a, body) => F.whileAny (test a, inner body)
        | Repeat (times, body) => F.repeat (times, inner body)
        | Forall (range, body) =>
            F.forall [range] (fn own => translate (indices @ own, variables) body)
      end
  in
    F.sync ranges (fn indices => translate (indices, []) body);
    map (fn array => #toList array ()) arrays
  end

(* Programs. Each has at most one cause of faults besides conflicts, so that the first is plain. *)

datatype hazard = None | OutOfRange | ZeroDivisor | Raising

fun generate generator : program =
  let
    fun between range = Random.randRange range generator
    fun oneOf choices = List.nth (choices, between (0, length choices - 1))
    fun weighted choices =
      oneOf (List.concat (map (fn (weight, make) => map (fn _ => make) (upTo (1, weight))) choices))
            ()

    val rank = oneOf [1, 1, 2, 2, 2, 3]
    val longest = List.nth ([oneOf [9, 40, 200], oneOf [6, 14, 24], 6], rank - 1)
    val extents = List.tabulate (rank, fn _ => between (oneOf [1, 4, 4, 4], longest))
    val hazard = oneOf [None, None, None, None, None, OutOfRange, ZeroDivisor, Raising]
    val margin = oneOf [0, 0, 1, 1, 2]
    fun rangeOf extent =
      weighted [(8, fn () =>
                    if extent > 2 * margin then (margin, extent - 1 - margin) else (0, extent - 1)),
                (1, fn () => (between (0, extent - 1), between (0, extent - 1)))]
    val allRanges = map rangeOf extents
    fun shapeOf axes =
      map (fn extent => extent + oneOf [0, 0, 0, 0, 0, 0, 0, 3]) (List.take (extents, axes))
    val arrays =
      map (fn axes => (oneOf [Int, Int, Int, Real, Real, Int32, Real32, Bool], shapeOf axes))
          (upTo (1, rank)
           @ List.tabulate (between (0, 2), fn _ => oneOf [rank, rank, between (1, rank)]))
    fun shape array = #2 (List.nth (arrays, array))
    fun ofRank axes =
      List.filter (fn array => length (shape array) = axes) (upTo (0, length arrays - 1))

    type scope = {axes : int, variables : int, settable : int list, inLoop : bool}
    fun small exp = Binary (Mod, exp, Const (oneOf [101, 256, 1000]))
    fun plus (exp, 0) = exp
      | plus (exp, n) =
          if n > 0 then Binary (Add, exp, Const n) else Binary (Subtract, exp, Const (~n))

    (* These give each index of the axis a different one. *)
    fun oneToOne (axis, extent) =
      let
        val (first, last) = List.nth (allRanges, axis)
        val slack = if hazard = OutOfRange then oneOf [0, 0, 0, 1] else 0
      in
        weighted
          [(6, fn () => Index axis),
           (5, fn () => plus (Index axis, between (Int.max (~first - slack, ~2),
                                                   Int.min (extent - 1 - last + slack, 2)))),
           (2, fn () => Binary (Mod, plus (Index axis, between (~3, 3)), Const extent)),
           (1, fn () => Binary (Subtract, Const (extent - 1), Index axis))]
      end

    fun anyIndex (scope : scope, depth, extent) =
      weighted
        [(2, fn () => Const (between (0, extent - 1))),
         (2, fn () => Binary (Mod, Index (between (0, #axes scope - 1)), Const extent)),
         (3, fn () => Binary (Mod, value (scope, depth - 1), Const extent)),
         (if hazard = OutOfRange then 1 else 0, fn () => value (scope, depth - 1))]
    and indicesOf (scope, depth, array, irregular) =
      ListPair.map (fn (axis, extent) =>
                      if axis < #axes scope andalso between (1, 100) > irregular
                      then oneToOne (axis, extent)
                      else anyIndex (scope, depth, extent))
                   (upTo (0, 2), shape array)
    and element (scope, depth) =
      let val array = between (0, length arrays - 1)
      in (array, indicesOf (scope, depth, array, if depth > 0 then 25 else 5))
      end
    and value (scope : scope, depth) =
      let
        fun part () = value (scope, depth - 1)
        fun deep weight = if depth > 0 then weight else 0
        fun only wanted = if hazard = wanted then deep 2 else 0
      in
        weighted
          [(1, fn () => Const (between (~5, 20))),
           (2, fn () => Index (between (0, #axes scope - 1))),
           (Int.min (3, 3 * #variables scope), fn () => Var (between (0, #variables scope - 1))),
           (if depth >= 0 then 6 else 0, fn () => Read (element (scope, depth))),
           (deep 1, fn () => ReadInClosure (element (scope, depth))),
           (deep 9,
            fn () => small (Binary (oneOf [Add, Add, Subtract, Multiply, Min], part (), part ()))),
           (deep 2, fn () => Cond (test (scope, depth - 1), part (), part ())),
           (only ZeroDivisor, fn () => Binary (oneOf [Div, Mod], part (), part ())),
           (only Raising, fn () => Picky (part ()))]
      end
    and test (scope, depth) =
      weighted
        [(3, fn () => Binary (Less, value (scope, depth), value (scope, depth))),
         (2, fn () => Binary (Equal, Binary (Mod, value (scope, depth), Const 2), Const 0))]

    fun declared ({axes, variables, settable, inLoop} : scope, more, own) : scope =
      {axes = axes, variables = variables + more, settable = own @ settable, inLoop = inLoop}
    fun looping ({axes, variables, settable, ...} : scope) : scope =
      {axes = axes, variables = variables, settable = settable, inLoop = true}

    fun assignment (scope : scope) =
      let val array = oneOf (ofRank (#axes scope))
      in
        weighted
          [(30, fn () => Assign (array, indicesOf (scope, 1, array, 0), value (scope, 2))),
           (1, fn () => Assign (array, indicesOf (scope, 1, array, 50), value (scope, 1))),
           (2, fn () => let val (array, at) = element (scope, 1)
                        in Assign (array, at, Const (between (0, 9))) end)]
      end

    fun statement (scope as {axes, variables, settable, inLoop} : scope, depth) =
      let
        fun deep weight = if depth > 0 then weight else 0
        fun body scope = statement (scope, depth - 1)
        fun few () = Binary (Mod, value (scope, 1), Const 4)
        fun countdown (loop, inner) =
          Declare (few (), loop (Binary (Less, Const 0, Var variables),
                                 Seq [Set (variables, plus (Var variables, ~1)),
                                      body (declared (inner, 1, []))]))
      in
        weighted
          [(6, fn () => assignment scope),
           (Int.min (2, 2 * length settable), fn () => Set (oneOf settable, value (scope, 2))),
           (if inLoop then 2 else 0,
            fn () => If (test (scope, 1), oneOf [Break, Continue], Seq [])),
           (deep 9, fn () => Seq (List.tabulate (between (2, 3), fn _ => body scope))),
           (deep 3, fn () => Declare (value (scope, 1), body (declared (scope, 1, [variables])))),
           (deep 3, fn () => If (test (scope, 1), body scope, oneOf [Seq [], body scope])),
           (deep 2, fn () => countdown (While, looping scope)),
           (deep 1, fn () => countdown (WhileAny, scope)),
           (deep 1, fn () => For (few (), few (), body (declared (looping scope, 2, [])))),
           (deep 4, fn () => Repeat (oneOf [0, 1, 2, 3, 5, 9], body scope)),
           (if axes < rank then deep 8 else 0,
            fn () => Forall (List.nth (allRanges, axes),
                             body {axes = axes + 1, variables = variables, settable = [],
                                   inLoop = false}))]
      end

    val axes = oneOf [rank, rank, between (1, rank)]
  in
    {arrays = arrays, ranges = List.take (allRanges, axes),
     body = statement ({axes = axes, variables = 0, settable = [], inLoop = false}, between (1, 4))}
  end

(* The trial *)

datatype outcome = Ended of int list list | Raised of string

fun outcome work =
  Ended (work ())
  handle Clash => Raised "Conflict" | failure => Raised (exnName failure)

fun describe (Ended _) = "ends"
  | describe (Raised name) = "raises " ^ name

fun try seed =
  let
    val generator = Random.rand (seed, 77)
    val program = generate generator
    val expected = outcome (fn () => meaning program)
    fun anyLayout _ = List.nth ([F.Spread, F.Cyclic, F.Local], Random.randRange (0, 2) generator)
    val layouts = [("spread", map (fn _ => F.Spread)), ("mixed", map anyLayout)]
    fun check (name, layoutOf) =
      let val found = outcome (fn () => execute (program, layoutOf))
      in
        if found = expected then ()
        else print ("seed " ^ Int.toString seed ^ ", " ^ name ^ ": it " ^ describe found
                    ^ ", and by its meaning " ^ describe expected ^ " otherwise\n")
      end
  in
    app check layouts;
    expected
  end

val (first, count) =
  case map Int.fromString (CommandLine.arguments ()) of
    [SOME first, SOME count] => (first, count)
  | _ => (1, 25)

val ended =
  List.filter (fn Ended _ => true | _ => false) (map try (upTo (first, first + count - 1)))
val () = print (if 2 * length ended > count then "most end\n" else "most raise\n")
(* expect: most end *)
