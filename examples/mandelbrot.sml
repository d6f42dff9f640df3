(* The Mandelbrot set, with one element for each pixel. Each leaves the loop when its point escapes.

     paraml run examples/mandelbrot.sml [SIZE TURNS [PICTURE.png]]

   It prints the turns that all elements took. With no arguments, a small picture is text. *)
fun mandelbrot (size, most) =
  let
    val machine = Simd.machine [size, size]
    fun along axis = Exp.toReal (Simd.coordinate (machine, axis)) * Simd.double (3.0 / real size)
    val c = {re = along 1 - 2.25, im = along 0 - 1.5}
    val z = Simd.var (machine, Simd.Complex)
    val turns = Simd.var (machine, Simd.Int)
    open Simd.Complex
  in
    Simd.pluralWhile machine
      (fn () => Exp.andAlso (Exp.lt (Simd.get turns, Simd.int most),
                             Exp.le (norm (Simd.get z), 4.0)))
      (fn () => (Simd.set (z, add (multiply (Simd.get z, Simd.get z), c));
                 Simd.set (turns, Simd.get turns + 1)));
    (machine, Simd.get turns)
  end

fun printTotal (machine, turns) =
  print (Int.toString (Simd.sum (machine, Exp.toInt turns)) ^ " turns\n")

fun printAsText (size, most) =
  let
    val result = mandelbrot (size, most)
    val shades = " .:-=+*#"
    fun shade turns =
      str (String.sub (shades, Int32.toInt turns * (String.size shades - 1) div most))
    fun pixel (position, turns) =
      print (shade turns ^ shade turns ^ (if position mod size = size - 1 then "|\n" else ""))
  in
    Vector.appi pixel (Simd.toVector result);
    printTotal result
  end

val () =
  case CommandLine.arguments () of
    size :: most :: pictures =>
      let
        val (machine, turns) =
          mandelbrot (valOf (Int.fromString size), valOf (Int.fromString most))
        fun draw path =
          Simd.picture (machine, Exp.ln (Exp.toReal turns), path)
                       {palette = Simd.Heat, range = NONE}
      in
        app draw pictures;
        printTotal (machine, turns)
      end
  | _ => printAsText (24, 28)
