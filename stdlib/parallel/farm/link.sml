(* A worker's process, and its end of the mail with a pool. *)
signature INTERNAL_FARM_LINK =
sig
  (* A worker that is waiting for an order answers a Ping with a Pong of the same number. *)
  datatype 'order call = Order of 'order | Ping of int
  datatype 'report answer = Report of 'report | Pong of int

  type ('order, 'report) t
  val number : ('order, 'report) t -> int
  val receive : ('order, 'report) t -> 'order
  val poll : ('order, 'report) t -> 'order option
  val onOrder : ('order, 'report) t * ('order -> unit) -> unit Channel.choice
  val report : ('order, 'report) t * 'report -> unit

  (* Starts a worker, whose answers go to that mailbox with that ticket. It can travel, and what
     the worker's function captured crosses to each cell only once. *)
  type ('order, 'report) crew =
    {answers : (int * 'report answer) Channel.t, ticket : int, number : int}
    -> ('order call Channel.t, unit) Process.t
  val crew : (('order, 'report) t -> unit) -> ('order, 'report) crew
end

structure InternalFarmLink :> INTERNAL_FARM_LINK =
struct
  datatype 'order call = Order of 'order | Ping of int
  datatype 'report answer = Report of 'report | Pong of int

  type ('order, 'report) t =
    {calls : 'order call Channel.t, answers : (int * 'report answer) Channel.t, ticket : int,
     number : int}

  type ('order, 'report) crew =
    {answers : (int * 'report answer) Channel.t, ticket : int, number : int}
    -> ('order call Channel.t, unit) Process.t

  fun number (link : ('order, 'report) t) : int = #number link

  fun answer ({answers, ticket, ...} : ('order, 'report) t, message) =
    Channel.send (answers, (ticket, message))

  fun report (link : ('order, 'report) t, report : 'report) : unit = answer (link, Report report)

  fun take (_, Order order) = SOME order
    | take (link, Ping number) = (answer (link, Pong number); NONE)

  fun receive (link : ('order, 'report) t) : 'order =
    case take (link, Channel.recv (#calls link)) of
      SOME order => order
    | NONE => receive link

  fun poll (link : ('order, 'report) t) : 'order option =
    Option.mapPartial (fn call => take (link, call)) (Channel.poll (#calls link))

  fun onOrder (link : ('order, 'report) t, obey : 'order -> unit) : unit Channel.choice =
    Channel.on (#calls link, fn call => Option.app obey (take (link, call)))

  fun crew (work : ('order, 'report) t -> unit) : ('order, 'report) crew =
    Process.form Channel.new (fn calls => fn {answers, ticket, number} =>
      work {calls = calls, answers = answers, ticket = ticket, number = number})
end
