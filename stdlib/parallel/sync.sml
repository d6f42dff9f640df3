structure Sync :> SYNC =
struct
  open InternalRuntime

  datatype 'a t = Point of {name : name, parties : int}

  fun checked parties = if parties < 1 then raise Size else parties

  (* A balanced tree, whose shape depends only on how many values there are. *)
  fun combineAll combine values =
    let
      fun range (first, 1) = unbox (Vector.sub (values, first))
        | range (first, count) =
            let val half = count div 2
            in combine (range (first, half), range (first + half, count - half)) end
    in
      Box (range (0, Vector.length values))
    end

  fun new {parties : int, combine : 'a * 'a -> 'a} : 'a t =
    let
      val made =
        (_prim "point_new" : int * ('a box vector -> 'a box) -> name attempt)
          (checked parties, fn values => combineAll combine values)
    in
      Point {name = done made, parties = parties}
    end

  fun barrier (parties : int) : unit t =
    Point {name = (_prim "barrier_new" : int -> name) (checked parties), parties = parties}

  fun leave () : 'a =
    case (_prim "point_leave" : unit -> 'a verdict) () of
      Pending => leave ()
    | Returned value => unbox value
    | Raised failure => passOn failure
    | Unsent why => raise Unsendable why
    | Stopped => raise Process.Cancelled
    | Died cell => raise Process.Lost (unbox cell)
    | Deadlocked => deadlock ()

  fun meet (Point {name, parties} : 'a t, party : int, value : 'a) : 'a =
    if party < 0 orelse party >= parties then raise Subscript
    else
      (done ((_prim "point_arrive" : name * int * 'a box -> unit attempt) (name, party, Box value));
       leave ())
end
