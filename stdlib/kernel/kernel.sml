(* interp/kernel/ does the work, so that a program need not compile any of it when it starts. *)
structure InternalKernel :> INTERNAL_KERNEL =
struct
  type kind = InternalKind.t
  type operator = InternalOperator.t

  (* A C++ object, which cannot travel. *)
  type builder = unit ref
  type value = int

  fun builder () : builder = (_prim "kernel_builder" : unit -> builder) ()

  fun kind (builder : builder) (value : value) : kind =
    (_prim "kernel_kind" : builder * value -> kind) (builder, value)

  fun constant (builder : builder) (kind : kind, bits : Word64.word) : value =
    (_prim "kernel_constant" : builder * kind * Word64.word -> value) (builder, kind, bits)

  fun load (builder : builder) (kind : kind, view : int) : value =
    (_prim "kernel_load" : builder * kind * int -> value) (builder, kind, view)

  fun ramp (builder : builder) (view : int) : value =
    (_prim "kernel_ramp" : builder * int -> value) (builder, view)

  fun gather (builder : builder) (kind : kind, view : int, index : value) : value =
    (_prim "kernel_gather" : builder * kind * int * value -> value) (builder, kind, view, index)

  fun apply (builder : builder) (operator : operator, operands : value list) : value =
    (_prim "kernel_apply" : builder * operator * value list -> value) (builder, operator, operands)

  fun check (builder : builder) {site : int, bad : value} : unit =
    (_prim "kernel_check" : builder * int * value -> unit) (builder, site, bad)

  fun checked (builder : builder) {active : value, site : exn -> int}
              (operator : operator, operands : value list) : value =
    let
      (* The numbers are those of the C++ Hazard. *)
      fun guard (hazard, cause) =
        case (_prim "kernel_hazard" : builder * int * value * operator * value list -> value option)
               (builder, hazard, active, operator, operands) of
          SOME bad => check builder {site = site cause, bad = bad}
        | NONE => ()
    in
      List.app guard [(0, Div), (1, Domain), (2, Overflow)];
      apply builder (operator, operands)
    end

  fun store (builder : builder) (view : int, value : value) : unit =
    (_prim "kernel_store" : builder * int * value -> unit) (builder, view, value)

  fun flag (builder : builder) (value : value) : unit =
    (_prim "kernel_flag" : builder * value -> unit) (builder, value)

  fun loop (builder : builder) {turns : int, start : value list, turn : value list -> value list}
      : value list =
    let
      val carried =
        (_prim "kernel_begin_loop" : builder * int * value list -> value list)
          (builder, turns, start)
    in
      (_prim "kernel_end_loop" : builder * value list -> value list) (builder, turn carried)
    end

  (* Its bytes, and whether it can fault. *)
  type t = string * bool

  fun finish (builder : builder) : t =
    case (_prim "kernel_finish" : builder -> t option) builder of
      SOME kernel => kernel
    | NONE => raise Fail ("kernel: " ^ (_prim "kernel_complaint" : builder -> string) builder)

  fun canFault ((_, can) : t) : bool = can

  type view = {buffer : InternalBuffer.t, offset : int, strides : int vector}
  type fault = {turn : int, site : int, point : int}

  fun least (SOME (earlier : fault), SOME (later : fault)) =
        if #turn later < #turn earlier
           orelse #turn later = #turn earlier andalso #site later < #site earlier
        then SOME later
        else SOME earlier
    | least (NONE, later) = later
    | least (earlier, NONE) = earlier

  fun run ((bytes, _) : t, {extents : int vector, views : view vector})
      : {fault : fault option, flagged : bool} =
    let
      fun from (point, faultSoFar, flaggedSoFar) =
        let
          val (next, flagged, fault) =
            (_prim "kernel_run" : string * int vector * view vector * int
                                  -> int * bool * fault option) (bytes, extents, views, point)
          val fault = least (faultSoFar, fault)
          val flagged = flagged orelse flaggedSoFar
        in
          if next = 0 then {fault = fault, flagged = flagged}
          else if next > 0 then from (next, fault, flagged)
          else if next = ~1 then raise Subscript
          else raise Fail "kernel: not a valid program"
        end
    in
      from (0, NONE, false)
    end
end
