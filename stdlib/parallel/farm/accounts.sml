(* What a foreman tells its boss of the lots that it was granted. *)
signature INTERNAL_FARM_ACCOUNTS =
sig
  (* `settle` gives the parts of each lot that is done, or of which some has failed or is Returned,
     and takes those out of the book. With `all`, it also tells how far the others have come. *)
  val new : ('w, 'r, 'v) InternalFarmWork.kind * ('w, 'r, 'v) InternalFarmBook.t
            -> {enter : 'w InternalFarmWork.lot -> unit,
                settle : {all : bool} -> (int * ('w, 'r) InternalFarmWork.part list) list}
end

structure InternalFarmAccounts :> INTERNAL_FARM_ACCOUNTS =
struct
  structure Book = InternalFarmBook
  structure Chain = InternalFarmChain
  structure Work = InternalFarmWork

  fun entryAt place = !(Chain.contents place)

  (* The places from here to the next account, and that account's. *)
  fun placesFrom (place, earlier) =
    case entryAt place of
      Book.Account _ => (rev earlier, place)
    | _ => placesFrom (Chain.next place, place :: earlier)

  fun new (kind as {growth, ...} : ('w, 'r, 'v) Work.kind, book : ('w, 'r, 'v) Book.t) =
    let
      val pack = #packer kind ()
      val lastNumber = ref 0          (* its own are negative, and so unlike its boss's *)

      fun enter ({number, work, blame} : 'w Work.lot) =
        (ignore (Chain.insertBefore (Book.cover book, Book.Account number));
         Book.append (book, work, blame))

      (* Results of growing work wait here for their neighbours. *)
      fun stays place =
        case entryAt place of
          Book.Lot (status, _) => status <> Book.Returned
        | Book.Finished _ => isSome growth
        | _ => false

      fun extentOf places =
        case growth of
          NONE => Work.Next (foldl (fn (place, sum) => sum + #size (Book.lotAt place)) 0 places)
        | SOME {ofResult, concat} =>
            Work.Anew (concat (map (fn place =>
                                      case entryAt place of
                                        Book.Finished {result, ...} => ofResult result
                                      | _ => #work (Book.lotAt place))
                                   places))

      fun handOver place =
        (case entryAt place of
           Book.Finished {position, count, result} =>
             (Work.Done {position = position, count = count, result = pack result}
              handle failure => Work.Failed {position = position, count = count,
                                             failure = InternalFarmTask.failure failure})
         | Book.Broken failed => Work.Failed failed
         | _ => Work.Open (extentOf [place], #blame (Book.lotAt place)))
        before Chain.remove place

      fun isResult [place] = (case entryAt place of Book.Finished _ => true | _ => false)
        | isResult _ = false

      fun keep [] = []
        | keep (places as first :: _) =
            if isResult places then [handOver first]
            else (lastNumber := !lastNumber - 1;
                  ignore (Chain.insertBefore (first, Book.Account (!lastNumber)));
                  [Work.Kept (extentOf places, !lastNumber)])

      fun partsOf ([], staying) = keep (rev staying)
        | partsOf (place :: later, staying) =
            if stays place then partsOf (later, place :: staying)
            else keep (rev staying) @ handOver place :: partsOf (later, [])

      fun settle {all} =
        let
          fun isNews place =
            case entryAt place of
              Book.Finished _ => all
            | Book.Lot (status, _) => status = Book.Returned orelse all andalso isSome growth
            | _ => true
          fun from account =
            case (Chain.same (account, Book.cover book), entryAt account) of
              (false, Book.Account number) =>
                let val (places, next) = placesFrom (Chain.next account, [])
                in
                  if isResult places orelse List.exists isNews places then
                    (Chain.remove account; (number, partsOf (places, [])) :: from next)
                  else from next
                end
            | _ => []
        in
          from (Chain.next (Book.cover book))
        end
    in
      {enter = enter, settle = settle}
    end
end
