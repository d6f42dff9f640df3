(* paraml: --cells 3 *)
(* A pipeline gives what its stages would give one after another, item by item. *)
exception At of int
infix >>
val op >> = Farm.andThen
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)

fun through stage length =
  let
    val (read, results) = (ref 0, ref [])
    fun next () = if !read = length then NONE else SOME (!read) before read := !read + 1
  in
    Farm.pipeline stage {next = next, emit = fn result => results := result :: !results}
    handle At n => print ("at " ^ Int.toString n ^ "\n");
    rev (!results)
  end

fun summing () = let val total = ref 0 in fn n => (total := !total + n; !total) end
fun square n = n * n
val stages =
  Farm.parallel square >> Farm.serial (summing ()) >> Farm.parallel real
  >> Farm.serial Real.toString
fun expected length = map (Real.toString o real o summing () o square) (upto length)
val () = say (List.all (fn length => through stages length = expected length) [0, 1, 2, 2000])
(* expect: true *)

(* A result that holds the state is as it was then. *)
val latest = ref 0
fun remember n = (latest := n; latest)
val () = say (map ! (through (Farm.serial remember) 1000) = upto 1000 andalso !latest = 0)
(* expect: true *)

(* State that cannot travel. *)
val file : TextIO.outstream option ref = ref NONE
fun log n =
  (if isSome (!file) then () else file := SOME (TextIO.openOut "log");
   TextIO.output (valOf (!file), "x");
   n)
val () = say (through (Farm.serial log) 1000 = upto 1000)
(* expect: true *)

(* The earliest item's exception wins, whichever stage is first to raise one. *)
fun failAt at n = if n = at then raise At n else n
fun failing (a, b, c) =
  say (through (Farm.parallel (failAt a) >> Farm.serial (failAt b) >> Farm.parallel (failAt c)) ~1
       = upto 700)
val () = app failing [(700, 701, 702), (702, 700, 701), (701, 702, 700)]
(* expect: at 700 *)
(* expect: true *)
(* expect: at 700 *)
(* expect: true *)
(* expect: at 700 *)
(* expect: true *)
