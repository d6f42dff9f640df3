(* paraml: --simulate 72 --faults 60 *)
(* With this many cells a farm has foremen, and they may die too. *)
exception At of int
fun upto n = List.tabulate (n, fn i => i)
fun task n =
  (if n mod 41 = 0 orelse n div 100 = 7 then OS.Process.sleep (Time.fromMilliseconds 30) else ();
   n * n)
val items = upto 1500
val expected = map (fn n => n * n) items

fun thirds (lo, hi) =
  let val middle = lo + (hi - lo + 2) div 3
  in if hi - lo = 1 then [] else [(lo, middle), (middle, hi)] end
fun divided task = Farm.divide {split = thirds, solve = fn (n, _) => [task n], join = List.concat}

fun unordered task =
  let val results = Array.array (1500, 0)
      fun emit (index, result) = Array.update (results, index, Array.sub (results, index) + result)
  in Farm.unordered task {items = items, emit = emit}; Array.foldr op:: [] results end

(* Every worker that goes beyond the failure is stuck for good. *)
fun forever () : int = (OS.Process.sleep (Time.fromSeconds 1000); forever ())
fun failing n = if n < 790 then task n else if n = 790 then raise At n else forever ()
fun fails farm = null (farm failing) handle At n => n = 790

val farms =
  [("map", fn () => Farm.map task items = expected),
   ("mapReduce", fn () =>
      Farm.mapReduce {map = fn n => [task n], combine = op @, zero = []} items = expected),
   ("unordered", fn () => unordered task = expected),
   ("divide", fn () => divided task (0, 1500) = expected),
   ("best", fn () =>
      Farm.best {branch = thirds, value = fn (n, _) => SOME (task n mod 1009), bound = fn _ => 1008,
                 better = op >} (0, 1500)
      = SOME ((469, 470), 1008)),
   ("failing map", fn () => fails (fn task => Farm.map task items)),
   ("failing unordered", fn () => fails unordered),
   ("failing divide", fn () => fails (fn task => divided task (0, 1500)))]

val () = app (fn (name, isRight) => if isRight () then () else print (name ^ " is wrong\n")) farms
val () = print (Int.toString (length farms) ^ " farms\n")
(* expect: 8 farms *)
