structure Channel :> CHANNEL =
struct
  open InternalRuntime

  type 'a t = name
  exception NotOwner

  fun new () : 'a t = (_prim "mailbox_new" : unit -> name) ()

  fun same (one : 'a t, other : 'a t) : bool = sameName (one, other)

  (* The loops below are local, so that each is inlined, and a deadlock can name its place. *)
  fun untilSent (attempt : unit -> unit attempt) : unit =
    let fun loop () = case attempt () of Paused => loop () | answer => done answer
    in loop () end

  fun send (mailbox : 'a t, message : 'a) : unit =
    untilSent (fn () => (_prim "mailbox_send" : name * 'a box -> unit attempt) (mailbox, Box message))

  fun broadcast (mailboxes : 'a t list, message : 'a) : unit =
    untilSent (fn () =>
      (_prim "mailbox_broadcast" : name list * 'a box -> unit attempt) (mailboxes, Box message))

  datatype 'a receipt = Again | Nothing | Foreign | Stuck | Received of 'a box

  fun take (mailbox : 'a t, wait : bool) : 'a receipt =
    (_prim "mailbox_take" : name * bool -> 'a receipt) (mailbox, wait)

  fun recv (mailbox : 'a t) : 'a =
    let
      fun loop () =
        case take (mailbox, true) of
          Received message => unbox message
        | Foreign => raise NotOwner
        | Stuck => deadlock ()
        | _ => loop ()
    in
      loop ()
    end

  fun poll (mailbox : 'a t) : 'a option =
    case take (mailbox, false) of
      Received message => SOME (unbox message)
    | Foreign => raise NotOwner
    | _ => NONE

  fun on (mailbox : 'a t, action : 'a -> 'r) : 'r choice =
    (Mail, named mailbox, fn () => action (recv mailbox))

  fun closed (mailbox : 'a t, action : unit -> 'r) : 'r choice = (Closing, named mailbox, action)

  (* A time beyond what the cell can count is as good as never. *)
  fun timeAsSubject time =
    let val limit = Int.toLarge InternalDeadline.never
    in
      nanoseconds (LargeInt.toInt (LargeInt.max (0, LargeInt.min (limit, Time.toNanoseconds time))))
    end

  fun after (delay : Time.time, action : unit -> 'r) : 'r choice =
    (After, timeAsSubject delay, action)

  fun at (time : Time.time, action : unit -> 'r) : 'r choice = (At, timeAsSubject time, action)

  fun select (choices : 'r choice list) : 'r =
    let
      fun firstReady isFirstLook =
        case (_prim "channel_select" : 'r choice list * bool -> int) (choices, isFirstLook) of
          ~1 => firstReady false
        | ~2 => raise NotOwner
        | ~3 => deadlock ()
        | index => index
      val (_, _, action) = List.nth (choices, firstReady true)
    in
      action ()
    end
end
