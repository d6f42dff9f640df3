(* paraml: --cells 3 *)
(* Making arrays of each rank, and getting their elements back. *)
structure F = Forall
structure G = Forall2

fun check (name, holds) = if holds then () else print ("wrong: " ^ name ^ "\n")
fun raises (name, wanted, work) =
  check (name, (ignore (work ()); false) handle failure => exnName failure = wanted)

val list = [3, ~1, 4, valOf Int.maxInt, valOf Int.minInt]
val line = F.fromList Exp.Int list
val () =
  check ("list", F.toList line = list andalso F.shape line = 5 andalso F.indices line = (0, 4))
val () =
  check ("plain",
         Array.foldr op:: [] (F.toArray (F.fromArray Exp.Int (Array.fromList list))) = list)
val () = check ("constant", F.toList (F.array (2, Exp.bool true)) = [true, true])
val () = check ("minus zero", Real.signBit (F.sub (F.array (2, Exp.real ~0.0), 1)))
val () = check ("empty", null (F.toList (F.fromList Exp.Int [])) andalso F.sum (F.array (0, 1)) = 0)

val other = F.copy line
val () = F.update (other, 0, 0)
val () = check ("copy", F.sub (line, 0) = 3 andalso not (F.same (line, other)))
val () = check ("a name", F.same (line, Marshal.copy line))

val rows = [[1, 2, 3], [4, 5, 6]]
val plane = G.fromList Exp.Int rows
val () = check ("rows", G.toList plane = rows andalso G.shape plane = (2, 3))
val () = check ("Array2", G.toList (G.fromArray Exp.Int (G.toArray plane)) = rows)
val () =
  check ("tabulate", G.toList (G.tabulate Exp.Int (2, 3) (fn (i, j) => 3 * i + j + 1)) = rows)
val () = check ("transpose", G.toList (G.compute (3, 2) (fn (i, j) => G.at (plane, (j, i))))
                             = [[1, 4], [2, 5], [3, 6]])
val () = check ("no columns", G.toList (G.array ((2, 0), 1)) = [[], []])

val dealt = G.arrange (plane, (G.Local, G.Cyclic))
val beside = G.like Exp.Int dealt
val () =
  G.parallelOn beside (G.indices beside) (fn point =>
    G.update (beside, point, valOf (Cell.self ())))
val () = check ("arrange", G.toList dealt = rows)
val () = check ("like", hd (G.toList beside) = map (fn j => j mod Cell.count ()) [0, 1, 2])

val planes = [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]
val solid = Forall3.fromList Exp.Int planes
val () = check ("solid", Forall3.toList solid = planes andalso Forall3.sub (solid, (1, 2, 0)) = 11)
val () = check ("solid by calls",
                Forall3.toList (Forall3.compute (2, 3, 2)
                                  (Forall3.call Exp.Int (fn point => Forall3.sub (solid, point))))
                = planes)

val four = ForallN.tabulate Exp.Int [2, 1, 3, 2] (foldl (fn (i, sofar) => 10 * sofar + i) 0)
val () = check ("rank 4", ForallN.toList four
                          = ([2, 1, 3, 2],
                             [0, 1, 10, 11, 20, 21, 1000, 1001, 1010, 1011, 1020, 1021]))

val () = raises ("negative", "Size", fn () => F.array (~1, 0))
val () = raises ("negative, computed", "Size", fn () => F.compute ~1 (fn i => i))
val () = raises ("too large", "Size", fn () => G.array ((valOf Int.maxInt, 2), 0))
val () = raises ("ragged", "Size", fn () => G.fromList Exp.Int [[1], [2, 3]])
val () = raises ("too few", "Size", fn () => ForallN.fromList Exp.Int ([2, 2], [1, 2, 3]))
val () = raises ("no axis", "Size", fn () => ForallN.array ([], 0))
val () = raises ("wrong rank", "Subscript", fn () => ForallN.at (four, [0]))

(* A file's axes of extent 1 give way to the array's rank. *)
val () = F.store ("line.csv", F.masked (F.elements line, fn i => Exp.lt (i, 3)))
val () = check ("column", F.toList (F.load Exp.Int "line.csv") = [3, ~1, 4, 0, 0])
val () = G.store ("plane.npy", G.elements plane)
val () = check ("table", Forall3.toList (Forall3.load Exp.Int "plane.npy") = [rows])
val () = ignore (F.load Exp.Int "plane.npy") handle F.Format why => print (why ^ "\n")
(* expect: plane.npy: it is 2 x 3, and the array has 1 axis *)
val () = G.picture ("plane.png", {palette = G.Heat, range = NONE}, G.elements plane)
val () =
  check ("picture", Byte.bytesToString (BinIO.inputN (BinIO.openIn "plane.png", 4)) = "\137PNG")

val () = G.loadInto (beside, "plane.npy")
val () = check ("inspect", G.inspect "plane.npy" = {shape = [2, 3], content = G.Ints, names = []})
val () = G.printTable (G.elements beside)
(* expect: 1,2,3 *)
(* expect: 4,5,6 *)

fun rgb green =
  G.pictureRgb ("rgb.png", {range = NONE},
                {red = G.elements plane, green = green, blue = G.elements dealt})
val () = rgb (G.elements beside)
val () = raises ("unlike colours", "Size", fn () => rgb (G.over ((0, 0), (0, 0)) #1))
