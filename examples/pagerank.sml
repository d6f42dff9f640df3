(* PageRank of a GML file, as NetworkX, igraph or Gephi write one. Prints the ten best nodes.
   paraml run examples/pagerank.sml [FILE.gml] *)
structure C = Cellular

val damping = 0.85

(* Pages with no links pass nothing on. Spreading their rank over all pages would only scale the
   result, which is scaled at the end anyway. *)
type page = {rank : real, links : int, settled : bool}
fun part ({rank, links, ...} : page) = if links = 0 then 0.0 else rank / real links

val (votes, vote) = (C.realSum "votes", C.output ("vote", C.Real))

fun step (self, {rank, links, ...} : page) =
  let
    val next = 1.0 - damping + damping * C.read (self, votes)
    val page = {rank = next, links = links, settled = abs (next - rank) < 1E~10 * next}
  in
    C.write (self, vote, part page);
    page
  end

val page = C.nodeType {name = "page", ports = [C.reads votes, C.writes (vote, part)], step = step}
val network = C.network ()

fun load path =
  C.Gml.loadPlain (network, path,
                   {nodeType = page, output = vote, input = votes,
                    state = fn node =>
                      {rank = 1.0, links = length (C.Gml.outgoing node), settled = false}})

val sample = "graph [ directed 1\n\
  \  node [ id 0 label \"home\" ] node [ id 1 label \"news\" ] node [ id 2 label \"shop\" ]\n\
  \  node [ id 3 label \"terms\" ] node [ id 4 label \"blog\" ]\n\
  \  edge [ source 0 target 1 ] edge [ source 0 target 2 ] edge [ source 1 target 0 ]\n\
  \  edge [ source 2 target 0 ] edge [ source 2 target 3 ] edge [ source 4 target 1 ] ]\n"

fun loadSample () =
  let val path = OS.FileSys.tmpName ()
      val file = TextIO.openOut path
  in TextIO.output (file, sample); TextIO.closeOut file; load path before OS.FileSys.remove path end

fun stop why = (TextIO.output (TextIO.stdErr, why ^ "\n"); OS.Process.exit OS.Process.failure)

val pages =
  (case CommandLine.arguments () of
     [] => loadSample ()
   | [path] => load path
   | _ => stop "usage: pagerank.sml [FILE.gml]")
  handle C.Refused why => stop why

val machine = C.start network
val () = if isSome (C.runUntil (machine, [C.all (page, #settled)], 1000)) then ()
         else stop "the ranks did not settle"

val ranks = Vector.map #rank (C.states (machine, pages))
val total = Vector.foldl op + 0.0 ranks

fun insert (entry, []) = [entry]
  | insert (entry as (_, rank : real), best :: rest) =
      if rank > #2 best then entry :: best :: rest else best :: insert (entry, rest)
fun keepBest (i, rank, best) = List.take (insert ((i, rank), best), Int.min (10, length best + 1))

fun show (i, rank) =
  print (Real.fmt (StringCvt.FIX (SOME 6)) (rank / total) ^ " " ^ C.label (C.node (pages, i))
         ^ "\n")
val () = app show (Vector.foldli keepBest [] ranks)
