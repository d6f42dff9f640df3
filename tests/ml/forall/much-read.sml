(* paraml: --cells 3 *)
(* A process that reads an array often enough to copy it whole still sees what it must. *)
structure F = Forall
structure G = Forall2

fun check (name, holds) = print (name ^ (if holds then " right\n" else " wrong\n"))
val n = 1500
fun total element =
  let fun from (i, sum) = if i = n then sum else from (i + 1, sum + element (i * 7919 mod n))
  in from (0, 0)
  end
fun often element = foldl (fn (_, _) => total element) 0 [1, 2, 3, 4, 5, 6]
fun ones layout = F.arrange (F.array (n, 1), layout)
fun inBody work = F.sub (F.tabulate Exp.Bool 1 (fn _ => work ()), 0)

(* To its own piece or another, and through another handle than the one that reads. *)
fun writes (layout, place) =
  let val a = ones layout
  in
    inBody (fn () =>
      let val other = Marshal.copy a
      in
        F.sub (other, 0) = 1 andalso often (fn i => F.sub (a, i)) = n
        andalso (F.update (other, place, 5); often (fn i => F.sub (a, i)) = n + 4)
      end)
    andalso F.sum a = n + 4
  end
val () = check ("writes", List.all writes
                  [(F.Spread, 0), (F.Spread, n - 1), (F.Cyclic, 0), (F.Cyclic, n - 1)])
(* expect: writes right *)

val a = ones F.Spread
val () = check ("inner forall", inBody (fn () =>
  often (fn i => F.sub (a, i)) = n
  andalso (F.fill a (fn _ => 2); total (fn i => F.sub (a, i)) = 2 * n)))
(* expect: inner forall right *)

val b = ones F.Spread
val () = F.sync (0, 0) (fn i =>
  F.repeat (3, F.assign (b, i, F.call Exp.Int (fn _ => often (fn k => F.sub (b, k))) i)))
val () = check ("steps", F.sub (b, 0) = 3 * n - 2)
(* expect: steps right *)

fun plane layout =
  let
    val numbers = G.arrange (G.compute (30, 50) (fn (i, j) => Exp.toInt32 (i * 50 + j)), layout)
    fun agrees k = if G.sub (numbers, (k div 50, k mod 50)) = Int32.fromInt k then 1 else ~10000
  in
    inBody (fn () => total agrees = n andalso often agrees = n)
  end
val () = check ("layouts", List.all plane
  [(G.Spread, G.Spread), (G.Cyclic, G.Spread), (G.Local, G.Spread), (G.Local, G.Cyclic)])
(* expect: layouts right *)
