(* The random words of a sample: word 2b and word 2b + 1 are block b of Philox.

   Blocks are made 32 at a time, in vector instructions. A sample that needs many gets a run of its
   own. Most need few, so a stream that moves from sample to sample makes the same block of 32
   consecutive samples, a tile, when the first of them needs it. The buffer is

     | a run: 64 words | 16 words of the tile's first sample | 16 of its second | ...  *)
signature INTERNAL_MONTE_CARLO_STREAM =
sig
  type t
  val single : {seed : int, index : int} -> t

  (* A stream for many samples, which must be moved to one before it is read. *)
  val movable : int -> t
  val moveTo : t * int -> unit

  val next : t -> Word64.word

  (* The block of one counter. *)
  val block : {key : Word64.word, low : Word64.word, high : Word64.word}
              -> Word64.word * Word64.word
end

structure InternalMonteCarloStream :> INTERNAL_MONTE_CARLO_STREAM =
struct
  type word = Word64.word

  (* (buffer, offset, stride, key, low, high, stepsHigh): see interp/basis/philox.hpp. *)
  val fill = _prim "philox_fill" : word array * int * int * word * word * word * bool -> unit

  val batch = 32
  val runWords = 2 * batch
  val tileBlocks = 8

  (* The words from `position` up to `limit` are the next ones, and end with block `blocks` - 1.
     The tile has `tiled` blocks of each sample so far, and room for `depth`. *)
  type t =
    {words : word array, position : int ref, limit : int ref, blocks : int ref,
     key : word, index : int ref, tile : int ref, tiled : int ref, depth : int}

  fun new (seed, index, depth) : t =
    {words = Array.array (runWords + 2 * depth * batch, 0w0), position = ref 0, limit = ref 0,
     blocks = ref 0, key = Word64.fromInt seed, index = ref index, tile = ref ~1, tiled = ref 0,
     depth = depth}

  fun single {seed : int, index : int} : t = new (seed, index, 0)
  fun movable (seed : int) : t = new (seed, 0, tileBlocks)

  fun moveTo ({position, limit, blocks, index, tile, tiled, ...} : t, sample : int) : unit =
    let
      val lane = Word.toIntX (Word.andb (Word.fromInt sample, Word.fromInt (batch - 1)))
      val first = runWords + 2 * tileBlocks * lane
    in
      if sample - lane = !tile then () else (tile := sample - lane; tiled := 0);
      index := sample;
      blocks := !tiled;
      position := first;
      limit := first + 2 * !tiled
    end

  fun refill ({words, position, limit, blocks, key, index, tile, tiled, depth} : t) =
    let val block = !blocks
    in
      if block < depth then
        (fill (words, runWords + 2 * block, 2 * tileBlocks, key, Word64.fromInt block,
               Word64.fromInt (!tile), true);
         tiled := block + 1;
         blocks := block + 1;
         limit := !limit + 2)
      else
        (fill (words, 0, 2, key, Word64.fromInt block, Word64.fromInt (!index), false);
         blocks := block + batch;
         position := 0;
         limit := runWords)
    end

  fun next (stream as {words, position, limit, ...} : t) : word =
    (if !position < !limit then () else refill stream;
     Array.sub (words, !position) before position := !position + 1)

  fun block {key : word, low : word, high : word} : word * word =
    let val words = Array.array (runWords, 0w0)
    in
      fill (words, 0, 2, key, low, high, false);
      (Array.sub (words, 0), Array.sub (words, 1))
    end
end
