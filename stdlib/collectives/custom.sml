(* Reductions and scans by an ML function, bracketed as interp/basis/arrays/forest.hpp says. The
   function meets the same pairs of values however the points are cut. *)
signature INTERNAL_CUSTOM_FOLD =
sig
  type places = InternalFold.place list
  type 'a monoid = {identity : 'a, combine : 'a * 'a -> 'a, terms : InternalTerm.t list,
                    read : places -> int -> 'a}
  type 'a write = places -> int * 'a -> unit

  type 'a state
  val fold : {monoid : 'a monoid, write : 'a write, yield : InternalFold.yield,
              domain : InternalEngine.domain,
              mask : InternalTerm.t option, starts : InternalTerm.t option}
             -> 'a state InternalFold.t

  val value : 'a monoid -> 'a state -> 'a
end

structure InternalCustomFold :> INTERNAL_CUSTOM_FOLD =
struct
  structure Buffer = InternalBuffer
  structure Fold = InternalFold

  type places = Fold.place list
  type 'a monoid = {identity : 'a, combine : 'a * 'a -> 'a, terms : InternalTerm.t list,
                    read : places -> int -> 'a}
  type 'a write = places -> int * 'a -> unit

  (* If a segment starts within a node, its total is of the points from the last such start. *)
  type 'a node = {size : int, total : 'a, restarted : bool}

  (* The latest node comes first. *)
  type 'a state = {past : int, nodes : 'a node list}

  fun follow combine (left, right, restarted) = if restarted then right else combine (left, right)

  fun isAligned (position, size) = Word.andb (Word.fromInt position, Word.fromInt (size - 1)) = 0w0

  fun push combine (node : 'a node, {past, nodes} : 'a state) : 'a state =
    let
      val past = past + #size node
      fun merge (right as {size, total, restarted}, nodes as (left : 'a node) :: rest) =
            if #size left = size andalso isAligned (past, 2 * size) then
              merge ({size = 2 * size, total = follow combine (#total left, total, restarted),
                      restarted = restarted orelse #restarted left}, rest)
            else right :: nodes
        | merge (right, []) = [right]
    in
      {past = past, nodes = merge (node, nodes)}
    end

  fun value ({identity, combine, ...} : 'a monoid) ({nodes, ...} : 'a state) : 'a =
    foldr (fn ({total, restarted, ...}, sofar) => follow combine (sofar, total, restarted))
          identity nodes

  (* Covers a block with the fewest nodes, which `visit` adds to the state. *)
  fun cover (count, visit) (state : 'a state) =
    let
      fun from (point, state as {past, ...} : 'a state) =
        let
          fun grow size =
            if point + 2 * size <= count andalso isAligned (past, 2 * size) then grow (2 * size)
            else size
          val size = grow 1
        in
          if point = count then state else from (point + size, visit (state, point, size))
        end
    in
      from (0, state)
    end

  fun isSet ((buffer, position), point) = Buffer.bool (buffer, position + point)

  fun reader ({identity, read, ...} : 'a monoid) ({values, mask, ...} : Fold.block) =
    let val read = read values
    in
      case mask of
        NONE => read
      | SOME mask => fn point => if isSet (mask, point) then read point else identity
    end

  fun half size = Word.toIntX (Word.>> (Word.fromInt size, 0w1))

  fun absorb (monoid as {combine, ...} : 'a monoid)
             (state, block as {count, starts, ...} : Fold.block) =
    let
      val read = reader monoid block
      fun plain (point, 1) = read point
        | plain (point, 2) = combine (read point, read (point + 1))
        | plain (point, size) =
            combine (plain (point, half size), plain (point + half size, half size))
      fun segmented starts (point, 1) = (read point, isSet (starts, point))
        | segmented starts (point, size) =
            let
              val (left, early) = segmented starts (point, half size)
              val (right, late) = segmented starts (point + half size, half size)
            in
              (follow combine (left, right, late), early orelse late)
            end
      fun visit (state, point, size) =
        let
          val (total, restarted) =
            case starts of
              NONE => (plain (point, size), false)
            | SOME starts => segmented starts (point, size)
        in
          push combine ({size = size, total = total, restarted = restarted}, state)
        end
    in
      cover (count, visit) state
    end

  fun emit (monoid as {identity, combine, ...} : 'a monoid, write, yield)
           (state, block as {count, starts, ...} : Fold.block, out) =
    let
      val (read, write, totals) = (reader monoid block, write out, ref 0)
      fun leaf (point, sofar) =
        let
          val own = read point
          val restarts = case starts of NONE => false | SOME starts => isSet (starts, point)
        in
          case yield of
            Fold.Exclusive => write (point, if restarts then identity else sofar)
          | Fold.Totals => if restarts then (write (!totals, sofar); totals := !totals + 1) else ()
          | _ => ();
          (own, restarts)
        end
      fun reach (past, sofar) = if yield = Fold.Inclusive then write (past - 1, sofar) else ()
      fun walk (point, 1, sofar) = leaf (point, sofar)
        | walk (point, size, sofar) =
            let
              val middle = point + half size
              val (left, early) =
                if size = 2 then leaf (point, sofar) else walk (point, half size, sofar)
              val sofar = follow combine (sofar, left, early)
              val () = reach (middle, sofar)
              val (right, late) =
                if size = 2 then leaf (middle, sofar) else walk (middle, half size, sofar)
            in
              (follow combine (left, right, late), early orelse late)
            end
      val running = ref (value monoid state)
      fun visit (state, point, size) =
        let
          val (total, restarted) = walk (point, size, !running)
          val state = push combine ({size = size, total = total, restarted = restarted}, state)
        in
          running := value monoid state;
          reach (point + size, !running);
          state
        end
    in
      cover (count, visit) state
    end

  fun fold {monoid as {combine, terms, ...} : 'a monoid, write : 'a write, yield : Fold.yield,
            domain : InternalEngine.domain,
            mask : InternalTerm.t option, starts : InternalTerm.t option} : 'a state Fold.t =
    {inputs = {values = map (Fold.guarded (domain, mask)) terms, mask = mask, starts = starts},
     outputs = map InternalTerm.kind terms,
     start = fn first => {past = first, nodes = []},
     absorb = absorb monoid,
     join = fn (left, right) => foldr (push combine) left (#nodes right),
     emit = emit (monoid, write, yield),
     finish = fn (state, out) => write out (0, value monoid state)}
end
