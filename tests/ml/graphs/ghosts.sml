(* paraml: --cells 2 *)
fun show items = String.concatWith " " (map Int.toString (Vector.foldr op :: [] items))

(* Reading goes one way, rank 2 owns nothing, and rank 3 reads nothing. *)
val owners = #[1, 0, 1, 0, 3, 1]
val reads = [(1, 5), (3, 0), (1, 4), (3, 5), (0, 3), (2, 0)]
val plans = Ghosts.plans {parts = 4, owners = owners, reads = fn report => app report reads}

val topic = Ranks.topic ()
fun body rank plan =
  let
    fun initial i =
      if i div 2 >= Ghosts.owned plan then ~1
      else 10 * Vector.sub (Ghosts.items plan, i div 2) + i mod 2
    val values = Array.tabulate (2 * Vector.length (Ghosts.items plan), initial)
  in
    Ghosts.update (rank, topic) plan values;
    "[" ^ show (Ghosts.items plan) ^ "] [" ^ show (Array.vector values) ^ "]\n"
  end
val () = app print (Ranks.map body plans)
(* expect: [1 3 0 4 5] [10 11 30 31 0 1 40 41 50 51] *)
(* expect: [0 2 5 3] [0 1 20 21 50 51 30 31] *)
(* expect: [] [] *)
(* expect: [4] [40 41] *)

val slots = Vector.tabulate (6, fn item => getOpt (Ghosts.slot (hd plans, item), ~1))
val () = print (show slots ^ "\n")
(* expect: 2 0 ~1 1 3 4 *)

fun misfit rank plan = Ghosts.update (rank, topic) plan (Array.array (7, 0))
val () = ignore (Ranks.map misfit plans) handle Size => print "Size\n"
(* expect: Size *)

val () = ignore (Ghosts.plans {parts = 3, owners = owners, reads = ignore})
         handle Subscript => print "Subscript\n"
(* expect: Subscript *)
