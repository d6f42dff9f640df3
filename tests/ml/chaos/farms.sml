(* paraml: --simulate 4 --faults 25 *)
(* Whenever cells die, every farm gives the answer that it would have given. *)
exception At of int
fun upto n = List.tabulate (n, fn i => i)
val sum = foldl op+ 0
fun fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
fun task n = n + fib (if n mod 37 = 0 then 16 else n mod 9)

fun streamed run length =
  let
    val (read, results) = (ref 0, ref [])
    fun next () = if !read = length then NONE else SOME (!read) before read := !read + 1
  in
    run {next = next, emit = fn result => results := result :: !results};
    rev (!results)
  end

fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
fun summing () = let val total = ref 0 in fn n => (total := !total + n; !total) end
val sort = ListMergeSort.sort op >
val items = upto 300
val expected = map task items
val scratch = Farm.perWorker (fn () => ref 0)

fun unordered () =
  let val results = ref []
  in
    Farm.unordered task {items = items, emit = fn (_, result) => results := result :: !results};
    !results
  end

fun best () =
  Farm.best {branch = halves, value = fn (n, _) => SOME (task n mod 7), bound = fn _ => 6,
             better = op >} (0, 300)

val farms =
  [("map", fn () => Farm.map task items = expected),
   ("tabulate", fn () => Farm.tabulate (300, task) = Vector.fromList expected),
   ("mapReduce", fn () =>
      Farm.mapReduce {map = fn n => [task n], combine = op @, zero = []} items = expected),
   ("find", fn () => Farm.find (fn n => if task n > 1200 then SOME n else NONE) items = SOME 222),
   ("exception", fn () =>
      null (Farm.map (fn n => if task n > 1200 then raise At n else n) items)
      handle At n => n = 222),
   ("unordered", fn () => sort (unordered ()) = sort expected),
   ("divide", fn () =>
      Farm.divide {split = halves, solve = fn (n, _) => [task n], join = List.concat} (0, 300)
      = expected),
   ("best", fn () =>
      Option.map (#1 o #1) (best ()) = List.find (fn n => task n mod 7 = 6) items),
   ("stream", fn () => streamed (Farm.stream task) 300 = expected),
   ("streamUnordered", fn () => sort (streamed (Farm.streamUnordered task) 300) = sort expected),
   ("pipeline", fn () =>
      streamed (Farm.pipeline (Farm.andThen (Farm.parallel task, Farm.serial (summing ())))) 300
      = map (summing ()) expected),
   ("perWorker", fn () =>
      Farm.map (fn n => (scratch () := task n; !(scratch ()))) items = expected),
   ("within", fn () => Farm.map (Farm.within (Time.fromSeconds 9) task) items = map SOME expected),
   ("nested", fn () =>
      Farm.map (fn _ => Farm.divide {split = halves, join = sum,
                                     solve = fn (n, _) => sum (Farm.map task [n, n])} (0, 20))
               [1, 2, 3]
      = map (fn _ => 2 * sum (map task (upto 20))) [1, 2, 3])]

val () = app (fn (name, isRight) => if isRight () then () else print (name ^ " is wrong\n")) farms
val () = print (Int.toString (length farms) ^ " farms\n")
(* expect: 14 farms *)
