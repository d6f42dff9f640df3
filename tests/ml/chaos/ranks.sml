(* paraml: --simulate 4 --faults 6 *)
(* Whenever cells die, a group gives the right answer or raises Lost, and no rank sees a failure. *)
val numbers : int Ranks.topic = Ranks.topic ()
fun body rank =
  let val over = (rank, numbers)
      val total = Ranks.allReduce over op+ (Ranks.scan over op+ (Ranks.id rank))
  in Ranks.gather over 0 total end
  handle failure => (print (exnMessage failure ^ "\n"); NONE)
fun attempt () =
  foldl op+ 0 (valOf (hd (Ranks.run 6 body)))
  handle Process.Lost _ => (OS.Process.sleep (Time.fromMilliseconds 1); attempt ())
val answers = List.tabulate (20, fn _ => attempt ())
val () = print (Bool.toString (List.all (fn n => n = 210) answers) ^ "\n")
(* expect: true *)
