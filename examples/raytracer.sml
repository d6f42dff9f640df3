(* Traces glass, mirrors and a chequered floor into a PNG file: raytracer.sml [WIDTH [FILE]].
   Each row is a task. Rows of sky cost far less than rows of glass, and the farm evens that out. *)
fun usage () =
  (TextIO.output (TextIO.stdErr, "usage: raytracer.sml [WIDTH [FILE]], from 16 to 16384 wide\n");
   OS.Process.exit OS.Process.failure)

fun pixels text =
  if size text <= 5 andalso CharVector.all Char.isDigit text then getOpt (Int.fromString text, 0)
  else usage ()

val (width, file) =
  case CommandLine.arguments () of
    [] => (96, "spheres.png")
  | [width] => (pixels width, "spheres.png")
  | [width, file] => (pixels width, file)
  | _ => usage ()
val height = if width < 16 orelse width > 16384 then usage () else width * 9 div 16

(* ---- Points, directions and colours ---- *)

type vector = real * real * real

infix 6 ++ --
infix 7 ** dot
fun ((x, y, z) : vector) ++ (a, b, c) = (x + a, y + b, z + c)
fun ((x, y, z) : vector) -- (a, b, c) = (x - a, y - b, z - c)
fun factor ** ((x, y, z) : vector) = (factor * x, factor * y, factor * z)
fun ((x, y, z) : vector) dot (a, b, c) = x * a + y * b + z * c
fun tint ((x, y, z) : vector, (a, b, c)) = (x * a, y * b, z * c)
fun direction v = (1.0 / Math.sqrt (v dot v)) ** v
fun blend (part, one, other) = (1.0 - part) ** one ++ part ** other
fun power (x : real, 1) = x
  | power (x, n) = if n mod 2 = 0 then power (x * x, n div 2) else x * power (x, n - 1)

(* ---- The scene ---- *)

datatype surface = Paint of vector | Metal of vector | Glass
type sphere = {centre : vector, radius : real, surface : surface}

fun ball (x, z, radius, surface) : sphere =
  {centre = (x, radius, z), radius = radius, surface = surface}

val spheres =
  [ball (0.0, 0.0, 1.0, Glass),
   ball (~2.3, 1.6, 1.0, Metal (0.9, 0.9, 0.95)),
   ball (2.4, 1.4, 1.0, Metal (0.95, 0.7, 0.3)),
   ball (~1.7, ~1.2, 0.4, Paint (0.8, 0.08, 0.06)),
   ball (1.6, ~1.4, 0.35, Paint (0.06, 0.25, 0.8)),
   ball (0.7, 3.8, 0.7, Paint (0.1, 0.6, 0.2)),
   ball (~0.7, ~2.0, 0.22, Paint (0.9, 0.6, 0.05)),
   ball (3.0, ~0.6, 0.3, Paint (0.5, 0.1, 0.6))]

val eye = (0.0, 2.1, ~6.5)
val sun = direction (~0.6, 1.0, ~0.45)
val white = (1.0, 1.0, 1.0)
val haze = (0.85, 0.9, 1.0)

fun sky (_, up, _) = blend (Real.min (1.0, 3.0 * Real.max (0.0, up)), haze, (0.2, 0.42, 0.9))

fun floorColour (x, _, z) =
  if (floor x + floor z) mod 2 = 0 then (0.8, 0.78, 0.72) else (0.12, 0.13, 0.16)

(* ---- Rays ---- *)

(* Hits nearer than this are of the surface that the ray has just left. *)
val nearest = 1E~6
val horizon = 1000.0

fun distanceTo (from, towards) ({centre, radius, ...} : sphere) =
  let
    val offset = centre -- from
    val middle = offset dot towards
    val square = middle * middle - offset dot offset + radius * radius
  in
    if square < 0.0 then horizon
    else if middle - Math.sqrt square > nearest then middle - Math.sqrt square
    else if middle + Math.sqrt square > nearest then middle + Math.sqrt square
    else horizon
  end

(* The distance to the first thing that a ray meets, and the sphere if that is not the floor. *)
fun firstHit (ray as ((_, above, _), (_, up, _))) =
  let
    fun nearer (sphere, hit as (least, _)) =
      let val distance = distanceTo ray sphere
      in if distance < least then (distance, SOME sphere) else hit end
    val toFloor = if up < 0.0 then Real.min (horizon, ~above / up) else horizon
  in
    foldl nearer (toFloor, NONE) spheres
  end

fun sunlight point =
  case firstHit (point, sun) of
    (_, NONE) => 1.0
  | (_, SOME {surface = Glass, ...}) => 0.6
  | _ => 0.0

fun trace (0, _, _) = (0.0, 0.0, 0.0)
  | trace (bounces, from, towards) =
      let
        val (distance, sphere) = firstHit (from, towards)
        val point = from ++ distance ** towards
        fun onwards next = trace (bounces - 1, point, next)
        fun mirrored normal = towards -- (2.0 * (towards dot normal)) ** normal
        fun glint normal = power (Real.max (0.0, mirrored normal dot sun), 128) ** white

        (* Schlick's approximation: all surfaces reflect more at a glancing angle. *)
        fun shine normal = 0.05 + 0.95 * power (1.0 - abs (towards dot normal), 5)

        fun painted (colour, normal) =
          let val light = sunlight point
              val lit = (0.25 + 0.8 * light * Real.max (0.0, normal dot sun)) ** colour
          in blend (shine normal, lit, onwards (mirrored normal)) ++ light ** glint normal end

        (* Snell's law, for a normal that faces the ray. *)
        fun refracted (normal, ratio) =
          let val cosine = ~ (towards dot normal)
              val square = 1.0 - ratio * ratio * (1.0 - cosine * cosine)
          in
            if square < 0.0 then onwards (mirrored normal)
            else onwards (ratio ** towards ++ (ratio * cosine - Math.sqrt square) ** normal)
          end

        fun shaded (Paint colour, normal) = painted (colour, normal)
          | shaded (Metal colour, normal) = tint (colour, onwards (mirrored normal) ++ glint normal)
          | shaded (Glass, normal) =
              if towards dot normal > 0.0 then refracted (~1.0 ** normal, 1.5)
              else blend (shine normal, refracted (normal, 1.0 / 1.5), onwards (mirrored normal))
                   ++ glint normal
      in
        case sphere of
          SOME {centre, surface, ...} => shaded (surface, direction (point -- centre))
        | NONE =>
            if distance >= horizon then sky towards
            else blend (distance * distance / (distance * distance + 1500.0),
                        painted (floorColour point, (0.0, 1.0, 0.0)), haze)
      end

(* ---- The picture ---- *)

val withinPixel = [(0.125, 0.625), (0.375, 0.125), (0.625, 0.875), (0.875, 0.375)]

fun pixel (column, row) =
  let
    fun add ((across, down), sum) =
      let val x = (real column + across - real width / 2.0) / real width
          val y = (real height / 2.0 - real row - down) / real width
      in sum ++ trace (6, eye, direction (1.15 * x, 1.15 * y - 0.2, 1.0)) end
    val (red, green, blue) = 0.25 ** foldl add (0.0, 0.0, 0.0) withinPixel
    fun byte light = Word8.fromInt (round (255.0 * Math.sqrt (Real.min (1.0, light))))
  in
    [byte red, byte green, byte blue]
  end

(* In PNG a row starts with the number of its filter, and 0 is none. *)
fun scanline row =
  Word8Vector.fromList (0w0 :: List.concat (List.tabulate (width, fn x => pixel (x, row))))

val scanlines = Vector.foldr op:: [] (Farm.tabulate (height, scanline))

(* ---- PNG, without compression ---- *)

fun bytes numbers = Word8Vector.fromList (map Word8.fromInt numbers)
fun bigEndian n = bytes (map (fn place => n div place mod 256) [0x1000000, 0x10000, 0x100, 1])

val crcTable =
  let fun shift (0, bits) = bits
        | shift (n, bits) =
            shift (n - 1, Word.xorb (Word.>> (bits, 0w1), Word.andb (bits, 0w1) * 0wxEDB88320))
  in Vector.tabulate (256, fn n => shift (8, Word.fromInt n)) end

fun crc data =
  let fun add (byte, bits) =
        let val low = Word8.xorb (byte, Word8.fromInt (Word.toInt bits))
        in Word.xorb (Vector.sub (crcTable, Word8.toInt low), Word.>> (bits, 0w8)) end
  in Word.toInt (Word.xorb (Word8Vector.foldl add 0wxFFFFFFFF data, 0wxFFFFFFFF)) end

fun adler rows =
  let fun add (byte, (low, high)) = (low + Word8.toInt byte, high + low + Word8.toInt byte)
      fun addRow (row, sums) =
        let val (low, high) = Word8Vector.foldl add sums row in (low mod 65521, high mod 65521) end
      val (low, high) = foldl addRow (1, 0) rows
  in high * 65536 + low end

fun storedBlock isLast data =
  let val length = Word8Vector.length data
      val (low, high) = (length mod 256, length div 256)
  in [bytes [if isLast then 1 else 0, low, high, 255 - low, 255 - high], data] end

fun chunk (name, parts) =
  let val body = Word8Vector.concat (Byte.stringToBytes name :: parts)
  in [bigEndian (Word8Vector.length body - 4), body, bigEndian (crc body)] end

val checksum = adler scanlines
val compressed =
  bytes [0x78, 1] :: List.concat (map (storedBlock false) scanlines)
  @ storedBlock true (bytes []) @ [bigEndian checksum]
val png =
  Byte.stringToBytes "\137PNG\r\n\026\n"
  :: chunk ("IHDR", [bigEndian width, bigEndian height, bytes [8, 2, 0, 0, 0]])
  @ chunk ("IDAT", compressed) @ chunk ("IEND", [])

val output = BinIO.openOut file
val () = (app (fn part => BinIO.output (output, part)) png; BinIO.closeOut output)
val () = print (concat [file, ": ", Int.toString width, " x ", Int.toString height,
                        " pixels, with the checksum ", Int.fmt StringCvt.HEX checksum, "\n"])
