(* The header of NumPy's .npy files, in versions 1 to 3: a Python dictionary. *)
signature INTERNAL_NPY_HEADER =
sig
  val magic : string

  (* A complex number is `paired`: two of the encoding's. *)
  type t = {encoding : InternalBinaryNumbers.encoding, paired : bool, fortran : bool,
            shape : int list}
  val read : InternalFormatInput.t -> t

  val make : InternalKind.t * int list -> string
end

structure InternalNpyHeader :> INTERNAL_NPY_HEADER =
struct
  structure Binary = InternalBinaryNumbers
  structure Input = InternalFormatInput
  structure Kind = InternalKind

  type t = {encoding : Binary.encoding, paired : bool, fortran : bool, shape : int list}

  val magic : string = "\147NUMPY"

  (* Only the dtype of a record, which is refused anyway, could need more. *)
  val longestHeader = 1024 * 1024

  datatype token = Text of string | Word of string | Mark of char

  fun tokens text =
    let
      fun from (rest, found) =
        case Substring.getc rest of
          NONE => rev found
        | SOME (c, after) =>
            if Char.isSpace c then from (after, found)
            else if c = #"'" orelse c = #"\"" then
              let val (quoted, after) = Substring.splitl (fn other => other <> c) after
              in from (Substring.triml 1 after, Text (Substring.string quoted) :: found)
              end
            else if Char.isAlphaNum c then
              let val (word, after) = Substring.splitl Char.isAlphaNum rest
              in from (after, Word (Substring.string word) :: found)
              end
            else from (after, Mark c :: found)
    in
      from (Substring.full text, [])
    end

  fun encodingOf input descr =
    let
      val (order, code) = Substring.splitl (Char.contains "<>|=") (Substring.full descr)
      val (sort, width, paired) =
        case Substring.string code of
          "b1" => (Binary.Truth, 1, false)
        | "i1" => (Binary.Signed, 1, false)   | "u1" => (Binary.Unsigned, 1, false)
        | "i2" => (Binary.Signed, 2, false)   | "u2" => (Binary.Unsigned, 2, false)
        | "i4" => (Binary.Signed, 4, false)   | "u4" => (Binary.Unsigned, 4, false)
        | "i8" => (Binary.Signed, 8, false)   | "u8" => (Binary.Unsigned, 8, false)
        | "f2" => (Binary.Float, 2, false)
        | "f4" => (Binary.Float, 4, false)    | "c8" => (Binary.Float, 4, true)
        | "f8" => (Binary.Float, 8, false)    | "c16" => (Binary.Float, 8, true)
        | _ => Input.refuse input
                 ("its dtype is `" ^ String.toString (Substring.string (#1 (Substring.splitAt
                    (Substring.full descr, Int.min (size descr, 20)))))
                  ^ "`, which is not bool, or an int, float or complex of up to 64 bits a part")
    in
      ({sort = sort, width = width, bigEndian = Substring.string order = ">"}, paired)
    end

  fun dictionary input text =
    let
      fun damaged what = Input.refuse input ("its header is damaged: it has no proper " ^ what)
      fun after key (Text name :: Mark #":" :: rest) = if name = key then rest else after key rest
        | after key (_ :: rest) = after key rest
        | after key [] = damaged key

      (* Python 2 put an L after the digits. *)
      fun extent word =
        case Int.scan StringCvt.DEC Substring.getc (Substring.full word) handle Overflow => NONE of
          SOME (extent, rest) =>
            if Substring.isEmpty rest orelse Substring.string rest = "L" then extent
            else damaged "shape"
        | NONE => damaged "shape"
      fun extents (Mark #")" :: _) = []
        | extents (Word word :: Mark #"," :: rest) = extent word :: extents rest
        | extents (Word word :: Mark #")" :: _) = [extent word]
        | extents _ = damaged "shape"

      val all = tokens text
      val (encoding, paired) =
        case after "descr" all of
          Text descr :: _ => encodingOf input descr
        | Mark #"[" :: _ => Input.refuse input "its dtype is a record; save one field at a time"
        | _ => damaged "descr"
    in
      {encoding = encoding, paired = paired,
       fortran = case after "fortran_order" all of
                   Word "True" :: _ => true
                 | Word "False" :: _ => false
                 | _ => damaged "fortran_order",
       shape = case after "shape" all of Mark #"(" :: rest => extents rest | _ => damaged "shape"}
    end

  val mostAxes = 64

  fun read (input : Input.t) : t =
    let
      fun take count =
        let val bytes = Input.read (input, count)
        in if size bytes = count then bytes else Input.refuse input "it ends within its header"
        end
      val version = ord (String.sub (take (size magic + 2), size magic))
      val lengthBytes =
        if version = 1 then 2 else if version = 2 orelse version = 3 then 4
        else Input.refuse input ("it is of version " ^ Int.toString version
                                 ^ " of .npy; 1 to 3 are read")
      val bytes = CharVector.foldr (fn (byte, sum) => 256 * sum + ord byte) 0 (take lengthBytes)
      val header =
        if bytes <= longestHeader then dictionary input (take bytes)
        else Input.refuse input ("its header claims to be " ^ Int.toString bytes ^ " bytes long")
    in
      if length (#shape header) <= mostAxes then header
      else Input.refuse input ("it has more than " ^ Int.toString mostAxes ^ " axes")
    end

  fun make (kind : Kind.t, shape : int list) : string =
    let
      val descr = case kind of Kind.Bool => "|b1" | Kind.Int32 => "<i4" | Kind.Int => "<i8"
                             | Kind.Real32 => "<f4" | Kind.Real => "<f8"
      val text = concat ["{'descr': '", descr, "', 'fortran_order': False, 'shape': (",
                         String.concatWith ", " (map Int.toString shape),
                         if length shape = 1 then ",), }" else "), }"]
      val (start, alignment) = (size magic + 4, 64)
      val bytes = (start + size text + alignment) div alignment * alignment - start
    in
      concat [magic, "\001\000", implode [chr (bytes mod 256), chr (bytes div 256)],
              StringCvt.padRight #" " (bytes - 1) text, "\n"]
    end
end
