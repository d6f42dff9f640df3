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

      (* Items that are slow to come, and so perhaps large, go in small chunks. *)
      fun read most =
        let
          val due = Clock.now () + InternalFarmPace.leastTime
          val (buffer, count) = (ref (Array.fromList []), ref 0)
          fun keep (index, item) =
            (if index = 0 then buffer := Array.array (most, item) else ();
             Array.update (!buffer, index, item);
             count := index + 1)
          fun from index =
            case next () of
              NONE => state := Ended
            | SOME item =>
                (keep (index, InternalFarmTask.snapshot item);
                 if index + 1 < most andalso Clock.now () < due then from (index + 1) else ())
        in
          from 0 handle failure => state := Broken (InternalRuntime.capture failure);
          ArraySlice.vector (ArraySlice.slice (!buffer, 0, SOME (!count)))
        end

      fun take most = case !state of Open => read most | _ => Vector.fromList []

      fun check () =
        case !state of
          Broken failure => InternalRuntime.resume failure
        | _ => ()
    in
      {take = take, check = check}
    end
end
