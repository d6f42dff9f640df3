(* paraml: --cells 2 *)
structure M = MonteCarlo
fun say text = print (text ^ "\n")
fun check (name, passed) = say (name ^ (if passed then " ok" else " WRONG"))
fun near tolerance (x, y) = abs (x - y) <= tolerance * abs y
fun plan count = M.samples {seed = 5, count = count}
fun covers (truth, estimate) =
  let val {low, high} = M.interval 0.9999 estimate in low <= truth andalso truth <= high end

(* Against two passes over the same samples. Sums of squares would lose every digit at 1E9. *)
fun agrees count =
  let
    val xs = M.tabulate {seed = 5, count = count} M.normal
    val mean = Vector.foldl op+ 0.0 xs / real count
    val variance =
      Vector.foldl (fn (x, sum) => sum + (x - mean) * (x - mean)) 0.0 xs / real (count - 1)
    val both = M.means (plan count) (fn s => let val x = M.normal s in [x, x + 1E9] end)
    val (plain, shifted) = (hd both, List.last both)
  in
    near 1E~11 (#mean plain, mean) andalso near 1E~12 (#variance plain, variance)
    andalso near 1E~6 (#variance shifted, variance) andalso #samples plain = count
    andalso Real.== (#min plain, Vector.foldl Real.min Real.posInf xs)
    andalso Real.== (#max plain, Vector.foldl Real.max Real.negInf xs)
    andalso Real.== (#variance plain, #variance (M.mean (plan count) M.normal))
  end
val () = check ("moments", List.all agrees [2, 3, 17, 256, 4999])
(* expect: moments ok *)

(* Quantiles of Student's t, from the incomplete beta function. *)
fun reach (confidence, freedom) =
  #high (M.interval confidence {mean = 0.0, variance = 1.0, error = 1.0, low = 0.0, high = 0.0,
                                min = 0.0, max = 0.0, samples = freedom + 1})
val () = check ("quantiles", List.all (fn (at, t) => near 1E~8 (reach at, t))
  [((0.95, 1), 12.70620474), ((0.95, 2), 4.30265273), ((0.95, 29), 2.045229642),
   ((0.999999, 10), 10.51648996), ((0.95, 200), 1.971896224), ((0.95, 201), 1.971836507),
   ((0.999999, 201), 5.047484992), ((0.999999, 5000), 4.897742072)])
(* expect: quantiles ok *)

val () = check ("integral", covers (13.5, M.integrate (plan 5000) [(0.0, 3.0), (1.0, 2.0)]
           (fn p => Vector.sub (p, 0) * Vector.sub (p, 0) * Vector.sub (p, 1))))
val {counts, below, above, ...} =
  M.histogram (plan 10) {low = 0.0, high = 2.0, bins = 2} (fn _ => 2.0)
val () = check ("edges", counts = Vector.fromList [0, 0] andalso below = 0 andalso above = 10)
(* expect: integral ok *)
(* expect: edges ok *)

fun until within = M.until {seed = 5, within = within, atMost = 20000}
val enough as {high, mean, samples, ...} = M.mean (until (M.Absolute 0.03)) M.normal
val () = check ("absolute", high - mean <= 0.03 andalso high - mean > 0.027
                            andalso Real.== (mean, #mean (M.mean (plan samples) M.normal)))
val {high, mean, ...} = M.mean (until (M.Relative 0.03)) (fn s => ~1000.0 * M.exponential s)
val () = check ("relative", high - mean <= ~0.03 * mean andalso high - mean > ~0.027 * mean)
(* expect: absolute ok *)
(* expect: relative ok *)

(* No variance so far is no proof of precision, but a constant comes to an end. *)
val () = (ignore (M.mean (until (M.Relative 0.1))
                         (fn s => if M.uniform s < 1E~9 then 1.0 else 0.0)))
         handle M.Imprecise [{samples, ...}] => say ("imprecise after " ^ Int.toString samples)
val () = say (M.toString (M.mean (until (M.Absolute 0.001)) (fn _ => 1.0)))
(* expect: imprecise after 20000 *)
(* expect: 1 +/- 0 *)

fun shown (mean, error) =
  say (M.toString {mean = mean, variance = 0.0, error = error / 1.96, low = 0.0, high = 0.0,
                   min = 0.0, max = 0.0, samples = 1000000})
val () = app shown [(3.14159, 0.0032), (~1234.56, 25.0), (1.2345E~9, 2.5E~11), (6.0221E23, 3.1E20)]
val () = say (M.toString (M.mean (plan 1) (fn _ => 2.0)))
(* expect: 3.1416 +/- 0.0032 *)
(* expect: ~1235 +/- 25 *)
(* expect: 1.235E~9 +/- 2.5E~11 *)
(* expect: 6.0221E23 +/- 3.1E20 *)
(* expect: 2 +/- inf *)

fun try action = (ignore (action ()); say "returned")
                 handle M.BadSample why => say (substring (why, 0, Int.min (size why, 16)))
                      | failure => say (exnName failure)
val seventh = M.uniform (M.stream {seed = 5, index = 7})
val () = try (fn () => M.mean (plan 100) (fn s => 1.0 / (M.uniform s - seventh)))
val () = try (fn () => M.mean (plan 100) (fn _ => raise Empty))
val () = try (fn () => M.means (plan 100) (fn s => List.tabulate (M.int (1, 2) s, real)))
val () = try (fn () => plan 0)
val () = try (fn () => until (M.Absolute 0.0))
val () = try (fn () => M.histogram (plan 1) {low = 1.0, high = 1.0, bins = 1} M.uniform)
val () = try (fn () => M.integrate (plan 1) [(0.0, Real.posInf)] (fn _ => 0.0))
(* expect: sample 7 is inf *)
(* expect: Empty *)
(* expect: Size *)
(* expect: Size *)
(* expect: Domain *)
(* expect: Domain *)
(* expect: Domain *)

val shared = Random.rand (1, 2)
val () = try (fn () => M.mean (plan 100) (fn _ => Random.randReal shared))
val () = try (fn () => M.mean (plan 9) (fn _ => if Random.randReal shared < 0.7 then 1.0 else 0.0))
(* expect: sample 0 differs *)
(* expect: sample 0 differs *)
