(* paraml: --cells 2 *)
val m = Simd.machine [2, 4]
val here = Simd.position m
val x = Simd.var (m, Simd.Int)
fun show value =
  let val values = Vector.foldr op:: [] (Simd.toVector (m, value))
  in print (String.concatWith " " (map Int32.toString values) ^ "\n")
  end
fun say truths = print (String.concatWith " " (map Bool.toString truths) ^ "\n")

(* Contexts nest, and a test is taken once. *)
val () =
  Simd.whereElse m (Exp.lt (Simd.get x + here, 4))
    (fn () => (Simd.set (x, 10);
               Simd.where' m (Exp.eq (here mod 2, 1)) (fn () => Simd.set (x, 11))),
     fn () => Simd.set (x, 20))
val () = show (Simd.get x)
(* expect: 10 11 10 11 20 20 20 20 *)

(* Scalars come from the active elements. *)
val () =
  Simd.where' m (Exp.ge (here, 5)) (fn () =>
    (say [Simd.any (m, Exp.eq (here, 2)), Simd.all (m, Exp.gt (here, 4)),
          Simd.none (m, Exp.eq (here, 7))];
     app (fn n => print (Int32.toString n ^ " "))
         [Simd.sum (m, here), Simd.min (m, here), Simd.max (m, ~here), Simd.read (m, here, [0, 1])];
     print (Int.toString (Simd.count (m, Exp.ne (here, 6))) ^ "\n")))
(* expect: false true false *)
(* expect: 18 5 ~5 1 2 *)

(* With no element active, scalar code runs, and nothing changes or faults. *)
val () =
  Simd.where' m (Simd.bool false) (fn () =>
    (Simd.set (x, 1 div (here - here));
     say [Simd.any (m, Simd.bool true), Simd.all (m, Simd.bool false)];
     Simd.whileAny m (fn () => Simd.bool true) (fn () => print "never\n")))
val () = show (Simd.get x)
(* expect: false true *)
(* expect: 10 11 10 11 20 20 20 20 *)

val () =
  Simd.where' m (Exp.lt (here, 3)) (fn () =>
    let val active = Simd.active m
    in Simd.everywhere m (fn () => Simd.set (x, Exp.toInt32 active + 1))
    end)
val () = show (Simd.get x)
(* expect: 2 2 2 1 1 1 1 1 *)

(* An exception closes the context. *)
val () = Simd.where' m (Exp.eq (here, 0)) (fn () => (Simd.set (x, 7); raise Empty))
         handle Empty => Simd.set (x, Simd.get x + 1)
val () = show (Simd.get x)
(* expect: 8 3 3 2 2 2 2 2 *)

(* The global while leaves all active. *)
val () = Simd.whileAny m (fn () => Exp.gt (Simd.get x, 5)) (fn () => Simd.set (x, Simd.get x - 1))
val () = show (Simd.get x)
(* expect: 5 0 0 ~1 ~1 ~1 ~1 ~1 *)
