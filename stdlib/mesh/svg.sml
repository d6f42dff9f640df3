(* A picture of a field on triangles: bands of colour, with a title and a scale. *)
signature INTERNAL_SVG =
sig
  val write : string * string * InternalFieldData.t -> unit
end

structure InternalSvg :> INTERNAL_SVG =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Field = InternalFieldData
  structure Contours = InternalContours

  (* Lengths are in pixels, but the mesh is drawn in eighths of one. *)
  val (plotWidth, plotHeight, margin, plotTop, scaleHeight, fineness) = (720, 560, 40, 48, 14, 8)

  (* With more elements than this, their edges would hide the colours. *)
  val mostOutlined = 5000

  (* From dark to light, so that the order shows in grey and to the colour-blind. *)
  val palette = #[(46.0, 28.0, 96.0), (52.0, 92.0, 156.0), (36.0, 156.0, 150.0),
                  (132.0, 204.0, 96.0), (250.0, 232.0, 84.0)]

  fun colour (band, bands) =
    let
      val place = (real band + 0.5) / real bands * real (Vector.length palette - 1)
      val darker = Vector.sub (palette, floor place)
      val lighter = Vector.sub (palette, floor place + 1)
      val way = place - real (floor place)
      fun mix channel = Format.INT (round ((1.0 - way) * channel darker + way * channel lighter))
    in
      Format.format "#%02x%02x%02x" [mix #1, mix #2, mix #3]
    end

  (* The least and greatest of those that are finite. *)
  fun extremes (count, value) =
    let
      fun widen (i, (least, greatest)) =
        let val x = value i
        in
          if Real.isFinite x then (Real.min (least, x), Real.max (greatest, x))
          else (least, greatest)
        end
      val (least, greatest) = Flat.fold (0, count) widen (Real.posInf, Real.negInf)
    in
      if least <= greatest then (least, greatest) else (0.0, 0.0)
    end

  (* Bands that start at `first` steps and end at round numbers. A constant gets a single one. *)
  fun banding (least, greatest) =
    let
      val largest = Real.max (abs least, abs greatest)
      val span = if greatest - least > 1E~12 * largest + 1E~300 then greatest - least
                 else if largest > 1E~300 then largest
                 else 1.0
      val decade = Math.pow (10.0, Real.realFloor (Math.log10 (span / 20.0)))
      fun isEnough multiple = 20.0 * multiple * decade >= span
      val step = decade * getOpt (List.find isEnough [1.0, 2.0, 5.0], 10.0)
      val first = floor (least / step + 0.001)
    in
      {first = first, step = step, bands = Int.max (1, ceil (greatest / step - 0.001) - first)}
    end

  fun int n = if n < 0 then "-" ^ Int.toString (~n) else Int.toString n

  (* With enough digits to show a hundredth of the step. *)
  fun number step x =
    let val digits = 3 + floor (Math.log10 (Real.max (abs x / step, 1.0)))
    in Format.format ("%." ^ int digits ^ "g") [Format.REAL (x + 0.0)] end

  fun tag (name, attributes, ending) =
    let fun attribute (key, value) = " " ^ key ^ "=\"" ^ value ^ "\""
    in concat ("<" :: name :: map attribute attributes) ^ ending end

  fun label (x, y, attributes, text) =
    tag ("text", ("x", int x) :: ("y", int y) :: attributes, ">" ^ Field.escape text ^ "</text>\n")

  fun loopPath [] = ""
    | loopPath ((first as (x, y)) :: rest) =
        let fun move ((x, y), (fromX, fromY)) = "l" ^ int (x - fromX) ^ " " ^ int (y - fromY)
        in
          concat ("M" :: int x :: " " :: int y :: ListPair.map move (rest, first :: rest)) ^ "z\n"
        end

  fun drawScale put (top, {first, step, bands}) =
    let
      fun left band = margin + band * plotWidth div bands
      fun swatch band =
        put (tag ("rect", [("x", int (left band)), ("y", int top), ("height", int scaleHeight),
                           ("width", int (left (band + 1) - left band)),
                           ("fill", colour (band, bands))], "/>\n"))
      val texts = Vector.tabulate (bands + 1, fn band => number step (real (first + band) * step))
      val widest = Vector.foldl (fn (text, most) => Int.max (size text, most)) 0 texts
      val every = 1 + (8 * widest + 8) * bands div plotWidth
      fun mark (band, text) =
        if (first + band) mod every <> 0 then ()
        else put (label (left band, top + scaleHeight + 16, [], text))
    in
      Flat.for (0, bands) swatch;
      Vector.appi mark texts
    end

  fun write (path : string, title : string, field as {mesh, site, ...} : Field.t) : unit =
    let
      val values = Vector.tabulate (Field.count field, fn i => Field.magnitude (field, i))
      val (least, greatest) = extremes (Vector.length values, fn i => Vector.sub (values, i))
      val scale as {first, step, bands} = banding (least, greatest)
      val (west, east) = extremes (Data.nodeCount mesh, fn i => #x (Data.node (mesh, i)))
      val (south, north) = extremes (Data.nodeCount mesh, fn i => #y (Data.node (mesh, i)))
      val zoom = Real.min (real plotWidth / (east - west), real plotHeight / (north - south))
      val left = margin + (plotWidth - round (zoom * (east - west))) div 2
      val scaleTop = plotTop + ceil (zoom * (north - south)) + 20
      val (width, height) = (int (plotWidth + 2 * margin), int (scaleTop + scaleHeight + 54))

      fun position node =
        let val {x, y, ...} = Data.node (mesh, node)
        in (real fineness * zoom * (x - west), real fineness * zoom * (north - y)) end
      fun level (element, node) =
        Vector.sub (values, if site = Field.Nodes then node else element) / step - real first
      val outlines =
        Contours.outlines {mesh = mesh, bands = bands, position = position, level = level}
      fun outline element =
        Vector.foldr (fn (node, rest) =>
                        let val (x, y) = position node in (round x, round y) :: rest end)
                     [] (Data.nodesOf (mesh, element))

      fun fill put =
        let
          fun shape (attributes, loops) =
            (put (tag ("path", attributes, " d=\"")); app (put o loopPath) loops; put "\"/>\n")
          (* The stroke closes the hairline that smoothing leaves between two bands. *)
          fun band (band, loops) =
            shape ([("fill", colour (band, bands)), ("stroke", colour (band, bands))], loops)
        in
          put (tag ("svg", [("xmlns", "http://www.w3.org/2000/svg"), ("width", width),
                            ("height", height), ("viewBox", "0 0 " ^ width ^ " " ^ height),
                            ("font-family", "sans-serif"), ("font-size", "12"),
                            ("text-anchor", "middle")], ">\n"));
          put (tag ("rect", [("width", width), ("height", height), ("fill", "white")], "/>\n"));
          put (label (margin + plotWidth div 2, 30, [("font-size", "18")], title));
          put (tag ("g", [("transform", "translate(" ^ int left ^ " " ^ int plotTop ^ ") scale("
                                        ^ Real.toString (1.0 / real fineness) ^ ")"),
                          ("stroke-width", int fineness), ("stroke-linejoin", "round")], ">\n"));
          Vector.appi band outlines;
          if Data.elementCount mesh > mostOutlined then ()
          else shape ([("fill", "none"), ("stroke", "black"), ("stroke-opacity", "0.2"),
                       ("stroke-width", int (fineness div 2))],
                      List.tabulate (Data.elementCount mesh, outline));
          put "</g>\n";
          drawScale put (scaleTop, scale);
          put (label (margin + plotWidth div 2, scaleTop + scaleHeight + 38, [],
                      "from " ^ number step least ^ " to " ^ number step greatest));
          put "</svg>\n"
        end
    in
      InternalGmsh.writeFile (path, fill)
    end
end
