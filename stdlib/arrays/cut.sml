structure InternalCut :> INTERNAL_CUT =
struct
  type t = {extent : int, parts : int, cyclic : bool}
  type run = {first : int, step : int, count : int}

  fun new {extent : int, cyclic : bool} : t =
    let val parts = Int.max (1, Int.min (extent, Cell.count ()))
    in {extent = extent, parts = parts, cyclic = cyclic andalso parts > 1}
    end

  fun part ({extent, parts, cyclic} : t, number : int) : run =
    let
      val (each, spare) = (Int.quot (extent, parts), Int.rem (extent, parts))
      val count = if number >= parts then 0 else if number < spare then each + 1 else each
    in
      if cyclic then {first = number, step = parts, count = count}
      else {first = Int.min (extent, number * each + Int.min (number, spare)), step = 1,
            count = count}
    end

  fun owner ({extent, parts, cyclic} : t, index : int) : int =
    if cyclic then Int.rem (index, parts)
    else
      let val (each, spare) = (Int.quot (extent, parts), Int.rem (extent, parts))
      in
        if index < spare * (each + 1) then Int.quot (index, each + 1)
        else Int.quot (index - spare, each)
      end

  fun between ({first, step, count} : run, low : int, high : int) : int * int =
    let fun below bound = Int.max (0, Int.min (count, (bound - first + step - 1) div step))
    in (below low, Int.max (0, below high - below low))
    end
end
