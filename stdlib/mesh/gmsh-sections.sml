(* The syntax of Gmsh's ASCII formats 2.2 and 4.1. *)
signature INTERNAL_GMSH_SECTIONS =
sig
  (* The simplices of one dimension: the tags of their nodes, and their runs, the last first. A run
     is so many simplices from the first on, which have one label and stand on adjacent lines. *)
  type run = {first : int, count : int ref, label : int, line : int}
  type simplices = {tags : int InternalFlat.buffer, runs : run list ref}

  (* What a file says, before its parts are checked against each other. `simplices` goes by
     dimension, `physicals` gives the groups of a dimension and a label, and `name` that of a
     dimension and a group. If `repeats`, a simplex is listed once for each of its groups. *)
  type draft = {nodes : {tags : int vector, coordinates : real vector, lines : int vector},
                simplices : simplices vector, physicals : int * int -> int list,
                name : int * int -> string option, repeats : bool}

  val parse : InternalScanner.t -> draft

  (* The format's number for the simplex of each dimension. *)
  val types : int vector
end

structure InternalGmshSections :> INTERNAL_GMSH_SECTIONS =
struct
  structure Flat = InternalFlat
  structure Scanner = InternalScanner

  type run = {first : int, count : int ref, label : int, line : int}
  type simplices = {tags : int InternalFlat.buffer, runs : run list ref}
  type draft = {nodes : {tags : int vector, coordinates : real vector, lines : int vector},
                simplices : simplices vector, physicals : int * int -> int list,
                name : int * int -> string option, repeats : bool}

  type state =
    {scanner : Scanner.t,
     nodes : {tags : int Flat.buffer, coordinates : real Flat.buffer, lines : int Flat.buffer},
     simplices : simplices vector,
     entities : (int * int, int list) HashTable.hash_table,
     names : (int * int, string) HashTable.hash_table}

  val types = #[15, 1, 2, 4]

  fun times count action = Flat.for (0, count) (fn _ => action ())
  fun skipLine scanner = (ignore (Scanner.rest scanner); Scanner.endLine scanner)
  fun countLine (scanner, what) = Scanner.count (scanner, what) before Scanner.endLine scanner

  fun dimension scanner =
    case Scanner.count (scanner, "a dimension") of
      found => if found <= 3 then found else Scanner.fail (scanner, "a dimension is at most 3")

  fun dimensionOfType scanner =
    let
      fun refuse (kind, cure) =
        Scanner.fail (scanner, "the mesh has " ^ kind ^ ", but only first-order triangles and "
                               ^ "tetrahedra can be used: " ^ cure)
    in
      case Scanner.int (scanner, "an element type") of
        15 => 0
      | 1 => 1
      | 2 => 2
      | 4 => 3
      | 3 => refuse ("quadrangles", "mesh it without Recombine")
      | 5 => refuse ("hexahedra", "mesh it without Recombine")
      | 6 => refuse ("prisms", "mesh it without Recombine")
      | 7 => refuse ("pyramids", "mesh it without Recombine")
      | other =>
          if other >= 8 andalso other <= 140 then
            refuse ("elements of higher order (type " ^ Int.toString other ^ ")",
                    "mesh it with -order 1")
          else Scanner.fail (scanner, "there is no element type " ^ Int.toString other)
    end

  fun nodeTag ({scanner, nodes = {tags, lines, ...}, ...} : state) =
    (Flat.push (lines, Scanner.line scanner);
     Flat.push (tags, Scanner.count (scanner, "a node's tag")))

  (* Parametric coordinates follow the others, and are of no use here. *)
  fun nodePlace ({scanner, nodes = {coordinates, ...}, ...} : state, isParametric) =
    (times 3 (fn () => Flat.push (coordinates, Scanner.real (scanner, "a node's coordinate")));
     if isParametric then skipLine scanner else Scanner.endLine scanner)

  fun simplex ({scanner, simplices, ...} : state, dimension, label) =
    let
      val {tags, runs} = Vector.sub (simplices, dimension)
      val line = Scanner.line scanner
      fun begin first = runs := {first = first, count = ref 1, label = label, line = line} :: !runs
    in
      case !runs of
        [] => begin 0
      | (run as {count, ...}) :: _ =>
          if #label run = label andalso #line run + !count = line then count := !count + 1
          else begin (#first run + !count);
      times (dimension + 1) (fn () =>
        Flat.push (tags, Scanner.count (scanner, "an element's node")));
      Scanner.endLine scanner
    end

  fun physicalNames ({scanner, names, ...} : state) =
    times (countLine (scanner, "the number of names")) (fn () =>
      let
        val key = (dimension scanner, abs (Scanner.int (scanner, "a group's tag")))
        val text = Scanner.rest scanner
      in
        if size text >= 2 andalso String.isPrefix "\"" text andalso String.isSuffix "\"" text then
          HashTable.insert names (key, substring (text, 1, size text - 2))
        else Scanner.fail (scanner, "expected a group's name in double quotes");
        Scanner.endLine scanner
      end)

  (* In format 2.2, an element's label is its physical group. *)
  fun plainNodes isParametric (state as {scanner, ...} : state) =
    times (countLine (scanner, "the number of nodes")) (fn () =>
      (nodeTag state; nodePlace (state, isParametric)))

  fun plainElements (state as {scanner, ...} : state) =
    times (countLine (scanner, "the number of elements")) (fn () =>
      let
        val _ = Scanner.count (scanner, "an element's number")
        val dimension = dimensionOfType scanner
        val tags = Scanner.count (scanner, "the number of an element's tags")
        fun tag () = Scanner.int (scanner, "an element's tag")
        val label = if tags > 0 then abs (tag ()) else 0
      in
        times (tags - 1) (ignore o tag);
        simplex (state, dimension, label)
      end)

  (* In format 4.1 it is its entity, which has the groups. A negative tag reverses the entity.
     A seam between partitions lists the groups of what it cuts, though it is no part of them. *)
  fun entityList isPartitioned ({scanner, entities, ...} : state) =
    let
      fun tags what =
        Flat.fold (0, Scanner.count (scanner, "the number of " ^ what))
                  (fn (_, found) => abs (Scanner.int (scanner, "a tag of " ^ what)) :: found) []
      fun parentDimension () =
        dimension scanner before ignore (Scanner.int (scanner, "a parent's tag"), tags "partitions")
      fun entity own () =
        let
          val tag = Scanner.int (scanner, "an entity's tag")
          val isSeam = isPartitioned andalso parentDimension () <> own
          val () = times (if own = 0 then 3 else 6) (fn () => Scanner.skipWord (scanner, "a bound"))
          val groups = tags "physical groups"
        in
          HashTable.insert entities ((own, tag), if isSeam then [] else groups);
          skipLine scanner
        end
      val counts = Vector.tabulate (4, fn _ => Scanner.count (scanner, "a number of entities"))
    in
      Scanner.endLine scanner;
      Vector.appi (fn (own, count) => times count (entity own)) counts
    end

  fun partitionedEntities (state as {scanner, ...} : state) =
    (ignore (countLine (scanner, "the number of partitions"));
     times (countLine (scanner, "the number of ghost entities")) (fn () =>
       (ignore (Scanner.int (scanner, "a ghost entity's tag")); skipLine scanner));
     entityList true state)

  (* `block (dimension, entity)` reads the rest of a block, and gives its number of items. *)
  fun blocks (scanner, what) block =
    let
      val line = Scanner.line scanner
      val count = Scanner.count (scanner, "the number of blocks")
      val promised = Scanner.count (scanner, "the number of " ^ what)
      val () = times 2 (fn () => Scanner.skipWord (scanner, "the least and greatest tags"))
      val () = Scanner.endLine scanner
      fun next (_, total) =
        total + block (dimension scanner, Scanner.int (scanner, "an entity's tag"))
      val found = Flat.fold (0, count) next 0
    in
      if found = promised then ()
      else
        Scanner.failAt (scanner, line, Int.toString promised ^ " " ^ what ^ " are announced, but "
                                       ^ Int.toString found ^ " follow")
    end

  fun nodeBlocks (state as {scanner, ...} : state) =
    blocks (scanner, "nodes") (fn _ =>
      let
        val isParametric = Scanner.count (scanner, "0 or 1") <> 0
        val count = countLine (scanner, "the number of nodes")
      in
        times count (fn () => (nodeTag state; Scanner.skipBlankLines scanner));
        times count (fn () => nodePlace (state, isParametric));
        count
      end)

  fun elementBlocks (state as {scanner, ...} : state) =
    blocks (scanner, "elements") (fn (own, entity) =>
      let
        val () = if dimensionOfType scanner = own then ()
                 else Scanner.fail (scanner, "the block's dimension is not that of its elements")
        val count = countLine (scanner, "the number of elements")
      in
        times count (fn () =>
          (ignore (Scanner.count (scanner, "an element's number")); simplex (state, own, entity)));
        count
      end)

  val plainSections =
    [("PhysicalNames", physicalNames), ("Nodes", plainNodes false),
     ("ParametricNodes", plainNodes true), ("Elements", plainElements)]

  val blockSections =
    [("PhysicalNames", physicalNames), ("Entities", entityList false),
     ("PartitionedEntities", partitionedEntities), ("Nodes", nodeBlocks),
     ("Elements", elementBlocks)]

  fun keyword (scanner, word) =
    if Scanner.accept (scanner, word) then Scanner.endLine scanner
    else Scanner.expected (scanner, word)

  fun skipSection (scanner, name) =
    let
      val (line, closing) = (Scanner.line scanner, "$End" ^ name)
      fun search () =
        if Scanner.atEnd scanner then Scanner.failAt (scanner, line, "there is no " ^ closing)
        else if Scanner.accept (scanner, closing) then Scanner.endLine scanner
        else (skipLine scanner; search ())
    in
      search ()
    end

  (* Whether the format is 2.2 rather than 4.1. *)
  fun header scanner =
    let
      val () = Scanner.skipBlankLines scanner
      val () = while Scanner.accept (scanner, "$Comments") do skipSection (scanner, "Comments")
      val () = if Scanner.accept (scanner, "$MeshFormat") then Scanner.endLine scanner
               else Scanner.expected (scanner, "$MeshFormat, which begins a Gmsh mesh of format "
                                               ^ "2.2 or 4.1")
      val version = Scanner.real (scanner, "the format's version")
      val isPlain = version >= 2.0 andalso version < 3.0
    in
      if Scanner.int (scanner, "0 for ASCII") <> 0 then
        Scanner.fail (scanner, "the mesh is binary: save it as ASCII, without -bin or Mesh.Binary")
      else if isPlain orelse Real.== (version, 4.1) then skipLine scanner
      else Scanner.fail (scanner, "format " ^ InternalSimplex.showReal version ^ " cannot be read: "
                                  ^ "save the mesh with -format msh41 or -format msh22");
      keyword (scanner, "$EndMeshFormat");
      isPlain
    end

  fun section (state as {scanner, ...} : state, known) =
    case List.find (fn (name, _) => Scanner.accept (scanner, "$" ^ name)) known of
      SOME (name, body) => (Scanner.endLine scanner; body state; keyword (scanner, "$End" ^ name))
    | NONE =>
        if Scanner.accept (scanner, "$MeshFormat") then
          Scanner.fail (scanner, "a second mesh begins")
        else if Scanner.startsWith (scanner, #"$") then
          skipSection (scanner, String.extract (Scanner.rest scanner, 1, NONE))
        else Scanner.expected (scanner, "a section, such as $Nodes")

  fun parse (scanner : Scanner.t) : draft =
    let
      fun hash (dimension, tag) = Flat.hash (4 * tag + dimension)
      fun table () = HashTable.mkTable (hash, op =) (16, Subscript)
      fun lists _ = {tags = Flat.buffer (), runs = ref []}
      val state as {nodes, simplices, entities, names, ...} : state =
        {scanner = scanner, simplices = Vector.tabulate (4, lists), entities = table (),
         nodes = {tags = Flat.buffer (), coordinates = Flat.buffer (), lines = Flat.buffer ()},
         names = table ()}
      val isPlain = header scanner
      fun physicals (key as (_, label)) =
        if not isPlain then getOpt (HashTable.find entities key, [])
        else if label = 0 then []
        else [label]
    in
      while not (Scanner.atEnd scanner) do
        section (state, if isPlain then plainSections else blockSections);
      {nodes = {tags = Flat.contents (#tags nodes), lines = Flat.contents (#lines nodes),
                coordinates = Flat.contents (#coordinates nodes)},
       simplices = simplices, physicals = physicals, name = HashTable.find names,
       repeats = isPlain}
    end
end
