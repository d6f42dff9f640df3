(* Runs each program with two layouts, and prints a small part of any that departs from its meaning.
   The arguments are the first seed, the number of programs, and a scale or "stencils". *)
datatype outcome = Ended of int list list | Raised of string

fun outcome work =
  Ended (work ()) handle Clash => Raised "Conflict" | failure => Raised (exnName failure)

fun describe (Ended arrays) =
      String.concatWith " | " (map (String.concatWith " " o map number) arrays)
  | describe (Raised name) = name

(* The lists that have one item changed. *)
fun inEach _ [] = []
  | inEach change (item :: others) =
      map (fn changed => changed :: others) (change item)
      @ map (fn changed => item :: changed) (inEach change others)

fun smallerExps exp =
  case exp of
    Binary (operator, a, b) =>
      [a, b] @ map (fn a => Binary (operator, a, b)) (smallerExps a)
      @ map (fn b => Binary (operator, a, b)) (smallerExps b)
  | Cond (test, yes, no) => [test, yes, no]
  | Read (array, at) => Const 1 :: map (fn at => Read (array, at)) (inEach smallerExps at)
  | ReadInClosure element => [Read element]
  | Picky a => [a]
  | _ => []

(* A loop keeps its first statement, which makes it end. *)
fun smaller statement =
  let
    fun counted loop (Seq [step, body]) = map (fn body => loop (Seq [step, body])) (smaller body)
      | counted _ _ = []
  in
    case statement of
      Seq [] => []
    | Seq statements => statements @ map Seq (inEach smaller statements)
    | Assign (array, at, x) => Seq [] :: map (fn x => Assign (array, at, x)) (smallerExps x)
    | Declare (x, body) => Seq [] :: map (fn body => Declare (x, body)) (smaller body)
    | If (test, yes, no) =>
        [yes, no] @ map (fn yes => If (test, yes, no)) (smaller yes)
        @ map (fn no => If (test, yes, no)) (smaller no)
        @ map (fn test => If (test, yes, no)) (smallerExps test)
    | While (test, body) => counted (fn body => While (test, body)) body
    | WhileAny (test, body) => counted (fn body => WhileAny (test, body)) body
    | For (first, last, body) => Seq [] :: map (fn body => For (first, last, body)) (smaller body)
    | Repeat (times, body) => body :: map (fn body => Repeat (times, body)) (smaller body)
    | Forall (range, body) => Seq [] :: map (fn body => Forall (range, body)) (smaller body)
    | _ => [Seq []]
  end

fun shrink fails (program as {arrays, ranges, body} : program) =
  case List.find fails (map (fn body => {arrays = arrays, ranges = ranges, body = body})
                            (smaller body)) of
    SOME less => shrink fails less
  | NONE => program

fun try generate seed =
  let
    val generator = Random.rand (seed, 77)
    val program = generate generator
    fun anyLayout _ = List.nth ([F.Spread, F.Cyclic, F.Local], Random.randRange (0, 2) generator)
    fun letter F.Spread = "S"
      | letter F.Cyclic = "C"
      | letter F.Local = "L"
    val wanted = outcome (fn () => meaning program)
    fun check layoutOf =
      let
        val layouts = map (map layoutOf o #2) (#arrays program)
        fun outcomes program =
          (outcome (fn () => meaning program), outcome (fn () => execute (program, layouts)))
        val fails = op<> o outcomes
        fun report program =
          let val (wanted, found) = outcomes program
          in
            print (call ("seed " ^ number seed, map (concat o map letter) layouts) ^ "\n"
                   ^ show program ^ "means " ^ describe wanted ^ "\ngives " ^ describe found ^ "\n")
          end
      in
        if outcome (fn () => execute (program, layouts)) = wanted then ()
        else report (shrink fails program)
      end
  in
    app check [fn _ => F.Spread, anyLayout];
    case wanted of Ended _ => true | Raised _ => false
  end

val (first, count, generate) =
  case map Int.fromString (CommandLine.arguments ()) of
    [SOME first, SOME count] => (first, count, generate 1)
  | [SOME first, SOME count, SOME scale] => (first, count, generate scale)
  | [SOME first, SOME count, NONE] => (first, count, generateStencils)
  | _ => raise Fail "usage: random.mlb FIRST COUNT [SCALE | stencils]"

val ended = List.filter (try generate) (upTo (first, first + count - 1))
val () = print (if 2 * length ended > count then "most end\n" else "most raise\n")
