#!/usr/bin/env bash
# The part of bench/run that measures L and Simd, beside plain C and NumPy. Times are of the whole
# process, so paraml's include compiling and starting the cells.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# contest NAME SIZE TURNS ARGUMENT...: the arguments are paraml's, after the number of cells.
contest() {
  local series=$1-$2 run times
  for ((run = 0; run < runs; run++)); do
    measure "$series-c" none "$scratch/$1" "$2" "$3"
    cp "$scratch/out" "$scratch/answer.out"
    measure "$series-numpy" "$scratch/answer.sml" /usr/bin/python3 simd/peers.py "$1" "$2" "$3"
    measure "$series-one" "$scratch/answer.sml" "$paraml" run --cells 1 "${@:4}"
    measure "$series-two" "$scratch/answer.sml" "$paraml" run --cells 2 "${@:4}"
  done
  times=$(calculate "$(median "$series-one") / $(median "$series-c")")
  report "$(printf '%-10s %4d^2 %6d turns   C %.2f s   NumPy %.2f s   two cells %.2f s   ' \
    "$1" "$2" "$3" "$(median "$series-c")" "$(median "$series-numpy")" "$(median "$series-two")"
  printf 'one %.2f s   %.2f times C' "$(median "$series-one")" "$times")" \
    'at most 1.25, and faster than NumPy' \
    "$times <= 1.25 && $(median "$series-one") < $(median "$series-numpy")"
}

# life SIZE GENERATIONS
life() {
  { echo "GENERATIONS := $2;" && cat simd/life.l; } >"$scratch/life.l"
  contest life "$1" "$2" --grid "$1x$1" --show ALIVE "$scratch/life.l"
}

# mandelbrot SIZE TURNS
mandelbrot() {
  contest mandelbrot "$1" "$2" ../examples/mandelbrot.sml "$1" "$2"
}

compare_simd() {
  local name
  for name in life mandelbrot; do
    # A fused multiply and add would round otherwise, and so change the count of turns.
    cc -O3 -march=native -ffp-contract=off -Wall -Wextra -Werror "simd/$name.c" -o "$scratch/$name"
  done
  life 256 50000
  life 2000 1000
  mandelbrot 400 10000
  mandelbrot 2000 500
  "$paraml" run --cells 1 simd/operations.sml "$scratch" 32 1000
}
