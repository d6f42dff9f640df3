(* What each farm costs beyond its tasks: overhead.sml COUNT [NAME...] prints the nanoseconds for
   each of COUNT trivial tasks. *)
val (count, wanted) =
  case CommandLine.arguments () of
    digits :: names => (valOf (Int.fromString digits), names)
  | [] => raise Fail "usage: overhead.sml COUNT [NAME...]"

fun upto n = List.tabulate (n, fn i => i)
fun next n = n + 1
fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]

fun streamed run items =
  let val rest = ref items
  in
    run {next = fn () => case !rest of [] => NONE | first :: others => (rest := others; SOME first),
         emit = ignore : int -> unit}
  end

fun mapping task items = ignore (Farm.map task items)

(* Each gives a function of the items, so that making its data is not timed. *)
val works =
  [("map", fn () => mapping next),
   ("tabulate", fn () => fn _ => ignore (Farm.tabulate (count, next))),
   ("mapReduce", fn () => ignore o Farm.mapReduce {map = next, combine = op +, zero = 0}),
   ("find", fn () => ignore o Farm.find (Option.filter (fn n => n < 0))),
   ("unordered", fn () => fn items => Farm.unordered next {items = items, emit = ignore}),
   ("stream", fn () => streamed (Farm.stream next)),
   ("streamUnordered", fn () => streamed (Farm.streamUnordered next)),
   ("pipeline", fn () =>
      streamed (Farm.pipeline (Farm.andThen (Farm.parallel next, Farm.serial next)))),
   ("divide", fn () => fn _ =>
      ignore (Farm.divide {split = halves, solve = #1, join = foldl op + 0} (0, count))),
   ("best", fn () => fn _ =>
      ignore (Farm.best {branch = halves, value = SOME o ~ o #1, bound = fn _ => 1, better = op >}
                        (0, count))),
   ("perWorker", fn () =>
      let val one = Farm.perWorker (fn () => 1) in mapping (fn n => n + one ()) end),
   ("within", fn () => mapping (Farm.within (Time.fromSeconds 60) next)),
   ("scratch", fn () =>
      let val scratch = Array.array (16, 0) in mapping (fn n => Array.update (scratch, 0, n)) end),
   ("read-array", fn () =>
      let val array = RealArray.array (12500000, 0.0)
      in mapping (fn n => RealArray.sub (array, n)) end),
   ("write-array", fn () =>
      let val array = RealArray.array (12500000, 0.0)
      in mapping (fn n => RealArray.update (array, n, 1.0)) end),
   ("read-refs", fn () =>
      let val refs = Vector.tabulate (1000000, ref)
      in mapping (fn n => !(Vector.sub (refs, n mod 1000000))) end)]

fun seconds work =
  let val began = Time.now ()
  in work (); Time.toReal (Time.- (Time.now (), began)) end

val items = upto count
fun measure (name, prepare) =
  let
    val work = prepare ()
    val times = List.tabulate (3, fn _ => seconds (fn () => work items))
    val least = foldl Real.min Real.posInf times
  in
    print (name ^ " " ^ Real.fmt (StringCvt.FIX (SOME 0)) (1E9 * least / real count) ^ "\n")
  end
val () = app measure (List.filter (fn (name, _) =>
                        null wanted orelse List.exists (fn each => each = name) wanted) works)
