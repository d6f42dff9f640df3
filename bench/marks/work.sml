(* Prints the milliseconds that one kind of work takes, to show what the debugger's marks cost. *)

fun fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

fun count (0, total) = total
  | count (n, total) = count (n - 1, total + n)

fun sieve limit =
  let
    val composite = Array.array (limit + 1, false)
    val (n, primes) = (ref 2, ref 0)
  in
    while !n <= limit do
      (if Array.sub (composite, !n) then ()
       else
         let val multiple = ref (2 * !n)
         in
           primes := !primes + 1;
           while !multiple <= limit do
             (Array.update (composite, !multiple, true); multiple := !multiple + !n)
         end;
       n := !n + 1);
    !primes
  end

datatype tree = Leaf | Node of tree * int * tree

fun insert (x, Leaf) = Node (Leaf, x, Leaf)
  | insert (x, tree as Node (left, y, right)) =
      if x < y then Node (insert (x, left), y, right)
      else if x > y then Node (left, y, insert (x, right))
      else tree

fun size Leaf = 0
  | size (Node (left, _, right)) = size left + 1 + size right

fun orbit (steps, x, y, speedX, speedY) : real =
  if steps = 0 then x
  else
    let
      val square = x * x + y * y
      val pull = ~0.001 / (square * Math.sqrt square)
      val speedX = speedX + pull * x
      val speedY = speedY + pull * y
    in
      orbit (steps - 1, x + 0.001 * speedX, y + 0.001 * speedY, speedX, speedY)
    end

exception Dead

fun queens size =
  let
    fun attacks (_, _, []) = false
      | attacks (column, distance, other :: rest) =
          abs (column - other) = distance orelse column = other
          orelse attacks (column, distance + 1, rest)
    fun place (row, column, placed) =
      if row = size then placed
      else if column = size then raise Dead
      else
        (if attacks (column, 1, placed) then raise Dead else place (row + 1, 0, column :: placed))
        handle Dead => place (row, column + 1, placed)
  in
    hd (place (0, 0, []))
  end

fun echo trips =
  let
    fun serve inbox home = (Channel.send (home, Channel.recv inbox + 1); serve inbox home)
    val home = Channel.new ()
    val there = Process.channels (Process.form Channel.new serve home)
    fun ask n = if n = trips then n else (Channel.send (there, n); ask (Channel.recv home))
  in
    ask 0
  end

fun spawn many =
  length (Process.results (List.tabulate (many, fn n => Process.spawn (fn () => fib (n mod 8)))))

fun work "calls" = fib 33
  | work "tail-calls" = count (20000000, 0)
  | work "loops" = sieve 1000000
  | work "trees" = size (foldl insert Leaf (List.tabulate (200000, fn n => n * 7919 mod 100003)))
  | work "reals" = round (orbit (3000000, 1.0, 0.0, 0.0, 1.0))
  | work "exceptions" = queens 18
  | work "messages" = echo 100000
  | work "processes" = spawn 100000
  | work other = raise Fail ("no work is called " ^ other)

val _ = spawn 2
val clock = Timer.startRealTimer ()
val _ = work (hd (CommandLine.arguments ()))
val () = print (Real.toString (1000.0 * Time.toReal (Timer.checkRealTimer clock)) ^ "\n")
