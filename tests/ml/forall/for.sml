(* paraml: --cells 2 *)
(* `for` means the same with so many processes that it is unrolled. *)
structure F = Forall

val n = 32768
fun each statement =
  let val a = F.array (n, 0)
  in
    F.sync (0, n - 1) (fn i => statement (fn k => F.assign (a, i, F.at (a, i) * 10 + k)));
    print (Int.toString (F.sum a div n) ^ "\n")
  end

val () = each (fn add => F.for (1, 4) add)
(* expect: 1234 *)
val () = each (fn add => F.for (1, 3) (fn k => F.for (k + 1, 3) add))
(* expect: 233 *)
val () = each (fn add => F.for (1, 4) (fn k => F.seq [F.ifThen (Exp.eq (k, 3), F.break), add k]))
(* expect: 12 *)
val () = each (fn add => F.for (1, 4) (fn k => F.seq [F.ifThen (Exp.eq (k, 3), F.continue), add k]))
(* expect: 124 *)
