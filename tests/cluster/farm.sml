(* A farm that waits midway, so that a test can cause a fault while every cell has work.

   It writes each cell's pid and machine to the file `cells`. A cell that has begun a task makes a
   file `busy-N`, and no task ends before there is a file `go`. With the argument `nested`, the farm
   is run by cell 0 and not by the host. *)
fun write name text =
  let val file = TextIO.openOut name in TextIO.output (file, text); TextIO.closeOut file end

fun await name =
  if OS.FileSys.access (name, []) then ()
  else (Channel.select [Channel.after (Time.fromMilliseconds 20, ignore)]; await name)

fun describe cell =
  let val {pid, machine} = Cell.describe cell in Int.toString pid ^ " " ^ machine ^ "\n" end

fun square n = (write ("busy-" ^ Int.toString (valOf (Cell.self ()))) ""; await "go"; n * n)
fun farm () = foldl op+ 0 (Farm.map square (List.tabulate (200, fn n => n)))

val () = write "cells" (concat (List.tabulate (Cell.count (), describe)))
val sum =
  if CommandLine.arguments () = ["nested"] then Process.result (Process.on 0 Process.spawn farm)
  else farm ()
val () = print (Int.toString sum ^ "\n")
