(* Prices two call options by simulation: option.sml [PATHS [european | asian]]. The European one
   has a formula, that of Black and Scholes, to check against. The Asian one, on the average price
   of 12 months, has none. *)
val (spot, strike, rate, volatility, years) = (100.0, 105.0, 0.05, 0.2, 1.0)
val discount = Math.exp (~rate * years)

fun payoff price = discount * Real.max (price - strike, 0.0)

(* The factor by which the price changes in the given time. *)
fun growth time =
  let val drift = (rate - volatility * volatility / 2.0) * time
      val spread = volatility * Math.sqrt time
  in fn stream => Math.exp (drift + spread * MonteCarlo.normal stream) end

val (wholeTerm, month) = (growth years, growth (years / 12.0))

fun european stream = payoff (spot * wholeTerm stream)

fun asian stream =
  let fun walk (0, _, sum) = sum / 12.0
        | walk (left, price, sum) =
            let val next = price * month stream in walk (left - 1, next, sum + next) end
  in payoff (walk (12, spot, 0.0)) end

(* The normal distribution function, by its series. *)
fun normalBelow x =
  let fun sum (odd, term) =
        if abs term < 1E~17 then 0.0 else term + sum (odd + 2.0, term * x * x / odd)
  in 0.5 + Math.exp (~0.5 * x * x) / Math.sqrt (2.0 * Math.pi) * sum (3.0, x) end

val blackScholes =
  let val spread = volatility * Math.sqrt years
      val d = (Math.ln (spot / strike) + rate * years) / spread + spread / 2.0
  in spot * normalBelow d - strike * discount * normalBelow (d - spread) end

fun price paths = MonteCarlo.mean (MonteCarlo.samples {seed = 1, count = paths})

fun showEuropean paths =
  let
    val simulated = price paths european
    val {low, high} = MonteCarlo.interval 0.999 simulated
    val agrees = low <= blackScholes andalso blackScholes <= high
  in
    print ("European call  " ^ MonteCarlo.toString simulated ^ "\n");
    print ("Black-Scholes  " ^ Real.fmt (StringCvt.FIX (SOME 4)) blackScholes
           ^ (if agrees then ", which agrees\n" else ", which differs\n"))
  end

fun showAsian paths = print ("Asian call     " ^ MonteCarlo.toString (price paths asian) ^ "\n")

val () =
  case map (fn text => (Int.fromString text, text)) (CommandLine.arguments ()) of
    [] => (showEuropean 20000; showAsian 20000)
  | [(SOME paths, _)] => (showEuropean paths; showAsian paths)
  | [(SOME paths, _), (_, "european")] => showEuropean paths
  | [(SOME paths, _), (_, "asian")] => showAsian paths
  | _ => (TextIO.output (TextIO.stdErr, "usage: option.sml [PATHS [european | asian]]\n");
          OS.Process.exit OS.Process.failure)
