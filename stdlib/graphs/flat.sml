(* Loops, buffers and tables for data that is held in flat arrays. *)
signature INTERNAL_FLAT =
sig
  (* These visit first .. stop - 1, in order. *)
  val for : int * int -> (int -> unit) -> unit
  val fold : int * int -> (int * 'a -> 'a) -> 'a -> 'a
  val sum : int * int -> (int -> real) -> real
  val all : int * int -> (int -> bool) -> bool

  (* `appRuns (first, stop, most)` visits that range in ranges of at most that length. *)
  val appRuns : int * int * int -> (int * int -> unit) -> unit

  (* The last index below the limit that passes the test, by bisection. 0 is taken to pass, and none
     passes after one that fails. *)
  val last : int -> (int -> bool) -> int

  (* The indices below the limit that pass the test. *)
  val select : int -> (int -> bool) -> int vector

  (* `setOf (limit, members)` tells whether a number below the limit is among the members. *)
  val setOf : int * int vector -> int -> bool

  (* `pick (items, width) indices` joins those runs of `width` items. *)
  val pick : 'a vector * int -> int vector -> 'a vector

  (* Adds to an element. *)
  val add : real array * int * real -> unit

  (* Gives an element, and then counts it up. *)
  val next : int array * int -> int

  (* An array that is not used again, as a vector. It saves a copy. *)
  val freeze : 'a array -> 'a vector

  (* A sequence that grows at its end. *)
  type 'a buffer
  val buffer : unit -> 'a buffer
  val push : 'a buffer * 'a -> unit
  val count : 'a buffer -> int
  val contents : 'a buffer -> 'a vector
  val mapContents : (int * int -> int) -> int buffer -> int vector

  (* Row i is the items from starts[i] up to starts[i + 1]. `rows (count, each)` calls `each` twice,
     which must report the same pairs of row and item both times. A row keeps their order. *)
  type rows = {starts : int vector, items : int vector}
  val rows : int * ((int * int -> unit) -> unit) -> rows
  val span : int vector * int -> int * int
  val appRow : rows * int -> (int -> unit) -> unit
  val row : rows * int -> int vector

  (* Where rows of these lengths start, and then where the last one stops. *)
  val starts : int vector -> int vector

  (* The indices of the vector, in the rows that its items name. *)
  val classes : int * int vector -> rows

  (* Spreads the bits of a number over a word. *)
  val hash : int -> word
end

structure InternalFlat :> INTERNAL_FLAT =
struct
  fun fold (first : int, stop : int) (step : int * 'a -> 'a) (initial : 'a) : 'a =
    let fun loop (i, value) = if i < stop then loop (i + 1, step (i, value)) else value
    in loop (first, initial) end

  fun for (first : int, stop : int) (visit : int -> unit) : unit =
    let fun loop i = if i < stop then (visit i; loop (i + 1)) else ()
    in loop first end

  fun sum (range : int * int) (term : int -> real) : real =
    fold range (fn (i, total) => total + term i) 0.0

  fun all (first : int, stop : int) (test : int -> bool) : bool =
    let fun loop i = i >= stop orelse (test i andalso loop (i + 1))
    in loop first end

  fun appRuns (first : int, stop : int, most : int) (visit : int * int -> unit) : unit =
    if first >= stop then ()
    else (visit (first, Int.min (stop, first + most)); appRuns (first + most, stop, most) visit)

  fun last (limit : int) (test : int -> bool) : int =
    let
      fun search (passes, fails) =
        if fails - passes <= 1 then passes
        else
          let val middle = (passes + fails) div 2
          in if test middle then search (middle, fails) else search (passes, middle) end
    in
      search (0, limit)
    end

  fun add (items : real array, i : int, x : real) : unit =
    Array.update (items, i, Array.sub (items, i) + x)

  fun next (counts : int array, i : int) : int =
    let val count = Array.sub (counts, i)
    in Array.update (counts, i, count + 1); count end

  fun freeze (items : 'a array) : 'a vector =
    if Array.length items = 0 then #[] else (_prim "Freeze" : 'a array -> 'a vector) items

  fun setOf (limit : int, members : int vector) : int -> bool =
    let
      val marks = Word8Array.array (limit, 0w0)
      val () = Vector.app (fn member => Word8Array.update (marks, member, 0w1)) members
      val marks = Word8Array.vector marks
    in
      fn i => Word8Vector.sub (marks, i) <> 0w0
    end

  fun pick (items : 'a vector, width : int) (indices : int vector) : 'a vector =
    if Vector.length indices = 0 then #[]
    else
      let
        val picked = Array.array (width * Vector.length indices, Vector.sub (items, 0))
        fun copy (i, index) =
          for (0, width) (fn k =>
            Array.update (picked, i * width + k, Vector.sub (items, index * width + k)))
      in
        Vector.appi copy indices;
        freeze picked
      end

  (* Full chunks stay where they are, so an item is copied only once, at the end. *)
  type 'a buffer = {full : 'a vector list ref, inFull : int ref, chunk : 'a array ref,
                    used : int ref}

  val largestChunk = 65536

  fun buffer () : 'a buffer =
    {full = ref [], inFull = ref 0, chunk = ref (Array.fromList []), used = ref 0}

  fun count ({inFull, used, ...} : 'a buffer) : int = !inFull + !used

  fun beginChunk ({full, inFull, chunk, used} : 'a buffer, item : 'a) =
    (full := freeze (!chunk) :: !full;
     inFull := !inFull + !used;
     chunk := Array.array (Int.min (!inFull + 16, largestChunk), item);
     used := 1)

  fun push (buffer as {chunk, used, ...} : 'a buffer, item : 'a) : unit =
    if !used < Array.length (!chunk) then (Array.update (!chunk, !used, item); used := !used + 1)
    else beginChunk (buffer, item)

  fun contents ({full, chunk, used, ...} : 'a buffer) : 'a vector =
    Vector.concat (rev (ArraySlice.vector (ArraySlice.slice (!chunk, 0, SOME (!used))) :: !full))

  fun mapContents (convert : int * int -> int) (buffer as {full, chunk, used, ...} : int buffer) =
    let
      val result = Array.array (count buffer, 0)
      fun store (item, i) = (Array.update (result, i, convert (i, item)); i + 1)
      val inFull = foldr (fn (items, i) => Vector.foldl store i items) 0 (!full)
    in
      ignore (ArraySlice.foldl store inFull (ArraySlice.slice (!chunk, 0, SOME (!used))));
      freeze result
    end

  fun select (limit : int) (test : int -> bool) : int vector =
    let val chosen = buffer ()
    in for (0, limit) (fn i => if test i then push (chosen, i) else ()); contents chosen end

  type rows = {starts : int vector, items : int vector}

  fun rows (count : int, each : (int * int -> unit) -> unit) : rows =
    let
      val places = Array.array (count + 1, 0)
      val () = each (fn (row, _) => ignore (next (places, row)))
      fun accumulate (row, start) =
        start + Array.sub (places, row) before Array.update (places, row, start)
      val items = Array.array (fold (0, count + 1) accumulate 0, 0)
      val starts = Array.vector places
    in
      each (fn (row, item) => Array.update (items, next (places, row), item));
      {starts = starts, items = freeze items}
    end

  fun span (starts : int vector, row : int) : int * int =
    (Vector.sub (starts, row), Vector.sub (starts, row + 1))

  fun appRow ({starts, items} : rows, row : int) (visit : int -> unit) : unit =
    for (span (starts, row)) (fn i => visit (Vector.sub (items, i)))

  fun row ({starts, items} : rows, row : int) : int vector =
    let val (first, stop) = span (starts, row)
    in VectorSlice.vector (VectorSlice.slice (items, first, SOME (stop - first))) end

  fun starts (lengths : int vector) : int vector =
    Vector.fromList (rev (Vector.foldl (fn (length, sums) => hd sums + length :: sums) [0] lengths))

  fun classes (count : int, classOf : int vector) : rows =
    rows (count, fn report => Vector.appi (fn (i, class) => report (class, i)) classOf)

  fun hash (n : int) : word =
    let fun stir w = Word.xorb (w, Word.>> (w, 0w31))
    in stir (stir (Word.fromInt n * 0wx4F1BBCDCBFA53E0B + 0w1) * 0wx2545F4914F6CDD1D) end
end
