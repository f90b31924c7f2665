// Random playouts of an OpenSpiel game with no Python in the loop, for benchmarks/native.py.

#include <random>

#include "open_spiel/spiel.h"

namespace {

std::mt19937 generator(1);

open_spiel::Action AnyMove(const open_spiel::State& state) {
  std::vector<open_spiel::Action> legal = state.LegalActions();
  return legal[uint64_t{generator()} * legal.size() >> 32];
}

open_spiel::Action AnyOutcome(const open_spiel::State& state) {
  return open_spiel::SampleAction(state.ChanceOutcomes(), generator() / 4294967296.0).first;
}

}  // namespace

// Gives the decisions made in all. If `opening` is not negative, every game starts after it.
extern "C" int64_t play_at_random(const char* name, int opening, int games) {
  std::unique_ptr<open_spiel::State> start = open_spiel::LoadGame(name)->NewInitialState();
  if (opening >= 0) start->ApplyAction(opening);
  int64_t decisions = 0;
  for (int game = 0; game < games; game++) {
    std::unique_ptr<open_spiel::State> state = start->Clone();
    for (int player; (player = state->CurrentPlayer()) != open_spiel::kTerminalPlayerId;) {
      bool is_chance = player == open_spiel::kChancePlayerId;
      state->ApplyAction(is_chance ? AnyOutcome(*state) : AnyMove(*state));
      decisions += !is_chance;
    }
    state->Returns();
  }
  return decisions;
}
