(* paraml: --cells 36 *)
(* Enough cells for a tree, with parties that move, dawdle, and bring what cannot take the tree. *)
val parties = 45
datatype value = Numbers of int list | Thunk of unit -> int list
fun numbers (Numbers list) = list
  | numbers (Thunk give) = give ()
val point = Sync.new {parties = parties, combine = fn (a, b) => Numbers (numbers a @ numbers b)}

fun meet party round =
  let
    val own = [party + round]
    val value = if round mod 7 = 3 andalso party mod 5 = 0 then Thunk (fn () => own) else Numbers own
  in
    if round = 12 andalso party = 17 then OS.Process.sleep (Time.fromMilliseconds 20) else ();
    numbers (Sync.meet (point, party, value)) = List.tabulate (parties, fn each => each + round)
  end

fun run cellOf =
  let
    fun start party =
      Process.on (cellOf party) Process.spawn (fn () => List.all (meet party) (List.tabulate (20, fn n => n)))
  in
    print (Bool.toString (List.all (fn right => right) (Process.results (List.tabulate (parties, start)))) ^ "\n")
  end
val () = app run [fn party => party mod 36, fn party => 35 - 3 * party div 4, fn party => party mod 2]
(* expect: true *)
(* expect: true *)
(* expect: true *)
