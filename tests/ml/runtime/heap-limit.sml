(* paraml: --max-heap 8M *)
(* Endless allocation raises OutOfMemory, after which the memory can be used again. *)
fun attempt action = print ((Int.toString (action ()) handle OutOfMemory => "full") ^ "\n")
fun fill kept : int = if null kept then 0 else fill (hd kept + 1 :: kept)

val () = attempt (fn () => fill [0])
val () = attempt (fn () => length (List.tabulate (200000, fn i => i)))
(* expect: full *)
(* expect: 200000 *)

(* A handler round a loop that calls nothing. *)
val inline =
  let fun loop (kept, true) = kept
        | loop (kept, done) = loop (0 :: kept, null kept)
  in length (loop ([0], false)) end
  handle OutOfMemory => ~1
val () = print (Int.toString inline ^ "\n")
(* expect: ~1 *)

(* Large objects, of which each would fit alone. *)
fun arrays kept : int = if null kept then 0 else arrays (Array.array (100000, 0) :: kept)
fun doubling text : int = if size text = 0 then 0 else doubling (text ^ text)
fun squaring (n : IntInf.int) : int = if n = 0 then 0 else squaring (n * n)
val () = attempt (fn () => arrays [Array.fromList [0]])
val () = attempt (fn () => doubling "ab")
val () = attempt (fn () => squaring 3)
(* expect: full *)
(* expect: full *)
(* expect: full *)

(* The exception comes from the very request that is too much, and garbage does not count. *)
fun megabytes n = Word8Array.array (n * 1024 * 1024, 0w1)
fun beside () =
  let val first = megabytes 5
      val second = SOME (megabytes 5) handle OutOfMemory => NONE
  in Word8.toInt (Word8Array.sub (first, 0)) + (if isSome second then 1 else 0)
  end
val () = attempt beside
fun replacing n = Word8.toInt (Word8Array.sub (megabytes 5, n))
val () = attempt (fn () => replacing 0 + replacing 1 + replacing 2)
(* expect: 1 *)
(* expect: 3 *)

val _ = fill [0]
(* stderr: uncaught exception OutOfMemory *)
(* stderr: heap-limit.sml:4: *)
(* exit: 1 *)
