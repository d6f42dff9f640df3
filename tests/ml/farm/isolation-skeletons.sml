(* paraml: --cells 3 *)
(* Every skeleton keeps its tasks apart. *)
fun show n = print (Int.toString n ^ "\n")
fun upto n = List.tabulate (n, fn i => i)
val sum = foldl op+ 0
fun next cell = (cell := !cell + 1; !cell)
val counter = ref 0
fun one _ = next counter

val () = show (Vector.foldl op+ 0 (Farm.tabulate (500, one)))
(* expect: 500 *)
val () = show (getOpt (Farm.find (fn i => if one () > 1 then SOME i else NONE) (upto 500), ~1))
(* expect: ~1 *)
val () = show (sum (Farm.map (fn _ => one () + sum (Farm.map one (upto 10))) (upto 10)))
(* expect: 210 *)

(* Some combining is left for the caller, whose ref must neither count nor change. *)
fun add (left, right) = left + right + one () - 1
val () = show (Farm.mapReduce {map = one, combine = add, zero = 0} (upto 500) + !counter)
(* expect: 500 *)

fun halves (lo, hi) =
  if hi - lo = one () then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
val () = show (Farm.divide {split = halves, solve = one, join = fn parts => sum parts * one ()}
                           (0, 500))
(* expect: 500 *)

(* Each part sees its parent's mark on the board that they share, and no sibling's. *)
fun mark (board, depth) =
  (Array.update (board, depth, Array.sub (board, depth) + 1);
   if depth = 7 then [] else [(board, depth + 1), (board, depth + 1)])
fun marks length =
  Farm.divide {split = mark, solve = fn (board, _) => Array.foldl op+ 0 board, join = sum}
              (Array.array (length, 0), 0)
val () = app (show o marks) [8, 1000]
(* expect: 1024 *)
(* expect: 1024 *)

(* `next` fills one buffer again and again. *)
val buffer = Array.array (1, 0)
fun refill () =
  if Array.sub (buffer, 0) = 2000 then NONE else (Array.modify (fn n => n + 1) buffer; SOME buffer)
val total = ref 0
val () = Farm.stream (fn item => Array.sub (item, 0) * one ())
                     {next = refill, emit = fn n => total := !total + n}
val () = show (!total)
(* expect: 2001000 *)

(* `emit` changes what later items hold. *)
val shared = ref 1
val () = Farm.unordered ! {items = map (fn _ => shared) (upto 500),
                           emit = fn (_, n) => shared := !shared + n}
val () = show (!shared)
(* expect: 501 *)
