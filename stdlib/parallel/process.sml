structure Process :> PROCESS =
struct
  structure Runtime = InternalRuntime
  datatype box = datatype Runtime.box
  type name = Runtime.name
  type 'a attempt = 'a Runtime.attempt

  datatype ('channels, 'result) t = Handle of 'channels * name

  exception Cancelled
  exception Lost of int
  exception Deadlock = Runtime.Deadlock

  fun nameOf (Handle (_, name)) = name

  val noteSite = _prim "process_note_site" : unit -> unit

  fun awaitCell () = if (_prim "process_await_cell" : unit -> bool) () then awaitCell () else ()

  fun finally (work, after) =
    let val value = work () handle failure => (after (); raise failure)
    in after (); value end

  fun form (describe : unit -> 'c) (body : 'c -> 'a -> 'r) : 'a -> ('c, 'r) t =
    let
      fun enter arguments =
        let val (channels, argument) = Runtime.unbox (Vector.sub (arguments, 0))
        in Box (body channels argument) end
      val image =
        Runtime.done
          ((_prim "form_new" : (('c * 'a) box vector -> 'r box) -> name attempt) enter)
      fun start argument =
        let
          val channels = describe ()
          val () = noteSite ()
          val started =
            (_prim "instance_start" : name * ('c * 'a) box -> name attempt)
              (image, Box (channels, argument))
        in
          Handle (channels, Runtime.done started)
        end
    in
      fn argument =>
        (awaitCell ();
         (_prim "instance_begin" : unit -> unit) ();
         start argument
         handle failure => ((_prim "instance_abandon" : unit -> unit) (); raise failure))
    end

  fun spawn (body : unit -> 'r) : (unit, 'r) t =
    let
      val () = awaitCell ()
      val () = noteSite ()
      val started =
        (_prim "process_spawn" : (unit -> 'r box) -> name attempt) (fn () => Box (body ()))
    in
      Handle ((), Runtime.done started)
    end

  (* Sets where the caller's new processes go, and gives the former setting. *)
  val place = _prim "process_place" : int -> int

  fun on (cell : int) (create : 'a -> ('c, 'r) t) (argument : 'a) : ('c, 'r) t =
    if cell < 0 orelse cell >= Cell.count () then raise Subscript
    else
      let val former = place cell
      in finally (fn () => create argument, fn () => ignore (place former)) end

  fun channels (Handle (channels, _) : ('c, 'r) t) : 'c = channels

  fun same (one : ('c, 'r) t, other : ('c, 'r) t) : bool =
    Runtime.sameName (nameOf one, nameOf other)

  datatype 'r outcome = Returned of 'r | Raised of exn | Stopped | Died of int

  fun outcome (process : ('c, 'r) t) : 'r outcome =
    case (_prim "process_outcome" : name -> 'r Runtime.verdict) (nameOf process) of
      Runtime.Pending => outcome process
    | Runtime.Stopped => Stopped
    | Runtime.Returned value => Returned (Runtime.unbox value)
    | Runtime.Raised failure => Raised failure
    | Runtime.Unsent why => Raised (Runtime.Unsendable why)
    | Runtime.Died cell => Died (Runtime.unbox cell)
    | Runtime.Deadlocked => Runtime.deadlock ()

  fun result (process : ('c, 'r) t) : 'r =
    case outcome process of
      Returned value => value
    | Raised failure => Runtime.passOn failure
    | Stopped => raise Cancelled
    | Died cell => raise Lost cell

  fun cancel (process : ('c, 'r) t) : unit =
    (_prim "process_cancel" : name -> unit) (nameOf process)

  fun results (processes : ('c, 'r) t list) : 'r list =
    let
      val names = map nameOf processes
      fun firstFailure () =
        case (_prim "process_await_all" : name list -> int) names of
          ~1 => firstFailure ()
        | ~2 => Runtime.deadlock ()
        | index => index
    in
      case List.drop (processes, firstFailure ()) of
        [] => map result processes
      | failed :: _ => (app cancel processes; [result failed])
    end

  fun ended (process : ('c, 'r) t, action : unit -> 'x) : 'x Channel.choice =
    let val choice = (Runtime.End, Runtime.named (nameOf process), action)
    in hd ((_prim "Move" : 'x Runtime.choice list -> 'x Channel.choice list) [choice]) end

  fun closeScope () = if (_prim "scope_close" : unit -> bool) () then () else closeScope ()

  (* In a body of a forall, the scope's processes see its writes, and it then sees theirs. *)
  fun scope (work : unit -> 'a) : 'a =
    (Runtime.settleElements ();
     (_prim "scope_open" : unit -> unit) ();
     finally (fn () => finally (work, Runtime.settleElements), closeScope))
end
