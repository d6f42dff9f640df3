(* How the indices of one axis are dealt to cells. Part p lies on cell p. *)
signature INTERNAL_CUT =
sig
  type t = {extent : int, parts : int, cyclic : bool}

  (* The indices first, first + step, ..., of which there are `count`. *)
  type run = {first : int, step : int, count : int}

  (* Over as many cells as the extent can fill. *)
  val new : {extent : int, cyclic : bool} -> t
  val part : t * int -> run
  val owner : t * int -> int

  (* How many of a run's indices are below the first number, and how many more below the second. *)
  val between : run * int * int -> int * int
end
