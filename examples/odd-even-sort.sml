(* Odd-even transposition sort: the pairs that start at even places are put in order, then those at
   odd places, and so on while any pair is out of order. *)
structure F = Forall

fun sort x =
  F.sync (0, F.shape x - 2) (fn i =>
    let
      val (left, right) = (F.at (x, i), F.at (x, i + 1))
      val swap = F.bind left (fn held => F.seq [F.assign (x, i, right), F.assign (x, i + 1, held)])
      fun phase parity =
        F.ifThen (Exp.andAlso (Exp.eq (i mod 2, parity), Exp.gt (left, right)), swap)
    in
      F.whileAny (Exp.gt (left, right), F.seq [phase 0, phase 1])
    end)

fun show x = print (String.concatWith " " (map Int.toString (F.toList x)) ^ "\n")

val numbers = F.compute 24 (fn i => (i * i * 37 + i * 11 + 50) mod 97)
val () = (show numbers; sort numbers; show numbers)
