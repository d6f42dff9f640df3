(* paraml: --cells 2 *)
structure M = MonteCarlo
fun check (name, passed) = print (name ^ (if passed then " ok\n" else " WRONG\n"))

(* Whether Pearson's statistic is within four of its deviations. tests/cli/monte-carlo.sh has the
   same test with enough samples for the tails. *)
fun fits (chances, draw) =
  let
    val (count, bins) = (20000, length chances)
    val {counts, below, above, ...} =
      M.histogram (M.samples {seed = 9, count = count})
                  {low = 0.0, high = real bins, bins = bins} draw
    fun term (chance, seen, sum) =
      if chance > 0.0
      then sum + Math.pow (real seen - chance * real count, 2.0) / (chance * real count)
      else if seen = 0 then sum else Real.posInf
    val statistic = ListPair.foldl term 0.0 (chances, Vector.foldr op:: [] counts)
  in
    below + above = 0 andalso statistic < real bins + 4.0 * Math.sqrt (2.0 * real bins)
  end
fun even n = List.tabulate (n, fn _ => 1.0 / real n)

val () = check ("between", fits (even 20, fn s => M.between (~7.0, 13.0) s + 7.0))
val () = check ("exponential", fits (even 20, fn s => 20.0 * Math.exp (~ (M.exponential s))))
val () = check ("normal", fits (even 20, fn s =>
           let val (x, y) = (M.normal s, M.normal s)
           in 20.0 * Math.exp (~0.5 * (x * x + y * y)) end))
val () = check ("die", fits (even 6, fn s => real (M.int (~2, 3) s + 2)))
(* expect: between ok *)
(* expect: exponential ok *)
(* expect: normal ok *)
(* expect: die ok *)

(* Without rejection, these two ranges would favour some numbers by a half or more. *)
val () = check ("three quarters of 2^32",
                fits (even 3, fn s => real (M.int (0, 0xBFFFFFFF) s mod 3)))
val third = 0x2000000000000000
val () = check ("three eighths of 2^64",
                fits (even 3, fn s => real (M.int (~2 * third, third - 1) s div third + 2)))
val () = check ("every int",
                fits (even 4, fn s =>
                        real (M.int (valOf Int.minInt, valOf Int.maxInt) s div third + 2)))
val () = check ("one int", fits ([1.0], real o M.int (0, 0)))
val () = check ("discrete", fits ([0.0, 0.5, 0.05, 0.0, 0.15, 0.3, 0.0],
                                  real o M.discrete [0.0, 10.0, 1.0, 0.0, 3.0, 6.0, 0.0]))
val () = check ("huge weights", fits (even 2, real o M.discrete [1E308, 1E308]))
(* expect: three quarters of 2^32 ok *)
(* expect: three eighths of 2^64 ok *)
(* expect: every int ok *)
(* expect: one int ok *)
(* expect: discrete ok *)
(* expect: huge weights ok *)

val stream = M.stream {seed = 1, index = 0}
fun refused draw = (ignore (draw ()); false) handle Domain => true
val () = check ("refusals", List.all refused
  ((fn () => M.int (1, 0) stream)
   :: map (fn weights => fn () => M.discrete weights stream)
          [[], [0.0], [1.0, ~1.0], [Real.posInf], [1.0, 0.0 / 0.0]]))
(* expect: refusals ok *)
