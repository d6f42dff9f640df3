structure Cell :> CELL =
struct
  val rows = _prim "cell_rows" : unit -> int
  val cols = _prim "cell_columns" : unit -> int

  fun count () : int = rows () * cols ()

  fun check cell = if cell < 0 orelse cell >= count () then raise Subscript else ()

  (* The host's own number follows those of the cells. *)
  fun self () : int option =
    let val node = (_prim "cell_self" : unit -> int) ()
    in if node < count () then SOME node else NONE end

  fun shape () : {rows : int, cols : int} = {rows = rows (), cols = cols ()}

  fun position (cell : int) : {row : int, col : int} =
    (check cell; {row = cell div cols (), col = cell mod cols ()})

  fun at {row : int, col : int} : int = row mod rows () * cols () + col mod cols ()

  fun hops (from : int, to : int) : int =
    let
      fun roundRing (a, b, size) = Int.min ((a - b) mod size, (b - a) mod size)
      val (a, b) = (position from, position to)
    in
      roundRing (#row a, #row b, rows ()) + roundRing (#col a, #col b, cols ())
    end

  fun alive (cell : int) : bool = (check cell; (_prim "cell_alive" : int -> bool) cell)

  fun describe (cell : int) : {machine : string, pid : int} =
    let
      val () = check cell
      val (machine, pid) = (_prim "cell_locate" : int -> string * int) cell
    in
      {machine = machine, pid = pid}
    end

  fun traffic () : {sentBytes : int, receivedBytes : int} =
    let val (sent, received) = (_prim "cell_traffic" : unit -> int * int) ()
    in {sentBytes = sent, receivedBytes = received} end
end
