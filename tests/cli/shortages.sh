#!/usr/bin/env bash
# Running out of things: a reader, room on a disk, descriptors and memory.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# places TEXT: p.sml runs the text's `work ()` on the host, and q.sml on a cell.
places() {
  printf '%s\nval () = work ()\n' "$1" >p.sml
  printf '%s\nval () = Process.result (Process.spawn work)\n' "$1" >q.sml
}

test_closed_pipe() {
  places 'fun work () : unit = (print "more\n"; work ())'
  for program in p.sml q.sml; do
    timeout 60 "$paraml" run --cells 1 "$program" 2>err | head -n 1 >out
    ((PIPESTATUS[0] == 1)) || fail "$program did not end with status 1"
    is err 'paraml: cannot write to standard output: Broken pipe'
    eventually no_sockets
  done
}

test_full_standard_output() {
  places 'fun work () = print "little\n"'
  for program in p.sml q.sml; do
    "$paraml" run --cells 1 "$program" >/dev/full 2>err && fail "$program did not fail"
    is err 'paraml: cannot write to standard output: No space left on device'
  done
}

test_full_file() {
  places 'fun work () =
            let val out = TextIO.openOut "/dev/full"
            in TextIO.output (out, "text"); TextIO.closeOut out end'
  for program in p.sml q.sml; do
    run 1 run --cells 1 "$program"
    has err '/dev/full' && has err 'No space left on device'
  done
}

test_full_file_that_is_never_closed() {
  places 'fun work () = TextIO.output (TextIO.openOut "/dev/full", "text")'
  for program in p.sml q.sml; do
    run 1 run --cells 1 "$program"
    is err 'paraml: the end of /dev/full was not written: No space left on device'
  done
}

test_limit_on_the_size_of_files() {
  places 'fun forever out : unit = (TextIO.output (out, "text"); forever out)
          fun work () = forever (TextIO.openOut "big")'
  ulimit -f 100
  for program in p.sml q.sml; do
    run 1 run --engine interp --transport zmq --cells 1 "$program"
    has err 'File too large'
  done
}

test_dropped_files_give_their_descriptors_back() {
  places 'fun work () =
            ( List.app (fn _ => ignore (TextIO.openIn "p.sml", OS.FileSys.openDir "."))
                       (List.tabulate (2000, ignore))
            ; print "done\n"
            )'
  ulimit -n 100
  for program in p.sml q.sml; do
    run 0 run --cells 1 "$program"
    is out 'done'
  done
}

test_too_many_open_files() {
  places 'fun hoard kept : int =
            if length kept > 100 then 0 else hoard (TextIO.openIn "p.sml" :: kept)
          fun work () =
            ( ignore (hoard []) handle IO.Io _ => print "refused\n"
            ; TextIO.closeIn (TextIO.openIn "p.sml")
            ; print "again\n"
            ; ignore (hoard [])
            )'
  ulimit -n 100
  for program in p.sml q.sml; do
    run 1 run --cells 1 "$program"
    is out refused again
    has err 'Too many open files'
  done
}

test_memory_comes_back() {
  cat >p.sml <<'ML'
fun residentMegabytes () =
  let val stream = TextIO.openIn "/proc/self/status"
      fun find ("VmRSS:" :: size :: _) = valOf (Int.fromString size) div 1024
        | find words = find (tl words)
  in find (String.tokens Char.isSpace (TextIO.inputAll stream)) end
fun rest () = OS.Process.sleep (Time.fromMilliseconds 1)
fun fill kept : int = if null kept then 0 else fill (1 :: kept)
fun endless n = 1 + endless (n + 1)
fun check action =
  ( ignore (action ()) handle error => print (exnName error ^ "\n")
  ; rest ()
  ; print (if residentMegabytes () < 64 then "small\n" else "large\n")
  )
val () = (check (fn () => fill [0]); check (fn () => endless 0))
ML
  for engine in native interp; do
    run 0 run --engine "$engine" --max-heap 128M --max-stack 128M p.sml
    is out OutOfMemory small StackOverflow small
  done
}

test_simulated_cells_share_one_heap() {
  cat >p.sml <<'ML'
fun fill kept : int = if null kept then 0 else fill (1 :: kept)
fun count n = length (List.tabulate (n, fn i => i))
fun busy () = foldl op+ 0 (List.tabulate (300, fn _ => count 1000))
val jobs = [Process.on 0 Process.spawn (fn () => fill [0]), Process.on 1 Process.spawn busy]
fun show job = print ((Int.toString (Process.result job) handle error => exnName error) ^ "\n")
val () = app show jobs
ML
  run 0 run --simulate 2 --max-heap 8M p.sml
  is out OutOfMemory 300000
}

run_tests
