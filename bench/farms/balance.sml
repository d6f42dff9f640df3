(* How near a farm comes to the ideal on tasks of uneven cost.

     paraml run --simulate CELLS balance.sml SKELETON LOAD MILLISECONDS

   The milliseconds are about each cell's share of the work, and no task takes more than a twentieth
   of them. It prints the farm's time divided by the share. *)
val (skeleton, load, milliseconds) =
  case CommandLine.arguments () of
    [skeleton, load, digits] => (skeleton, load, valOf (Real.fromString digits))
  | _ => raise Fail "usage: balance.sml SKELETON LOAD MILLISECONDS"

fun seconds work =
  let val began = Time.now ()
  in work (); Time.toReal (Time.- (Time.now (), began)) end

(* ---- Tasks ---- *)

(* To compare long numbers takes much virtual time for little real time. One comparison of the
   long pair is 25 turns. *)
fun pairOf words =
  let val bits = Word.fromInt (64 * words) in ref (IntInf.<< (2, bits), IntInf.<< (1, bits)) end
val pairs = Farm.perWorker (fn () => (pairOf 2500, pairOf 92))
fun spin (0, _) = 1
  | spin (turns, pair as ref (one, other)) =
      if IntInf.> (one, other) then (pair := (one, other); spin (turns - 1, pair)) else 0
fun task turns =
  let val (long, short) = pairs () in spin (turns div 25, long) * spin (turns mod 25, short) end

val turnSeconds =
  let fun measure () = seconds (fn () => task 100000) / 1E5
  in Process.result (Process.on 0 Process.spawn (fn () => Real.min (measure (), measure ()))) end
val longest = milliseconds / 1000.0 / 20.0 / turnSeconds

(* ---- Loads ---- *)

(* From 0 to 1, as if by chance. *)
fun chance n =
  let fun mix word = Word.xorb (word, Word.>> (word, 0w31)) * 0wx2545F4914F6CDD1D
  in real (Word.toInt (Word.>> (mix (mix (mix (Word.fromInt (n + 1)))), 0w33))) / 1073741824.0 end

(* Spread evenly over three orders of magnitude. *)
fun wild part = Math.pow (1000.0, ~ part)

(* A task's cost beside the longest, from its number and how far along it is. *)
val shape : int * real -> real =
  case load of
    "even" => (fn _ => 1.0)
  | "wild" => (fn (n, _) => wild (chance n))
  | "rising" => (fn (_, along) => wild (1.0 - along))
  | "falling" => (fn (_, along) => wild along)
  | "middle" => (fn (_, along) => if abs (along - 0.5) < 0.024 then 1.0 else 0.05)
  | "last" => (fn (_, along) => if along > 0.952 then 1.0 else 0.05)
  | "rare" => (fn (n, _) => if chance n < 0.02 then 1.0 else 0.025)
  | "runs" => (fn (n, _) => wild (chance (n div 100)))
  | "pareto" => (fn (n, _) => 1.0 / Real.max (1.0, 50.0 * chance n))
  | _ => raise Fail ("no such load: " ^ load)

fun sum (count, term) =
  let fun from (n, total) = if n = count then total else from (n + 1, total + term n)
  in from (0, 0.0) end

val count =
  let val mean = sum (20000, fn n => shape (n, real n / 20000.0)) / 20000.0
  in ceil (20.0 * real (Cell.count ()) / mean) end
fun turnsOf n = ceil (longest * shape (n, real n / real count))
val share = sum (count, real o turnsOf) * turnSeconds / real (Cell.count ())
val tasks = List.tabulate (count, turnsOf)

(* ---- Skeletons, each of which counts its tasks ---- *)

fun cutAt percent (lo, hi) =
  let val middle = lo + Int.max (1, (hi - lo) * percent div 100)
  in if hi - lo = 1 then [] else [(lo, middle), (middle, hi)] end
fun leaf (n, _) = task (turnsOf n)
fun divided percent () =
  Farm.divide {split = cutAt percent, solve = leaf, join = foldl op+ 0} (0, count)

(* No problem can be dropped, and the last leaf is the best. *)
fun searched () =
  #2 (valOf (Farm.best {branch = cutAt 50, value = fn range => SOME (leaf range + #1 range),
                        bound = fn _ => count + 1, better = op >} (0, count)))

val total = ref 0
fun add one = total := !total + one

fun streamed farm () =
  let val rest = ref tasks
      fun next () = case !rest of [] => NONE | first :: others => (rest := others; SOME first)
  in farm task {next = next, emit = add}; !total end

val run =
  case skeleton of
    "map" => (fn () => hd (Farm.map task tasks) * count)
  | "tabulate" => (fn () => Vector.length (Farm.tabulate (count, task o turnsOf)))
  | "mapReduce" => (fn () => Farm.mapReduce {map = task, combine = op+, zero = 0} tasks)
  | "find" => (fn () => getOpt (Farm.find (Option.filter (fn n => n = 0) o task) tasks, count))
  | "unordered" => (fn () => (Farm.unordered task {items = tasks, emit = add o #2}; !total))
  | "stream" => streamed Farm.stream
  | "streamUnordered" => streamed Farm.streamUnordered
  | "divide" => divided 50
  | "lopsided" => divided 20
  | "best" => searched
  | _ => raise Fail ("no such skeleton: " ^ skeleton)

val taken = seconds (fn () => if run () = count then () else raise Fail "tasks were lost")
val () = print (Real.fmt (StringCvt.FIX (SOME 3)) (taken / share) ^ "\n")
