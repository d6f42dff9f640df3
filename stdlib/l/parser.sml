(* Text to abstract syntax. The first fault raises InternalLSyntax.Error. *)
signature INTERNAL_L_PARSER =
sig
  val program : string -> InternalLSyntax.program
  val expression : string -> InternalLSyntax.expression
end

structure InternalLParser :> INTERNAL_L_PARSER =
struct
  structure Lexer = InternalLLexer
  open InternalLSyntax

  (* `mention` is told of each variable. *)
  type parser = {lexer : Lexer.t, mention : string -> unit}

  fun quote text = "`" ^ text ^ "`"

  fun require (lexer, mark) =
    if Lexer.accept (lexer, mark) then () else Lexer.expected (lexer, quote mark)

  fun variable ({lexer, mention, ...} : parser) =
    case Lexer.token lexer of
      Lexer.Name name => (mention name; Lexer.advance lexer; name)
    | _ => Lexer.expected (lexer, "a variable")

  (* With operators of at least that precedence. *)
  fun expression (parser as {lexer, ...} : parser, least) =
    let
      fun isNext (mark, _, precedence) =
        precedence >= least andalso Lexer.token lexer = Lexer.Mark mark
      fun extend left =
        case (List.find isNext binaries, Lexer.place lexer) of
          (SOME (_, operator, precedence), place) =>
            (Lexer.advance lexer;
             extend (Binary (place, operator, left, expression (parser, precedence + 1))))
        | (NONE, _) =>
            if least <= conditionalPrecedence andalso Lexer.accept (lexer, "?") then
              let val yes = expression (parser, 0) before require (lexer, ":")
              in extend (Conditional (left, yes, expression (parser, conditionalPrecedence)))
              end
            else left
    in
      extend (operand parser)
    end

  and operand (parser as {lexer, ...}) =
    case Lexer.token lexer of
      Lexer.Number value => (Lexer.advance lexer; Number value)
    | Lexer.Name _ => Variable (Lexer.place lexer, variable parser)
    | Lexer.Mark "(" => (Lexer.advance lexer; expression (parser, 0) before require (lexer, ")"))
    | token =>
        case List.find (fn (mark, _) => token = Lexer.Mark mark) unaries of
          SOME (_, operator) => (Lexer.advance lexer; Unary (operator, operand parser))
        | NONE => Lexer.expected (lexer, "an expression")

  fun direction lexer =
    case List.find (fn (name, _) => Lexer.token lexer = Lexer.Name name) directions of
      SOME (_, found) => (Lexer.advance lexer; found)
    | NONE => Lexer.expected (lexer, "`north`, `south`, `east` or `west`")

  fun endsBlock token =
    token = Lexer.End orelse token = Lexer.Mark "end" orelse token = Lexer.Mark "elsewhere"

  (* Up to a word that ends a block. `inLoop`: within a plural while. *)
  fun statements (parser as {lexer, ...} : parser, inLoop) =
    let
      fun gather found =
        if Lexer.accept (lexer, ";") then gather found
        else if endsBlock (Lexer.token lexer) then rev found
        else
          let val next = (Lexer.place lexer, action (parser, inLoop))
          in
            if endsBlock (Lexer.token lexer) then () else require (lexer, ";");
            gather (next :: found)
          end
    in
      gather []
    end

  and action (parser as {lexer, ...}, inLoop) =
    let
      val {line, ...} = Lexer.place lexer
      fun test () = expression (parser, 0) before require (lexer, "do")
      fun close keyword =
        if Lexer.accept (lexer, "end") then ()
        else
          Lexer.expected (lexer, "`end` for the " ^ quote keyword ^ " of line " ^ Int.toString line)
      fun loop (keyword, inLoop) = (test (), statements (parser, inLoop)) before close keyword
      fun otherwise () =
        if Lexer.accept (lexer, "elsewhere") then SOME (statements (parser, inLoop)) else NONE
      fun jump (keyword, jump) =
        if inLoop then (Lexer.advance lexer; jump)
        else Lexer.fail (lexer, quote keyword ^ " is not within a `plural while`")
    in
      case Lexer.token lexer of
        Lexer.Name _ =>
          Assign (variable parser before require (lexer, ":="), expression (parser, 0))
      | Lexer.Mark "shift" =>
          (Lexer.advance lexer;
           Shift (variable parser before require (lexer, "along"), direction lexer))
      | Lexer.Mark "while" => (Lexer.advance lexer; While (loop ("while", inLoop)))
      | Lexer.Mark "plural" =>
          (Lexer.advance lexer; require (lexer, "while"); PluralWhile (loop ("plural while", true)))
      | Lexer.Mark "where" =>
          (Lexer.advance lexer;
           Where (test (), statements (parser, inLoop), otherwise ()) before close "where")
      | Lexer.Mark "break" => jump ("break", Break)
      | Lexer.Mark "continue" => jump ("continue", Continue)
      | _ => Lexer.expected (lexer, "a statement")
    end

  fun finish (lexer, wanted) =
    if Lexer.token lexer = Lexer.End then () else Lexer.expected (lexer, wanted)

  fun program (text : string) : program =
    let
      val lexer = Lexer.new text
      val (known, names) = (ref Names.empty, ref [])
      fun mention name =
        if Names.inDomain (!known, name) then ()
        else (known := Names.insert (!known, name, ()); names := name :: !names)
      val () = mention position
      val body = statements ({lexer = lexer, mention = mention}, false)
    in
      finish (lexer, "a statement");
      {statements = body, variables = rev (!names)}
    end

  fun alone (text : string) : expression =
    let val lexer = Lexer.new text
    in
      expression ({lexer = lexer, mention = ignore}, 0)
      before finish (lexer, "an operator")
    end

  val expression = alone
end
