(* A young value that is copied into a large old array is kept, wherever in the range it lies. *)
val target = Array.array (5000, [0])
fun churn n = length (List.tabulate (n, fn i => i))

fun survives place =
  (Array.copyVec {src = Vector.tabulate (100, fn i => if i = place then [i, churn 2] else []),
                  dst = target, di = 3};
   churn 60000;
   Array.sub (target, place + 3) = [place, 2])

val () = print (Bool.toString (List.all survives [0, 31, 32, 63, 95, 96, 99]) ^ "\n")
(* expect: true *)
