(* paraml: --cells 2 *)
(* What the function captured is copied once for each worker; what cannot travel is refused. *)
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)

val calls = ref 0
val counts = Farm.map (fn _ => (calls := !calls + 1; !calls)) (upto 5000)
val () = say (!calls = 0 andalso List.all (fn count => count = 1) counts)
(* expect: true *)

val table = Vector.tabulate (50000, fn i => i * 7919)
fun sent () = #sentBytes (Cell.traffic ())
val start = sent ()
val _ = Farm.map (fn i => Vector.sub (table, i)) (upto 2000)
val () = say (sent () - start < 3 * Marshal.size table)
(* expect: true *)

fun refused run = (ignore (run ()); say false) handle Marshal.Unsendable _ => say true
val file = TextIO.openIn "/dev/null"
exception Holding of TextIO.instream
val () = refused (fn () => Farm.map (fn _ => TextIO.inputAll file) [1])
(* expect: true *)
val () = refused (fn () => Farm.map TextIO.inputAll [file])
(* expect: true *)
val () = refused (fn () => Farm.map TextIO.openIn ["/dev/null"])
(* expect: true *)
val () = refused (fn () =>
  Farm.map (fn path => 1 + (raise Holding (TextIO.openIn path))) ["/dev/null"])
(* expect: true *)
val () = refused (fn () =>
  Farm.divide {split = fn _ => [], solve = TextIO.openIn, join = hd} "/dev/null")
(* expect: true *)
(* stderr: this changes only a copy of `calls` *)
