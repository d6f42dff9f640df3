(* Strings are cut and compared eight bytes at a time: every start and length agrees with bytes. *)
val text = CharVector.tabulate (67, fn i => chr (255 - 3 * i))
fun changed (part, at) = CharVector.mapi (fn (i, c) => if i = at then #"\000" else c) part

fun agrees (start, count) =
  let
    val wanted = CharVector.tabulate (count, fn i => String.sub (text, start + i))
    val rest = Substring.extract (text, start, NONE)
  in
    substring (text, start, count) = wanted
    andalso Substring.string (Substring.substring (text, start, count)) = wanted
    andalso Substring.isPrefix wanted rest
    andalso not (List.exists (fn at => Substring.isPrefix (changed (wanted, at)) rest)
                             (if count = 0 then [] else [0, count div 2, count - 1]))
  end

val ranges =
  List.concat (List.tabulate (68, fn start => List.tabulate (68 - start, fn n => (start, n))))
val () = print (Int.toString (length (List.filter agrees ranges)) ^ "\n")
(* expect: 2346 *)
