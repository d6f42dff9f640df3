(* paraml: --cells 2 *)
(* Results come as they are ready, each once; the exception is still the first in order. *)
exception At of int
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)
fun forever () : int = (OS.Process.sleep (Time.fromSeconds 1000); forever ())
fun counting () = let val n = ref ~1 in fn () => (n := !n + 1; SOME (!n)) end

fun tally length task =
  let val seen = Array.array (length, 0)
      fun emit (index, value) = Array.update (seen, index, Array.sub (seen, index) + value - index)
  in
    Farm.unordered (fn n => task n + 1) {items = upto length, emit = emit}
    handle At n => print ("at " ^ Int.toString n ^ "\n");
    seen
  end
val () = say (List.all (fn n => Array.all (fn k => k = 1) (tally n (fn i => i))) [0, 1, 3000])
(* expect: true *)

fun failing n =
  if n = 900 then (OS.Process.sleep (Time.fromMilliseconds 30); raise At n)
  else if n > 900 then raise At n
  else n
val () = say (ArraySlice.all (fn k => k = 1) (ArraySlice.slice (tally 3000 failing, 0, SOME 900)))
(* expect: at 900 *)
(* expect: true *)

(* The first task never ends, and holds up no other. *)
val emitted = ref 0
fun emit (_ : int) = (emitted := !emitted + 1; if !emitted = 10000 then raise At 10000 else ())
val () = Farm.streamUnordered (fn 0 => forever () | n => n) {next = counting (), emit = emit}
         handle At n => say (n = 10000)
(* expect: true *)

(* An exception from `next` waits for all the results. *)
val (next, total) = (counting (), ref 0)
val () = Farm.streamUnordered (fn n => n)
           {next = fn () => case next () of SOME 1001 => raise At 0 | item => item,
            emit = fn n => total := !total + n}
         handle At _ => say (!total = 500500)
(* expect: true *)
