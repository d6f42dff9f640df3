(* paraml: --cells 2 *)
(* Set-up runs once in each worker that needs it, and what it makes lasts from task to task. *)
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)
fun count wanted list = length (List.filter (fn x => x = wanted) list)

val tasksSoFar = Farm.perWorker (fn () => ref 0)
fun next _ = let val n = tasksSoFar () in n := !n + 1; !n end
val () = say (next () = 1 andalso next () = 2)
(* expect: true *)
val () = say (count 1 (Farm.map next (upto 1000)) <= 2)
(* expect: true *)
fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
val firsts = count 1 (Farm.divide {split = halves, solve = fn _ => [next ()], join = List.concat}
                                  (0, 1000))
val () = say (firsts = 1 orelse firsts = 2)
(* expect: true *)

(* It may hold what cannot travel, even if the caller has its own. *)
val () = let val file = TextIO.openOut "words"
         in TextIO.output (file, "x"); TextIO.closeOut file end
val words = Farm.perWorker (fn () => TextIO.openIn "words")
fun peek _ = TextIO.lookahead (words ())
val () = say (peek () = SOME #"x" andalso count (SOME #"x") (Farm.map peek (upto 100)) = 100)
(* expect: true *)

(* A result is as its task left it. *)
val scratch = Farm.perWorker (fn () => RealArray.array (500, 0.0))
fun fill i = (RealArray.modify (fn _ => real i) (scratch ()); scratch ())
val () = say (map (fn row => round (RealArray.sub (row, 9))) (Farm.map fill (upto 300)) = upto 300)
(* expect: true *)

val half = Farm.perWorker (fn () => 0.5)
val () = say (Farm.map (fn n => round (real n * half ())) [2, 4] = [1, 2])
(* expect: true *)

val broken : unit -> int = Farm.perWorker (fn () => raise Fail "no set-up")
val () = ignore (Farm.map broken [(), ()]) handle Fail why => print (why ^ "\n")
(* expect: no set-up *)
