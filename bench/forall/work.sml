(* work.sml NAME N TIMES: prints the nanoseconds for each element, and a checksum of the result. *)
structure F = Forall

val (name, n, times) =
  case CommandLine.arguments () of
    [name, n, times] => (name, valOf (Int.fromString n), valOf (Int.fromString times))
  | _ => raise Fail "usage: work.sml NAME N TIMES"

fun random i : int Exp.t =
  let val mixed = (i * 48271 + 11) mod 2147483647 in mixed * mixed mod 2147483647 end

val ints = F.compute n (fn i => random i mod 100)
val reals = F.compute n (fn i => Exp.toReal (F.at (ints, i)))
val places = F.compute n (fn i => random i mod Exp.int n)
val flags = F.compute n (fn i => Exp.eq (random i mod 7, 0))
val (intResults, realResults) = (F.array (n, 0), F.array (n, 0.0))

fun flag i = F.at (flags, i)

fun work () =
  case name of
    "scan-int" => F.scanInto intResults F.Sum (F.elements ints)
  | "scan-real" => F.scanInto realResults F.Sum (F.elements reals)
  | "scan-masked" => F.scanInto intResults F.Sum (F.masked (F.elements ints, flag))
  | "scan-segments" => F.scanInto intResults F.Sum (F.segmented (F.elements ints, flag))
  | "gather" => F.fill realResults (fn i => F.at (reals, F.at (places, i)))
  | _ => raise Fail ("no work is called " ^ name)

fun repeat 0 = ()
  | repeat left = (work (); repeat (left - 1))

val () = work ()
val timer = Timer.startRealTimer ()
val () = repeat times
val each = Time.toReal (Timer.checkRealTimer timer) * 1E9 / real (times * n)

val check =
  F.reduce F.Sum (F.over (0, n - 1) (fn i =>
    (F.at (intResults, i) + Exp.toInt (F.at (realResults, i))) mod 1000))

val () = print (Real.fmt (StringCvt.FIX (SOME 4)) each ^ " " ^ Int.toString check ^ "\n")
