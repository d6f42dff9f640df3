(* Random sampling on all cells. Each sample has its own stream of random numbers, fixed by the
   seed and the sample's index, so a result has the same bits on any number of cells, after a
   retry, after a resume and in the simulator. *)
signature MONTE_CARLO =
sig
  (* A sampling function gets its stream as its argument, and may draw from it as often as it
     likes until it returns. `stream` gives that of any sample, for use anywhere. *)
  type stream
  val stream : {seed : int, index : int} -> stream

  val bits : stream -> Word64.word
  val uniform : stream -> real                  (* strictly between 0 and 1 *)
  val between : real * real -> stream -> real
  val int : int * int -> stream -> int          (* both ends included; Domain if there is none *)
  val normal : stream -> real                   (* mean 0, variance 1 *)
  val exponential : stream -> real              (* mean 1 *)

  (* `discrete weights` prepares a table, from which each draw takes constant time. It gives i with
     a chance in proportion to weight i. Domain unless they are finite, >= 0 and not all 0. *)
  val discrete : real list -> stream -> int

  (* How far a run goes. `until` goes on until the 95% interval reaches no further from the mean
     than the given amount, or the given fraction of the mean. If that takes over `atMost` samples,
     the run raises Imprecise. Size for fewer than one sample, Domain unless the amount is > 0. *)
  type plan
  datatype precision = Absolute of real | Relative of real
  val samples : {seed : int, count : int} -> plan
  val until : {seed : int, within : precision, atMost : int} -> plan

  (* The same plan, saving its progress in a file every second or so, and going on from what the
     file holds. The result is always that of a run without the file. `label` is any text that
     tells this run from others, such as its parameters. *)
  val checkpoint : {file : string, label : string} -> plan -> plan

  (* `variance` is that of the samples, and `error` is the standard error of their mean.
     The true mean is between `low` and `high` with 95% confidence. *)
  type estimate =
    {mean : real, variance : real, error : real, low : real, high : real,
     min : real, max : real, samples : int}

  (* The function runs in a farm's workers, sometimes more than once for a sample. *)
  val mean : plan -> (stream -> real) -> estimate

  (* Several quantities from the same samples. Size if their number varies. *)
  val means : plan -> (stream -> real list) -> estimate list

  (* The integral over a box, given as the limits of each coordinate. *)
  val integrate : plan -> (real * real) list -> (real vector -> real) -> estimate

  (* Equal bins, each with its lower edge and without its upper one. *)
  val histogram : plan -> {low : real, high : real, bins : int} -> (stream -> real)
                  -> {counts : int vector, below : int, above : int, estimate : estimate}

  (* The samples themselves, of any type. *)
  val tabulate : {seed : int, count : int} -> (stream -> 'a) -> 'a vector

  (* Student's interval at another confidence, such as 0.99. Domain unless between 0 and 1. *)
  val interval : real -> estimate -> {low : real, high : real}

  (* Such as "3.1417 +/- 0.0032": the 95% interval, to the digits that mean something. *)
  val toString : estimate -> string

  (* What the run had when it came to `atMost`. *)
  exception Imprecise of estimate list

  (* A sample is infinite or NaN, or depends on more than its stream. The text gives its index. *)
  exception BadSample of string

  (* The file is damaged or of another run. The text names it and says why. It is left as it is. *)
  exception BadCheckpoint of string

  (* Philox4x32-10, with words in Random123's order. Block b of sample i has the counter (b, i) and
     the seed as its key, each as 64 bits with the low word first. *)
  val philox : {counter : Word32.word * Word32.word * Word32.word * Word32.word,
                key : Word32.word * Word32.word}
               -> Word32.word * Word32.word * Word32.word * Word32.word
end
