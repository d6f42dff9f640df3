(* The inner loops of linear algebra. They check no index, which would double their time: every
   index comes from the solver's own tables. *)
signature INTERNAL_DENSE =
sig
  val get : real array * int -> real
  val set : real array * int * real -> unit
  val add : real array * int * real -> unit
  val item : 'a vector * int -> 'a

  (* Arithmetic on indices, which cannot overflow. *)
  val ++ : int * int -> int
  val ** : int * int -> int

  (* These work on `count` elements of two arrays, from an index in each. `addScaled` adds the
     factor times the first to the second. *)
  val dot : real array * int * real array * int * int -> real
  val addScaled : real * real array * int * real array * int * int -> unit
end

structure InternalDense :> INTERNAL_DENSE =
struct
  infix 6 ++

  val get : real array * int -> real = InternalWordStorage.load
  val set : real array * int * real -> unit = InternalWordStorage.store
  fun add (items : real array, i : int, x : real) : unit = set (items, i, get (items, i) + x)
  val item = _prim "Load" : 'a vector * int -> 'a

  val op ++ = _prim "AddWord" : int * int -> int
  val ** = _prim "MulWord" : int * int -> int

  (* Four sums, so that an addition need not wait for the one before it. *)
  fun dot (a : real array, i : int, b : real array, j : int, count : int) : real =
    let
      val stop = i + count
      fun term (i, j) = get (a, i) * get (b, j)
      fun ones (i, j, sum) = if i < stop then ones (i ++ 1, j ++ 1, sum + term (i, j)) else sum
      fun fours (i, j, s, t, u, v) =
        if i ++ 3 < stop then
          fours (i ++ 4, j ++ 4, s + term (i, j), t + term (i ++ 1, j ++ 1),
                 u + term (i ++ 2, j ++ 2), v + term (i ++ 3, j ++ 3))
        else ones (i, j, (s + t) + (u + v))
    in
      fours (i, j, 0.0, 0.0, 0.0, 0.0)
    end

  fun addScaled (factor : real, a : real array, i : int, b : real array, j : int, count : int) =
    let
      val stop = i + count
      fun step (i, j) = add (b, j, factor * get (a, i))
      fun ones (i, j) = if i < stop then (step (i, j); ones (i ++ 1, j ++ 1)) else ()
      fun fours (i, j) =
        if i ++ 3 < stop then
          (step (i, j); step (i ++ 1, j ++ 1); step (i ++ 2, j ++ 2); step (i ++ 3, j ++ 3);
           fours (i ++ 4, j ++ 4))
        else ones (i, j)
    in
      fours (i, j)
    end
end
