(* How a field is held, and what its files have in common. *)
signature INTERNAL_FIELD_DATA =
sig
  datatype site = Nodes | Elements

  (* The components of each node or element stand side by side. *)
  type t = {mesh : InternalMeshData.t, site : site, components : int, values : real vector}

  val count : t -> int
  val sub : t * int -> real list

  (* The value itself if it has one component, or else its length. *)
  val magnitude : t * int -> real

  (* Text for XML, as content or as an attribute. What XML cannot hold becomes U+FFFD. *)
  val escape : string -> string
end

structure InternalFieldData :> INTERNAL_FIELD_DATA =
struct
  datatype site = Nodes | Elements
  type t = {mesh : InternalMeshData.t, site : site, components : int, values : real vector}

  fun count ({components, values, ...} : t) : int = Vector.length values div components

  fun sub ({components, values, ...} : t, i : int) : real list =
    List.tabulate (components, fn k => Vector.sub (values, i * components + k))

  fun magnitude ({components = 1, values, ...} : t, i : int) : real = Vector.sub (values, i)
    | magnitude (field, i) = Math.sqrt (foldl (fn (x, sum) => sum + x * x) 0.0 (sub (field, i)))

  (* The length of the UTF-8 sequence at i, or 0 unless it is a character of XML beyond ASCII. *)
  fun sequenceAt (text, i) =
    let
      fun byte k = if i + k < size text then ord (String.sub (text, i + k)) else 0
      val (length, leadBits, least) =
        if byte 0 >= 0xF0 then (4, byte 0 - 0xF0, 0x10000)
        else if byte 0 >= 0xE0 then (3, byte 0 - 0xE0, 0x800)
        else (2, byte 0 - 0xC0, 0x80)
      val code = InternalFlat.fold (1, length) (fn (k, code) => 64 * code + byte k mod 64) leadBits
      fun isOutside (first, last) = code < first orelse code > last
    in
      if InternalFlat.all (1, length) (fn k => byte k div 64 = 2)
         andalso not (isOutside (least, 0x10FFFF))
         andalso isOutside (0xD800, 0xDFFF) andalso isOutside (0xFFFE, 0xFFFF)
      then length
      else 0
    end

  fun escape (text : string) : string =
    let
      fun piece i =
        let val c = String.sub (text, i)
        in
          if Char.contains "&<>\"\t\n\r" c then ("&#" ^ Int.toString (ord c) ^ ";", 1)
          else if Char.isPrint c then (str c, 1)
          else
            case sequenceAt (text, i) of
              0 => ("\239\191\189", 1)
            | length => (substring (text, i, length), length)
        end
      fun from i =
        if i >= size text then []
        else let val (escaped, length) = piece i in escaped :: from (i + length) end
    in
      concat (from 0)
    end
end
