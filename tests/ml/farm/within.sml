(* paraml: --cells 2 *)
(* A task that passes its limit is stopped, with all that it started; the others are unaffected. *)
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)
fun asleep () : int = (OS.Process.sleep (Time.fromSeconds 1000); asleep ())
fun spinning () : int = spinning ()
val (brief, ample) = (Time.fromMilliseconds 20, Time.fromSeconds 50)

val () = say (Farm.map (Farm.within brief (fn stuck => stuck ())) [asleep, spinning, spinning]
              = [NONE, NONE, NONE])
(* expect: true *)
val () = say (Farm.map (Farm.within ample ~) (upto 500) = map (SOME o ~) (upto 500))
(* expect: true *)

(* Outside a farm, by turns, and after the end of the scope in which one was last used. *)
val (stop, negate) = (Farm.within brief asleep, Farm.within ample Int.~)
val () = say (Process.scope (fn () => negate 1) = SOME ~1 andalso negate 2 = SOME ~2
              andalso stop () = NONE andalso negate 3 = SOME ~3)
(* expect: true *)

(* Tasks are kept apart, and set-up is kept. *)
val counter = ref 0
val calls = Farm.perWorker (fn () => ref 0)
fun next cell = (cell := !cell + 1; !cell)
val counts = Farm.within ample (fn () => (next counter, next (calls ())))
val () = say (map counts [(), ()] = [SOME (1, 1), SOME (1, 2)])
(* expect: true *)

val () = ignore (Farm.map (Farm.within ample (fn n => 1 div n)) [1, 0]) handle Div => say true
(* expect: true *)
val () = ignore (Farm.within ample TextIO.openIn "/dev/null")
         handle Marshal.Unsendable _ => say true
(* expect: true *)

val children = Channel.new ()
fun parent () = (Channel.send (children, Process.spawn asleep); asleep ())
fun child () =
  case (Farm.within brief parent (), Channel.poll children) of
    (_, SOME process) => process
  | _ => child ()
val () = say (case Process.outcome (child ()) of Process.Stopped => true | _ => false)
(* expect: true *)
