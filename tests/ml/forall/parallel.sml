(* paraml: --cells 3 *)
(* FORALL IN PARALLEL, and elements on other cells. *)
structure F = Forall
structure G = Forall2

fun say text = print (text ^ "\n")
fun check (name, holds) = if holds then () else say ("wrong: " ^ name)
fun upTo n = List.tabulate (n, fn i => i)
val layouts = [F.Spread, F.Cyclic, F.Local]

(* Long enough for several blocks of reads. Each body reads and writes far from its own cell. *)
val n = 5000
fun far i = i * 7919 mod n

fun crossing layout =
  let val (a, b) = (F.zeros Exp.Int (n, layout), F.zeros Exp.Real (n, F.Spread))
  in
    F.parallel (0, n - 1) (fn i => F.update (a, far i, i));
    F.parallelOn a (0, n - 1) (fn i => F.update (b, i, real (F.sub (a, far i))));
    check ("crossing", map trunc (F.toList b) = upTo n)
  end
val () = app crossing layouts

(* A body sees its own writes, before and after it has read their block, and through any handle. *)
fun ownWrites layout =
  let val a = F.zeros Exp.Int (n, layout)
  in
    F.parallel (0, 99) (fn i =>
      let val (place, other) = (far i, Marshal.copy a)
      in
        F.update (a, place, 5);
        F.update (other, place, F.sub (other, place) + 1);
        F.update (a, place, F.sub (a, place) * 7)
      end);
    check ("own writes", F.sum a = 4200)
  end
val () = app ownWrites layouts

(* More writes to one element than one batch holds: the last stands. *)
val last = F.array (3, 0)
val () = F.parallel (0, 2) (fn i => app (fn k => F.update (last, (i + 1) mod 3, k)) (upTo 40000))
val () = check ("order of writes", F.toList last = [39999, 39999, 39999])

(* Bodies run where their elements lie. *)
fun homes (a, run) = (run (F.indices a) (fn i => F.update (a, i, valOf (Cell.self ()))); F.toList a)
val cyclic = F.zeros Exp.Int (7, F.Cyclic)
val () = check ("blocks",
                homes (F.array (6, 0), F.parallel) = map (fn i => i * Cell.count () div 6) (upTo 6))
val () = check ("cards",
                homes (cyclic, F.parallelOn cyclic) = map (fn i => i mod Cell.count ()) (upTo 7))

(* Every layout of two axes, with part of the array as the range. *)
fun plane layout =
  let val a = G.zeros Exp.Int32 ((5, 7), layout)
      fun expected (i, j) =
        if i < 1 orelse j < 2 orelse j > 5 then 0 else Int32.fromInt (10 * i + j)
  in
    G.parallelOn a ((1, 4), (2, 5)) (fn (i, j) => G.update (a, (i, j), Int32.fromInt (10 * i + j)));
    check ("plane", G.toList a = map (fn i => map (fn j => expected (i, j)) (upTo 7)) (upTo 5));
    check ("plane, by elements", List.all (fn j => G.sub (a, (3, j)) = expected (3, j)) (upTo 7))
  end
val () = app (fn rows => app (fn columns => plane (rows, columns)) layouts) layouts

(* An inner forall sees what its body wrote, and the body then sees what it wrote. *)
val nest = G.array ((4, 50), 0)
val totals = F.array (4, 0)
val () = F.parallel (0, 3) (fn i =>
  (F.update (totals, 3 - i, G.sub (nest, (3 - i, 0)) + i + 1);
   F.parallel (0, 49) (fn j => G.update (nest, (3 - i, j), F.sub (totals, 3 - i)));
   F.sync (0, 49) (fn j =>
     G.assign (nest, (Exp.int (3 - i), j), G.at (nest, (Exp.int (3 - i), j)) * 2));
   F.update (totals, 3 - i, foldl op+ 0 (map (fn j => G.sub (nest, (3 - i, j))) (upTo 50)))))
val () = check ("nest", F.toList totals = [400, 300, 200, 100])

(* So does a farm, and the end of a scope loses no write that was on its way. *)
val shared = F.array (3, 0)
val () = F.parallel (0, 2) (fn i =>
  let val place = (i + 1) mod 3
      fun add k = F.update (shared, place, F.sub (shared, place) + k)
  in
    add 1;
    ignore (Farm.map add [10]);
    Process.scope (fn () => app (fn _ => add 1) (upTo 16400))
  end)
val () = check ("scopes", F.toList shared = [16411, 16411, 16411])

(* Recursion: merge sort, with a forall of two for each split. *)
fun sort (a, first, last) =
  if first >= last then ()
  else
    let
      val middle = (first + last) div 2
      fun run (from, to) = List.tabulate (to - from + 1, fn k => F.sub (a, from + k))
      fun merge (x :: xs, y :: ys) =
            if x <= y then x :: merge (xs, y :: ys) else y :: merge (x :: xs, ys)
        | merge (xs, ys) = xs @ ys
    in
      F.parallel (0, 1) (fn 0 => sort (a, first, middle) | _ => sort (a, middle + 1, last));
      ignore (foldl (fn (x, place) => (F.update (a, place, x); place + 1)) first
                    (merge (run (first, middle), run (middle + 1, last))))
    end
val mixed = F.tabulate Exp.Int 1000 (fn i => i * 7919 mod 1000)
val () = (sort (mixed, 0, 999); check ("sort", F.toList mixed = upTo 1000))

(* Each body has its own refs, however many share a cell, and in a nest too. *)
val counter = ref 0
fun next () = (counter := !counter + 1; !counter)
val counts = G.array ((30, 4), 0)
val () = F.parallel (0, 29) (fn i =>
  (ignore (next ());
   F.parallel (0, 2) (fn j => G.update (counts, (i, j), next ()));
   G.update (counts, (i, 3), next ())))
val () = check ("refs", G.sum counts = 240 andalso !counter = 0)

(* A farm undoes its tasks' changes to refs, but not to elements. *)
val farmed = F.array (20, 0)
val _ = Farm.tabulate (20, fn i => (ignore (next ()); F.update (farmed, i, F.sub (farmed, i) + i)))
val () = check ("farm", F.toList farmed = upTo 20)

(* A handle that has been used carries none of its piece. *)
val sizes = F.array (1, 0)
val large = F.array (100000, 0.0)
val () = F.parallel (0, 0) (fn _ =>
  (F.update (large, 0, 1.0); F.update (sizes, 0, Marshal.size large)))
val () = check ("size", F.sub (sizes, 0) = Marshal.size large)

(* Outside a forall, no read is stale. *)
val flag = F.array (9, 0)
fun round k =
  (Process.result (Process.spawn (fn () => F.update (flag, 8, k))); F.sub (flag, 8) = k)
val () =
  check ("fresh", Process.result (Process.on 0 Process.spawn (fn () => List.all round [1, 2, 3])))

exception Stop of int
fun forever () : unit = forever ()
val () = F.parallel (0, 2) (fn 0 => raise Stop 7 | _ => forever ())
         handle Stop k => say ("stopped by " ^ Int.toString k)
(* expect: stopped by 7 *)

fun refused work = (work (); say "not refused") handle Subscript => ()
val () = refused (fn () => F.parallel (0, 9) (fn i => F.update (flag, i, 0)))
val () = refused (fn () => F.parallelOn flag (0, 9) ignore)
val () = refused (fn () => ignore (F.sub (flag, ~1)))
val () = refused (fn () => ignore (G.sub (nest, (0, 50))))
val () = refused (fn () => ignore (ForallN.sub (ForallN.array ([2, 2], 0), [1])))
val () = F.parallel (1, 0) (fn _ => say "in an empty range")
