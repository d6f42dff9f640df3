(* PageRank's supersteps on a graph in which each node has 1 to 15 links, to any of the next REACH.
   graph.sml NODES REACH STEPS function|vector prints the seconds of the set-up and of a superstep,
   and a checksum. *)
structure C = Cellular

val timer = Timer.startRealTimer ()
fun now () = Time.toReal (Timer.checkRealTimer timer)
fun argument i = List.nth (CommandLine.arguments (), i)
fun number i = valOf (Int.fromString (argument i))
val (nodes, reach, steps) = (number 0, number 1, number 2)

fun scramble n =
  let val once = Word.fromInt (n + 1) * 0wx2545F4914F6CDD1D
  in Word.toInt (Word.>> (Word.xorb (once, Word.>> (once, 0w31)) * 0wx4F1BBCDCBFA53E0B, 0w31)) end
fun links node = 1 + scramble (16 * node) mod 15

fun edges channel =
  let
    fun from (node, link, count) =
      if link < count then
        (channel (node, (node + scramble (16 * node + link + 1) mod reach) mod nodes);
         from (node, link + 1, count))
      else if node + 1 < nodes then from (node + 1, 0, links (node + 1))
      else ()
  in
    from (0, 0, links 0)
  end

val (votes, vote) = (C.realSum "votes", C.output ("vote", C.Real))
val ports = [C.reads votes, C.writes (vote, fn (rank, share) => rank * share)]

fun byFunction (self, (_, share)) =
  let val rank = 0.15 + 0.85 * C.read (self, votes)
  in C.write (self, vote, rank * share); (rank, share) end

fun byVector (self, (_, share)) =
  let val rank = 0.15 + 0.85 * C.readExp (self, votes)
  in C.writeExp (self, vote, rank * share); (rank, share) end

val page =
  if argument 3 = "function" then C.nodeType {name = "page", ports = ports, step = byFunction}
  else C.vectorType {name = "page", state = C.two (C.one C.Real, C.one C.Real), ports = ports,
                     step = byVector}

val network = C.network ()
val pages = C.group (network, page, nodes, fn node => (1.0, 1.0 / real (links node)))
val () = C.connectAll ((pages, vote), (pages, votes)) edges
val machine = C.start network
val built = now ()
val () = C.run (machine, steps)
val ended = now ()

val checksum = C.total (machine, pages, fn (rank, _) => trunc (1000.0 * rank * rank))
fun fixed digits = Real.fmt (StringCvt.FIX (SOME digits))
val () = print (String.concatWith " " [fixed 4 built, fixed 6 ((ended - built) / real steps),
                                       Int.toString checksum] ^ "\n")
