(* What a program means, read sequentially: in each statement all active processes read, and then
   all write. *)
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
        | Blend ((array, at), sources) =>
            let
              val sum = foldl (fn (source, sum) => Binary (Add, sum, Read source)) (Const 1) sources
            in
              assign (array, at, Binary (Mod, sum, Const 1024)) processes
            end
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
