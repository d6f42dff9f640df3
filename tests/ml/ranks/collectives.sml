(* paraml: --cells 3 *)
(* Each collective against its sequential meaning, on both sides of the trees' radix. *)
val texts : string Ranks.topic = Ranks.topic ()
val pairs : (int * int) Ranks.topic = Ranks.topic ()

fun name i = Int.toString i ^ ","
fun names n = concat (List.tabulate (n, name))
fun bracket (a, b) = "(" ^ a ^ b ^ ")"

fun wrong rank =
  let
    val (i, n) = (Ranks.id rank, Ranks.count rank)
    val text = (rank, texts)
    val root = n * 2 div 3
    fun atRoot value = if i = root then SOME value else NONE
    val all = List.tabulate (n, name)
    val checks =
      [("broadcast", Ranks.broadcast text root (fn () => name i) = name root),
       ("scatter", Ranks.scatter text root (fn () => if i = root then all else []) = name i),
       ("gather", Ranks.gather text root (name i) = atRoot all),
       ("allGather", Ranks.allGather text (name i) = all),
       ("barrier", Ranks.barrier rank = ()),
       ("allToAll", Ranks.allToAll (rank, pairs) (List.tabulate (n, fn j => (i, j)))
                    = List.tabulate (n, fn j => (j, i))),
       ("reduce", Ranks.reduce text root op^ (name i) = atRoot (names n)),
       ("allReduce", Ranks.allReduce text op^ (name i) = names n),
       ("bracketing", atRoot (Ranks.allReduce text bracket (name i))
                      = Ranks.reduce text root bracket (name i)),
       ("scan", Ranks.scan text op^ (name i) = names (i + 1)),
       ("scanBefore", Ranks.scanBefore text op^ (name i)
                      = (if i = 0 then NONE else SOME (names i)))]
  in
    map #1 (List.filter (not o #2) checks)
  end

fun try n = print (concat (Int.toString n :: List.concat (Ranks.run n wrong)) ^ " ")
val () = (app try [1, 2, 3, 4, 5, 7, 11, 32, 35]; print "end\n")
(* expect: 1 2 3 4 5 7 11 32 35 end *)

val () = print (hd (Ranks.run 7 (fn rank =>
                      Ranks.allReduce (rank, texts) bracket (Int.toString (Ranks.id rank)))) ^ "\n")
(* expect: (((01)(23))((45)6)) *)
