// One run of the program that is being debugged, as the host sees it: the global stop, and the way
// to each node's agent.
#pragma once

#include <map>

#include "host/debug/agent.hpp"
#include "host/debug/link.hpp"
#include "host/onlooker.hpp"
#include "host/run.hpp"

namespace paraml::host::debug {

class Target final : private Onlooker, private Agent::Owner, private Link::Owner {
 public:
  using NodeId = cellrt::NodeId;

  /// Any of these may throw, and so end the run.
  class Controller {
   public:
    /// All nodes have halted. Returns when they are to go on, with the step if there is one.
    virtual std::optional<protocol::Step> stopped(const protocol::Hit& hit) = 0;
    /// Called often while the program runs, and whenever the doorbell is readable.
    virtual void attend() = 0;
    virtual int doorbell() = 0;
    /// Called now and then while a cell is slow to answer.
    virtual void heedQuit() = 0;
    virtual void noteCode() = 0;

   protected:
    ~Controller() = default;
  };

  Target(const Options& options, Controller& controller);
  ~Target();

  /// Gives the exit status, and leaves the nodes halted.
  int run(std::span<const front::Source> sources);

  void obey(const protocol::Orders& orders);
  /// Halts all nodes, and hands over to the controller.
  void stop(const protocol::Hit& hit) override;
  /// During a stop: looks after the cells until the doorbell rings.
  void idle();

  /// The cells that have started and live, and then the host.
  std::vector<NodeId> nodes();
  /// One node for each OS process.
  std::vector<NodeId> machines();

  /// During a stop. The nodes work at the same time, and each is named once.
  template <class Question>
  using Answers = std::vector<typename Question::Answer>;
  template <class Question>
  Answers<Question> askEach(const std::vector<std::pair<NodeId, Question>>& questions);
  template <class Question>
  Question::Answer ask(NodeId node, Question question) {
    return std::move(askEach<Question>({{node, std::move(question)}}).front());
  }
  template <class Question>
  Answers<Question> askAll(const std::vector<NodeId>& nodes, const Question& question) {
    std::vector<std::pair<NodeId, Question>> questions;
    questions.reserve(nodes.size());
    for (const NodeId node : nodes) {
      questions.emplace_back(node, question);
    }
    return askEach(questions);
  }

  Agent& agent() { return agent_; }
  const front::Marks& table() const { return marks_; }
  front::Frontend& frontend() { return run_->session().frontend(); }
  Console& console() { return run_->console(); }
  cellrt::Cell& host() { return run_->session().node(); }
  bool isSimulated() const { return simulated_; }
  Place placeOf(const core::Position& position);

 private:
  cellrt::Network& interpose(cellrt::Network& network) override;
  void greetCells() override;
  interp::Inspector& inspector() override { return agent_; }
  void addPrimitives(interp::PrimitiveTable& table) override;
  front::Marks& marks() override { return marks_; }
  void noteCode() override { controller_.noteCode(); }

  void print(interp::StandardStream stream, std::string_view text) override;
  cellrt::Cell* cellOf(NodeId node) override;

  void beginLook() override { release(); }
  void attend() override;
  void hear(NodeId from, std::string_view message) override;
  void noteLoss(NodeId cell) override;
  void noteReplacement(NodeId cell) override;
  std::optional<int> doorbell() override;

  void tell(const std::set<NodeId>& cells, const protocol::Request& request);
  void awaitCells(const std::function<bool()>& done);
  void halt();
  protocol::Hit takeHit();
  /// Whether the step has ended already, before any other node has moved.
  bool resume(const std::optional<protocol::Step>& step);
  void release();

  Controller& controller_;
  bool simulated_;
  front::Marks marks_;
  Agent agent_{*this};
  std::optional<Link> link_;
  std::optional<Run> run_;
  bool cellsStarted_ = false;

  protocol::Orders orders_;
  std::set<NodeId> cells_;   ///< The real ones that live
  std::set<NodeId> halted_;  ///< Among those
  std::map<NodeId, std::pair<protocol::Report, std::string>> answers_;
  /// Of nodes that hit something at the same time as another, and have not moved since.
  std::vector<protocol::Hit> unshown_;
  bool alerted_ = false;
  bool released_ = false;
  bool deadlockSeen_ = false;
};

}  // namespace paraml::host::debug
