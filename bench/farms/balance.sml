(* How near a farm comes to the ideal on tasks of uneven cost.

     paraml run --simulate CELLS balance.sml SKELETON LOAD MILLISECONDS

   The milliseconds are each cell's share of the work, and no task takes more than a twentieth of
   that. It prints the farm's time divided by the share. *)
val (skeleton, load, share) =
  case CommandLine.arguments () of
    [skeleton, load, digits] => (skeleton, load, valOf (Real.fromString digits) / 1000.0)
  | _ => raise Fail "usage: balance.sml SKELETON LOAD MILLISECONDS"

fun seconds work =
  let val began = Time.now ()
  in work (); Time.toReal (Time.- (Time.now (), began)) end

(* To look in a mailbox takes much virtual time for little real time. *)
val mailbox : unit -> unit Channel.t = Farm.perWorker Channel.new
fun spin (0, _) = 1
  | spin (turns, empty) = (ignore (Channel.poll empty); spin (turns - 1, empty))
fun task turns = spin (turns, mailbox ())

val turnSeconds =
  let fun measure () = seconds (fn () => task 100000) / 1E5
  in Process.result (Process.on 0 Process.spawn (fn () => Real.min (measure (), measure ()))) end
val longest = floor (share / 20.0 / turnSeconds)
val budget = 20 * longest * Cell.count ()

val random = Random.rand (1, 2)
fun upToBudget (budget, draw) =
  let fun more (left, tasks) =
        if left = 0 then tasks
        else let val turns = Int.min (left, draw ()) in more (left - turns, turns :: tasks) end
  in more (budget, []) end

(* Costs spread evenly over three orders of magnitude. *)
fun wild () = ceil (real longest * Math.pow (1000.0, ~ (Random.randReal random)))
fun shortestFirst tasks = ListMergeSort.sort op > tasks

(* Half of the work is in the longest tasks, and half in ones a twentieth as long. *)
fun short () = upToBudget (budget div 4, fn () => longest div 20)
fun long () = upToBudget (budget div 2, fn () => longest)

val tasks =
  case load of
    "even" => upToBudget (budget, fn () => longest)
  | "wild" => upToBudget (budget, wild)
  | "rising" => shortestFirst (upToBudget (budget, wild))
  | "falling" => rev (shortestFirst (upToBudget (budget, wild)))
  | "middle" => short () @ long () @ short ()
  | "last" => short () @ short () @ long ()
  | _ => raise Fail ("no such load: " ^ load)
val costs = Vector.fromList tasks
val count = Vector.length costs

fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
val sum = foldl op+ 0

fun streamed () =
  let val (rest, total) = (ref tasks, ref 0)
      fun next () = case !rest of [] => NONE | first :: others => (rest := others; SOME first)
  in Farm.stream task {next = next, emit = fn one => total := !total + one}; !total end

val run =
  case skeleton of
    "map" => (fn () => hd (Farm.map task tasks) * count)
  | "mapReduce" => (fn () => Farm.mapReduce {map = task, combine = op+, zero = 0} tasks)
  | "stream" => streamed
  | "divide" => (fn () => Farm.divide {split = halves, join = sum,
                                       solve = fn (index, _) => task (Vector.sub (costs, index))}
                                      (0, count))
  | _ => raise Fail ("no such skeleton: " ^ skeleton)

val taken = seconds (fn () => if run () = count then () else raise Fail "tasks were lost")
val () = print (Real.fmt (StringCvt.FIX (SOME 3)) (taken / share) ^ "\n")
