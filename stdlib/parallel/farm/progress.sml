(* The progress bar of a farm whose caller is the main program. cellrt/progress.hpp decides when it
   is drawn, so a farm does the same whether or not there is a terminal. *)
signature INTERNAL_FARM_PROGRESS =
sig
  type t

  (* `unit` is what is counted, in the plural. *)
  type measure = {unit : string, progress : unit -> {done : int, total : int option}}

  val during : measure -> (t -> 'a) -> 'a

  (* To be called before each wait. The wait should also end at any of the choices. *)
  val update : t -> unit Channel.choice list
end

structure InternalFarmProgress :> INTERNAL_FARM_PROGRESS =
struct
  type measure = {unit : string, progress : unit -> {done : int, total : int option}}
  type bar = Builtin.external
  type t = (bar * (unit -> {done : int, total : int option})) option

  fun during ({unit, progress} : measure) (work : t -> 'a) : 'a =
    if isSome (Cell.self ()) then work NONE
    else
      let val bar = (_prim "farm_progress_new" : string * int -> bar) (unit, #done (progress ()))
          fun remove () = (_prim "farm_progress_end" : bar -> unit) bar
      in
        (work (SOME (bar, progress)) handle failure => (remove (); raise failure)) before remove ()
      end

  fun update (NONE : t) : unit Channel.choice list = []
    | update (SOME (bar, progress)) =
        let val {done, total} = progress ()
        in
          (_prim "farm_progress_show" : bar * int * int -> unit) (bar, done, getOpt (total, 0));
          [InternalFarmClock.tick ignore]
        end
end
