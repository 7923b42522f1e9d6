#include "engine/hash/hash.hpp"

#include "core/rule/two_state.hpp"
#include "engine/hash/byte_leaves.hpp"
#include "engine/hash/hash_life.hpp"
#include "engine/hash/streams.hpp"

namespace vivace::detail {
namespace {

/// The same tree, with a root that is high enough to have nodes as quarters.
Tree with_high_root(const Tree& tree) {
    Tree high = tree.level <= tile_level ? tree.compacted() : tree;
    for (; high.level <= tile_level; ++high.level) {
        high.root = high.store->add(Quad{high.root, 0, 0, 0});
    }
    return high;
}

LeafKind leaves_of_bits(const Rule& rule) {
    return {two_state_advancer(rule), alternates(rule)};
}

/// Differs in how a step is computed. It needs memory for how the squares move.
class StreamHashLife final : public HashLife {
public:
    StreamHashLife(const Tree& tree, const Setup& setup)
        : HashLife(tree, setup, leaves_of_bits(setup.rule), setup.memory / 4), streams_(shared()) {}

private:
    bool begin_step() override { return root().level <= StreamWorker::highest_level; }
    Outcome work_on_step() override {
        if (streams_.advance(root().layers, root().level)) {
            return Outcome::done;
        }
        // A collection loses most results of pairs, so a step that needs many may never end.
        return collections() >= 2 ? Outcome::too_large : Outcome::interrupted;
    }
    void abandon_step() override {
        streams_.abandon();
        HashLife::abandon_step();
    }
    std::span<NodeId> other_ids() override { return streams_.ids(); }

    bool is_plain() const override { return tree(1).empty(); }
    Cells assemble() const override {
        return Cells(combine(SetOperation::either, tree(0), tree(1)));
    }

    StreamWorker streams_;
};

} // namespace

std::unique_ptr<Stepper> make_hash_stepper(const Cells& cells, const Setup& setup) {
    const Work starting({.memory = setup.memory});
    if (TwoStateRule::takes(setup.rule)) {
        return std::make_unique<HashLife>(with_high_root(cells.tree()), setup,
                                          leaves_of_bits(setup.rule), setup.memory / 16);
    }
    return make_byte_hash_life(cells, setup);
}

std::unique_ptr<Stepper> make_stream_stepper(const Cells& cells, const Setup& setup) {
    const Work starting({.memory = setup.memory});
    return std::make_unique<StreamHashLife>(with_high_root(cells.tree()), setup);
}

} // namespace vivace::detail
