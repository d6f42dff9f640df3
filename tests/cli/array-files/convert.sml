(* convert.sml KIND LAYOUT FROM TO...: loads a file, and stores it in the others. *)
open ForallN

fun convert kind (layout, from, targets) =
  let
    val {shape, ...} = inspect from
    val last = List.tabulate (length shape - 1, fn _ => Local)
    val hints = case layout of "cyclic" => [Cyclic] | "columns" => last @ [Spread] | _ => []
    val spread = List.tabulate (length shape - length hints, fn _ => Spread)
    val array = zeros kind (shape, hints @ spread)
  in
    loadInto (array, from);
    app (fn target => store (target, elements array)) targets
  end

fun main (kind :: layout :: from :: targets) =
      (case kind of
         "bool" => convert Exp.Bool
       | "int32" => convert Exp.Int32
       | "int" => convert Exp.Int
       | "real32" => convert Exp.Real32
       | _ => convert Exp.Real) (layout, from, targets)
  | main _ = raise Fail "usage: convert.sml KIND LAYOUT FROM TO..."

(* Several conversions are set apart by `and`. A refusal is printed, and the rest go on. *)
fun split (word, groups) = if word = "and" then [] :: groups else (word :: hd groups) :: tl groups

fun attempt words =
  main words
  handle Format cause => print (cause ^ "\n")
       | IO.Io {name, cause = OS.SysErr (cause, _), ...} => print (name ^ ": " ^ cause ^ "\n")

val () = app attempt (foldr split [[]] (CommandLine.arguments ()))
