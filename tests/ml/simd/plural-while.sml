(* paraml: --cells 2 *)
(* Whatever the body's scalar code does, the loop is as if each turn ran when it was called. *)
val m = Simd.machine [5]
val here = Simd.position m
val (x, total) = (Simd.var (m, Simd.Int), Simd.var (m, Simd.Int))

fun add (variable, amount) = Simd.set (variable, Simd.get variable + amount)

(* Element i takes 100 i turns. *)
fun try body =
  let
    val turns = ref 0
    fun words value = map Int32.toString (Vector.foldr op:: [] (Simd.toVector (m, Simd.get value)))
  in
    Simd.set (x, 0);
    Simd.set (total, 0);
    Simd.pluralWhile m (fn () => Exp.lt (Simd.get x, here * 100))
                     (fn () => (turns := !turns + 1; add (x, 1); body (!turns)))
    handle Empty => print "raised: "
         | Simd.Fault {element = [i], ...} => print ("fault at " ^ Int.toString i ^ ": ");
    print (String.concatWith " " (Int.toString (!turns) :: "turns" :: words x @ "|" :: words total)
           ^ "\n")
  end

val () = try (fn _ => add (total, 2))
(* expect: 400 turns 0 100 200 300 400 | 0 200 400 600 800 *)

val () = try (fn turn => add (total, if turn = 150 then 1000 else 1))
(* expect: 400 turns 0 100 200 300 400 | 0 100 1199 1299 1399 *)

val () = try (fn turn => if turn mod 120 = 0 then () else add (total, 1))
(* expect: 400 turns 0 100 200 300 400 | 0 100 199 298 397 *)

val () = try (fn turn => (if turn = 290 then add (total, Exp.int32 (Simd.sum (m, Simd.get total)))
                          else ();
                          add (total, 1)))
(* expect: 400 turns 0 100 200 300 400 | 0 100 200 878 978 *)

val () = try (fn turn => (if turn = 130 then raise Empty else (); add (total, 1)))
(* expect: raised: 130 turns 0 100 130 130 130 | 0 100 129 129 129 *)

val () = try (fn turn => (if turn = 130 then Simd.break m else (); add (total, 1)))
(* expect: 130 turns 0 100 130 130 130 | 0 100 129 129 129 *)

val () = try (fn _ =>
  (Simd.where' m (Exp.eq (Simd.get x mod 2, 0)) (fn () => Simd.continue m);
   Simd.whereElse m (Exp.gt (Simd.get x, 250)) (fn () => Simd.break m, fn () => add (total, 1))))
(* expect: 251 turns 0 100 200 251 251 | 0 50 100 125 125 *)

val () = try (fn _ => Simd.everywhere m (fn () => add (total, 1)))
(* expect: 400 turns 0 100 200 300 400 | 400 400 400 400 400 *)

(* Only neighbours that are still in the loop are written. *)
val () = try (fn _ => add (Simd.neighbour (total, [1]), 1))
(* expect: 400 turns 0 100 200 300 400 | 0 0 100 200 300 *)

(* A fault comes in its own turn, and one that the body avoids never does. *)
val quotient = Simd.var (m, Simd.Int)
val () = try (fn _ => (Simd.set (quotient, 1 div (Simd.get x - 110)); add (total, 1)))
(* expect: fault at 2: 110 turns 0 100 110 110 110 | 0 100 109 109 109 *)
val () = try (fn turn => if turn < 110 then add (total, 100 div (110 - Simd.get x) * 0 + 1) else ())
(* expect: 400 turns 0 100 200 300 400 | 0 100 109 109 109 *)

(* A lifted function sees each turn's refs. *)
val step = ref (0 : Int32.int)
val lifted = Exp.lift Exp.Int32 (fn _ => !step) here
val () = try (fn turn => (step := Int32.fromInt turn; add (total, lifted);
                          if turn = 4 then Simd.break m else ()))
(* expect: 4 turns 0 4 4 4 4 | 0 10 10 10 10 *)
