(* The commonest words in some files of UTF-8 text, or in this one: wordcount.sml [FILE...].
   The main program reads blocks of text, and cells count them. So files of any size take little
   memory, and on a cluster only the host needs to have them. *)
val files = case CommandLine.arguments () of [] => [CommandLine.name ()] | files => files

val blockBytes = 2000000
val shown = 10

fun fail message =
  (TextIO.output (TextIO.stdErr, "wordcount: " ^ message ^ "\n");
   OS.Process.exit OS.Process.failure)

(* ---- Counting ---- *)

type counts = (string, int ref) HashTable.hash_table

fun newCounts () : counts = HashTable.mkTable (HashString.hashString, op =) (4096, Subscript)

fun add (counts : counts) (word, times) =
  case HashTable.find counts word of
    SOME count => count := !count + times
  | NONE => HashTable.insert counts (word, ref times)

fun listed (counts : counts) =
  HashTable.foldi (fn (word, count, others) => (word, !count) :: others) [] counts

fun mayBeLetter byte = Char.isAlpha byte orelse not (Char.isAscii byte)

(* How many bytes from here are not part of a word, or 0. Beyond ASCII, all counts as a letter but
   the symbols of Latin-1, general punctuation and the byte-order mark. *)
fun gapAt (text, index) =
  let fun follows bytes = Substring.isPrefix bytes (Substring.extract (text, index + 1, NONE))
  in
    case String.sub (text, index) of
      #"\194" => 2
    | #"\226" => if follows "\128" then 3 else 0
    | #"\239" => if follows "\187\191" then 3 else 0
    | byte => if mayBeLetter byte then 0 else 1
  end

fun countWords text =
  let
    val counts = newCounts ()
    fun note (start, stop) =
      if start >= stop then ()
      else add counts (CharVector.tabulate (stop - start, fn n =>
                         Char.toLower (String.sub (text, start + n))), 1)
    fun scan (start, index) =
      if index >= size text then note (start, size text)
      else case gapAt (text, index) of
             0 => scan (start, index + 1)
           | gap => (note (start, index); scan (index + gap, index + gap))
  in
    scan (0, 0);
    listed counts
  end

(* ---- Reading ---- *)

(* A block goes on to the end of its last word. *)
fun readBlock input =
  let
    fun rest letters =
      case TextIO.input1 input of
        SOME byte => if mayBeLetter byte then rest (byte :: letters) else letters
      | NONE => letters
    val text = TextIO.inputN (input, blockBytes)
  in
    if size text < blockBytes then text else text ^ implode (rev (rest []))
  end

val unopened = ref files
val current = ref NONE

fun nextBlock () =
  case (!current, !unopened) of
    (NONE, []) => NONE
  | (NONE, name :: later) =>
      (unopened := later; current := SOME (name, TextIO.openIn name); nextBlock ())
  | (SOME (name, input), _) =>
      case readBlock input of
        "" => (TextIO.closeIn input; current := NONE; nextBlock ())
      | text =>
          if String.isSubstring "\000" text then
            fail (name ^ " has NUL bytes, so is not UTF-8 text")
          else SOME text

(* ---- The farm ---- *)

val totals = newCounts ()
val () = Farm.streamUnordered countWords {next = nextBlock, emit = app (add totals)}
         handle IO.Io {name, cause = OS.SysErr (why, _), ...} => fail (name ^ ": " ^ why)

fun ranksBelow ((word, count), (rival, rivalCount : int)) =
  count < rivalCount orelse count = rivalCount andalso String.> (word, rival)
val ranking = ListMergeSort.sort ranksBelow (listed totals)

val () = print (concat [Int.toString (foldl (fn ((_, count), sum) => sum + count) 0 ranking),
                        " words, ", Int.toString (length ranking), " of them different\n"])
fun show (word, count) = print (StringCvt.padLeft #" " 10 (Int.toString count) ^ " " ^ word ^ "\n")
val () = app show (List.take (ranking, Int.min (shown, length ranking)))
