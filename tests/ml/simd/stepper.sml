val program = L.parse "where POSITION % 2 do\n  X := 6 / POSITION\nelsewhere X := -1 end;\n\
                      \plural while X > 2 do break end; while 0 do end"
val first = L.Stepper.start (program, {rows = 1, cols = 4})

fun words vector = String.concatWith " " (map Int.toString (Vector.foldr op:: [] vector))
fun walk state =
  case L.Stepper.step state of
    SOME {rule, place, next} =>
      (print (Int.toString (#line place) ^ " " ^ rule ^ " " ^
              Int.toString (length (L.Stepper.contexts next)) ^ ": " ^
              words (L.Stepper.evaluate (next, "ACTIF ? X : 9")) ^ "\n");
       walk next)
  | NONE => ()
val () = walk first
(* expect: 1 where 1: 9 0 9 0 *)
(* expect: 2 assign 1: 9 6 9 2 *)
(* expect: 1 elsewhere 1: 0 9 0 9 *)
(* expect: 3 assign 1: ~1 9 ~1 9 *)
(* expect: 1 end 0: ~1 6 ~1 2 *)
(* expect: 4 plural-while 1: ~1 6 ~1 2 *)
(* expect: 4 turn 2: 9 6 9 9 *)
(* expect: 4 break 2: 9 9 9 9 *)
(* expect: 4 end-turn 1: 9 9 9 9 *)
(* expect: 4 leave 0: ~1 6 ~1 2 *)
(* expect: 4 while-false 0: ~1 6 ~1 2 *)

(* An earlier state is as it was. *)
val () = print (L.Stepper.remaining (#next (valOf (L.Stepper.step first))))
(* expect: begin *)
(* expect:   X := 6 / POSITION *)
(* expect: elsewhere *)
(* expect:   X := -1 *)
(* expect: end; *)
(* expect: plural while X > 2 do *)
(* expect:   break *)
(* expect: end; *)
(* expect: while 0 do *)
(* expect: end *)
