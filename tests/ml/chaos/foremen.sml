(* paraml: --simulate 72 --faults 30 *)
(* With this many cells a loop has foremen, and they may die too. *)
exception At of int
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)
fun task n =
  (if n mod 41 = 0 orelse n div 100 = 7 then OS.Process.sleep (Time.fromMilliseconds 30) else ();
   n * n)
val items = upto 1500
val expected = map (fn n => n * n) items

val () = say (Farm.map task items = expected)
(* expect: true *)
val () = say (Farm.mapReduce {map = fn n => [task n], combine = op @, zero = []} items = expected)
(* expect: true *)

(* Every worker that goes beyond the failure is stuck for good. *)
fun forever () : int = (OS.Process.sleep (Time.fromSeconds 1000); forever ())
fun failing n = if n < 790 then task n else if n = 790 then raise At n else forever ()
val () = ignore (Farm.map failing items) handle At n => say (n = 790)
(* expect: true *)
