(* Distributed arrays in files, which are the caller's: see docs/array-files.md. A file is read as
   what it holds (CSV, PBM, PGM or .npy), and written as its name ends (.csv, .tsv, .pbm, .pgm,
   .npy or .png). The system's refusals are IO.Io. A store that fails leaves the old file whole. *)
signature INTERNAL_ARRAY_FILE =
sig
  (* What is wrong with a file, or why these values cannot go in it: "FILE:LINE: cause". *)
  exception Format of string

  (* The kind is the narrowest that suits the file: for CSV, one of Bool, Int and Real. A table or
     a picture has the shape [rows, columns]. `names` are those of a table's header row, if any. *)
  val inspect : string -> {kind : InternalKind.t, shape : int list, names : string list}

  (* A new array, of the file's own kind unless one is given. A value that the kind cannot hold
     (2.5 as an Int, 2 as a Bool) is refused; reals are rounded to a Real32. *)
  val load : {path : string, kind : InternalKind.t option, hints : InternalArray.hint list}
             -> InternalArray.t

  (* The same with this rank, for which axes of extent 1 are dropped, or added in front. *)
  val loadAs : {path : string, kind : InternalKind.t option, hints : InternalArray.hint list,
                rank : int} -> InternalArray.t

  (* The shapes must agree, but for axes of extent 1; a table also fills an array of higher rank
     whose last extent is its number of columns. After a failure, the elements are unspecified. *)
  val loadInto : string * InternalArray.t -> unit

  (* `first` is run before the terms are evaluated over the domain. *)
  type source = {domain : InternalStatement.range list, first : InternalStatement.t}

  (* A table has a line for each run of the last axis, and a domain of rank 1 is one column. *)
  val store : string * source * InternalTerm.t -> unit

  (* The same as CSV, on standard output. *)
  val print : source * InternalTerm.t -> unit

  (* The range's ends get a palette's first and last colours, and values beyond it are clipped.
     With no range, it is from the least finite value to the greatest (false to true for Bools).
     Heat goes from black by red and yellow to white, and Diverging from blue by white to red. *)
  datatype palette = Grey | Heat | Diverging | Colours of {red : int, green : int, blue : int} list
  datatype picture =
      Mapped of palette * InternalTerm.t
    | Rgb of InternalTerm.t * InternalTerm.t * InternalTerm.t

  (* A PNG file, with a row of pixels for each run of the domain's last axis. *)
  val picture : string * source * {picture : picture, range : (real * real) option} -> unit
end
