(* Cholesky's factorisation of a small sparse matrix, which is symmetric and has a norm of about 1.
   Rows are put in reverse breadth-first order, and held from their first entry to the diagonal. *)
signature INTERNAL_SKYLINE =
sig
  type t

  (* The matrix is not positive definite, as far as rounding can tell. This row takes part in a
     vector that shows so. *)
  exception Singular of int

  (* `entries` is called twice, and reports (row, column, value) for one of each mirrored pair. *)
  val factor : {size : int, entries : (int * int * real -> unit) -> unit} -> t

  (* Replaces a right-hand side by its solution. *)
  val solve : t * real array -> unit
end

structure InternalSkyline :> INTERNAL_SKYLINE =
struct
  structure Flat = InternalFlat
  structure Dense = InternalDense

  (* Row i of the factor ends at ends[i], with the reciprocal of its diagonal. *)
  type t = {order : int vector, ends : int vector, values : real array, work : real array}

  exception Singular of int

  (* Rounding moves an eigenvalue of 0 by less than this. *)
  val leastEigenvalue = 1E~15

  (* Each connected part is searched twice, the second time from where the first search ended. *)
  fun ordering graph =
    let
      val size = Partition.vertices graph
      val (order, visits) = (Array.array (size, 0), Array.array (size, 0))
      fun search (visit, root, first) =
        let
          fun enqueue ((vertex, _), stop) =
            if Array.sub (visits, vertex) = visit then stop
            else
              (Array.update (visits, vertex, visit); Array.update (order, stop, vertex); stop + 1)
          fun drain (next, stop) =
            if next = stop then stop
            else
              drain (next + 1,
                     foldl enqueue stop (Partition.neighbours (graph, Array.sub (order, next))))
        in
          drain (first, enqueue ((root, 0), first))
        end
      fun cover (vertex, first) =
        if Array.sub (visits, vertex) > 0 then first
        else search (2, Array.sub (order, search (1, vertex, first) - 1), first)
    in
      ignore (Flat.fold (0, size) cover 0);
      Vector.tabulate (size, fn i => Array.sub (order, size - 1 - i))
    end

  (* How many entries a row has before its diagonal. *)
  fun reach (ends, i) = if i = 0 then 0 else Vector.sub (ends, i) - Vector.sub (ends, i - 1) - 1

  fun solve ({order, ends, values, work} : t, vector : real array) : unit =
    let
      fun forward (i, row) =
        let
          val (last, count) = (Vector.sub (ends, i), reach (ends, i))
          val known = Dense.dot (values, last - count, work, i - count, count)
        in
          Array.update (work, i, (Array.sub (vector, row) - known) * Array.sub (values, last))
        end
      fun backward (i, row, ()) =
        let
          val (last, count) = (Vector.sub (ends, i), reach (ends, i))
          val x = Array.sub (work, i) * Array.sub (values, last)
        in
          Array.update (vector, row, x);
          Dense.addScaled (~x, values, last - count, work, i - count, count)
        end
    in
      Vector.appi forward order;
      Vector.foldri backward () order
    end

  fun eliminate ({order, ends, values, ...} : t) i =
    let
      val (last, count) = (Vector.sub (ends, i), reach (ends, i))
      fun remainder j =
        let
          val place = last - (i - j)
          val shared = Int.min (count - (i - j), reach (ends, j))
        in
          Array.sub (values, place)
          - Dense.dot (values, place - shared, values, Vector.sub (ends, j) - shared, shared)
        end
      val () = Flat.for (i - count, i) (fn j =>
        Array.update (values, last - (i - j),
                      remainder j * Array.sub (values, Vector.sub (ends, j))))
      val pivot = remainder i
    in
      if pivot > 0.0 then Array.update (values, last, 1.0 / Math.sqrt pivot)
      else raise Singular (Vector.sub (order, i))
    end

  (* A pivot that should be 0 may come out positive and even sizeable. Inverse iteration tells. *)
  fun checkDefinite (factor as {work, ...} : t) =
    let
      val size = Array.length work
      val vector = Array.tabulate (size, fn i => real (Word.toInt (Flat.hash i mod 0w1000) + 1))
      fun step () =
        let val norm = (solve (factor, vector); Math.sqrt (Dense.dot (vector, 0, vector, 0, size)))
        in Array.modify (fn x => x / norm) vector; 1.0 / norm end
      fun larger (i, x, best) = if abs x > abs (Array.sub (vector, best)) then i else best
    in
      if (ignore (step ()); step ()) > leastEigenvalue then ()
      else raise Singular (Array.foldli larger 0 vector)
    end

  fun factor {size : int, entries : (int * int * real -> unit) -> unit} : t =
    let
      fun edges report = entries (fn (row, column, _) => report (row, column, 1))
      val graph = Partition.graph {vertices = size, edges = edges}
      val order = ordering graph
      val places = Array.array (size, 0)
      val () = Vector.appi (fn (i, row) => Array.update (places, row, i)) order
      val last = ref ~1
      fun endOf (i, row) =
        let fun earliest ((other, _), first) = Int.min (first, Array.sub (places, other))
        in last := !last + 1 + i - foldl earliest i (Partition.neighbours (graph, row)); !last end
      val ends = Vector.mapi endOf order
      val values = Array.array (!last + 1, 0.0)
      fun enter (row, column, value) =
        let val (i, j) = (Array.sub (places, row), Array.sub (places, column))
        in Flat.add (values, Vector.sub (ends, Int.max (i, j)) - abs (i - j), value) end
      val factor = {order = order, ends = ends, values = values, work = Array.array (size, 0.0)}
    in
      entries enter;
      Flat.for (0, size) (eliminate factor);
      checkDefinite factor;
      factor
    end
end
