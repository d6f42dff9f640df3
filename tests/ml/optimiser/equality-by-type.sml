(* Polymorphic code has an instance for what each type says about `=`. *)
fun member (_, []) = false
  | member (x, y :: ys) = x = y orelse member (x, ys)
fun tagged (x, ys) = member ((1, x), map (fn y => (1, y)) ys)

structure Hidden :> sig eqtype t val make : int -> t val has : ''a * ''a list -> bool end =
struct
  type t = int * string
  fun make n = (n, Int.toString n)
  val has = member
end

val cell = ref 1
val large = IntInf.pow (2, 80)
val answers =
  [member (2, [1, 2]), member ((1, 2), [(1, 3), (2, 2)]), member ((1, 2), [(1, 3), (1, 2)]),
   member ((1, "a" ^ "b"), [(1, "ab")]), member ((cell, 1), [(ref 1, 1)]),
   member ((cell, 1), [(cell, 1)]), member ((large + 1, 0), [(1 + large, 0)]),
   member ((0w1 : Word64.word, 1), [(0w3, 1)]), tagged (0w2 : Word64.word, [0w2]),
   tagged ((1, [2]), [(1, [2])]), member ((), [()]), member ({only = 1}, [{only = 2}]),
   Hidden.has (Hidden.make 1, [Hidden.make 1]), Hidden.has (Hidden.make 1, [Hidden.make 2]),
   member ((1, 2, 3, 4, 5, 6, 7, 8), [(1, 2, 3, 4, 5, 6, 7, 0)]),
   member ((1, 2, 3, 4, 5, 6, 7, 8, 9), [(1, 2, 3, 4, 5, 6, 7, 8, 0)]),
   let fun same (x, y) = x = y in same (1, 1) andalso same ((1, "a"), (1, str #"a")) end]
val () = print (implode (map (fn true => #"T" | false => #"F") answers) ^ "\n")
(* expect: TFTTFTTFTTTFTFFFT *)
