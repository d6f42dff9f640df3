(* Choices between reals need no branch, and still treat a NaN as their tests do. *)
val nan = 0.0 / 0.0
val pairs = [(1.0, 2.0), (2.0, 1.0), (nan, 3.0), (3.0, nan), (4.0, 4.0)]
fun show f =
  print (String.concatWith " " (map (fn pair => Real.fmt (StringCvt.FIX (SOME 0)) (10.0 + f pair))
                                    pairs) ^ "\n")

val () = show Real.min
val () = show Real.max
val () = show (fn (a, b) => if a < b then a else b)
val () = show (fn (a, b) => if a > b then a else b)
val () = show (fn (a, b) => if a < b then 5.0 else 0.0)
val () = show (fn (a, b) => if a <= b then 0.0 else b)
val () = show (fn (a, _) => a / 0.25 + 3.0 / 1.5)
(* expect: 11 11 13 13 14 *)
(* expect: 12 12 13 13 14 *)
(* expect: 11 11 13 nan 14 *)
(* expect: 12 12 13 nan 14 *)
(* expect: 15 10 10 10 10 *)
(* expect: 10 11 13 nan 10 *)
(* expect: 16 20 nan 24 28 *)
