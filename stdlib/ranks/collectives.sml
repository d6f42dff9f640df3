(* Who sends what to whom in each collective operation. RANKS says what they mean. *)
signature INTERNAL_RANKS_COLLECTIVES =
sig
  type 'a link = InternalRanksPost.t * 'a InternalRanksPost.topic

  val barrier : unit link -> unit
  val broadcast : 'a link -> int -> (unit -> 'a) -> 'a
  val scatter : 'a link -> int -> (unit -> 'a list) -> 'a
  val gather : 'a link -> int -> 'a -> 'a list option
  val allGather : 'a link -> 'a -> 'a list
  val allToAll : 'a link -> 'a list -> 'a list
  val reduce : 'a link -> int -> ('a * 'a -> 'a) -> 'a -> 'a option
  val allReduce : 'a link -> ('a * 'a -> 'a) -> 'a -> 'a
  val scan : 'a link -> ('a * 'a -> 'a) -> 'a -> 'a
  val scanBefore : 'a link -> ('a * 'a -> 'a) -> 'a -> 'a option
end

structure InternalRanksCollectives :> INTERNAL_RANKS_COLLECTIVES =
struct
  structure Post = InternalRanksPost
  type 'a link = Post.t * 'a Post.topic

  fun place ((post, _) : 'a link) = (Post.id post, Post.count post)
  fun giveOne turn (receiver, value) = Post.give turn (receiver, [value])
  fun takeOne turn sender = hd (Post.take turn sender)

  (* Items that are not combined move along wide trees. Among few ranks each is then copied once,
     and among a thousand twice, with no rank handling more than about sixty messages. *)
  val radix = 32

  (* Few ranks get the root's values by one broadcast. Many would each have to read past all the
     others' addresses in it, so there those who have the values double in each step. *)
  fun spread turn (self, count) root make =
    let
      val node = (self - root) mod count
      fun rankOf node = (node + root) mod count
      fun beyond width = if width > node then width else beyond (2 * width)
      fun pass (width, values) =
        if node + width >= count then values
        else (Post.give turn (rankOf (node + width), values); pass (2 * width, values))
    in
      if count > radix then
        pass (beyond 1, if node = 0 then make ()
                        else Post.take turn (rankOf (node - beyond 1 div 2)))
      else if node = 0 then let val values = make () in Post.giveToOthers turn values; values end
      else Post.take turn root
    end

  fun broadcast (link : 'a link) (root : int) (make : unit -> 'a) : 'a =
    hd (spread (Post.begin link (Post.Broadcast, root)) (place link) root (fn () => [make ()]))

  (* In the tree with root 0, a node's subtree is the `size` nodes from itself on. *)
  fun subtree (node, count) =
    let fun span width = if width < count andalso node mod (width * radix) = 0
                         then span (width * radix) else width
        val width = span 1
    in {parent = node - node mod (width * radix), size = Int.min (width, count - node)} end

  fun children (node, count) =
    let
      val past = node + #size (subtree (node, count))
      fun from child =
        if child >= past then []
        else let val {size, ...} = subtree (child, count)
             in (child, size) :: from (child + size) end
    in
      from (node + 1)
    end

  fun rotate (items, first) = List.drop (items, first) @ List.take (items, first)

  fun onePerRank (items, count) = if length items = count then items else raise Size

  fun scatter (link : 'a link) (root : int) (make : unit -> 'a list) : 'a =
    let
      val turn = Post.begin link (Post.Scatter, root)
      val (self, count) = place link
      val node = (self - root) mod count
      fun rankOf node = (node + root) mod count
      val items =
        if node = 0 then rotate (onePerRank (make (), count), root)
        else Post.take turn (rankOf (#parent (subtree (node, count))))
      fun deal ((child, size), rest) =
        (Post.give turn (rankOf child, List.take (rest, size)); List.drop (rest, size))
    in
      ignore (foldl deal (tl items) (children (node, count)));
      hd items
    end

  fun collect turn (self, count) root value =
    let
      val node = (self - root) mod count
      fun rankOf node = (node + root) mod count
      val below = map (fn (child, _) => Post.take turn (rankOf child)) (children (node, count))
      val items = value :: List.concat below
    in
      if node = 0 then SOME (rotate (items, ~root mod count))
      else (Post.give turn (rankOf (#parent (subtree (node, count))), items); NONE)
    end

  fun gather (link : 'a link) (root : int) (value : 'a) : 'a list option =
    collect (Post.begin link (Post.Gather, root)) (place link) root value

  fun allGather (link : 'a link) (value : 'a) : 'a list =
    let val turn = Post.begin link (Post.AllGather, 0)
        val gathered = collect turn (place link) 0 value
    in spread turn (place link) 0 (fn () => valOf gathered) end

  (* Bruck's algorithm. Slot d holds an item whose whole way is d ranks forwards, and each round
     moves it by one digit of d. *)
  fun allToAll (link : 'a link) (items : 'a list) : 'a list =
    let
      val (self, count) = place link
      val slots = Array.fromList (rotate (onePerRank (items, count), self))
      val turn = Post.begin link (Post.AllToAll, 0)
      fun round unit =
        let
          val steps = List.tabulate (Int.min (radix - 1, (count - 1) div unit),
                                     fn digit => (digit + 1) * unit)
          fun slotsFrom slot =
            if slot >= count then []
            else slot :: slotsFrom (if (slot + 1) mod unit = 0 then slot + 1 + (radix - 1) * unit
                                    else slot + 1)
          fun give step =
            Post.give turn ((self + step) mod count,
                            map (fn slot => Array.sub (slots, slot)) (slotsFrom step))
          fun take step =
            ListPair.app (fn (slot, item) => Array.update (slots, slot, item))
                         (slotsFrom step, Post.take turn ((self - step) mod count))
        in
          if null steps then () else (app give steps; app take steps; round (unit * radix))
        end
    in
      round 1;
      List.tabulate (count, fn sender => Array.sub (slots, (self - sender) mod count))
    end

  (* Every reduction combines along one binary tree: a block of ranks that begins at a multiple of
     2 * width is its first `width` ranks and then the rest. *)
  fun isFirstHalf (rank, width) = Word.andb (Word.fromInt rank, Word.fromInt width) = 0w0

  fun reduceToFirst turn (self, count) combine value =
    let
      fun climb (width, value) =
        if width >= count then SOME value
        else if not (isFirstHalf (self, width)) then (giveOne turn (self - width, value); NONE)
        else if self + width >= count then climb (2 * width, value)
        else climb (2 * width, combine (value, takeOne turn (self + width)))
    in
      climb (1, value)
    end

  fun reduce (link : 'a link) (root : int) (combine : 'a * 'a -> 'a) (value : 'a) : 'a option =
    let
      val turn = Post.begin link (Post.Reduce, root)
      val (self, count) = place link
    in
      case reduceToFirst turn (self, count) combine value of
        SOME total => if root = 0 then SOME total else (giveOne turn (root, total); NONE)
      | NONE => if self = root then SOME (takeOne turn 0) else NONE
    end

  (* The halves of each block swap their values, which takes the fewest steps. If the second half
     is short, the ranks of the first that have no partner get its value by doubling. *)
  fun swapping turn (self, count) combine value =
    let
      fun fromShortHalf (first, partners, width, value) =
        let
          val index = self - first
          fun reach known = if known > index then known else reach (2 * known)
          val known = reach partners
          val other =
            if index < partners
            then (giveOne turn (self + width, value); takeOne turn (self + width))
            else takeOne turn (self - known div 2)
          fun pass known =
            if index + known >= width then ()
            else (giveOne turn (self + known, other); pass (2 * known))
        in
          pass known;
          other
        end
      fun climb (width, value) =
        if width >= count then value
        else if not (isFirstHalf (self, width)) then
          (giveOne turn (self - width, value);
           climb (2 * width, combine (takeOne turn (self - width), value)))
        else
          let
            val first = self - Word.toInt (Word.andb (Word.fromInt self, Word.fromInt (width - 1)))
            val partners = Int.min (width, count - first - width)
          in
            climb (2 * width, if partners <= 0 then value
                              else combine (value, fromShortHalf (first, partners, width, value)))
          end
    in
      climb (1, value)
    end

  fun allReduce (link : 'a link) (combine : 'a * 'a -> 'a) (value : 'a) : 'a =
    swapping (Post.begin link (Post.AllReduce, 0)) (place link) combine value

  fun barrier (link : unit link) : unit =
    swapping (Post.begin link (Post.Barrier, 0)) (place link) ignore ()

  (* After the step of a given width, a rank has the combination of the last 2 * width ranks. *)
  fun prefix turn (self, count) combine value =
    let
      fun step (width, value) =
        if width >= count then value
        else
          (if self + width < count then giveOne turn (self + width, value) else ();
           step (2 * width, if self < width then value
                            else combine (takeOne turn (self - width), value)))
    in
      step (1, value)
    end

  fun scan (link : 'a link) (combine : 'a * 'a -> 'a) (value : 'a) : 'a =
    prefix (Post.begin link (Post.Scan, 0)) (place link) combine value

  fun scanBefore (link : 'a link) (combine : 'a * 'a -> 'a) (value : 'a) : 'a option =
    let
      val turn = Post.begin link (Post.ScanBefore, 0)
      val (self, count) = place link
      val through = prefix turn (self, count) combine value
    in
      if self + 1 < count then giveOne turn (self + 1, through) else ();
      if self = 0 then NONE else SOME (takeOne turn (self - 1))
    end
end
