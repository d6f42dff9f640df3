(* Runs a program with Forall. *)
type array = {at : F.index list -> int Exp.t, sub : int list -> int, toList : unit -> int list,
              assign : F.index list * int Exp.t -> F.statement,
              realAt : F.index list -> real Exp.t,
              assignReal : F.index list * real Exp.t -> F.statement}

fun newArray (array, (kind, shape), layout) : array =
  let
    fun ofKind (kind, toInt) =
      let
        val elements = F.zeros kind (shape, layout)
        fun number at = ListPair.foldl (fn (i, extent, sofar) => sofar * extent + i) 0 (at, shape)
      in
        F.fill elements (Exp.convert kind o F.call Exp.Int (fn at => initial (array, number at)));
        {at = fn at => Exp.toInt (F.at (elements, at)), sub = fn at => toInt (F.sub (elements, at)),
         toList = fn () => map toInt (#2 (F.toList elements)),
         assign = fn (at, value) => F.assign (elements, at, Exp.convert kind value),
         realAt = fn at => Exp.toReal (F.at (elements, at)),
         assignReal = fn (at, value) => F.assign (elements, at, Exp.convert kind value)}
      end
  in
    case kind of
      Int => ofKind (Exp.Int, fn n => n)
    | Real => ofKind (Exp.Real, trunc)
    | Int32 => ofKind (Exp.Int32, Int32.toInt)
    | Real32 => ofKind (Exp.Real32, Real32.trunc)
    | Bool => ofKind (Exp.Bool, fn truth => if truth then 1 else 0)
  end

fun execute ({arrays, ranges, body} : program, layouts) : int list list =
  let
    val arrays =
      List.tabulate (length arrays, fn array =>
        newArray (array, List.nth (arrays, array), List.nth (layouts, array)))

    fun apply (Add, operands : int Exp.t * int Exp.t) = op+ operands
      | apply (Subtract, operands) = op- operands
      | apply (Multiply, operands) = op* operands
      | apply (Div, operands) = op div operands
      | apply (Mod, operands) = op mod operands
      | apply (Min, operands) = Exp.min operands
      | apply (Less, operands) = Exp.toInt (Exp.lt operands)
      | apply (Equal, operands) = Exp.toInt (Exp.eq operands)

    fun translate (scope as (indices, variables)) statement =
      let
        fun value (Const n) = Exp.int n
          | value (Index axis) = List.nth (indices, axis)
          | value (Var number) = #1 (List.nth (variables, number))
          | value (Binary (operator, a, b)) = apply (operator, (value a, value b))
          | value (Cond (a, yes, no)) = Exp.cond (test a, value yes, value no)
          | value (Read (array, at)) = #at (List.nth (arrays, array)) (map value at)
          | value (ReadInClosure (array, at)) =
              F.call Exp.Int (#sub (List.nth (arrays, array))) (map value at)
          | value (Picky a) = Exp.lift Exp.Int picky (value a)
        and test (Binary (Less, a, b)) = Exp.lt (value a, value b)
          | test other = Exp.toBool (value other)
        val inner = translate scope
      in
        case statement of
          Assign (array, at, x) => #assign (List.nth (arrays, array)) (map value at, value x)
        | Blend ((array, at), sources) =>
            let
              fun add ((array, at), sum) = sum + #realAt (List.nth (arrays, array)) (map value at)
              val sum = foldl add 1.0 sources
            in
              #assignReal (List.nth (arrays, array))
                          (map value at, sum - 1024.0 * Exp.realFloor (sum / 1024.0))
            end
        | Declare (first, body) =>
            F.var (value first) (fn v => translate (indices, variables @ [(F.get v, SOME v)]) body)
        | Set (number, x) => F.set (valOf (#2 (List.nth (variables, number))), value x)
        | Seq statements => F.seq (map inner statements)
        | If (a, yes, no) => F.ifElse (test a, inner yes, inner no)
        | While (a, body) => F.whileDo (test a, inner body)
        | For (first, last, body) =>
            F.bind (value last) (fn last => F.for (value first, last) (fn k =>
              translate (indices, variables @ [(k, NONE), (last, NONE)]) body))
        | Break => F.break
        | Continue => F.continue
        | WhileAny (a, body) => F.whileAny (test a, inner body)
        | Repeat (times, body) => F.repeat (times, inner body)
        | Forall (range, body) =>
            F.forall [range] (fn own => translate (indices @ own, variables) body)
      end
  in
    F.sync ranges (fn indices => translate (indices, []) body);
    map (fn array => #toList array ()) arrays
  end
