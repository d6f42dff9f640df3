(* What the debugger shows of an L program, in the form that host/debug/l_debugger.cpp reads: a
   table has a line for each row, and a tab after each field. *)
signature INTERNAL_L_ANSWERS =
sig
  type state = InternalLStepper.state

  val table : string list list -> string
  val place : InternalLSyntax.place option -> string list

  val activities : InternalLSyntax.statement list * state -> string
  val counts : InternalLTimeline.t -> string

  (* The grid's rows, columns and active elements; then each variable's name, least and greatest. *)
  val variables : state -> string

  (* A variable or ACTIF at those rows and columns, as this machine's 32-bit integers. *)
  val sample : state * string * InternalCut.run * InternalCut.run -> string
end

structure InternalLAnswers :> INTERNAL_L_ANSWERS =
struct
  structure Stepper = InternalLStepper
  structure Outline = InternalLOutline

  type state = Stepper.state

  fun table (rows : string list list) : string =
    concat (map (fn fields => String.concatWith "\t" fields ^ "\t\n") rows)

  fun number n = (if n < 0 then "-" else "") ^ Int.toString (abs n)

  fun place (SOME {line, column, ...} : InternalLSyntax.place option) : string list =
        [number line, number column]
    | place NONE = ["0", "0"]

  fun activities (subject : InternalLSyntax.statement list * state) : string =
    let
      fun name Outline.Branch = "branch"
        | name Outline.Loop = "loop"
        | name Outline.Next = "next"
      fun row {sort, label, place = at, elements} =
        place (SOME at) @ [name sort, label, number elements]
    in
      table (map row (Outline.activities subject))
    end

  fun counts (timeline : InternalLTimeline.t) : string =
    table (map (fn {use, times, elements} =>
                  place (SOME (#place use)) @ [#rule use, number times, number elements])
               (InternalLTimeline.counts timeline))

  fun variables (state : state) : string =
    let
      val {rows, cols} = Stepper.grid state
      fun row name =
        let
          val values = Stepper.get (state, name)
          fun extreme choose = number (Vector.foldl choose (Vector.sub (values, 0)) values)
        in
          [name, extreme Int.min, extreme Int.max]
        end
    in
      table ([number rows, number cols, number (Outline.countActive (Stepper.active state))] ::
             map row (Stepper.variables state))
    end

  fun sample (state : state, name : string, rows : InternalCut.run, columns : InternalCut.run)
      : string =
    let
      val points = #count rows * #count columns
      val buffer = InternalBuffer.new (InternalKind.Int32, points)
      val width = #cols (Stepper.grid state)
      fun index ({first, step, ...} : InternalCut.run, n) = first + n * step
      fun fill valueOf =
        let
          fun from (row, column) =
            if row = #count rows then ()
            else if column = #count columns then from (row + 1, 0)
            else
              (InternalBuffer.setInt32
                 (buffer, row * #count columns + column,
                  valueOf (index (rows, row) * width + index (columns, column)));
               from (row, column + 1))
        in
          from (0, 0)
        end
    in
      if name = InternalLSyntax.activity then
        let val active = Stepper.active state
        in fill (fn element => if Vector.sub (active, element) then 1 else 0)
        end
      else
        let val values = Stepper.get (state, name)
        in fill (fn element => Vector.sub (values, element))
        end;
      Byte.unpackString (Word8ArraySlice.full (InternalBuffer.bytes buffer))
    end
end
