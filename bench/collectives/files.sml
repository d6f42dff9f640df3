(* Stores and loads SIDE x SIDE arrays in FOLDER. *)
open Forall2

val (side, folder) =
  case CommandLine.arguments () of
    [side, folder] => (valOf (Int.fromString side), folder)
  | _ => raise Fail "usage: files.sml SIDE FOLDER"

val ints = compute (side, side) (fn (row, column) => noise (row * Exp.int side + column))
val reals = compute (side, side) (fn index => Exp.toReal (at (ints, index)) / 7.0)

fun both (name, ending, array, toReal) =
  let
    val path = concat [folder, "/paraml-", name, ".", ending]
    fun freshStore () =
      (if OS.FileSys.access (path, []) then OS.FileSys.remove path else ();
       store (path, elements array);
       fn () => 0.0)
    fun loadAll () =
      let val loaded = load (kind array) path
      in fn () => toReal (sub (loaded, (side - 1, side - 1)))
      end
  in
    app (measure {size = side * side, batches = 3, turns = 1})
        [("store-" ^ name, freshStore), ("load-" ^ name, loadAll)]
  end

val () = both ("csv-real", "csv", reals, fn x => x)
val () = both ("csv-int", "csv", ints, real)
val () = both ("npy", "npy", reals, fn x => x)
