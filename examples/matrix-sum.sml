(* The APE paper's sum of two matrices. Each element of a torus holds one block of each.

     paraml run examples/matrix-sum.sml A.npy B.npy SUM.npy       (or .csv)

   With no arguments it first writes two small tables, and at the end prints their sum. *)
fun greatestDivisor (n, most) = if n mod most = 0 then most else greatestDivisor (n, most - 1)

fun addFiles (first, second, result) =
  let
    val whole = Simd.shapeOfFile first
    val torus = map (fn extent => greatestDivisor (extent, 10)) whole
    val machine = Simd.machine torus
    fun matrix () = Simd.Local.array (machine, Simd.Float, ListPair.map op div (whole, torus))
    val (m1, m2, m3) = (matrix (), matrix (), matrix ())
  in
    Simd.Local.load (m1, first);
    Simd.Local.load (m2, second);
    Simd.Local.fill (m3, fn ij =>
      Simd.get (Simd.Local.at (m1, ij)) + Simd.get (Simd.Local.at (m2, ij)));
    Simd.Local.store (m3, result)
  end

fun demonstrate () =
  let
    val base = OS.FileSys.tmpName ()
    val (first, second, result) = (base ^ "-1.csv", base ^ "-2.csv", base ^ "-3.csv")
    val machine = Simd.machine [12, 14]
    val (row, col) = (Simd.coordinate (machine, 0), Simd.coordinate (machine, 1))
  in
    Simd.store (machine, row * 100, first);
    Simd.store (machine, Exp.toReal col + 0.5, second);
    addFiles (first, second, result);
    print (TextIO.inputAll (TextIO.openIn result));
    app OS.FileSys.remove [base, first, second, result]
  end

val () =
  case CommandLine.arguments () of
    [] => demonstrate ()
  | [first, second, result] => addFiles (first, second, result)
  | _ => raise Fail "expected two files to add, and one for their sum"
