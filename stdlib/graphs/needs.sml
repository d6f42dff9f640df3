(* Who needs what from whom, when items are divided among parts. *)
signature INTERNAL_NEEDS =
sig
  (* A part, and some of its items, which ascend. *)
  type route = int * InternalIndices.t

  (* For each part, the items that it reads, once each, by ascending owner: itself too. *)
  val find : {parts : int, items : int, owner : int -> int, reads : int -> InternalIndices.t list}
              -> route list vector
end

structure InternalNeeds :> INTERNAL_NEEDS =
struct
  structure Flat = InternalFlat
  structure Indices = InternalIndices

  type route = int * Indices.t

  (* Sorting what was found is quicker than scanning all items, if it is under one in this many. *)
  val sparse = 64

  (* `marks` has a byte for each item, which is zero before and after. *)
  fun distinct (marks, found) (reads : Indices.t list) : Indices.t =
    let
      val count = ref 0
      fun isMarked item = Word8Array.sub (marks, item) <> 0w0
      fun note item =
        if isMarked item then ()
        else (Word8Array.update (marks, item, 0w1);
              Indices.update (found, !count, item);
              count := !count + 1)
      val () = app (Indices.app note) reads
      val result = Indices.new (!count)
      fun give (item, at) =
        (Word8Array.update (marks, item, 0w0); Indices.update (result, at, item); at + 1)
    in
      if sparse * !count < Word8Array.length marks then
        let val items = Array.tabulate (!count, fn i => Indices.sub (found, i))
        in ArrayQSort.sort Int.compare items; Array.foldl give 0 items end
      else
        Flat.fold (0, Word8Array.length marks)
                  (fn (item, at) => if isMarked item then give (item, at) else at) 0;
      result
    end

  fun byOwner (parts, owner) (items : Indices.t) : route list =
    let
      val count = Indices.length items
      val owners = Indices.tabulate (count, fn i => owner (Indices.sub (items, i)))
      val rows = Indices.rows (parts, fn report =>
        Flat.for (0, count) (fn i => report (Indices.sub (owners, i), Indices.sub (items, i))))
      fun add (part, routes) =
        let val (first, stop) = Indices.span (rows, part)
            fun item i = Indices.sub (#items rows, first + i)
        in if first = stop then routes else (part, Indices.tabulate (stop - first, item)) :: routes
        end
    in
      rev (Flat.fold (0, parts) add [])
    end

  fun find {parts : int, items : int, owner : int -> int, reads : int -> Indices.t list}
      : route list vector =
    let val scratch = (Word8Array.array (items, 0w0), Indices.new items)
    in Vector.tabulate (parts, byOwner (parts, owner) o distinct scratch o reads) end
end
