(* paraml: --simulate 72 *)
(* Tasks that never end take every worker, while earlier ones still wait to be run. *)
exception At of int
fun sleep seconds = OS.Process.sleep (Time.fromReal seconds)
fun forever () : int = (sleep 1000.0; forever ())

fun task first n =
  if n < first then n
  else if n < first + 40 then (sleep 0.3; n)
  else if n = first + 40 then raise At n
  else forever ()

fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
fun report run = ignore (run ()) handle At n => print (Int.toString n ^ "\n")

val () = report (fn () => Farm.tabulate (100000, task 30000))
(* expect: 30040 *)
val () = report (fn () =>
  Farm.divide {split = halves, solve = task 3000 o #1, join = hd} (0, 100000))
(* expect: 3040 *)
