(* An exception from a closure of a synchronous forall says where in the closure it was raised. *)
fun half n = if n mod 2 = 0 then n div 2 else raise Fail "odd"
val _ = Forall.compute 4 (Forall.call Exp.Int half)
(* stderr: trace.sml:2:47 in half, on cell 0 *)
(* exit: 1 *)
