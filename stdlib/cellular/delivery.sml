(* Brings the values of channels to one input of a line of nodes, ahead of their steps. *)
signature INTERNAL_CELLULAR_DELIVERY =
sig
  (* Node i of `count` reads the pool at each of `shifts` plus i * stride, and then at the positions
     that `listed` has for it. That is a series of a node, a number n above 0, and n positions.
     `complete` says that it has all the nodes. *)
  type feed =
    {count : int, stride : int, shifts : int list, listed : InternalIndices.t, complete : bool}

  (* Leaves what node i is to read at position i of the stage, if any channel leads to it. *)
  type t = {pool : InternalBuffer.t, feed : feed, stage : InternalBuffer.t} -> unit

  val combining : 'a InternalCellularColumn.access * ('a * 'a -> 'a) -> t
  val collecting : 'a InternalCellularColumn.access -> t
end

structure InternalCellularDelivery :> INTERNAL_CELLULAR_DELIVERY =
struct
  structure Column = InternalCellularColumn
  structure Flat = InternalFlat
  structure Indices = InternalIndices

  type feed = {count : int, stride : int, shifts : int list, listed : Indices.t, complete : bool}
  type t = {pool : Column.t, feed : feed, stage : Column.t} -> unit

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
                (stage, node, if isFirst then value else combine (Column.get access (stage, node), value));
              pass (isFirst, plus (shift, stride), plus (node, 1))
            end
        fun passes (_, []) = ()
          | passes (isFirst, shift :: rest) = (pass (isFirst, shift, 0); passes (false, rest))

        val length = Indices.length listed
        fun gather (at, stop, sofar) =
          if at >= stop then sofar
          else gather (plus (at, 1), stop, combine (sofar, Column.get access (pool, Indices.sub (listed, at))))
        fun rows at =
          if at >= length then ()
          else
            let
              val (node, first) = (Indices.sub (listed, at), plus (at, 2))
              val stop = plus (first, Indices.sub (listed, plus (at, 1)))
              val (next, column, position) =
                if null shifts then (plus (first, 1), pool, Indices.sub (listed, first)) else (first, stage, node)
            in
              Column.set access (stage, node, gather (next, stop, Column.get access (column, position)));
              rows stop
            end
      in
        passes (true, shifts);
        rows 0
      end

  fun collecting (access : 'a Column.access) : t =
    fn {pool, feed = {count, stride, shifts, listed, complete}, stage} =>
      let
        val shifts = Vector.fromList shifts
        val regular = Vector.length shifts
        fun collect (node, first, more) =
          let
            fun position k =
              if k < regular then Vector.sub (shifts, k) + node * stride
              else Indices.sub (listed, first + k - regular)
            val values = Vector.tabulate (regular + more, fn k => Column.get access (pool, position k))
          in
            Column.set Column.Direct (stage, node, values)
          end
        fun rows at =
          if at >= Indices.length listed then ()
          else
            let val more = Indices.sub (listed, at + 1)
            in collect (Indices.sub (listed, at), at + 2, more); rows (at + 2 + more) end
      in
        if complete orelse regular = 0 then () else Flat.for (0, count) (fn i => collect (i, 0, 0));
        rows 0
      end
end
