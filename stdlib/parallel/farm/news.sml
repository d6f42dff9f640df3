(* The best value that a boss has heard of, and its passing on to the staff. *)
signature INTERNAL_FARM_NEWS =
sig
  (* Keeps the better of the two, and gives whether that is the new one. *)
  val improve : ('v * 'v -> bool) -> 'v option ref * 'v -> bool

  (* `hear` gives whether the value is the best yet. `newsFor` is given the count of improvements
     that some process has been sent. `update` publishes what is due, and gives a choice for what
     is not. *)
  val new : {isBetter : 'v * 'v -> bool, publish : 'v -> unit}
            -> {hear : 'v -> bool, newsFor : int ref -> 'v option,
                update : unit -> unit Channel.choice list}
end

structure InternalFarmNews :> INTERNAL_FARM_NEWS =
struct
  structure Clock = InternalFarmClock

  (* The value goes to all at most once in this many times as long as that takes. *)
  val patience = 10

  fun improve (isBetter : 'v * 'v -> bool) (best : 'v option ref, value : 'v) : bool =
    (case !best of SOME known => isBetter (value, known) | NONE => true)
    andalso (best := SOME value; true)

  fun new {isBetter : 'v * 'v -> bool, publish : 'v -> unit} =
    let
      val best = ref NONE
      val edition = ref 0
      val published = ref 0
      val due = ref 0
      fun update () =
        if !published = !edition then []
        else if Clock.now () < !due then [Clock.at (!due, ignore)]
        else
          let val began = Clock.now ()
          in
            publish (valOf (!best));
            published := !edition;
            due := began + patience * Clock.since began;
            []
          end
    in
      {hear = fn value => improve isBetter (best, value) andalso (edition := !edition + 1; true),
       newsFor = fn heard => if !heard = !edition then NONE else (heard := !edition; !best),
       update = update}
    end
end
