(* VTK's XML format for unstructured grids. Arrays are binary, so they are exact and quick, and in
   base 64, so that the file is still XML. *)
signature INTERNAL_VTU =
sig
  val write : string * InternalMeshData.t * (string * InternalFieldData.t) list -> unit
end

structure InternalVtu :> INTERNAL_VTU =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Field = InternalFieldData

  val alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

  (* The first `count` bytes. The array has room for whole groups of three. *)
  fun base64 (bytes, count) =
    let
      val groups = (count + 2) div 3
      val text = CharArray.array (4 * groups, #"=")
      fun byte i = Word.fromInt (Word8.toInt (Word8Array.sub (bytes, i)))
      fun encode group =
        let
          val bits = Word.orb (Word.<< (byte (3 * group), 0w16),
                               Word.orb (Word.<< (byte (3 * group + 1), 0w8), byte (3 * group + 2)))
          fun letter shift =
            String.sub (alphabet, Word.toIntX (Word.andb (Word.>> (bits, shift), 0w63)))
          fun put (k, shift) = CharArray.update (text, 4 * group + k, letter shift)
        in
          put (0, 0w18); put (1, 0w12); put (2, 0w6); put (3, 0w0)
        end
    in
      Flat.for (count, 3 * groups) (fn i => Word8Array.update (bytes, i, 0w0));
      Flat.for (0, groups) encode;
      Flat.for (count + groups, 4 * groups) (fn i => CharArray.update (text, i, #"="));
      CharArray.vector text
    end

  (* A multiple of 3 and of every item's width. *)
  val chunkBytes = 24 * 512

  (* The data follows its length in bytes, which takes the room of 8 / width items. *)
  fun dataArray put (attributes, width, count) (store : Word8Array.array * int * int -> unit) =
    let
      val bytes = Word8Array.array (chunkBytes, 0w0)
      val perChunk = chunkBytes div width
      fun from first =
        let val stop = Int.min (count, first + perChunk)
        in
          Flat.for (Int.max (first, 0), stop) (fn item => store (bytes, item - first, item));
          put (base64 (bytes, width * (stop - first)));
          if stop < count then from stop else ()
        end
    in
      put ("<DataArray " ^ attributes ^ " format=\"binary\">\n");
      PackWord64Little.update (bytes, 0, LargeWord.fromInt (width * count));
      from (~8 div width);
      put "\n</DataArray>\n"
    end

  fun reals put (name, components, count, value) =
    dataArray put ("type=\"Float64\" Name=\"" ^ Field.escape name ^ "\" NumberOfComponents=\""
                   ^ Int.toString components ^ "\"", 8, components * count)
              (fn (bytes, place, i) => PackRealLittle.update (bytes, place, value i))

  fun cells put (mesh as {dimension, corners, ...} : Data.t) =
    let
      val isSmall = Vector.length corners < 0x80000000
      fun ints (name, count, value) =
        if isSmall then
          dataArray put ("type=\"Int32\" Name=\"" ^ name ^ "\"", 4, count) (fn (bytes, place, i) =>
            PackWord32Little.update (bytes, place, LargeWord.fromInt (value i)))
        else raise Size

      (* VTK wants a positive volume, so some elements have their last two corners swapped. *)
      val isReversed = ref false
      fun corner i =
        let val (element, k) = (i div (dimension + 1), i mod (dimension + 1))
        in
          if k > 0 then ()
          else isReversed := InternalSimplex.determinant (Data.cornersOf (mesh, element)) < 0.0;
          if not (!isReversed) orelse k < dimension - 1 then Vector.sub (corners, i)
          else Vector.sub (corners, if k = dimension then i - 1 else i + 1)
        end
      val cellType : Word8.word = if dimension = 2 then 0w5 else 0w10
    in
      put "<Cells>\n";
      ints ("connectivity", Vector.length corners, corner);
      ints ("offsets", Data.elementCount mesh, fn i => (dimension + 1) * (i + 1));
      dataArray put ("type=\"UInt8\" Name=\"types\"", 1, Data.elementCount mesh)
                (fn (bytes, place, _) => Word8Array.update (bytes, place, cellType));
      put "</Cells>\n"
    end

  (* Only an array of three components is a vector to VTK. *)
  fun field put (name, field as {components, values, ...} : Field.t) =
    if components = 2 then
      reals put (name, 3, Field.count field,
                 fn i => if i mod 3 = 2 then 0.0 else Vector.sub (values, i - i div 3))
    else reals put (name, components, Field.count field, fn i => Vector.sub (values, i))

  fun write (path : string, mesh : Data.t, fields : (string * Field.t) list) : unit =
    InternalGmsh.writeFile (path, fn put =>
      let
        fun data (tag, site) =
          (put ("<" ^ tag ^ ">\n");
           app (field put) (List.filter (fn (_, each) => #site each = site) fields);
           put ("</" ^ tag ^ ">\n"))
      in
        put "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" ";
        put "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<UnstructuredGrid>\n";
        put ("<Piece NumberOfPoints=\"" ^ Int.toString (Data.nodeCount mesh) ^ "\" NumberOfCells=\""
             ^ Int.toString (Data.elementCount mesh) ^ "\">\n");
        data ("PointData", Field.Nodes);
        data ("CellData", Field.Elements);
        put "<Points>\n";
        reals put ("Points", 3, Data.nodeCount mesh, fn i => Vector.sub (#coordinates mesh, i));
        put "</Points>\n";
        cells put mesh;
        put "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n"
      end)
end
