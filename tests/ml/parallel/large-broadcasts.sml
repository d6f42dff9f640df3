(* paraml: --cells 7 *)
(* Large broadcasts from all at once, which may be relayed, keep their places among small mail. *)
datatype mail = Small of int * int | Array of int * int * int array | Shared of int * int * int vector
val (size, rounds) = (70000, 3)

fun check holds = if holds then () else raise Fail "out of order, or damaged"

fun body {peers, inbox} self =
  let
    val others = Channel.recv peers
    fun send round =
      ( app (fn other => Channel.send (other, Small (self, 3 * round))) others
      ; Channel.broadcast (others, Array (self, 3 * round + 1, Array.array (size, ~self - 1000000)))
      ; Channel.broadcast (others, Shared (self, 3 * round + 2, Vector.tabulate (size, fn i => i * 1000000007 + self)))
      )
    val next = Array.array (length others, 0)
    fun note (from, number) = (check (Array.sub (next, from) = number); Array.update (next, from, number + 1))
    fun receive _ =
      case Channel.recv inbox of
        Small place => note place
      | Array (from, number, items) => (note (from, number); check (Array.all (fn item => item = ~from - 1000000) items))
      | Shared (from, number, items) => (note (from, number); check (Vector.sub (items, size - 1) mod 1000000007 = from))
  in
    app send (List.tabulate (rounds, fn round => round));
    length (List.tabulate (3 * rounds * length others, receive))
  end

val member = Process.form (fn () => {peers = Channel.new (), inbox = Channel.new ()}) body
val members = List.tabulate (7, fn cell => Process.on cell member cell)
val channels = map Process.channels members
val () = Channel.broadcast (map #peers channels, map #inbox channels)
val () = print (Int.toString (foldl op+ 0 (Process.results members)) ^ "\n")
(* expect: 441 *)
