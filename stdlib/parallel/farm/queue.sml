(* Mutable queues that give up their entries in order of position. *)
signature INTERNAL_FARM_QUEUE =
sig
  type 'a t
  val new : unit -> 'a t
  val add : 'a t * int * 'a -> unit
  val first : 'a t -> (int * 'a) option
  val dropFirst : 'a t -> unit
end

structure InternalFarmQueue :> INTERNAL_FARM_QUEUE =
struct
  (* A skew heap. *)
  datatype 'a heap = Empty | Node of int * 'a * 'a heap * 'a heap
  type 'a t = 'a heap ref

  fun merge (Empty, heap) = heap
    | merge (heap, Empty) = heap
    | merge (one as Node (position, entry, left, right), other as Node (rival, _, _, _)) =
        if position <= rival then Node (position, entry, merge (right, other), left)
        else merge (other, one)

  fun new () : 'a t = ref Empty

  fun add (queue : 'a t, position : int, entry : 'a) : unit =
    queue := merge (!queue, Node (position, entry, Empty, Empty))

  fun first (queue : 'a t) : (int * 'a) option =
    case !queue of
      Empty => NONE
    | Node (position, entry, _, _) => SOME (position, entry)

  fun dropFirst (queue : 'a t) : unit =
    case !queue of
      Empty => ()
    | Node (_, _, left, right) => queue := merge (left, right)
end
