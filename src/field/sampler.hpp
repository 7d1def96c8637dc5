#pragma once

#include <memory>
#include <span>

#include "field/interval.hpp"
#include "noise/noise.hpp"

namespace drumlin::field {

/// An operation that carries data of its own: a noise, a curve, a path. Later layers add outside
/// sources of heights by deriving from it. It must be pure, and safe to call from many threads.
class Sampler {
  public:
    struct Traits {
        Kernel kernel = nullptr;
        const void* constants = nullptr;  ///< Passed to the kernel.
        Type result = Type::f32;
        bool has_grid = false;  ///< `grid` works. Operands are then doubles, and results floats but never -0.
        bool decides = false;   ///< Narrow intervals for its arguments can make it constant.
        bool costly = false;    ///< Even one value can take long, so it is never folded into a constant.
    };

    Sampler() = default;
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;
    virtual ~Sampler() = default;

    [[nodiscard]] const Traits& traits() const { return traits_; }

    /// `tight` asks for the best that the work of a few samples can give.
    [[nodiscard]] virtual Interval bound(std::span<const Interval> args, bool tight) const = 0;

    /// The kernel's bits, faster, when each argument follows one axis.
    virtual void grid(const noise::GridJob& /*job*/) const {}

    /// A copy that may leave out features smaller than `detail`, in the units of its arguments. Null if it has none.
    [[nodiscard]] virtual std::unique_ptr<Sampler> coarser(double /*detail*/) const { return nullptr; }

  protected:
    void describe(const Traits& traits) { traits_ = traits; }

  private:
    Traits traits_;
};

/// What the node's kernel takes as its constants.
[[nodiscard]] inline const void* constants_of(const Node& node) {
    return node.sampler == nullptr ? nullptr : node.sampler->traits().constants;
}

}  // namespace drumlin::field
