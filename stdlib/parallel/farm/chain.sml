(* Mutable lists with links both ways. A chain is a ring, and is named by a place that is never
   removed. *)
signature INTERNAL_FARM_CHAIN =
sig
  type 'a place
  val new : 'a -> 'a place
  val contents : 'a place -> 'a ref
  val same : 'a place * 'a place -> bool
  val next : 'a place -> 'a place
  val previous : 'a place -> 'a place
  val insertBefore : 'a place * 'a -> 'a place
  val remove : 'a place -> unit
end

structure InternalFarmChain :> INTERNAL_FARM_CHAIN =
struct
  (* The links are NONE only while the first place is being made. *)
  datatype 'a place =
    Place of {contents : 'a ref, previous : 'a place option ref, next : 'a place option ref}

  fun contents (Place place : 'a place) : 'a ref = #contents place
  fun same (one : 'a place, other : 'a place) : bool = contents one = contents other
  fun next (Place place : 'a place) : 'a place = valOf (!(#next place))
  fun previous (Place place : 'a place) : 'a place = valOf (!(#previous place))

  fun link (left as Place {next, ...}, right as Place {previous, ...}) =
    (next := SOME right; previous := SOME left)

  fun new (value : 'a) : 'a place =
    let val place = Place {contents = ref value, previous = ref NONE, next = ref NONE}
    in link (place, place); place end

  fun insertBefore (later : 'a place, value : 'a) : 'a place =
    let val place = Place {contents = ref value, previous = ref NONE, next = ref NONE}
    in link (previous later, place); link (place, later); place end

  fun remove (place : 'a place) : unit = link (previous place, next place)
end
