(* Tables of numbers as text. Cells parse the blocks of a file, and keep their values until the
   table's size and kind are known. So the file is read once, and the caller holds little of it. *)
signature INTERNAL_TABLE =
sig
  (* The contents can be used only within the function, and filled from only if `keep`. *)
  val read : InternalFormatInput.t * {kind : InternalKind.t option, keep : bool}
             -> (InternalFormatInput.contents -> 'a) -> 'a

  (* Gives the function the text, part by part. *)
  val write : char * InternalArray.t -> (Word8Array.array -> unit) -> unit
end

structure InternalTable :> INTERNAL_TABLE =
struct
  structure Array = InternalArray
  structure Backlog = InternalBacklog
  structure Input = InternalFormatInput
  structure Kind = InternalKind
  structure Output = InternalFormatOutput
  structure Rows = InternalRows

  val blockBytes = 224 * 1024
  val printedAtOnce = 8 * 1024

  (* Gives a block's narrowest kind and its summary, and a way to put it in an array at a row.
     The text is kept only while a wider kind may yet be wanted. *)
  fun parse (dialect : Rows.dialect, wanted) lines =
    let
      fun attempt (kind, strictly) = Rows.parse dialect {kind = kind, strictly = strictly} lines
      fun narrowest (kind :: wider) =
            let val parsed = attempt (kind, true)
            in if isSome (#fault (#2 parsed)) then narrowest wider else (kind, parsed)
            end
        | narrowest [] = (Kind.Real, attempt (Kind.Real, false))
      val (kind, (values, summary)) =
        case wanted of
          SOME kind => (kind, attempt (kind, false))
        | NONE => narrowest [Kind.Bool, Kind.Int]
      val valuesAs =
        if isSome wanted orelse kind = Kind.Real then fn _ => values
        else fn final => if final = kind then values else #1 (attempt (final, false))
      val (columns, rows) = (#columns dialect, #rows summary)
      fun deliver (array, row) =
        Backlog.within (fn backlog =>
          InternalTransfer.putRun backlog
            (array, {first = row * columns, count = rows * columns},
             (valuesAs (Array.kind array), 0)))
    in
      ((kind, summary), deliver)
    end

  (* What the blocks so far add up to. `line` is the next block's first. *)
  type total = {kind : Kind.t, rows : int, line : int, gap : int option,
                point : Rows.sighting option, comma : Rows.sighting option}

  fun add input (total as {line, ...} : total) (kind, block : Rows.summary) : total =
    let
      fun better (known as SOME {sure = true, ...} : Rows.sighting option, _) = known
        | better (known, NONE) = known
        | better (known, SOME {line = offset, number, sure}) =
            if sure orelse not (isSome known)
            then SOME {line = line + offset, number = number, sure = sure}
            else known
      fun refuseGap line = Input.refuseAt input (line, "this row is empty, and numbers follow it")
    in
      if #rows block > 0 then Option.app refuseGap (#gap total) else ();
      Option.app (fn gap => if #followed gap then refuseGap (line + #line gap) else ())
                 (#gap block);
      Option.app (fn cause => Input.refuseAt input (line + #lines block, cause)) (#fault block);
      {kind = if #kind total = Kind.Real orelse kind = Kind.Bool then #kind total else kind,
       rows = #rows total + #rows block, line = line + #lines block,
       gap = if isSome (#gap total) then #gap total
             else Option.map (fn gap => line + #line gap) (#gap block),
       point = better (#point total, #point block), comma = better (#comma total, #comma block)}
    end

  (* Semicolons go with decimal commas, and other separators with points. The other mark is decimal
     too if it is the only one, and some number shows that it is not between thousands. *)
  fun checkMarks input (separator, {point, comma, ...} : total) =
    let
      val advice = "; save numbers without thousands separators"
      fun check (mark, {line, number, sure}) =
        if sure then ()
        else Input.refuseAt input
               (line, concat ["the ", mark, " in ", number, " may be decimal or between thousands",
                              advice,
                              ", or with a decimal ", if mark = "point" then "comma" else "point"])
    in
      case (point, comma) of
        (SOME point, SOME comma) =>
          Input.refuseAt input
            (#line comma, concat [#number comma, " has a comma, but ", #number point, " in line ",
                                  Int.toString (#line point), " has a point", advice])
      | (SOME point, NONE) => if separator = #";" then check ("point", point) else ()
      | (NONE, SOME comma) => if separator = #";" then () else check ("comma", comma)
      | (NONE, NONE) => ()
    end

  fun read (input : Input.t, {kind : Kind.t option, keep : bool})
           (use : Input.contents -> 'a) : 'a =
    let
      val {dialect, names, line, gap} = InternalTableHead.read input
      val total = ref {kind = getOpt (kind, Kind.Bool), rows = 0, line = line, gap = gap,
                       point = NONE, comma = NONE}

      (* For each block, the latest first: starts its delivery, and gives a way to wait for that. *)
      val senders = ref []
      fun record (report, send) =
        let val row = #rows (!total)
        in
          total := add input (!total) report;
          senders := (fn array => send (array, row)) :: !senders
        end

      fun here lines =
        let val (report, deliver) = parse (dialect, kind) lines
        in record (report, fn order => (deliver order; ignore))
        end

      fun parser orders (lines, reports) =
        let val (report, deliver) = parse (dialect, kind) lines
        in Channel.send (reports, report); if keep then deliver (Channel.recv orders) else ()
        end
      fun onCell (backlog, start) (lines, number) =
        let
          val reports = Channel.new ()
          val process = Process.on (number mod Cell.count ()) start (lines, reports)
          fun send order =
            (Channel.send (Process.channels process, order); fn () => Process.result process)
          fun report () =
            Channel.select [Channel.on (reports, fn report => report),
                            Process.ended (process,
                                           fn () => (Process.result process; Channel.recv reports))]
        in
          Backlog.add backlog (#2 lines, fn () => record (report (), send))
        end
      fun deal dealer (lines as (_, size), number) =
        if size = 0 then ()
        else (dealer (lines, number);
              deal dealer (InternalRecords.lines (input, blockBytes), number + 1))

      fun fill array =
        Backlog.within (fn backlog =>
          app (fn send => Backlog.add backlog (blockBytes, send array)) (rev (!senders)))

      fun work () =
        let val first = InternalRecords.lines (input, blockBytes)
        in
          if Input.peek (input, 1) = "" then here first
          else Backlog.within (fn backlog =>
                 deal (onCell (backlog, Process.form Channel.new parser)) (first, 0));
          checkMarks input (#separator dialect, !total)
        end
    in
      Process.scope (fn () =>
        (work ();
         use {kind = if #rows (!total) = 0 then getOpt (kind, Kind.Real) else #kind (!total),
              shape = [#rows (!total), #columns dialect], names = names, flat = true, fill = fill}))
    end

  fun write (separator : char, array : Array.t) (emit : Word8Array.array -> unit) : unit =
    let val dialect = {separator = separator, columns = #columns (Output.flatten array)}
    in
      Output.stream {array = array, size = printedAtOnce, costly = true,
                     encode = Rows.print (dialect, Array.kind array), emit = emit}
    end
end
