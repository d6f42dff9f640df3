(* The shortest tour of some random cities, by branch and bound: salesman.sml [CITIES].
   A short tour that one cell finds lets all the others drop most of what they had left to try. *)
fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: salesman.sml [CITIES], from 2 to 99\n");
   OS.Process.exit OS.Process.failure)

val count =
  case CommandLine.arguments () of
    [] => 12
  | [text] => if size text <= 2 andalso CharVector.all Char.isDigit text
              then getOpt (Int.fromString text, 0) else usage ()
  | _ => usage ()
val () = if count < 2 then usage () else ()

val random = Random.rand (3, 4)
fun coordinate () = Random.randRange (0, 999) random
val cities = Vector.tabulate (count, fn _ => (coordinate (), coordinate ()))

val distances =
  let fun between ((x, y), (a, b)) =
        round (Math.sqrt (real ((x - a) * (x - a) + (y - b) * (y - b))))
  in Vector.map (fn from => Vector.map (fn to => between (from, to)) cities) cities end
fun distance (from, to) = Vector.sub (Vector.sub (distances, from), to)

(* A way from city 0, the latest city first. *)
type way = {visited : int list, unvisited : int list, length : int}

(* The nearest city is tried first, so that good tours are found early. *)
fun branch ({visited, unvisited, length} : way) =
  let
    val here = hd visited
    fun goTo city =
      {visited = city :: visited, unvisited = List.filter (fn other => other <> city) unvisited,
       length = length + distance (here, city)}
    fun isFarther (one, other) = distance (here, one) > distance (here, other)
  in
    map goTo (ListMergeSort.sort isFarther unvisited)
  end

fun tourLength ({visited, length, ...} : way) = length + distance (hd visited, 0)

(* The length of the shortest tree that joins the cities, by Prim's method. *)
fun treeLength (first, others) =
  let
    fun grow ([], total) = total
      | grow (outside as candidate :: _, total) =
          let
            fun nearer (one, other) = if #2 one < #2 other then one else other : int * int
            val (joined, gap) = foldl nearer candidate outside
            fun update (city, gap) =
              if city = joined then NONE else SOME (city, Int.min (gap, distance (joined, city)))
          in
            grow (List.mapPartial update outside, total + gap)
          end
  in
    grow (map (fn city => (city, distance (first, city))) others, 0)
  end

(* The rest of a tour goes to some unvisited city, joins them all, and comes home from one. *)
fun bound (way as {visited, unvisited, length} : way) =
  case unvisited of
    [] => tourLength way
  | first :: others =>
      let fun nearestTo city =
            foldl (fn (other, least) => Int.min (least, distance (city, other)))
                  (distance (city, first)) others
      in length + nearestTo (hd visited) + treeLength (first, others) + nearestTo 0 end

val start = {visited = [0], unvisited = List.tabulate (count - 1, fn n => n + 1), length = 0}
val ({visited, ...}, length) =
  valOf (Farm.best {branch = branch, value = SOME o tourLength, bound = bound, better = op <} start)

val () = print (concat ["the shortest tour of ", Int.toString count, " cities has the length ",
                        Int.toString length, ":\n",
                        String.concatWith " " (map Int.toString (rev (0 :: visited))), "\n"])
