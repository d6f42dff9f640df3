(* The program that runs in the stead of one in L. It is compiled when paraML is built. *)
val () = L.main ()
