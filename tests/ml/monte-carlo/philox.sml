(* The known answers for philox4x32 with 10 rounds, from tests/kat_vectors of Random123, by
   D. E. Shaw Research. *)
fun show (a, b, c, d) = print (String.concatWith " " (map Word32.toString [a, b, c, d]) ^ "\n")
val ones : Word32.word = 0wxFFFFFFFF
val () = show (MonteCarlo.philox {counter = (0w0, 0w0, 0w0, 0w0), key = (0w0, 0w0)})
val () = show (MonteCarlo.philox {counter = (ones, ones, ones, ones), key = (ones, ones)})
val () = show (MonteCarlo.philox {counter = (0wx243F6A88, 0wx85A308D3, 0wx13198A2E, 0wx03707344),
                                  key = (0wxA4093822, 0wx299F31D0)})
(* expect: 6627E8D5 E169C58D BC57AC4C 9B00DBD8 *)
(* expect: 408F276D 41C83B0E A20BC7C6 6D5451FD *)
(* expect: D16CFE09 94FDCCEB 5001E420 24126EA1 *)

(* A stream, which is made in the widest vectors, is those blocks in order. *)
fun halves n = (Word32.fromInt n, Word32.fromInt (n div 0x100000000))
fun expected (seed, index) position =
  let
    val ((a, b), (c, d)) = (halves (position div 2), halves index)
    val (w, x, y, z) = MonteCarlo.philox {counter = (a, b, c, d), key = halves seed}
    val (low, high) = if position mod 2 = 0 then (w, x) else (y, z)
  in
    Word32.toLarge low + Word64.<< (Word32.toLarge high, 0w32)
  end
fun follows (seed, index) =
  let val stream = MonteCarlo.stream {seed = seed, index = index}
  in List.tabulate (150, fn _ => MonteCarlo.bits stream)
     = List.tabulate (150, expected (seed, index)) end
val () =
  print (Bool.toString (List.all follows [(0, 0), (~5, 77), (0x123456789A, 0xFFFFFFFFF)]) ^ "\n")
(* expect: true *)

(* Within a run, sample i has stream i, however many words it and its neighbours take. *)
fun checksum stream =
  let fun sum (0, total) = total
        | sum (left, total) = sum (left - 1, total * 0w31 + MonteCarlo.bits stream)
      val length = if MonteCarlo.uniform stream < 0.1 then 100 else 20
  in Word64.toInt (sum (MonteCarlo.int (0, length) stream, 0w0) mod 0w1000) end
val direct = Array.array (1000, 0)
val () = Vector.app (fn n => Array.update (direct, n, Array.sub (direct, n) + 1))
                    (MonteCarlo.tabulate {seed = 3, count = 1500} checksum)
val {counts, ...} = MonteCarlo.histogram (MonteCarlo.samples {seed = 3, count = 1500})
                                         {low = 0.0, high = 1000.0, bins = 1000} (real o checksum)
val () = print (Bool.toString (counts = Array.vector direct) ^ "\n")
(* expect: true *)
