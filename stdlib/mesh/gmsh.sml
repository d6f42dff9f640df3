(* Meshes to and from Gmsh's files. MESH describes these. *)
signature INTERNAL_GMSH =
sig
  val read : string -> InternalMeshData.t
  val write : string * InternalMeshData.t -> unit

  (* Writes a file by a function that is given the means to add to it, and closes it in any case. *)
  val writeFile : string * ((string -> unit) -> unit) -> unit
end

structure InternalGmsh :> INTERNAL_GMSH =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Scanner = InternalScanner
  structure Sections = InternalGmshSections

  fun table size = HashTable.mkTable (Flat.hash, op =) (size, Subscript)

  (* The number of the node that has a tag, or ~1. Tags are usually dense, but need not be. *)
  fun numbering (scanner, {tags, lines, ...} : {tags : int vector, lines : int vector,
                                                coordinates : real vector}) : int -> int =
    let
      val greatest = Vector.foldl Int.max 0 tags
      val (find, insert) =
        if greatest div 4 <= Vector.length tags then
          let val nodes = Array.array (greatest + 1, ~1)
          in
            (fn tag => if tag <= greatest then Array.sub (nodes, tag) else ~1,
             fn (tag, node) => Array.update (nodes, tag, node))
          end
        else
          let val nodes = table (Vector.length tags)
          in (fn tag => getOpt (HashTable.find nodes tag, ~1), HashTable.insert nodes) end
      fun enter (node, tag) =
        if find tag < 0 then insert (tag, node)
        else
          Scanner.failAt (scanner, Vector.sub (lines, node),
                          "node " ^ Int.toString tag ^ " was defined before, on line "
                          ^ Int.toString (Vector.sub (lines, find tag)))
    in
      Vector.appi enter tags;
      find
    end

  (* Each physical group of one dimension, by name, with the numbers of its simplices. *)
  fun groupsOf ({simplices, physicals, name, ...} : Sections.draft, dimension) =
    let
      val members = ref IntRedBlackMap.empty
      fun bufferOf group =
        case IntRedBlackMap.find (!members, group) of
          SOME buffer => buffer
        | NONE =>
            (members := IntRedBlackMap.insert (!members, group, Flat.buffer ()); bufferOf group)
      fun enter ({first, count, label, ...} : Sections.run) =
        app (fn buffer => Flat.for (first, first + !count) (fn i => Flat.push (buffer, i)))
            (map bufferOf (physicals (dimension, label)))
      val kind = Vector.sub (#["point ", "curve ", "surface ", "volume "], dimension)
      fun nameOf group =
        case getOpt (name (dimension, group), "") of
          "" => kind ^ Int.toString group
        | given => given
    in
      app enter (rev (!(#runs (Vector.sub (simplices, dimension)))));
      map (fn (group, buffer) => (nameOf group, Flat.contents buffer))
          (IntRedBlackMap.listItemsi (!members))
    end

  (* Keeps some of `count` things, and gives the new number of each, or ~1. *)
  fun keep (count, isKept) =
    let
      val kept = Flat.select count isKept
      val places = Array.array (count, ~1)
    in
      Vector.appi (fn (place, old) => Array.update (places, old, place)) kept;
      (kept, fn old => Array.sub (places, old))
    end

  fun withoutRepeats (mesh as {dimension, coordinates, corners, groups} : Data.t) : Data.t =
    let
      val first = Data.firstAlike (dimension + 1, corners)
      fun isFirst element = Vector.sub (first, element) = element
    in
      if Flat.all (0, Vector.length first) isFirst then mesh
      else
        let
          val (kept, renumber) = keep (Vector.length first, isFirst)
          fun adjust (group as {name, dimension = own, members}) =
            if own < dimension then group
            else {name = name, dimension = own,
                  members = Vector.map (fn i => renumber (Vector.sub (first, i))) members}
        in
          {dimension = dimension, coordinates = coordinates, groups = map adjust groups,
           corners = Flat.pick (corners, dimension + 1) kept}
        end
    end

  (* A group loses what lies off the elements, such as the centre of a hole. *)
  fun withoutStrayNodes (mesh as {dimension, coordinates, corners, groups} : Data.t) : Data.t =
    let val isUsed = Flat.setOf (Data.nodeCount mesh, corners)
    in
      if Flat.all (0, Data.nodeCount mesh) isUsed then mesh
      else
        let
          val (kept, renumber) = keep (Data.nodeCount mesh, isUsed)
          fun attached (members, width) =
            Flat.pick (members, width) (Flat.select (Vector.length members div width) (fn i =>
              Flat.all (i * width, (i + 1) * width) (fn k => isUsed (Vector.sub (members, k)))))
          fun adjust (group as {name, dimension = own, members}) =
            if own = dimension then group
            else {name = name, dimension = own,
                  members = Vector.map renumber (attached (members, own + 1))}
        in
          {dimension = dimension, coordinates = Flat.pick (coordinates, 3) kept,
           corners = Vector.map renumber corners, groups = map adjust groups}
        end
    end

  fun meshOf scanner : Data.t =
    let
      val draft as {nodes, simplices, repeats, ...} = Sections.parse scanner
      fun failOn (dimension, simplex, why) =
        let
          val runs = !(#runs (Vector.sub (simplices, dimension)))
          val {first, line, ...} = valOf (List.find (fn run => #first run <= simplex) runs)
        in
          Scanner.failAt (scanner, line + simplex - first, why)
        end
      fun has dimension = Flat.count (#tags (Vector.sub (simplices, dimension))) > 0
      val dimension =
        if has 3 then 3
        else if has 2 then 2
        else Scanner.fail (scanner, "the file ends without a triangle or tetrahedron: mesh with -2 "
                                    ^ "or -3, and if there are physical groups, make one of the "
                                    ^ "surface or volume too")
      val find = numbering (scanner, nodes)
      fun resolve own (i, tag) =
        case find tag of
          ~1 => failOn (own, i div (own + 1), "there is no node " ^ Int.toString tag)
        | node => node
      val corners =
        Vector.mapi (fn (own, {tags, ...}) => Flat.mapContents (resolve own) tags) simplices
      fun group own (name, members) =
        {name = name, dimension = own,
         members = if own = dimension then members
                   else Flat.pick (Vector.sub (corners, own), own + 1) members}
      val groups = List.tabulate (dimension + 1, fn own => map (group own) (groupsOf (draft, own)))
      val mesh = {dimension = dimension, coordinates = #coordinates nodes,
                  corners = Vector.sub (corners, dimension), groups = List.concat groups}
      fun hint Data.Collapsed = ""
        | hint Data.Tilted =
            ": for a solid, mesh with -3, and if there are physical groups, make one of the volume"
    in
      case Data.fault mesh of
        SOME (element, fault) =>
          failOn (dimension, element, Data.describe (dimension, fault) ^ hint fault)
      | NONE => withoutStrayNodes (if repeats then withoutRepeats mesh else mesh)
    end

  fun read (path : string) : Data.t =
    let val stream = TextIO.openIn path
    in
      (meshOf (Scanner.new {name = path, stream = stream})
       handle failure => (TextIO.closeIn stream; raise failure))
      before TextIO.closeIn stream
    end

  fun writeFile (path : string, fill : (string -> unit) -> unit) : unit =
    let val stream = TextIO.openOut path
    in
      fill (fn text => TextIO.output (stream, text))
      handle failure => (TextIO.closeOut stream handle IO.Io _ => (); raise failure);
      TextIO.closeOut stream
    end

  fun write (path : string, mesh as {dimension, corners, groups, ...} : Data.t) : unit =
    let
      (* Elements in no group come under the tag 0. *)
      val grouped = Array.array (Data.elementCount mesh, false)
      fun nodesOf ({dimension = own, members, ...} : Data.group) =
        if own < dimension then (own, members)
        else (Vector.app (fn i => Array.update (grouped, i, true)) members;
              (own, Flat.pick (corners, own + 1) members))
      val listed = map nodesOf groups
      val others = Flat.select (Array.length grouped) (fn i => not (Array.sub (grouped, i)))
      val runs = Vector.fromList ((dimension, Flat.pick (corners, dimension + 1) others) :: listed)
      fun countOf (own, nodes) = Vector.length nodes div (own + 1)

      val int = Int.toString
      val real = String.map (fn #"~" => #"-" | c => c) o Real.fmt (StringCvt.GEN (SOME 17))
      fun fill put =
        let
          fun line words = (put (String.concatWith " " words); put "\n")
          fun name ({name, dimension, ...} : Data.group, tag) =
            (line [int dimension, int tag, "\"" ^ name ^ "\""]; tag + 1)
          fun node i =
            let val {x, y, z} = Data.node (mesh, i)
            in line [int (i + 1), real x, real y, real z] end
          fun run (tag, simplices as (own, nodes), first) =
            let
              val middle = [int (Vector.sub (Sections.types, own)), "2", int tag, int (tag + 1)]
              fun corner i k = int (Vector.sub (nodes, i * (own + 1) + k) + 1)
            in
              Flat.for (0, countOf simplices) (fn i =>
                line (int (first + i) :: middle @ List.tabulate (own + 1, corner i)));
              first + countOf simplices
            end
        in
          put "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n";
          line [int (length groups)];
          ignore (foldl name 1 groups);
          put ("$EndPhysicalNames\n$Nodes\n" ^ int (Data.nodeCount mesh) ^ "\n");
          Flat.for (0, Data.nodeCount mesh) node;
          put "$EndNodes\n$Elements\n";
          line [int (Vector.foldl (fn (each, total) => total + countOf each) 0 runs)];
          ignore (Vector.foldli run 1 runs);
          put "$EndElements\n"
        end
    in
      writeFile (path, fill)
    end
end
