(* Sorts random reals on all cells: samplesort.sml [COUNT].

   A small sample shows where to cut the range of the keys so that the buckets come out even. One
   farm deals slices of the input into those buckets, and a second sorts each bucket. *)
fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: samplesort.sml [COUNT], from 1 to 999999999\n");
   OS.Process.exit OS.Process.failure)

val count =
  case CommandLine.arguments () of
    [] => 20000
  | [text] => if size text <= 9 andalso CharVector.all Char.isDigit text
              then getOpt (Int.fromString text, 0) else usage ()
  | _ => usage ()
val () = if count < 1 then usage () else ()

val bucketsPerCell = 16
val samplesPerBucket = 32

fun sorted (keys : real vector) : real vector =
  let val array = Array.tabulate (Vector.length keys, fn index => Vector.sub (keys, index))
  in ArrayQSort.sort Real.compare array; Array.vector array end

(* How many of the splitters, which are in order, are below the key. *)
fun bucketOf (splitters : real vector) key =
  let fun search (low, high) =
        if low = high then low
        else
          let val middle = (low + high) div 2
          in
            if Vector.sub (splitters, middle) < key then search (middle + 1, high)
            else search (low, middle)
          end
  in search (0, Vector.length splitters) end

fun deal splitters (keys : real vector) : real vector vector =
  let
    val buckets = Array.array (Vector.length splitters + 1, [])
    fun place key =
      let val bucket = bucketOf splitters key
      in Array.update (buckets, bucket, key :: Array.sub (buckets, bucket)) end
  in
    Vector.app place keys;
    Vector.map Vector.fromList (Array.vector buckets)
  end

fun sampleSort (keys : real vector) : real vector =
  let
    val length = Vector.length keys
    val buckets = 1 + Int.min (bucketsPerCell * Cell.count (), length div 1000)
    val samples = samplesPerBucket * buckets
    val sample =
      sorted (Vector.tabulate (samples, fn n => Vector.sub (keys, n * length div samples)))
    val splitters =
      Vector.tabulate (buckets - 1, fn n => Vector.sub (sample, (n + 1) * samplesPerBucket))

    fun edge n = n * length div buckets
    fun slice n =
      VectorSlice.vector (VectorSlice.slice (keys, edge n, SOME (edge (n + 1) - edge n)))
    val dealt = Farm.map (deal splitters) (List.tabulate (buckets, slice))
    fun bucket n = map (fn parts => Vector.sub (parts, n)) dealt
  in
    Vector.concat (Farm.map (sorted o Vector.concat) (List.tabulate (buckets, bucket)))
  end

(* The keys crowd towards 0, so buckets of equal width would be very uneven. *)
val random = Random.rand (1, 2)
val keys = Vector.tabulate (count, fn _ => let val x = Random.randReal random in x * x * x end)
val result = sampleSort keys

fun fingerprint keys = Vector.foldl (fn (key, sum) => sum + floor (1E9 * key)) 0 keys
fun isInOrder (index, key) = index = 0 orelse Vector.sub (result, index - 1) <= key
val () =
  if Vector.length result = count andalso fingerprint result = fingerprint keys andalso
     not (isSome (Vector.findi (not o isInOrder) result))
  then ()
  else raise Fail "these are not the keys in order"

fun quartile n = Real.fmt (StringCvt.FIX (SOME 6)) (Vector.sub (result, n * (count - 1) div 4))
val () = print (concat [Int.toString count, " keys in order, with the quartiles ",
                        String.concatWith ", " (map quartile [1, 2, 3]), "\n"])
