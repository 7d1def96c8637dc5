#pragma once

#include <map>
#include <optional>

#include "base/lease.hpp"
#include "world/slab_kernels.hpp"

namespace drumlin::world {

/// One thread's work on the ground of one footprint: rock, water, soil and rules, without structures.
class Shaft {
  public:
    /// All three must outlive it.
    Shaft(const Survey& survey, const SlabKernels& kernels, const Footprint& footprint)
        : survey_(survey), ground_(survey.ground()), kernels_(kernels), footprint_(footprint) {}

    /// The block that fills these layers, if bounds can tell.
    [[nodiscard]] std::optional<BlockId> uniform(Layers layers) const;
    /// The x and z of `part` are measured from the footprint's corner. Call it once.
    void make(const BlockBox& part, BlockArray out);

  private:
    struct Scratch {
        Band band;
        Footprint::Each<std::int32_t> overhead;
        /// By rule.
        std::vector<std::uint32_t> wanted;
        std::vector<field::Mask> masks;
        std::vector<field::Holds> verdicts;
    };

    [[nodiscard]] std::optional<BlockId> natural(Layers layers, field::Holds solid) const;
    [[nodiscard]] const field::Mask& solid_at(std::int64_t y);
    void make_slab(const BlockBox& part, BlockArray out);
    [[nodiscard]] bool test_rules(std::uint32_t layers, std::uint32_t solid, std::optional<BlockId> plain);
    void count_overhead();
    void apply_rules();

    const Survey& survey_;
    const recipe::Ground& ground_;
    const SlabKernels& kernels_;
    const Footprint& footprint_;
    Lease<Scratch> lease_;
    Scratch& scratch_ = lease_.get();
    Layers needed_;  ///< Of the solid ground.
    field::Slab slab_{};
    std::map<std::int64_t, field::Mask> tested_;
};

}  // namespace drumlin::world
