(* paraml: --cells 36 *)
(* Cell 4 passes on the arrivals and answers of others. All of them learn of its death. *)
val barrier = Sync.barrier 36
fun die () = ignore (OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 4))))
fun party cell () =
  let
    fun loop round : int =
      (if round = 5 andalso cell = 7 then die () else (); Sync.meet (barrier, cell, ()); loop (round + 1))
  in
    loop 0 handle Process.Lost dead => dead
  end
val parties = List.tabulate (36, fn cell => Process.on cell Process.spawn (party cell))
fun knows process = case Process.outcome process of Process.Returned 4 => true | _ => false
val () = print (Int.toString (length (List.filter knows parties)) ^ "\n")
(* expect: 35 *)
(* stderr: cell 4 died *)
