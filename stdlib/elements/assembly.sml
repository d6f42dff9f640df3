(* A rank's rows of the linear system. The element function runs here. An element that two ranks
   share is evaluated by both, which spares them any exchange of rows. *)
signature INTERNAL_ASSEMBLY =
sig
  exception NotConverged of string

  (* Raises NotConverged, and says that the trouble is near this node of the piece. *)
  val failNear : InternalLayout.piece * int * string -> 'a

  type equation = {components : int,
                   element : InternalSimplex.element -> {stiffness : int * int -> real,
                                                         load : int -> real}}

  (* The solution is fixed + scales * x, where matrix * x = loads. The scales make the diagonal 1,
     and are 0 for fixed unknowns, whose rows and columns therefore are too. *)
  type system = {matrix : InternalMatrix.t, loads : real array, fixed : real array,
                 scales : real array}

  (* The actions name their nodes by slot. `share` fills in the ghosts of an array. *)
  val assemble : {piece : InternalLayout.piece, equation : equation,
                  actions : InternalConditions.action list, share : real array -> unit} -> system
end

structure InternalAssembly :> INTERNAL_ASSEMBLY =
struct
  structure Flat = InternalFlat
  structure Data = InternalMeshData
  structure Dense = InternalDense
  structure Matrix = InternalMatrix
  structure Conditions = InternalConditions

  exception NotConverged of string

  type equation = {components : int,
                   element : InternalSimplex.element -> {stiffness : int * int -> real,
                                                         load : int -> real}}
  type system = {matrix : Matrix.t, loads : real array, fixed : real array, scales : real array}

  fun near ({mesh, ...} : InternalLayout.piece, slot) =
    " near " ^ InternalSimplex.show (#dimension mesh) (Data.node (mesh, slot))

  fun failNear (piece : InternalLayout.piece, slot : int, what : string) : 'a =
    raise NotConverged (what ^ near (piece, slot))

  (* Of its largest value, by which an element's matrix may differ from its mirror image. *)
  val asymmetry = 1E~9

  fun addElements (piece as {mesh, nodes, elements, plan, ...} : InternalLayout.piece,
                   {components = width, element} : equation, matrix : Matrix.t, loads) =
    let
      val (owned, corners) = (Ghosts.owned plan, #dimension mesh + 1)
      val size = corners * width
      val entries = Array.array (size * size, 0.0)
      fun place (i, j) = Dense.++ (Dense.** (i, size), j)
      fun entry position = Dense.get (entries, place position)

      fun evaluate (stiffness, slot) =
        let
          fun store i (j, total) =
            let val value = stiffness (i, j)
            in Dense.set (entries, place (i, j), value); total + abs value end
          val total = Flat.fold (0, size) (fn (i, total) => Flat.fold (0, size) (store i) total) 0.0
          fun isMirrored i =
            Flat.all (0, i) (fn j => abs (entry (i, j) - entry (j, i)) <= asymmetry * total)
        in
          if not (Real.isFinite total) then failNear (piece, slot, "the stiffness is not finite")
          else if Flat.all (1, size) isMirrored then ()
          else raise Data.Invalid ("the stiffness is not symmetric" ^ near (piece, slot))
        end

      fun add (index, number) =
        let
          val slots = Data.nodesOf (mesh, index)
          val inWhole = Vector.map (fn slot => Vector.sub (nodes, slot)) slots
          val {stiffness, load} =
            element (InternalSimplex.element (number, inWhole, Data.cornersOf (mesh, index)))
          fun addBlock (i, row) (j, column) =
            Matrix.addBlock (matrix, row, column) (entries, (i * size + j) * width, size)
          fun addRows (i, row) =
            if row >= owned then ()
            else
              (Vector.appi (addBlock (i, row)) slots;
               Flat.for (0, width) (fn a =>
                 Flat.add (loads, row * width + a, load (i * width + a))))
        in
          evaluate (stiffness, Vector.sub (slots, 0));
          Vector.appi addRows slots
        end
    in
      Vector.appi add elements
    end

  fun assemble {piece as {mesh, plan, starts, ...} : InternalLayout.piece, equation : equation,
                actions : Conditions.action list, share : real array -> unit} : system =
    let
      val (width, owned) = (#components equation, Ghosts.owned plan)
      val matrix as {diagonal, ...} = Matrix.zero {mesh = mesh, starts = starts, width = width}
      val loads = Array.array (width * owned, 0.0)
      val fixed = Array.array (width * Data.nodeCount mesh, 0.0)
      val scales = Array.array (width * Data.nodeCount mesh, 1.0)

      fun act {effect, node, component, value} =
        let val unknown = node * width + component
        in
          if Real.isFinite value then () else failNear (piece, node, "a condition is not finite");
          case effect of
            Conditions.Fix =>
              (Array.update (fixed, unknown, value); Array.update (scales, unknown, 0.0))
          | Conditions.Load => Flat.add (loads, unknown, value)
          | Conditions.Spring => Flat.add (diagonal, Matrix.pivot (matrix, unknown), value)
        end

      val reactions = Array.array (width * owned, 0.0)
      fun normalise (unknown, load) =
        let val pivot = Array.sub (diagonal, Matrix.pivot (matrix, unknown))
        in
          if Real.== (Array.sub (scales, unknown), 0.0) then 0.0
          else if not (Real.isFinite load) then
            failNear (piece, unknown div width, "the load is not finite")
          else if pivot > 0.0 then
            (Array.update (scales, unknown, 1.0 / Math.sqrt pivot);
             Array.sub (scales, unknown) * (load - Array.sub (reactions, unknown)))
          else failNear (piece, unknown div width, "the stiffness is not positive")
        end
    in
      addElements (piece, equation, matrix, loads);
      app act actions;
      share fixed;
      Flat.for (0, Vector.length starts - 1) (InternalProduct.multiply (matrix, fixed, reactions));
      Array.modifyi normalise loads;
      share scales;
      Matrix.scale (matrix, scales);
      {matrix = matrix, loads = loads, fixed = fixed, scales = scales}
    end
end
