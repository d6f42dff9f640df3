(* What vectors, arrays and their slices have in common. The public signatures describe each
   function; `modify` and `modifyi` are exported only for arrays and their slices. *)
signature INTERNAL_TRAVERSAL =
sig
  type 'a elem
  type 'a sequence

  val length : 'a sequence -> int
  val sub : 'a sequence * int -> 'a elem
  val appi : (int * 'a elem -> unit) -> 'a sequence -> unit
  val app : ('a elem -> unit) -> 'a sequence -> unit
  val modifyi : (int * 'a elem -> 'a elem) -> 'a sequence -> unit
  val modify : ('a elem -> 'a elem) -> 'a sequence -> unit
  val foldli : (int * 'a elem * 'b -> 'b) -> 'b -> 'a sequence -> 'b
  val foldri : (int * 'a elem * 'b -> 'b) -> 'b -> 'a sequence -> 'b
  val foldl : ('a elem * 'b -> 'b) -> 'b -> 'a sequence -> 'b
  val foldr : ('a elem * 'b -> 'b) -> 'b -> 'a sequence -> 'b
  val findi : (int * 'a elem -> bool) -> 'a sequence -> (int * 'a elem) option
  val find : ('a elem -> bool) -> 'a sequence -> 'a elem option
  val exists : ('a elem -> bool) -> 'a sequence -> bool
  val all : ('a elem -> bool) -> 'a sequence -> bool
  val collate : ('a elem * 'a elem -> order) -> 'a sequence * 'a sequence -> order
end

(* A sequence is the `length` elements of `elements` from `start` on. *)
functor InternalTraversal (structure Storage : INTERNAL_STORAGE
                           type 'a sequence
                           val elements : 'a sequence -> 'a Storage.array
                           val start : 'a sequence -> int
                           val length : 'a sequence -> int) : INTERNAL_TRAVERSAL =
struct
  type 'a elem = 'a Storage.elem
  type 'a sequence = 'a sequence

  (* Indices are far from overflowing. *)
  val op + = _prim "AddWord" : int * int -> int
  val op - = _prim "SubWord" : int * int -> int

  val length = length

  fun load (items, i) = Storage.load (elements items, start items + i)

  fun sub (items : 'a sequence, i : int) : 'a elem =
    if InternalUnsafe.below (i, length items) then load (items, i) else raise Subscript

  fun foldli (f : int * 'a elem * 'b -> 'b) (initial : 'b) (items : 'a sequence) : 'b =
    let
      val base = elements items
      val first = start items
      val count = length items
      fun loop (i, result) =
        if i < count then
          let val next = f (i, Storage.load (base, first + i), result) in loop (i + 1, next) end
        else result
    in
      loop (0, initial)
    end

  fun foldri (f : int * 'a elem * 'b -> 'b) (initial : 'b) (items : 'a sequence) : 'b =
    let
      val base = elements items
      val first = start items
      fun loop (i, result) =
        if i >= 0 then
          let val next = f (i, Storage.load (base, first + i), result) in loop (i - 1, next) end
        else result
    in
      loop (length items - 1, initial)
    end

  fun findi (test : int * 'a elem -> bool) (items : 'a sequence) : (int * 'a elem) option =
    let
      val base = elements items
      val first = start items
      val count = length items
      fun loop i =
        if i < count then
          let val x = Storage.load (base, first + i)
          in if test (i, x) then SOME (i, x) else loop (i + 1)
          end
        else NONE
    in
      loop 0
    end

  fun exists (test : 'a elem -> bool) (items : 'a sequence) : bool =
    let
      val base = elements items
      val stop = start items + length items
      fun loop i = i < stop andalso (test (Storage.load (base, i)) orelse loop (i + 1))
    in
      loop (start items)
    end

  fun foldl (f : 'a elem * 'b -> 'b) (initial : 'b) (items : 'a sequence) : 'b =
    foldli (fn (_, x, result) => f (x, result)) initial items

  fun foldr (f : 'a elem * 'b -> 'b) (initial : 'b) (items : 'a sequence) : 'b =
    foldri (fn (_, x, result) => f (x, result)) initial items

  fun appi (f : int * 'a elem -> unit) (items : 'a sequence) : unit =
    foldli (fn (i, x, ()) => f (i, x)) () items

  fun app (f : 'a elem -> unit) (items : 'a sequence) : unit =
    foldli (fn (_, x, ()) => f x) () items

  fun modifyi (f : int * 'a elem -> 'a elem) (items : 'a sequence) : unit =
    appi (fn (i, x) => Storage.store (elements items, start items + i, f (i, x))) items

  fun modify (f : 'a elem -> 'a elem) (items : 'a sequence) : unit =
    modifyi (fn (_, x) => f x) items

  fun find (test : 'a elem -> bool) (items : 'a sequence) : 'a elem option =
    case findi (fn (_, x) => test x) items of
      SOME (_, x) => SOME x
    | NONE => NONE

  fun all (test : 'a elem -> bool) (items : 'a sequence) : bool =
    not (exists (fn x => not (test x)) items)

  fun collate (compare : 'a elem * 'a elem -> order) (a : 'a sequence, b : 'a sequence) : order =
    let
      val common = InternalInt.min (length a, length b)
      fun loop i =
        if i < common then
          case compare (load (a, i), load (b, i)) of
            EQUAL => loop (i + 1)
          | unequal => unequal
        else InternalInt.compare (length a, length b)
    in
      loop 0
    end
end
