(* List ranking by pointer jumping: each node of a linked list learns how far it is from the end.
   In a round every node skips to its successor's successor, so log n rounds are enough.

     paraml run examples/list-ranking.sml [NODES] *)
structure F = Forall

val n =
  case map Int.fromString (CommandLine.arguments ()) of
    [] => 1000
  | [SOME nodes] => if nodes >= 1 then nodes else raise Fail "there must be a node"
  | _ => raise Fail "usage: list-ranking.sml [NODES]"

(* The list visits the nodes in a random order. The last is its own successor. *)
val order = Array.tabulate (n, fn i => i)
val generator = Random.rand (1, 2)

fun swapWithEarlier (i, node) =
  let val j = Random.randRange (0, i) generator
  in Array.update (order, i, Array.sub (order, j)); Array.update (order, j, node)
  end

val () = Array.appi swapWithEarlier order
val nodeAt = F.fromArray Exp.Int order
val next = F.array (n, 0)
val last = Exp.int (n - 1)

val () = F.sync (0, n - 1) (fn place =>
  F.assign (next, F.at (nodeAt, place), F.at (nodeAt, Exp.min (place + 1, last))))

val rank = F.compute n (fn i => Exp.toInt (Exp.ne (F.at (next, i), i)))

val () = F.sync (0, n - 1) (fn i =>
  let val successor = F.at (next, i)
  in
    F.whileDo (Exp.ne (F.at (next, successor), successor),
               F.seq [F.assign (rank, i, F.at (rank, i) + F.at (rank, successor)),
                      F.assign (next, i, F.at (next, successor))])
  end)

fun isRight place = Exp.eq (F.at (rank, F.at (nodeAt, place)), last - place)

val () = print ("The head is " ^ Int.toString (F.sub (rank, Array.sub (order, 0)))
                ^ " links from the end.\n")
val () = print (Int.toString (F.count (F.masked (F.elements rank, isRight))) ^ " of "
                ^ Int.toString n ^ " ranks are right.\n")
