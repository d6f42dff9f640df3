(* Brings the values of channels to one input of a line of nodes, ahead of their steps. *)
signature INTERNAL_CELLULAR_DELIVERY =
sig
  (* Node i of `count` reads the pool at each of `shifts` plus i * stride, and then at the positions
     that `listed` has for it. That is a series of a node, a number n above 0, and n positions,
     with a gap after the first of them if n is odd.
     `complete` says that it has all the nodes. *)
  type feed =
    {count : int, stride : int, shifts : int list, listed : InternalIndices.t, complete : bool}

  (* The elements that a node with n positions takes, and the place of the kth of those. *)
  val room : int -> int
  val place : int * int -> int

  (* Leaves what node i is to read at position i of the stage, if any channel leads to it. *)
  type t = {pool : InternalBuffer.t, feed : feed, stage : InternalBuffer.t} -> unit

  val combining : 'a InternalCellularColumn.access * ('a * 'a -> 'a) -> t
  val summingReals : t
  val collecting : 'a InternalCellularColumn.access -> t
end

structure InternalCellularDelivery :> INTERNAL_CELLULAR_DELIVERY =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices

  type feed = {count : int, stride : int, shifts : int list, listed : Indices.t, complete : bool}
  type t = {pool : Column.t, feed : feed, stage : Column.t} -> unit

  fun room (count : int) : int = 2 + count + count mod 2
  fun place (k : int, count : int) : int = if k = 0 then 0 else k + count mod 2

  (* Positions are far too small to overflow, and these loops are the hottest. *)
  val plus = _prim "AddWord" : int * int -> int

  (* This calls `combine` itself and is small, so the compiler copies it for each known function. *)
  fun combining (access : 'a Column.access, combine : 'a * 'a -> 'a) : t =
    fn {pool, feed = {count, stride, shifts, listed, ...}, stage} =>
      let
        fun pass (isFirst, shift, node) =
          if node >= count then ()
          else
            let val value = Column.get access (pool, shift)
            in
              Column.set access
                (stage, node,
                 if isFirst then value else combine (Column.get access (stage, node), value));
              pass (isFirst, plus (shift, stride), plus (node, 1))
            end
        fun passes (_, []) = ()
          | passes (isFirst, shift :: rest) = (pass (isFirst, shift, 0); passes (false, rest))

        (* Places in `listed` count pairs. *)
        val length = Indices.length listed div 2
        fun add (sofar, position) = combine (sofar, Column.get access (pool, position))
        fun gather (at, stop, sofar) =
          if at >= stop then sofar
          else let val (one, other) = Indices.pair (listed, at)
               in gather (plus (at, 1), stop, add (add (sofar, one), other)) end
        fun rows at =
          if at >= length then ()
          else
            let
              val (node, count) = Indices.pair (listed, at)
              val (first, second) = Indices.pair (listed, plus (at, 1))
              val stop = plus (at, plus (count, 3) div 2)
              val value = Column.get access (pool, first)
              val sofar =
                if null shifts then value else combine (Column.get access (stage, node), value)
              val sofar = if count mod 2 = 0 then add (sofar, second) else sofar
            in
              Column.set access (stage, node, gather (plus (at, 2), stop, sofar));
              rows stop
            end
      in
        passes (true, shifts);
        rows 0
      end

  fun summingReals {pool, feed = {count, stride, shifts, listed, complete} : feed, stage} : unit =
    (combining (Column.Direct, Real.+)
               {pool = pool, stage = stage,
                feed = {count = count, stride = stride, shifts = shifts, listed = Indices.new 0,
                        complete = complete}};
     (_prim "graph_sum_listed" : Column.t * Indices.t * Column.t * bool -> unit)
       (pool, listed, stage, null shifts))

  fun collecting (access : 'a Column.access) : t =
    fn {pool, feed = {count, stride, shifts, listed, complete}, stage} =>
      let
        val shifts = Vector.fromList shifts
        val regular = Vector.length shifts
        fun collect (node, first, more) =
          let
            fun position k =
              if k < regular then Vector.sub (shifts, k) + node * stride
              else Indices.sub (listed, first + place (k - regular, more))
            val values =
              Vector.tabulate (regular + more, fn k => Column.get access (pool, position k))
          in
            Column.set Column.Direct (stage, node, values)
          end
        fun rows at =
          if at >= Indices.length listed then ()
          else
            let val more = Indices.sub (listed, at + 1)
            in collect (Indices.sub (listed, at), at + 2, more); rows (at + room more) end
      in
        if complete orelse regular = 0 then () else Flat.for (0, count) (fn i => collect (i, 0, 0));
        rows 0
      end
end
