(* paraml: --cells 2 *)
(* No task sees what another has changed, whatever it changed and however the loop is cut. *)
fun say truth = print (Bool.toString truth ^ "\n")
fun upto n = List.tabulate (n, fn i => i)
fun allAre wanted task = say (List.all (fn x => x = wanted) (Farm.map task (upto 300)))

(* This has been compiled, without a check of its stores, before anything mutable is captured. *)
fun bump (0, counter) = !counter
  | bump (n, counter) = (counter := !counter + 1; 0 * bump (n - 1, counter) + !counter)
val () = allAre 3 (fn i => bump (3 + 0 * i, ref 0))
(* expect: true *)
val counter = ref 0
val () = allAre 3 (fn i => bump (3 + 0 * i, counter))
(* expect: true *)

val flag = ref false
fun toggle _ = (flag := not (!flag); !flag)
val () = allAre true toggle
(* expect: true *)

val stream = MonteCarlo.stream {seed = 1, index = 0}
fun drawMany _ = List.tabulate (100, fn _ => MonteCarlo.uniform stream < 0.5)
val _ = MonteCarlo.uniform stream
val () = allAre (Marshal.copy drawMany 0) drawMany
(* expect: true *)

val random = Random.rand (1, 2)
fun draw _ = Random.randInt random
val () = allAre (Marshal.copy draw 0) draw
(* expect: true *)

(* Each kind of store: to a few elements of a large array, and to all of one. *)
fun stores (make, sub, update, copyIn, isFresh) length =
  let
    val array = make length
    fun task i =
      let val places = [0, i mod length, length - 1]
      in
        List.all (fn place => isFresh (sub (array, place))) places
        before (if i mod 50 = 0 then copyIn array else ();
                List.app (fn place => update (array, place)) places)
      end
  in
    List.all (fn ok => ok) (Farm.map task (upto 300))
  end
fun bothSizes kind = say (stores kind 5 andalso stores kind 5003)
fun polymorphic (fresh, used, isFresh) =
  (fn n => Array.array (n, fresh), Array.sub, fn (a, i) => Array.update (a, i, used ()),
   fn a => Array.copy {src = Array.array (Array.length a - 1, used ()), dst = a, di = 1}, isFresh)
val () = bothSizes (polymorphic (0, fn () => 1, fn x => x = 0))
val () = bothSizes (polymorphic (upto 3, fn () => upto 9, fn x => x = [0, 1, 2]))
val () = bothSizes (polymorphic (0.5, fn () => 1.5, fn x => x < 1.0))
val () = bothSizes (polymorphic (0.5 : Real32.real, fn () => 1.5, fn x => x < 1.0))
val () = bothSizes (fn n => CharArray.array (n, #"."), CharArray.sub,
                    fn (a, i) => CharArray.update (a, i, #"x"),
                    fn a => CharArray.copyVec {src = "xyz", dst = a, di = 1}, fn c => c = #".")
val () = bothSizes (fn n => Word8Array.array (8 * n, 0w0), PackWord64Little.subArr,
                    fn (a, i) => PackWord64Little.update (a, i, 0wx0102030405060708),
                    Word8Array.modify (fn _ => 0w7), fn w => w = 0w0)
(* expect: true *)
(* expect: true *)
(* expect: true *)
(* expect: true *)
(* expect: true *)
(* expect: true *)

(* A table that tasks make grow, and one whose old contents only the undoing keeps alive. *)
val table : (int, string) HashTable.hash_table =
  HashTable.mkTable (Word.fromInt, op =) (2, Fail "absent")
val () = List.app (fn i => HashTable.insert table (i, Int.toString i)) (upto 20)
fun churn i =
  (HashTable.numItems table, HashTable.lookup table 7)
  before (HashTable.clear table;
          List.app (fn k => HashTable.insert table (k, "new")) (upto (i mod 90)))
val () = allAre (20, "7") churn
(* expect: true *)

(* Scratch space works, and a result that holds it is as its task left it. *)
val scratch = Array.array (400, 0)
fun fill i = (Array.modify (fn _ => i) scratch; {twice = (scratch, scratch), number = i})
fun isRight {twice = (one, other), number} =
  one = other andalso Array.all (fn n => n = number) one
val () = say (List.all isRight (Farm.map fill (upto 300)))
(* expect: true *)
exception Holding of int array
fun hold i = (fill i; if i = 77 then raise Holding scratch else ())
val () = ignore (Farm.map hold (upto 99))
         handle Holding array => say (Array.sub (array, 0) = 77)
(* expect: true *)

(* Results do not share a ref just because they came from one chunk. *)
val same = Farm.map (fn _ => counter) (upto 300)
val () = say (not (ListPair.exists op = (same, tl same)))
(* expect: true *)

(* State that the items share, and state that each has to itself. *)
fun next cell = (cell := !cell + 1; !cell)
val holders = List.tabulate (300, fn i => (i, counter))
val () = say (List.all (fn n => n = 1) (Farm.map (next o #2) holders))
(* expect: true *)
val () = say (map ! (Farm.map (fn r => (next r; r)) (map ref (upto 300))) = tl (upto 301))
(* expect: true *)

val () = (OS.FileSys.mkDir "inner"; TextIO.closeOut (TextIO.openOut "inner/mark"))
val () = allAre true (fn _ => (OS.FileSys.chDir "inner"; OS.FileSys.access ("mark", [])))
(* expect: true *)
