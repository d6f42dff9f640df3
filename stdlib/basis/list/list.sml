(* Each higher-order function is a wrapper round a local loop, so that inlining the wrapper gives
   the caller a loop of its own. A recursion that only adds to the front of its result is compiled
   to a loop too. *)
structure List :> LIST =
struct
  datatype list = datatype list
  exception Empty = Empty

  fun null ([] : 'a list) : bool = true
    | null _ = false

  fun hd (x :: _) : 'a = x
    | hd [] = raise Empty

  fun tl (_ :: xs) : 'a list = xs
    | tl [] = raise Empty

  fun last [x] : 'a = x
    | last (_ :: xs) = last xs
    | last [] = raise Empty

  fun getItem (x :: xs) : ('a * 'a list) option = SOME (x, xs)
    | getItem [] = NONE

  fun foldl (f : 'a * 'b -> 'b) (initial : 'b) (items : 'a list) : 'b =
    let
      fun loop ([], result) = result
        | loop (x :: xs, result) = loop (xs, f (x, result))
    in
      loop (items, initial)
    end

  fun foldr (f : 'a * 'b -> 'b) (initial : 'b) (items : 'a list) : 'b =
    let
      fun loop [] = initial
        | loop (x :: xs) = f (x, loop xs)
    in
      loop items
    end

  fun length (items : 'a list) : int =
    foldl (fn (_, n) => (_prim "AddWord" : int * int -> int) (n, 1)) 0 items

  fun revAppend ([], ys) : 'a list = ys
    | revAppend (x :: xs, ys) = revAppend (xs, x :: ys)

  fun rev (items : 'a list) : 'a list = revAppend (items, [])

  fun append ([], ys) = ys
    | append (x :: xs, ys) = x :: append (xs, ys)

  fun (xs : 'a list) @ (ys : 'a list) : 'a list = if null ys then xs else append (xs, ys)

  fun concat (lists : 'a list list) : 'a list = foldr (op @) [] lists

  fun drop (items : 'a list, count : int) : 'a list =
    let
      fun loop (xs, 0) = xs
        | loop (_ :: xs, n) = loop (xs, n - 1)
        | loop ([], _) = raise Subscript
    in
      if count < 0 then raise Subscript else loop (items, count)
    end

  fun nth (items : 'a list, index : int) : 'a =
    case drop (items, index) of
      x :: _ => x
    | [] => raise Subscript

  fun take (items : 'a list, count : int) : 'a list =
    let
      fun loop (_, 0) = []
        | loop (x :: xs, n) = x :: loop (xs, n - 1)
        | loop ([], _) = raise Subscript
    in
      if count < 0 then raise Subscript else loop (items, count)
    end

  fun app (f : 'a -> unit) (items : 'a list) : unit =
    let
      fun loop [] = ()
        | loop (x :: xs) = (f x; loop xs)
    in
      loop items
    end

  fun map (f : 'a -> 'b) (items : 'a list) : 'b list =
    let
      fun loop [] = []
        | loop (x :: xs) = f x :: loop xs
    in
      loop items
    end

  fun mapPartial (f : 'a -> 'b option) (items : 'a list) : 'b list =
    let
      fun loop [] = []
        | loop (x :: xs) =
            case f x of
              SOME y => y :: loop xs
            | NONE => loop xs
    in
      loop items
    end

  fun find (test : 'a -> bool) (items : 'a list) : 'a option =
    let
      fun loop [] = NONE
        | loop (x :: xs) = if test x then SOME x else loop xs
    in
      loop items
    end

  fun filter (test : 'a -> bool) (items : 'a list) : 'a list =
    let
      fun loop [] = []
        | loop (x :: xs) = if test x then x :: loop xs else loop xs
    in
      loop items
    end

  fun partition (test : 'a -> bool) (items : 'a list) : 'a list * 'a list =
    let
      fun loop ([], passed, failed) = (rev passed, rev failed)
        | loop (x :: xs, passed, failed) =
            if test x then loop (xs, x :: passed, failed) else loop (xs, passed, x :: failed)
    in
      loop (items, [], [])
    end

  fun exists (test : 'a -> bool) (items : 'a list) : bool =
    let
      fun loop [] = false
        | loop (x :: xs) = test x orelse loop xs
    in
      loop items
    end

  fun all (test : 'a -> bool) (items : 'a list) : bool =
    let
      fun loop [] = true
        | loop (x :: xs) = test x andalso loop xs
    in
      loop items
    end

  fun tabulate (count : int, f : int -> 'a) : 'a list =
    let fun loop i = if i < count then f i :: loop (i + 1) else []
    in if count < 0 then raise Size else loop 0
    end

  fun collate (compare : 'a * 'a -> order) (left : 'a list, right : 'a list) : order =
    let
      fun loop ([], []) = EQUAL
        | loop ([], _) = LESS
        | loop (_, []) = GREATER
        | loop (x :: xs, y :: ys) =
            case compare (x, y) of
              EQUAL => loop (xs, ys)
            | unequal => unequal
    in
      loop (left, right)
    end
end

val op @ = List.@
val app = List.app
val foldl = List.foldl
val foldr = List.foldr
val hd = List.hd
val length = List.length
val map = List.map
val null = List.null
val rev = List.rev
val tl = List.tl
