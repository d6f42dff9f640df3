structure InternalField :> FIELD where type t = InternalFieldData.t
                                 where type mesh = InternalMeshData.t
                                 where type point = InternalSimplex.point
                                 where type element = InternalSimplex.element =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Simplex = InternalSimplex
  open InternalFieldData

  type mesh = Data.t
  type point = Simplex.point
  datatype element = datatype Simplex.element

  fun refuse why = raise Data.Invalid why

  fun tabulate (mesh, site, value : int -> real list) : t =
    let
      val first = value 0
      val components = if null first then refuse "a field needs a component" else length first
      val values = Flat.buffer ()
      fun add items =
        if length items = components then app (fn item => Flat.push (values, item)) items
        else refuse "the values of a field must all have the same number of components"
    in
      add first;
      Flat.for (1, if site = Nodes then Data.nodeCount mesh else Data.elementCount mesh)
               (add o value);
      {mesh = mesh, site = site, components = components, values = Flat.contents values}
    end

  fun atNodes (mesh : mesh, value : int * point -> real list) : t =
    tabulate (mesh, Nodes, fn i => value (i, Data.node (mesh, i)))

  fun inElements (mesh : mesh, value : element -> real list) : t =
    tabulate (mesh, Elements, fn i => value (Data.element (mesh, i)))

  fun map (convert : real list -> real list) (field as {mesh, site, ...} : t) : t =
    tabulate (mesh, site, fn i => convert (sub (field, i)))

  fun mesh (field : t) : mesh = #mesh field
  fun components (field : t) : int = #components field

  fun entry ({components, values, ...} : t, i, k) = Vector.sub (values, i * components + k)

  fun component (field : t, k : int) : real vector =
    if k < 0 orelse k >= components field then raise Subscript
    else Vector.tabulate (count field, fn i => entry (field, i, k))

  (* One component over an element's corners, each with a weight. *)
  fun blend (field : t, Element {number, nodes, ...}, k) weight =
    if #site field = Elements then entry (field, number, k)
    else Vector.foldli (fn (i, node, sum) => sum + weight i * entry (field, node, k)) 0.0 nodes

  fun at (field : t) : point -> real list option =
    let
      fun interpolate (element, shapes) =
        List.tabulate (components field, fn k =>
          blend (field, element, k) (fn i => Vector.sub (shapes, i)))
    in
      Option.map interpolate o InternalLocator.locate (mesh field)
    end

  fun gradient ({site = Elements, ...} : t) : t = refuse "only a field at nodes has a gradient"
    | gradient (field as {mesh as {dimension, ...}, components, ...}) =
        inElements (mesh, fn element as Element {gradients, ...} =>
          List.tabulate (components * dimension, fn k =>
            blend (field, element, k div dimension) (fn i =>
              Simplex.along (Vector.sub (gradients, i), k mod dimension))))

  fun smooth (field as {site = Nodes, ...} : t) : t = field
    | smooth (field as {mesh, components, ...}) =
        let
          val sizes = Array.array (Data.nodeCount mesh, 0.0)
          val sums = Array.array (components * Data.nodeCount mesh, 0.0)
          fun spread (Element {number, nodes, size, ...}) =
            Vector.app (fn node =>
              (Flat.add (sizes, node, size);
               Flat.for (0, components) (fn k =>
                 Flat.add (sums, node * components + k, size * entry (field, number, k))))) nodes
        in
          Flat.for (0, Data.elementCount mesh) (fn i => spread (Data.element (mesh, i)));
          Array.modifyi (fn (i, sum) => sum / Array.sub (sizes, i div components)) sums;
          {mesh = mesh, site = Nodes, components = components, values = Flat.freeze sums}
        end

  fun integral (field as {mesh, components, ...} : t) : real list =
    let
      val totals = Array.array (components, 0.0)
      val weight = 1.0 / real (#dimension mesh + 1)
      fun add (element as Element {size, ...}) =
        Flat.for (0, components) (fn k =>
          Flat.add (totals, k, size * blend (field, element, k) (fn _ => weight)))
    in
      Flat.for (0, Data.elementCount mesh) (fn i => add (Data.element (mesh, i)));
      Array.foldr op :: [] totals
    end

  (* A mesh may have travelled or been moved, so its elements are what tells. *)
  fun checkSameMesh (one : t, other : t) =
    if #corners (mesh one) = #corners (mesh other) then ()
    else refuse "the fields are of different meshes"

  fun deform {by : t, scale : real} (field as {mesh, site, components, values} : t) : t =
    let
      fun moved node =
        let
          val {x, y, z} = Data.node (mesh, node)
          fun shift k = if k < #dimension mesh then scale * entry (by, node, k) else 0.0
        in
          {x = x + shift 0, y = y + shift 1, z = z + shift 2}
        end
    in
      checkSameMesh (by, field);
      if #site by = Nodes andalso #components by = #dimension mesh then
        {mesh = InternalGenerate.moved (mesh, moved), site = site, components = components,
         values = values}
      else refuse "a displacement is a field at nodes, with a component for each dimension"
    end

  fun writeVtu (_ : string, [] : (string * t) list) : unit = refuse "there is no field to write"
    | writeVtu (path, fields as (_, first) :: _) =
        let val names = ListMergeSort.uniqueSort String.compare (List.map (escape o #1) fields)
        in
          app (fn (_, field) => checkSameMesh (first, field)) fields;
          if length names = length fields andalso hd names <> "" then
            InternalVtu.write (path, mesh first, fields)
          else refuse "each field of a file needs a name of its own"
        end

  fun writeSvg (path : string, title : string, field : t) : unit =
    if #dimension (mesh field) = 2 then InternalSvg.write (path, title, field)
    else refuse "only a mesh of triangles can be drawn: use writeVtu for tetrahedra"
end
