(* `val rec` takes a constructor for one when it runs; `fun` rebinds it. *)
val () = let val rec LESS = fn x => x in print (LESS "rebound\n") end handle Bind => print "Bind\n"
val () = let fun LESS x = x in print (LESS "rebound\n") end
(* stderr: `LESS` is a constructor, so this `val rec` raises Bind *)
(* expect: Bind *)
(* expect: rebound *)
