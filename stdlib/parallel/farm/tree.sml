(* The work of divide and conquer: a stretch of the tree, written out from left to right. The parts
   of a problem stand between a Begin and an End, and a stretch need not hold both of a pair. *)
signature INTERNAL_FARM_TREE =
sig
  (* Consecutive parts of one problem. Each has a range of positions, `width` long, which its own
     parts divide evenly. `path` has the number of each part above, the last first. *)
  type 'a parts =
    {problems : 'a list, count : int, position : int, width : int, index : int, path : int list}

  (* An End has the position at which its problem's range ends. *)
  datatype ('a, 'b) token = Begin | End of int | Parts of 'a parts | Answer of 'b
  type ('a, 'b) work = ('a, 'b) token list

  (* A stretch with no Parts and no pair, the last token first. It counts its Begins and Ends. *)
  type ('a, 'b) result = {tokens : ('a, 'b) token list, begins : int, ends : int}

  val wholeWidth : int
  val root : 'a -> ('a, 'b) work

  (* The parts of the first of these problems, and all that comes after it. *)
  val expand : 'a parts * 'a list * ('a, 'b) work -> ('a, 'b) work
  val dropFirst : 'a parts * ('a, 'b) work -> ('a, 'b) work

  val problemCount : ('a, 'b) work -> int
  val position : ('a, 'b) work -> int

  (* Just before the problem that has so many before it. *)
  val cut : ('a, 'b) work * int -> ('a, 'b) work * ('a, 'b) work

  (* How many problems go to so many others, if each takes half of the outermost that are left. *)
  val spare : ('a, 'b) work * int -> int

  val kind : ('v * 'v -> bool) -> (('a, 'b) work, ('a, 'b) result, 'v) InternalFarmWork.kind
end

structure InternalFarmTree :> INTERNAL_FARM_TREE =
struct
  structure Work = InternalFarmWork

  type 'a parts =
    {problems : 'a list, count : int, position : int, width : int, index : int, path : int list}
  datatype ('a, 'b) token = Begin | End of int | Parts of 'a parts | Answer of 'b
  type ('a, 'b) work = ('a, 'b) token list
  type ('a, 'b) result = {tokens : ('a, 'b) token list, begins : int, ends : int}

  (* It leaves room to count work that is done many times over. *)
  val wholeWidth = 0x4000000000000

  fun root (problem : 'a) : ('a, 'b) work =
    [Parts {problems = [problem], count = 1, position = 0, width = wholeWidth, index = 0,
            path = []}]

  fun drop ({count, position, width, index, path, ...} : 'a parts, dropped, problems) =
    Parts {problems = problems, count = count - dropped, position = position + dropped * width,
           width = width, index = index + dropped, path = path}

  fun dropFirst (parts : 'a parts, later : ('a, 'b) work) : ('a, 'b) work =
    if #count parts = 1 then later else drop (parts, 1, tl (#problems parts)) :: later

  (* Where positions no longer tell parts apart, the path stops growing too. *)
  fun expand (outer as {position, width, index, path, ...} : 'a parts, problems : 'a list,
              later : ('a, 'b) work) : ('a, 'b) work =
    let val count = length problems
    in
      Parts {problems = problems, count = count, position = position, index = 0,
             width = Int.quot (width, count), path = if width = 0 then path else index :: path}
      :: End (position + width) :: dropFirst (outer, later)
    end

  fun problemCount (work : ('a, 'b) work) : int =
    foldl (fn (Parts {count, ...}, sum) => sum + count | (_, sum) => sum) 0 work

  fun weight work =
    foldl (fn (Parts {count, width, ...}, sum) => sum + count * (width + 1) | (_, sum) => sum)
          0 work

  fun position (Parts {position, ...} :: _ : ('a, 'b) work) : int = position
    | position (End position :: _) = position
    | position (_ :: later) = position later
    | position [] = 0

  fun cut (work : ('a, 'b) work, count : int) : ('a, 'b) work * ('a, 'b) work =
    let
      fun take ({problems, position, width, index, path, ...} : 'a parts, count) =
        Parts {problems = List.take (problems, count), count = count, position = position,
               width = width, index = index, path = path}
      fun walk (earlier, rest as (token as Parts parts) :: later, left) =
            if left = 0 then (rev earlier, rest)
            else if left >= #count parts then walk (token :: earlier, later, left - #count parts)
            else (rev (take (parts, left) :: earlier),
                  drop (parts, left, List.drop (#problems parts, left)) :: later)
        | walk (earlier, token :: later, left) = walk (token :: earlier, later, left)
        | walk (earlier, [], _) = (rev earlier, [])
    in
      walk ([], work, count)
    end

  fun spare (work : ('a, 'b) work, others : int) : int =
    let
      fun from (0, _, given) = given
        | from (_, [], given) = given
        | from (others, 0 :: inner, given) = from (others, inner, given)
        | from (others, count :: inner, given) =
            from (others - 1, count div 2 :: inner, given + count - count div 2)
    in
      from (others, foldl (fn (Parts {count, ...}, inner) => count :: inner | (_, inner) => inner)
                          [] work, 0)
    end

  fun name (Parts {path = [], ...} :: _) = "a task of the whole problem"
    | name (Parts {path, index, ...} :: _) =
        "a task of part " ^ String.concatWith "." (map Int.toString (tl (rev (index :: path))))
    | name (_ :: later) = name later
    | name [] = "a join"

  (* Moves tokens over, up to and with so many of those that are counted. *)
  fun move (_, 0, from, onto) = (from, onto)
    | move (isCounted, count, from, onto) =
        move (isCounted, if isCounted (hd from) then count - 1 else count, tl from, hd from :: onto)

  (* The pairs that two results make are nested, so they are joined one after another. *)
  fun meet (earlier : ('a, 'b) result, later : ('a, 'b) result) =
    case Int.min (#begins earlier, #ends later) of
      0 => Work.Joined {tokens = #tokens later @ #tokens earlier,
                        begins = #begins earlier + #begins later,
                        ends = #ends earlier + #ends later}
    | pairs =>
        let
          val (left, opening) = move (fn Begin => true | _ => false, pairs, #tokens earlier, [])
          val (right, closing) =
            move (fn End _ => true | _ => false, pairs, rev (#tokens later), [])
        in
          Work.Around ({tokens = left, begins = #begins earlier - pairs, ends = #ends earlier},
                       opening @ rev closing,
                       {tokens = rev right, begins = #begins later, ends = #ends later - pairs})
        end

  fun kind (isBetter : 'v * 'v -> bool) : (('a, 'b) work, ('a, 'b) result, 'v) Work.kind =
    {size = fn work => Int.max (1, problemCount work), position = position, weight = weight,
     cut = cut, spare = fn work => spare (work, 1), name = name, meet = meet,
     packWork = fn work => work, packer = fn () => fn result => result,
     growth = SOME {ofResult = rev o #tokens, concat = List.concat}, isBetter = isBetter}
end
