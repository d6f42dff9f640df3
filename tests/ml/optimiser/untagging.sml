(* Arithmetic on raw words loses the 64th bit before a shift or an extension could see it. *)
fun mix (a : word, b) =
  let val x = Word.xorb (Word.<< (a, 0w9), a * b) - Word.<< (b, 0w62)
  in Word.toLarge (Word.xorb (Word.>> (x, 0w7), x * x)) end

fun rotate (a : Word32.word, b) =
  let val x = Word32.xorb (a * b, Word32.<< (a, 0w13))
  in Word32.orb (Word32.<< (x, 0w7), Word32.>> (x, 0w25)) + b end

(* IntInf tests the tag of a word that such arithmetic has made, together with a pointer's. *)
fun widened (a : Word32.word, large) = Word32.toLargeInt (rotate (a, a)) + large

val () = app (fn a => print (LargeWord.toString (mix (a, Word.notb a)) ^ "\n")) [0wx7EDCBA9876543210]
val () = app (fn a => print (Word32.toString (rotate (a, a + 0w5)) ^ "\n")) [0wxFEDCBA98]
val () = app (fn a => print (IntInf.toString (widened (a, IntInf.pow (10, 20))) ^ "\n")) [0w77]
(* expect: 1815AC1850A96A59 *)
(* expect: 60CC56BD *)
(* expect: 100000000000081499341 *)
