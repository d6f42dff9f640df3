(* Long sequences of integers travel flat, in a width that fits the greatest and the least. *)
fun power bits = IntInf.toInt (IntInf.<< (1, Word.fromInt bits) - 1)
val edges =
  List.concat (map (fn bits => [power bits, ~(power bits) - 1]) [0, 7, 15, 31, 62])
  @ List.concat (map (fn bits => [power bits + 1, ~(power bits) - 2]) [7, 15, 31])
fun holding edge = Vector.tabulate (1000, fn i => if i = 999 then edge else i mod 100 - 50)
fun bytesEach value = Int.toString (Marshal.size value div 1000)
fun say words = print (String.concatWith " " words ^ "\n")

val () = say [Bool.toString (List.all (fn edge => Marshal.copy (holding edge) = holding edge) edges)]
val () = say (map (bytesEach o holding) edges)
(* expect: true *)
(* expect: 1 1 1 1 2 2 4 4 8 8 2 2 4 4 8 8 *)

(* One object among them, and an array that is reached twice. *)
val mixed = Vector.tabulate (1000, fn i => if i = 500 then SOME i else NONE)
val array = Array.array (1000, 1)
val (one, other) = Marshal.copy (array, array)
val () = Array.update (one, 3, 7)
val () = say [Bool.toString (Marshal.copy mixed = mixed), Int.toString (Array.sub (other, 3)),
              Int.toString (Array.sub (array, 3))]
(* expect: true 7 1 *)
