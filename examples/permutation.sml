(* The synchronous permutation of Modula-2*:

     FORALL i : [0 .. N - 1] IN SYNC  X[i] := X[p(i)]  END

   Every process reads before any writes, so no element is lost, whatever the permutation. *)
structure F = Forall

val n = 12
val x = F.compute n (fn i => 10 * i)

fun show title = print (title ^ String.concatWith " " (map Int.toString (F.toList x)) ^ "\n")

fun permute p = F.sync (0, n - 1) (fn i => F.assign (x, i, F.at (x, p i)))

val () = show "at first:  "

(* p can be an expression, *)
val () = permute (fn i => (i + 1) mod Exp.int n)
val () = show "rotated:   "

(* another array, *)
val order = F.fromList Exp.Int [3, 7, 0, 11, 5, 1, 9, 2, 10, 4, 8, 6]
val () = permute (fn i => F.at (order, i))
val () = show "reordered: "

(* or any ML function. *)
fun shuffle i = if i mod 2 = 0 then i div 2 else (n + i) div 2
val () = permute (F.call Exp.Int shuffle)
val () = show "shuffled:  "
