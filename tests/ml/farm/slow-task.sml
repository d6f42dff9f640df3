(* paraml: --cells 2 *)
(* A worker gives back what it has not begun even in the middle of a task. Here the task waits for
   the next one, so the farm ends only if another worker gets that. *)
fun say truth = print (Bool.toString truth ^ "\n")
fun task name n =
  (if n = 2000 then
     while not (OS.FileSys.access (name, [])) do OS.Process.sleep (Time.fromMilliseconds 1)
   else if n = 2001 then OS.FileSys.mkDir name
   else ();
   n)
val numbers = List.tabulate (4096, fn n => n)

val () = say (Farm.map (task "map") numbers = numbers)
(* expect: true *)

fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
val () = say (Farm.divide {split = halves, solve = fn (n, _) => [task "divide" n],
                           join = List.concat} (0, 4096) = numbers)
(* expect: true *)

(* No other worker may see the array as a running task has left it. *)
fun spoil (n, _, shared) =
  Array.sub (shared, 0)
  before (Array.update (shared, 0, 1);
          if n mod 16 = 0 then OS.Process.sleep (Time.fromMilliseconds 3) else ())
val () = say (Farm.divide {split = fn (lo, hi, shared) =>
                                     map (fn (lo, hi) => (lo, hi, shared)) (halves (lo, hi)),
                           solve = spoil, join = foldl op+ 0} (0, 256, Array.array (1, 0)) = 0)
(* expect: true *)
