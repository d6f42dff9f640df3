(* Cuts a cell's box into patches, within each of which every view is one buffer with fixed strides.
   So a kernel knows nothing of halos, or of wrapping round a torus. *)
signature INTERNAL_PATCHES =
sig
  type t
  val make : {arrays : InternalArray.t vector, windowOf : int -> InternalWindows.t,
              frame : InternalFrame.t, box : InternalFrame.box}
             -> InternalPlan.view vector -> t

  (* A view's memory. The `own` buffer lacks its first `skipped` elements. *)
  type binding = {own : InternalBuffer.t, skipped : int, ghosts : InternalBuffer.t vector ref}

  type fault = {turn : int, site : int, process : int list}

  (* On the box's rows from the first number up to the second, with each patch's first fault. *)
  val run : t * InternalKernel.t * binding vector -> int * int
            -> {faults : fault list, flagged : bool}
end

structure InternalPatches :> INTERNAL_PATCHES =
struct
  structure Axes = InternalAxes
  structure Frame = InternalFrame
  structure Linear = InternalLinear
  structure Plan = InternalPlan
  structure Windows = InternalWindows

  type binding = {own : InternalBuffer.t, skipped : int, ghosts : InternalBuffer.t vector ref}
  type fault = {turn : int, site : int, process : int list}

  (* `across` is the stride along the frame's axis, on which the patch begins at the box's `row`. *)
  type placement = {ghost : int option, offset : int, strides : int vector, across : int}
  type patch = {box : Frame.box, row : int, extents : int vector, views : placement vector}
  type t = {axis : int, patches : patch list}

  fun wraps ({first, step, count} : InternalCut.run, by, extent) : int list =
    let
      fun after start =
        let val next = start + (extent - (first + start * step + by) mod extent + step - 1) div step
        in if next >= count then [] else next :: after next
        end
    in
      after 0
    end

  fun make {arrays : InternalArray.t vector, windowOf : int -> Windows.t, frame : Frame.t,
            box : Frame.box} (views : Plan.view vector) : t =
    let
      fun arrayOf ({window, ...} : Windows.t) = Vector.sub (arrays, #array window)
      fun isHalo (held : Windows.t, axis) =
        case #reach (#window held) of
          Plan.Halo _ => axis = InternalArray.axis (arrayOf held)
        | _ => false

      fun breaksOfAccess {window, coordinates} : (int * int) list =
        let
          val held = windowOf window
          val shape = InternalArray.shape (arrayOf held)
          fun along (axis, (coordinate, extent)) =
            case (isHalo (held, axis), coordinate) of
              (true, _) => map (fn {from, ...} => (#axis frame, from)) (#stretches held)
            | (_, Linear.Around {axis, by}) =>
                map (fn at => (axis, at)) (wraps (List.nth (box, axis), by, extent))
            | _ => []
        in
          List.concat (Axes.mapi along (ListPair.zip (coordinates, shape)))
        end

      val breaks =
        Vector.foldl (fn (Plan.Element access, sofar) => breaksOfAccess access @ sofar
                       | (_, sofar) => sofar) [] views

      fun spans (axis, {count, ...} : InternalCut.run) =
        let
          val here = List.mapPartial (fn (k, at) => if k = axis then SOME at else NONE) breaks
          val starts = ListMergeSort.uniqueSort Int.compare (0 :: here)
        in
          ListPair.map (fn (start, next) => (start, next - start)) (starts, tl starts @ [count])
        end

      fun product [] = [[]]
        | product (choices :: rest) =
            let val tails = product rest
            in List.concat (map (fn choice => map (fn tail => choice :: tail) tails) choices)
            end

      fun patch (spans : (int * int) list) : patch =
        let
          val part = ListPair.map (fn ({first, step, ...}, (start, count)) =>
                                     {first = first + start * step, step = step, count = count})
                                  (box, spans)
          val row = #1 (List.nth (spans, #axis frame))
          fun only (axis, stride) = Axes.mapi (fn (k, _) => if k = axis then stride else 0) box
          fun fixed offset = (offset, map (fn _ => 0) box)

          (* These give a value at the patch's corner, and its strides. *)
          fun ofLinear {offset, factors} =
            (ListPair.foldl (fn (factor, {first, ...}, sum) => sum + factor * first) offset
                            (factors, part),
             ListPair.map (fn (factor, {step, ...}) => factor * step) (factors, part))
          fun ofCoordinate (Linear.Linear linear, _) = ofLinear linear
            | ofCoordinate (Linear.Computed, _) = fixed 0
            | ofCoordinate (Linear.Around {axis, by}, extent) =
                let val {first, step, ...} = List.nth (part, axis)
                in ((first + by) mod extent, only (axis, step))
                end
          fun ofSlot ({depth, ...} : Plan.slot) =
            let
              val own = Axes.strides (map #count (List.take (box, depth)))
              val strides = own @ List.tabulate (length box - depth, fn _ => 0)
              fun add (stride, (start, _), sum) = sum + stride * start
            in
              (ListPair.foldl add 0 (strides, spans), strides)
            end

          fun stretchOf (held : Windows.t) =
            foldl (fn (stretch, found) => if #from stretch <= row then stretch else found)
                  (hd (#stretches held)) (tl (#stretches held))

          fun ofAccess {window, coordinates} =
            let
              val held = windowOf window
              val {ghost, extents, corner, ...} = stretchOf held
              fun index (axis, coordinate) =
                if isHalo (held, axis) then (row, only (#axis frame, 1))
                else ofCoordinate coordinate
              fun add ((value, steps), (least, stride), (offset, strides)) =
                (offset + (value - least) * stride,
                 ListPair.map (fn (step, sum) => sum + step * stride) (steps, strides))
              val shape = InternalArray.shape (arrayOf held)
            in
              (ghost, ListPair.foldl add (fixed 0)
                                     (Axes.mapi index (ListPair.zip (coordinates, shape)),
                                      ListPair.zip (corner, Axes.strides extents)))
            end

          fun place view : placement =
            let
              val (ghost, (offset, strides)) =
                case view of
                  Plan.Ramp linear => (NONE, ofLinear linear)
                | Plan.Slot slot => (NONE, ofSlot slot)
                | Plan.Element access => ofAccess access
                | Plan.Spare access => ofAccess access
                | Plan.Stride {window, axis} =>
                    let val {extents, ...} = stretchOf (windowOf window)
                    in (NONE, fixed (List.nth (Axes.strides extents, axis)))
                    end
            in
              {ghost = ghost, offset = offset, strides = Vector.fromList strides,
               across = List.nth (strides, #axis frame)}
            end
        in
          {box = part, row = row, extents = Vector.fromList (map #count part),
           views = Vector.map place views}
        end
    in
      {axis = #axis frame,
       patches = if Frame.volume box = 0 then [] else map patch (product (Axes.mapi spans box))}
    end

  fun run ({axis, patches} : t, kernel : InternalKernel.t, bindings : binding vector)
          (low : int, high : int) : {faults : fault list, flagged : bool} =
    let
      fun onRows ({box, views, extents, ...} : patch, ahead, count, {faults, flagged}) =
        let
          fun view (number, {ghost, offset, strides, across} : placement) =
            let val {own, skipped, ghosts} = Vector.sub (bindings, number)
            in
              {buffer = case ghost of SOME ghost => Vector.sub (!ghosts, ghost) | NONE => own,
               offset = offset + ahead * across - skipped, strides = strides}
            end
          fun clip (k, run as {first, step, ...}) =
            if k = axis then {first = first + ahead * step, step = step, count = count} else run
          fun located {turn, site, point} =
            {turn = turn, site = site, process = Frame.process (Axes.mapi clip box, point)}
          val outcome =
            InternalKernel.run (kernel, {extents = Vector.update (extents, axis, count),
                                         views = Vector.mapi view views})
        in
          {flagged = flagged orelse #flagged outcome,
           faults = case #fault outcome of SOME fault => located fault :: faults | NONE => faults}
        end

      fun each (patch as {row, extents, ...} : patch, sofar) =
        let
          val first = Int.max (low, row)
          val past = Int.min (high, row + Vector.sub (extents, axis))
        in
          if first < past then onRows (patch, first - row, past - first, sofar) else sofar
        end
    in
      foldl each {faults = [], flagged = false} patches
    end
end
