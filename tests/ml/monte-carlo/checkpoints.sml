(* paraml: --cells 2 *)
structure M = MonteCarlo
fun say text = print (text ^ "\n")
fun read file =
  let val input = TextIO.openIn file in TextIO.inputAll input before TextIO.closeIn input end
fun write (file, text) =
  let val out = TextIO.openOut file in TextIO.output (out, text); TextIO.closeOut out end
fun saved file = M.checkpoint {file = file, label = "rate = 1"}
fun count n = M.samples {seed = 2, count = n}
fun within amount = M.until {seed = 2, within = M.Absolute amount, atMost = 100000}
fun bits ({mean, variance, min, max, samples, ...} : M.estimate) =
  (samples, map (Real.fmt StringCvt.EXACT) [mean, variance, min, max])

(* Whatever the file holds, the result is that of a run without it. *)
fun same plan = bits (M.mean (saved "a" plan) M.normal) = bits (M.mean plan M.normal)
val () = say (Bool.toString (List.all same [count 5, count 777, count 777, within 0.05, within 0.04,
                                            count 3001]))
val full = read "a"
val () = say (Bool.toString (List.all same [within 0.05, count 1024, count 999]
                             andalso read "a" = full))
fun histogram plan = #counts (M.histogram plan {low = ~1.0, high = 1.0, bins = 4} M.normal)
val () = say (Bool.toString (List.all (fn n => histogram (saved "h" (count n))
                                               = histogram (count n))
                                      [300, 501, 256]))
(* expect: true *)
(* expect: true *)
(* expect: true *)

(* What was done before an exception is kept. *)
val fatal = M.uniform (M.stream {seed = 2, index = 900})
fun faulty s = let val x = M.uniform s in if Real.== (x, fatal) then raise Div else x end
val () = ignore (M.mean (saved "f" (count 1000)) faulty) handle Div => ()
val () = say (Bool.toString (String.isSubstring "\n832 1 " (read "f") andalso
                             bits (M.mean (saved "f" (count 1000)) M.uniform)
                             = bits (M.mean (count 1000) M.uniform)))
(* expect: true *)

fun try action = (ignore (action ()); say "accepted")
                 handle M.BadCheckpoint why => say why
                      | IO.Io {name, ...} => say ("cannot write " ^ name)
val () = try (fn () => M.mean (saved "a" (M.samples {seed = 3, count = 10})) M.normal)
val () = try (fn () => M.mean (M.checkpoint {file = "a", label = "rate = 2"} (count 10)) M.normal)
val () = try (fn () => M.integrate (saved "a" (count 10)) [(0.0, 0.5)] (fn _ => 1.0))
val () = try (fn () => M.histogram (saved "h" (count 10)) {low = ~1.0, high = 1.0, bins = 5}
                                   M.normal)
(* expect: a is the checkpoint of another run: its seed is 2, not 3 *)
(* expect: a is the checkpoint of another run: its label is "rate = 1", not "rate = 2" *)
(* expect: a is the checkpoint of another run: its kind is "mean", not "integral over [0, 0.5]" *)
(* expect: h is the checkpoint of another run: its kind is "histogram of 4 bins in [~1, 1]", not "histogram of 5 bins in [~1, 1]" *)

(* Other functions: one that differs only in a tail, and one that differs only between the tails. *)
fun isRefused draw = (ignore (M.mean (saved "a" (count 5000)) draw); false)
                     handle M.BadCheckpoint why => String.isSubstring "gives other values" why
val () = say (Bool.toString (List.all isRefused
  [M.uniform, fn s => Real.min (M.normal s, 3.0),
   fn s => let val x = M.normal s in if abs x < 1.0 then x * 1.000001 else x end]))
(* expect: true *)

fun damaged text = (write ("d", text); try (fn () => M.mean (saved "d" (count 10)) M.normal);
                    if read "d" = text then () else say "overwritten")
val middle = size full div 2
val () = app damaged
  ["", "shopping list\n", substring (full, 0, middle), full ^ full,
   CharVector.mapi (fn (i, c) => if i = middle then #"?" else c) full,
   "paraml-monte-carlo 2" ^ String.extract (full, size "paraml-monte-carlo 1", NONE),
   "\239\187\191" ^ String.translate (fn #"\n" => " \r\n" | c => str c) full]
(* expect: d is damaged: it is empty *)
(* expect: d is damaged, or is no checkpoint *)
(* expect: d is damaged: it does not match its checksum *)
(* expect: d is damaged: it does not match its checksum *)
(* expect: d is damaged: it does not match its checksum *)
(* expect: d is of format "2", and this paraml reads only 1 *)
(* expect: accepted *)

val () = try (fn () => M.mean (saved "no/such/folder" (count 10)) (fn _ => raise Div))
val () = say (Bool.toString (read "a" = full))
(* expect: cannot write no/such/folder *)
(* expect: true *)
