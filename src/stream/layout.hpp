#pragma once

#include <drumlin/sources.hpp>
#include <functional>
#include <memory>
#include <vector>

namespace drumlin::streaming {

/// Lesser is made sooner and dropped later.
struct Rank {
    int stage = 0;
    double distance = 0;
    PieceKey key;

    // NOLINTNEXTLINE(modernize-use-nullptr): the check mistakes the 0 that the compiler compares with.
    friend auto operator<=>(const Rank&, const Rank&) = default;
};

using Want = std::function<void(const PieceKey&)>;
/// Gives a piece's notes, or null if it has not been made.
using Find = std::function<const void*(const PieceKey&)>;

/// What the host has been given, in order of key.
struct Holdings {
    std::vector<PieceKey> wanted;
    std::vector<PieceKey> spare;
    int coarsest_awaited = -1;  ///< The highest level of a piece that is still to come.
};

/// Which pieces one form wants around a focus, and in what order. It belongs to one streamer, and is used under its
/// lock.
class Layout {
  public:
    explicit Layout(const Quadtree& quadtree) : quadtree_(quadtree) {}
    virtual ~Layout() = default;

    /// Fails if `focus` wants too many pieces.
    [[nodiscard]] Result<void> check(const Focus& focus) const;
    /// Whether the last plan will do for `focus`.
    [[nodiscard]] bool serves(const Focus& focus) const;
    void plan(const Focus& focus, const Want& want, const Find& find);

    /// Asks for the pieces that one just made has revealed.
    virtual void follow(const PieceKey& /*key*/, const void* /*notes*/, const Want& /*want*/) const {}
    /// The pieces that edits have changed since the last call. It asks for those in range.
    [[nodiscard]] virtual std::vector<PieceKey> take_stale(const Want& /*want*/) { return {}; }

    /// A `favoured` piece counts as a little nearer, so that a loaded one is not swapped for its equal.
    [[nodiscard]] virtual Rank rank(const PieceKey& key, bool favoured) const = 0;
    /// Whether a piece that is not wanted is near enough to be wanted again soon.
    [[nodiscard]] virtual bool keeps(const PieceKey& key) const = 0;
    /// Whether the plan takes in all that is within `radius` of `place`.
    [[nodiscard]] virtual bool covers(const Position& place, double radius, const Find& find) const;
    /// Along the ground, to the nearest point of the piece.
    [[nodiscard]] virtual double distance(const PieceKey& key, const Position& from) const;
    /// False if the host chooses what to draw, and `select` is not to be called.
    [[nodiscard]] virtual bool selects() const { return true; }
    [[nodiscard]] virtual std::vector<Visible> select(const Holdings& holdings) = 0;

  protected:
    /// The level at which `focus` wants the whole of its radius, and of those the finest.
    [[nodiscard]] virtual int widest_level(const Focus& focus) const = 0;
    /// How far the focus may stray before the plan is made again.
    [[nodiscard]] virtual double slack(const Focus& focus) const = 0;
    virtual void want_all(const Want& want, const Find& find) = 0;

    [[nodiscard]] const Quadtree& quadtree() const { return quadtree_; }
    [[nodiscard]] const Focus& focus() const { return focus_; }
    /// The focus's radius, and the slack.
    [[nodiscard]] double range() const { return focus_.radius + slack_; }
    [[nodiscard]] double distance(const PieceKey& key) const { return distance(key, focus_.at); }
    [[nodiscard]] std::vector<PieceKey> squares_in_range(int level) const;

  private:
    Quadtree quadtree_;
    Focus focus_;
    double slack_ = -1;  // Nothing is served before the first plan.
};

struct Form {
    std::function<Result<std::unique_ptr<Layout>>()> layout;
    Maker make;
};

}  // namespace drumlin::streaming
