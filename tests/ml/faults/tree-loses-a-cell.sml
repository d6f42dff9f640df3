(* paraml: --cells 20 *)
(* Cell 2 passes on the arrivals and answers of others. All of them learn of its death. *)
val barrier = Sync.barrier 20
fun die () = ignore (OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 2))))
fun party cell () =
  let
    fun loop round : int =
      (if round = 5 andalso cell = 7 then die () else (); Sync.meet (barrier, cell, ()); loop (round + 1))
  in
    loop 0 handle Process.Lost dead => dead
  end
val parties = List.tabulate (20, fn cell => Process.on cell Process.spawn (party cell))
fun knows process = case Process.outcome process of Process.Returned 2 => true | _ => false
val () = print (Int.toString (length (List.filter knows parties)) ^ "\n")
(* expect: 19 *)
(* stderr: cell 2 died *)
