#!/usr/bin/env bash
# Distributed arrays in files: CSV as it is really saved, PBM and PGM, NumPy's own files, and PNG.
# shellcheck disable=SC2016 # Messages quote with backticks.
here=$(dirname "$(realpath "$0")")
# shellcheck source=harness.sh
source "$here/harness.sh"

readonly python=/usr/bin/python3 peer=$here/array-files/peer.py

convert() {
  run 0 run --cells 3 "$here/array-files/convert.sml" "$@"
}

# convert_each KIND ENDING TEXT...: saves each text, with printf's escapes, as 1.ENDING, 2.ENDING...
# and converts those to 1-back.csv, 2-back.csv...
convert_each() {
  local number=0 text words=()
  for text in "${@:3}"; do
    number=$((number + 1))
    printf '%b' "$text" >"$number.$2"
    words+=(and "$1" rows "$number.$2" "$number-back.csv")
  done
  convert "${words[@]:1}"
}

# all_are LINE...
all_are() {
  is out
  for file in *-back.csv; do
    is "$file" "$@"
  done
}

test_tables_as_they_are_saved() {
  convert_each real csv \
    '1.5,-2,3\n4,500,0.25\n' \
    '1.5,-2,3\r4,500,0.25' \
    '\xef\xbb\xbfa,b,c\r\n1.5,-2,3\r\n4,500,0.25\r\n,,\r\n\r\n' \
    '"a\nb","c,""d""",e\n"1.5","-2"," 3 "\n\n  4 , +5E2 ,.25  \n' \
    'a;b;c\n1,5;-2;3\n4;500;0,25\n' \
    'sep=;\n1.5;~2;3;;\n4;500;0.25;;\n' \
    '"1,5",-2,3\n4,500,"0,25"\n' \
    'Readings, 2 May\n\nx\ty\tz\n1,5\t\xe2\x88\x922\t3\n4\t500\t0,25\n' \
    '# x y z\n1.500e+00  -2 3\n 4\t500 0.25\n' \
    'P1|P2|P3\n1.5|-2|3\n4|500|0.25\n'
  all_are 1.5,-2.0,3.0 4.0,500.0,0.25
}

test_truth_values() {
  convert_each bool csv 'TRUE,FALSE\nfalse,True\n' '1,0\n0.0,1\n'
  all_are 1,0 0,1
}

test_integers_are_exact() {
  convert_each int csv '4611686018427387903,-4611686018427387904,9007199254740993,1000\n' \
    '4611686018427387903,-4.611686018427387904e18,9007199254740993.0,1e3'
  all_are 4611686018427387903,-4611686018427387904,9007199254740993,1000
}

test_utf16_and_pipes() {
  seq 60000 | paste - - - >plain.tsv
  for order in LE BE; do
    { printf '\xef\xbb\xbf\xf0\x9f\x98\x80\tb\tc\n' && cat plain.tsv; } |
      iconv -f UTF-8 -t "UTF-16$order" >"$order.txt"
  done
  convert int cyclic LE.txt LE.tsv and int columns BE.txt BE.tsv
  for order in LE BE; do
    cmp plain.tsv "$order.tsv" || fail "UTF-16$order is misread"
  done
  echo 'val () = print (Int.toString (Forall2.sum (Forall2.load Exp.Int "/dev/stdin")))' >sum.sml
  run 0 run sum.sml < <(cat plain.tsv)
  has out 1800030000
}

test_tables_that_are_refused() {
  convert_each int32 csv '1,2\n3\n' '1,2\n3,4,5\n' 'a,b\n1,x\n' '1,,3\n' '1\n\n2\n' 'a\n\n2\n' \
    '1,2.5\n' '2147483648\n' '1;1.000\n' '1\t1,000\n' '1,0;2.0\n' '"1,234.5"\n' 'a\n1,5\n' \
    'NA,NA\n1,2\n' '' '1\0,\0' 'PK\3\4' '"a\n1\n'
  is out \
    '1.csv:2: this row has 1 field, and the table has 2' \
    '2.csv:2: this row has 3 fields, and the table has 2' \
    '3.csv:2: field 2: `x` is not a number' \
    '4.csv:1: field 2 is empty' \
    '5.csv:2: this row is empty, and numbers follow it' \
    '6.csv:2: this row is empty, and numbers follow it' \
    '7.csv:1: field 2: `2.5` is not a 32-bit integer' \
    '8.csv:1: field 1: `2147483648` is not a 32-bit integer' \
    '9.csv:1: the point in `1.000` may be decimal or between thousands; save numbers without thousands separators, or with a decimal comma' \
    '10.csv:1: the comma in `1,000` may be decimal or between thousands; save numbers without thousands separators, or with a decimal point' \
    '11.csv:1: `1,0` has a comma, but `2.0` in line 1 has a point; save numbers without thousands separators' \
    '12.csv:1: field 1: `1,234.5` is not a number (save numbers without thousands separators)' \
    '13.csv:1: the header has 1 of the 2 fields of the first row; if commas are decimal, put `sep=;` above it' \
    '14.csv:1: field 1: `NA` is not a number' \
    '15.csv: it has no rows of numbers' \
    '16.csv:1: there is a zero byte, so this is not text in UTF-8, or in UTF-16 with a byte order mark' \
    '17.csv: it is a zip archive, such as .xlsx or .npz; CSV, PBM, PGM and .npy files can be loaded' \
    '18.csv:1: a quote is not closed'
}

test_the_first_fault_of_a_long_table() {
  seq 200000 | sed 's/$/,1\r/; 150001s/,1/,one/; 190000s/,1//' >long.csv
  seq 100000 | paste -s -d , >wide.csv
  convert int rows long.csv and int columns wide.csv back.csv
  is out 'long.csv:150001: field 2: `one` is not a number'
  cmp wide.csv back.csv || fail 'a row longer than a block is misread'
}

test_inspecting() {
  printf 'on,"off, or ""not"""\nTRUE,FALSE\n' >truths.csv
  seq 100000 >ints.csv
  { seq 100000 && echo 0.5; } >reals.csv
  cat >inspect.sml <<'ML'
fun show path =
  let
    val {shape, content, names} = Forall.inspect path
    val kind = case content of Forall.Bools => "bool" | Forall.Ints => "int" | _ => "real"
  in print (String.concatWith "/" (kind :: map Int.toString shape @ names) ^ "\n")
  end
val () = app show (CommandLine.arguments ())
ML
  run 0 run --cells 2 inspect.sml truths.csv ints.csv reals.csv
  is out 'bool/1/2/on/off, or "not"' int/100000/1 real/100001/1
}

test_bitmaps() {
  convert_each bool pbm 'P1\n# ten wide\n10 2\n1 0 0 0 0 0 0 0 0 1\n0110000000' \
    '\xef\xbb\xbfP1 10#\r\n2\r\n1000000001 # row 0\r\n0110000000\r\n' 'P4\n10 2\n\x80\x7f\x60\x00'
  all_are 1,0,0,0,0,0,0,0,0,1 0,1,1,0,0,0,0,0,0,0
  convert real columns 1-back.csv back.pbm
  cmp back.pbm <(printf 'P4\n10 2\n\x80\x40\x60\x00') || fail 'wrong PBM'
}

test_greymaps() {
  convert_each int pgm 'P2\n2 2\n65535\n10 2\n3 200' 'P5 2 2 200\n\n\2\3\xc8' 'P5 2 2 255\r\n\2\3\xc8' \
    'P5\r\n2 2\r\n255\r\n\n\2\3\xc8' 'P5\n2 2\n256\n\0\n\0\2\0\3\0\xc8'
  all_are 10,2 3,200
  echo 1,258 >wide.csv
  convert int cyclic 1-back.csv narrow.pgm and real32 rows wide.csv wide.pgm
  cmp narrow.pgm <(printf 'P5\n2 2\n255\n\n\2\3\xc8') || fail 'wrong PGM'
  cmp wide.pgm <(printf 'P5\n2 1\n65535\n\0\1\1\2') || fail 'wrong PGM of 16 bits'
}

test_pictures_that_are_refused() {
  convert_each bool pgm 'P5 2000000000 2000000000 255\n1' 'P2 2 1 1\n0\n2' 'P2 2 1 9 1 x' \
    'P2 1 1 1\n1\n1' 'P5 2 1 1\n\1\2' 'P2 2 1 9 1 7' 'P6 1 1 255\nabc' 'hello'
  is out \
    '1.pgm: its header promises 2000000000 x 2000000000 elements, but it ends before that' \
    '2.pgm:3: a sample is more than 1' \
    '3.pgm:1: there is `x` where a sample should be' \
    '4.pgm:3: it has more than the 1 x 1 samples that its header promises' \
    '5.pgm: a sample is more than 1, the greatest that its header allows' \
    '6.pgm: element [0, 1]: 7 is not a truth value' \
    '7.pgm: it is a picture in colour; CSV, PBM, PGM and .npy files can be loaded' \
    '8.pgm: it does not begin as a PBM or PGM picture does'
}

test_numpy_both_ways() {
  local words
  read -ra words < <("$python" "$peer" make)
  convert "${words[@]}"
  is out
  "$python" "$peer" check || fail 'NumPy reads other values'
}

test_a_file_that_only_the_caller_sees() {
  "$python" -c 'import numpy; numpy.save("in.npy", numpy.arange(100000))'
  echo 'val () = Forall.store ("out.csv", Forall.elements (Forall.load Exp.Int "/dev/stdin"))' >copy.sml
  run 0 run --cells 3 copy.sml <in.npy
  cmp out.csv <(seq 0 99999) || fail 'wrong values'
  run 1 run --cells 3 copy.sml < <(head -c 500000 in.npy)
  has err 'its header promises 100000 elements'
}

test_numpy_files_that_are_refused() {
  "$python" - <<'PYTHON'
import numpy as np
np.save("1.npy", np.asfortranarray([[1, 2], [2.5, 3]]))
np.save("2.npy", np.array([2**62]))
np.save("3.npy", np.array(["a"]))
np.save("4.npy", np.zeros(1, "i4,i4"))
np.save("5.npy", np.array([1e39]))
with open("6.npy", "wb") as file:
    header = {"descr": "<f8", "fortran_order": False, "shape": (2**40, 2**40)}
    np.lib.format.write_array_header_1_0(file, header)
PYTHON
  head -c 50 1.npy >7.npy
  convert int rows 1.npy and int rows 2.npy and int rows 3.npy and int rows 4.npy \
    and real32 rows 5.npy and real rows 6.npy and real rows 7.npy
  is out \
    '1.npy: element [1, 0]: 2.5 is not a 63-bit integer' \
    '2.npy: element [0]: 4611686018427387904 is not a 63-bit integer' \
    '3.npy: its dtype is `<U1`, which is not bool, or an int, float or complex of up to 64 bits a part' \
    '4.npy: its dtype is a record; save one field at a time' \
    '5.npy: element [0]: 1e+39 is not a 32-bit real' \
    '6.npy: its header promises 1099511627776 x 1099511627776 elements, but it ends before that' \
    '7.npy: it ends within its header'
}

test_a_failed_store_keeps_the_old_file() {
  echo 1,-1 >values.csv
  seq 100000 >long.csv
  mkdir kept
  echo old | tee kept/a.pgm kept/a.pbm >kept/a.csv
  convert int rows values.csv kept/a.pgm and int rows values.csv kept/a.pbm \
    and int rows values.csv kept/a.txt and int rows values.csv missing/a.csv
  is out \
    'kept/a.pgm: element [0, 1]: -1 is not a whole number from 0 to 65535' \
    'kept/a.pbm: element [0, 1]: -1 is not 0 or 1' \
    'kept/a.txt: the name must end in .csv, .tsv, .pbm, .pgm, .npy or .png' \
    'missing/a.csv: No such file or directory'
  # The limit would also stop the mapping of native code.
  ulimit -f 100
  run 0 run --simulate 2 --engine interp "$here/array-files/convert.sml" int rows long.csv kept/a.csv
  is out 'kept/a.csv: File too large'
  is <(cat kept/*) old old old
}

test_a_store_keeps_links_and_permissions() {
  echo 1,2 >values.csv
  echo old >real.csv
  chmod 640 real.csv
  ln -s real.csv link.csv
  convert int rows values.csv link.csv
  is real.csv 1,2
  is <(stat -c '%a %F' real.csv link.csv) '640 regular file' '777 symbolic link'
}

test_png() {
  cat >draw.sml <<'ML'
open Forall2
val small = elements (fromList Exp.Real [[0.0, 1.0, 2.0], [3.0, Real.posInf, 0.0 / 0.0]])
val () = picture ("grey.png", {palette = Grey, range = NONE}, small)
val () = picture ("heat.png", {palette = Heat, range = SOME (0.0, 3.0)}, small)
val two = Colours [{red = 0, green = 16, blue = 0}, {red = 255, green = 0, blue = 0}]
val () = picture ("own.png", {palette = two, range = SOME (2.0, 1.0)}, small)
fun byte unit = over ((0, 599), (0, 499)) (fn (i, j) => (500 * i + j) div Exp.int unit mod 256)
val () = pictureRgb ("rgb.png", {range = NONE}, {red = byte 65536, green = byte 256, blue = byte 1})
ML
  run 0 run --cells 2 draw.sml
  is <("$python" "$peer" png grey.png) '000000 555555 aaaaaa' 'ffffff ffffff 000000'
  is <("$python" "$peer" png heat.png) '000000 ff0000 ffff00' 'ffffff ffffff 000000'
  is <("$python" "$peer" png own.png) 'ff0000 ff0000 001000' '001000 001000 001000'
  cmp <("$python" "$peer" png rgb.png | tr ' ' '\n') \
    <(awk 'BEGIN { for (i = 0; i < 300000; i++) printf "%06x\n", i }') || fail 'wrong colours'
}

run_tests
