(* The input of a stream, read in chunks. *)
signature INTERNAL_FARM_INPUT =
sig
  (* `take n` gives up to n items as they were when `next` gave them, and none at the end. An
     exception from `next` ends the input, and `check` raises it. *)
  val new : (unit -> 'a option) -> {take : int -> 'a vector, check : unit -> unit}
end

structure InternalFarmInput :> INTERNAL_FARM_INPUT =
struct
  structure Clock = InternalFarmClock

  datatype state = Open | Ended | Broken of InternalRuntime.failure

  fun new (next : unit -> 'a option) : {take : int -> 'a vector, check : unit -> unit} =
    let
      val state = ref Open
      fun read () =
        case !state of
          Open => ((case next () of NONE => (state := Ended; NONE) | item => item)
                   handle failure => (state := Broken (InternalRuntime.capture failure); NONE))
        | _ => NONE

      (* Items that are slow to come, and so perhaps large, go in small chunks. *)
      fun take most =
        let
          val began = Clock.now ()
          fun gather (left, items) =
            case read () of
              NONE => items
            | SOME item =>
                let val items = InternalFarmTask.snapshot item :: items
                in
                  if left = 1 orelse Clock.since began > InternalFarmPace.leastTime then items
                  else gather (left - 1, items)
                end
        in
          Vector.fromList (rev (gather (most, [])))
        end

      fun check () =
        case !state of
          Broken failure => InternalRuntime.resume failure
        | _ => ()
    in
      {take = take, check = check}
    end
end
