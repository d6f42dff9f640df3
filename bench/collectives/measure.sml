(* Prints an operation's name, its nanoseconds for one element in the best of some batches, and its
   answer. *)
fun measure {size, batches, turns} (name, operation : unit -> unit -> real) =
  let
    fun repeat 1 = operation ()
      | repeat left = (ignore (operation ()); repeat (left - 1))
    fun batch _ =
      let val timer = Timer.startRealTimer ()
          val answer = repeat turns
      in (Time.toReal (Timer.checkRealTimer timer), answer ())
      end
    val results = List.tabulate (batches, batch)
    val best = foldl Real.min Real.posInf (map #1 results)
    fun fixed digits = Real.fmt (StringCvt.FIX (SOME digits))
  in
    print (concat [name, " ", fixed 4 (best * 1E9 / real turns / real size), " ",
                   fixed 0 (#2 (hd results)), "\n"])
  end

fun noise (i : int Exp.t) = (i * i + 12345 * i) mod 1000003
