(* Runs a random program through Simd's public functions, a statement at a time. `meddle` says when
   to do scalar things that change no result, but that a loop which runs ahead must notice. *)
fun runBySimd (statements, {rows, cols}, first, meddle : unit -> int) : string -> int vector =
  let
    open Programs
    type number = Int32.int Simd.plural

    val machine = Simd.machine [rows, cols]
    val store = map (fn name => (name, Simd.var (machine, Simd.Int))) variables
    fun variable name = #2 (valOf (List.find (fn (each, _) => each = name) store))
    val unused = Simd.var (machine, Simd.Int)

    fun binary (operator, a : number, b : number) : number =
      case operator of
        "+" => a + b
      | "-" => a - b
      | "*" => a * b
      | "/" => Exp.Wrapping.quot (a, b)
      | "%" => Exp.Wrapping.rem (a, b)
      | "<<" => Exp.Wrapping.shiftLeft (a, b)
      | ">>" => Exp.Wrapping.shiftRight (a, b)
      | "&" => Exp.Wrapping.andb (a, b)
      | "|" => Exp.Wrapping.orb (a, b)
      | "^" => Exp.Wrapping.xorb (a, b)
      | "," => Exp.cond (Exp.toBool a, b, b)
      | _ =>
          Exp.toInt32
            (case operator of
               "<" => Exp.lt (a, b)
             | "<=" => Exp.le (a, b)
             | ">" => Exp.not (Exp.le (a, b))
             | ">=" => Exp.not (Exp.lt (a, b))
             | "==" => Exp.eq (a, b)
             | "!=" => Exp.ne (a, b)
             | "&&" => Exp.andAlso (Exp.toBool a, Exp.toBool b)
             | _ => Exp.orElse (Exp.toBool a, Exp.toBool b))

    fun value term : number =
      case term of
        Number n => Simd.int (Word32.toIntX (Word32.fromInt n))
      | Variable name => Simd.get (variable name)
      | Unary ("-", operand) => ~ (value operand)
      | Unary ("~", operand) => Exp.Wrapping.notb (value operand)
      | Unary ("!", operand) => Exp.toInt32 (Exp.eq (value operand, 0))
      | Unary (_, operand) => value operand
      | Binary (left, operator, right) => binary (operator, value left, value right)
      | Conditional (test, yes, no) => Exp.cond (holds test (), value yes, value no)
    and holds test () = Exp.toBool (value test)

    fun block statements () = app run statements
    and run statement =
      (case meddle () of
         0 => Simd.wait machine
       | 1 => Simd.set (unused, Simd.int (meddle ()))
       | 2 => Simd.everywhere machine (fn () => Simd.set (unused, 1))
       | _ => ();
       case statement of
         Assign (name, term) => Simd.set (variable name, value term)
       | Shift (name, "north") => Simd.shift (variable name, [~1, 0])
       | Shift (name, "south") => Simd.shift (variable name, [1, 0])
       | Shift (name, "west") => Simd.shift (variable name, [0, ~1])
       | Shift (name, _) => Simd.shift (variable name, [0, 1])
       | While (test, body) => Simd.whileAny machine (holds test) (block body)
       | PluralWhile (test, body) => Simd.pluralWhile machine (holds test) (block body)
       | Where (test, body, NONE) => Simd.where' machine (holds test ()) (block body)
       | Where (test, body, SOME other) =>
           Simd.whereElse machine (holds test ()) (block body, block other)
       | Break => Simd.break machine
       | Continue => Simd.continue machine)
  in
    Simd.set (variable "POSITION", Simd.position machine);
    app (fn (name, values) =>
           Simd.tabulate (variable name, fn u => Int32.fromInt (Vector.sub (values, u))))
        first;
    block statements ();
    fn name => Vector.map Int32.toInt (Simd.toVector (machine, Simd.get (variable name)))
  end
