(* Conjugate gradients, as one rank runs them. The system has a diagonal of 1, and the
   preconditioner adds to the residual the exact solution among the patches' modes. Each step does
   all that it can to a patch while that is in the cache. *)
signature INTERNAL_CONJUGATE =
sig
  (* `send` and then `receive` fill in the ghosts of an array. All ranks get the same `iterations`
     and `residual`, or raise the same NotConverged. *)
  val solve : {matrix : InternalMatrix.t, loads : real array, modes : real array vector,
               coarse : InternalCoarse.t, send : real array -> unit, receive : real array -> unit,
               tolerance : real, limit : int}
              -> {solution : real array, iterations : int, residual : real}
end

structure InternalConjugate :> INTERNAL_CONJUGATE =
struct
  structure Flat = InternalFlat
  structure Dense = InternalDense
  structure Coarse = InternalCoarse

  (* Rounding keeps the true residual above the one that the method tracks. Past this, and the
     tolerance, the solution is not one. *)
  val spoilt = 1E~3

  fun fail words = raise InternalAssembly.NotConverged (concat words)
  val show = InternalSimplex.showReal

  fun solve {matrix : InternalMatrix.t, loads : real array, modes : real array vector,
             coarse : Coarse.t, send : real array -> unit, receive : real array -> unit,
             tolerance : real, limit : int} =
    let
      val starts = #patches matrix
      val (patches, modeCount) = (Vector.length starts - 1, Vector.length modes)
      val firstMode = Vector.sub (modes, 0)
      fun zeros length = Array.array (length, 0.0)
      val (solution, image) = (zeros (Array.length loads), zeros (Array.length loads))
      val (residual, direction) = (zeros (Array.length loads), zeros (Array.length firstMode))
      val (shares, products) = (zeros patches, zeros (patches * modeCount))

      fun unknownsOf patch =
        (#width matrix * Vector.sub (starts, patch), #width matrix * Vector.sub (starts, patch + 1))

      val readsGhosts = InternalMatrix.readsGhosts matrix
      val (inland, coastal) =
        (Flat.select patches (not o readsGhosts), Flat.select patches readsGhosts)

      (* image := matrix * direction. Gives direction * image. The ghosts travel meanwhile. *)
      fun multiply () =
        let
          fun visit patch =
            let val (first, stop) = unknownsOf patch
            in
              InternalProduct.multiply (matrix, direction, image) patch;
              Array.update (shares, patch, Dense.dot (direction, first, image, first, stop - first))
            end
        in
          send direction;
          Vector.app visit inland;
          receive direction;
          Vector.app visit coastal;
          Coarse.total (coarse, shares)
        end

      (* residual := from - step * image. *)
      fun descend (from, step) =
        let
          fun lower (i, (square, product)) =
            let val value = Dense.get (from, i) - step * Dense.get (image, i)
            in
              Dense.set (residual, i, value);
              (square + value * value, product + value * Dense.get (firstMode, i))
            end
          fun visit patch =
            let
              val (first, stop) = unknownsOf patch
              val (square, product) = Flat.fold (first, stop) lower (0.0, 0.0)
            in
              Array.update (shares, patch, square);
              Array.update (products, patch * modeCount, product);
              Flat.for (1, modeCount) (fn k =>
                Array.update (products, patch * modeCount + k,
                              Dense.dot (Vector.sub (modes, k), first, residual, first,
                                         stop - first)))
            end
        in
          Flat.for (0, patches) visit;
          Coarse.correct (coarse, shares, products)
        end

      (* solution += step * direction; direction := preconditioned residual + memory * direction. *)
      fun turn (step, memory, amounts) =
        Flat.for (0, patches) (fn patch =>
          let
            val (first, stop) = unknownsOf patch
            val amount = Array.sub (amounts, patch * modeCount)
          in
            Flat.for (first, stop) (fn i =>
              let val old = Dense.get (direction, i)
              in
                Dense.add (solution, i, step * old);
                Dense.set (direction, i, Dense.get (residual, i) + amount * Dense.get (firstMode, i)
                                         + memory * old)
              end);
            Flat.for (1, modeCount) (fn k =>
              Dense.addScaled (Array.sub (amounts, patch * modeCount + k), Vector.sub (modes, k),
                               first, direction, first, stop - first))
          end)

      val (initial, amounts) = descend (loads, 0.0)
      fun relative square = if Real.== (initial, 0.0) then 0.0 else Math.sqrt (square / initial)
      fun after count = " after " ^ Int.toString count ^ " iterations"

      fun iterate (count, square) =
        if not (Real.isFinite square) then fail ["the residual is not finite", after count]
        else if relative square <= tolerance then count
        else if count >= limit then
          fail ["the residual is still ", show (relative square), after count,
                ", and the tolerance is ", show tolerance]
        else
          let
            val curvature = multiply ()
            val step = if curvature > 0.0 then square / curvature
                       else fail ["the system shows itself singular or indefinite", after count]
            val (next, amounts) = descend (residual, step)
          in
            turn (step, next / square, amounts);
            iterate (count + 1, next)
          end
      val iterations = (turn (0.0, 0.0, amounts); iterate (0, initial))

      val () = Array.copy {src = solution, dst = direction, di = 0}
      val achieved = (ignore (multiply ()); relative (#1 (descend (loads, 1.0))))
    in
      if achieved <= tolerance + spoilt then
        {solution = solution, iterations = iterations, residual = achieved}
      else fail ["the system is too nearly singular: rounding leaves a residual of ", show achieved]
    end
end
