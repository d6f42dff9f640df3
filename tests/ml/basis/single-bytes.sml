(* Single bytes, mixed with all else that uses a file's buffer, and across its end. *)
fun check (what, truth) = if truth then () else print ("wrong: " ^ what ^ "\n")
fun byteAt i = chr (i * 7 mod 251)
val count = 150000
val whole = CharVector.tabulate (count, byteAt)

val out = TextIO.openOut "bytes"
fun write i =
  if i = count then ()
  else if i mod 1000 = 0 then (TextIO.output (out, substring (whole, i, 10)); write (i + 10))
  else (TextIO.output1 (out, byteAt i); write (i + 1))
val () = (write 0; TextIO.closeOut out)
val () = (TextIO.output1 (out, #"x"); check ("closed", false)) handle IO.Io _ => ()

val input = TextIO.openIn "bytes"
fun read parts =
  case (TextIO.lookahead input, TextIO.input1 input) of
    (SOME seen, SOME taken) =>
      ( check ("lookahead", seen = taken)
      ; read ((if taken = #"a" then TextIO.inputN (input, 5) else "") :: str taken :: parts)
      )
  | _ => concat (rev parts)
val () = check ("contents", read [] = whole)

val again = TextIO.openIn "bytes"
val () = (ignore (TextIO.input1 again); TextIO.closeIn again)
val () = check ("closed input", TextIO.input1 again = NONE)

(* A change of mode is heeded by the next byte. *)
val lines = TextIO.openOut "lines"
fun put text = app (fn c => TextIO.output1 (lines, c)) (explode text)
val () = put "ab\n"
val () = check ("buffered", OS.FileSys.fileSize "lines" = 0)
val () = TextIO.StreamIO.setBufferMode (TextIO.getOutstream lines, IO.LINE_BUF)
val () = put "cd\ne"
val () = check ("by lines", OS.FileSys.fileSize "lines" = 6)
val () = TextIO.StreamIO.setBufferMode (TextIO.getOutstream lines, IO.BLOCK_BUF)
val () = (put "fg"; ignore (TextIO.StreamIO.getWriter (TextIO.getOutstream lines)))
val () = (put "h"; check ("detached", false)) handle IO.Io _ => ()
val () = print (Position.toString (OS.FileSys.fileSize "lines") ^ "\n")
(* expect: 9 *)
