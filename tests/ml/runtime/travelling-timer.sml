(* paraml: --cells 1 *)
(* A timer of processor time that has gone to a cell which has worked less is not negative. *)
fun spin timer =
  if Time.toMilliseconds (#usr (Timer.checkCPUTimer timer)) < 100 then spin timer else ()
val () = spin (Timer.totalCPUTimer ())

val timer = Timer.startCPUTimer ()
fun isSound {usr, sys} = Time.>= (usr, Time.zeroTime) andalso Time.>= (sys, Time.zeroTime)
val sound = Process.result (Process.spawn (fn () => isSound (Timer.checkCPUTimer timer)))
val () = print (Bool.toString sound ^ "\n")
(* expect: true *)
