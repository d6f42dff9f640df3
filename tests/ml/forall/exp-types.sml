(* An operator or a constant serves only those expression values whose numbers it serves. *)
val (n, x, truth) = (Exp.int 1, Exp.real 1.0, Exp.bool true);

val _ = n / n;
(* stderr: exp-types.sml:4:9: error: type mismatch *)
val _ = x div x;
(* stderr: exp-types.sml:6:9: error: type mismatch *)
val _ = x + 1;
(* stderr: exp-types.sml:8:13: error: type mismatch *)
val _ = truth + truth;
(* stderr: exp-types.sml:10:9: error: type mismatch *)
val _ = n < n;
(* stderr: exp-types.sml:12:9: error: type mismatch *)
fun double (any : 'a Exp.t) = any + any;
(* stderr: exp-types.sml:14:31: error: type mismatch *)
fun isOne (1 : int Exp.t) = true;
(* stderr: exp-types.sml:16:12: error: type mismatch *)
val _ = 1 + 1.0;
(* stderr: exp-types.sml:18:13: error: type mismatch *)
val _ = 1.0 = 1.0;
(* stderr: exp-types.sml:20:9: error: type mismatch *)
val count = size "abc"
val _ = n + count;
(* stderr: an Exp.t is no ML value: make one with `Exp.int` *)
(* exit: 1 *)
