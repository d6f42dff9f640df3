(* Arguments: FIRST-SEED COUNT. Compares L's compiler, and Simd, with the small-step rules. *)
datatype outcome = Values of int vector list | Faulted of {offset : int, element : int}

val mostSteps = 3000

fun outcomeOf run =
  Values (map (run ()) Programs.variables)
  handle L.DivisionByZero {place, element, ...} =>
    Faulted {offset = #first place, element = element}

exception Endless

fun byRules (program, grid, first) () =
  let
    fun finish (state, steps) =
      case L.Stepper.step state of
        SOME {next, ...} => if steps = mostSteps then raise Endless else finish (next, steps + 1)
      | NONE => fn name => L.Stepper.get (state, name)
    fun set ((name, values), state) = L.Stepper.set (state, name, values)
  in
    finish (foldl set (L.Stepper.start (program, grid)) first, 0)
  end

val (ended, faulted, wrong) = (ref 0, ref 0, ref 0)

fun try seed =
  let
    val generator = Random.rand (seed, 1992)
    fun below limit = Random.randRange (0, limit - 1) generator
    val grid as {rows, cols} = {rows = 1 + below 11, cols = 1 + below 19}
    val statements = Programs.generate below
    val text = Programs.text statements
    val program = L.parse text
    val first = [("A", Vector.tabulate (rows * cols, fn _ => below 41 - 9)),
                 ("B", Vector.tabulate (rows * cols, fn _ => below 2))]
    val expected = outcomeOf (byRules (program, grid, first))
    val calm = if below 2 = 0 then 1000000 else 60

    fun bySimd () =
      outcomeOf (fn () => runBySimd (statements, grid, first, fn () => below calm))
      handle Simd.Fault {cause = Div, element = [row, col]} =>
        Faulted {offset = case expected of Faulted {offset, ...} => offset | _ => 0,
                 element = row * cols + col}

    fun require (_, true) = ()
      | require (what, false) =
          (wrong := !wrong + 1;
           print (what ^ " differs for seed " ^ Int.toString seed ^ " on " ^ Int.toString rows ^
                  "x" ^ Int.toString cols ^ ":\n" ^ L.toString program))
    val printed = L.toString program
    val counter = case expected of Values _ => ended | Faulted _ => faulted
  in
    counter := !counter + 1;
    require ("the compiler", outcomeOf (fn () => L.run (program, grid, first)) = expected);
    require ("Simd", bySimd () = expected);
    require ("the printer",
             case (outcomeOf (byRules (L.parse printed, grid, first)), expected) of
               (Faulted one, Faulted other) => #element one = #element other
             | (one, other) => one = other)
  end
  handle Endless => ()

val () =
  case map Int.fromString (CommandLine.arguments ()) of
    [SOME first, SOME count] =>
      (app try (List.tabulate (count, fn offset => first + offset));
       print (Int.toString (!ended) ^ " ended, " ^ Int.toString (!faulted) ^ " faulted, " ^
              Int.toString (!wrong) ^ " wrong\n"))
  | _ => raise Fail "expected FIRST-SEED COUNT"
