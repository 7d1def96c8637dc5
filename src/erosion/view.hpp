#pragma once

#include "erosion/shade.hpp"
#include "erosion/terrain.hpp"
#include "field/sampler.hpp"

namespace drumlin::erosion {

/// One output of a terrain at one detail, as an operation of x and z. It is NaN far outside the world.
class View final : public field::Sampler {
  public:
    View(std::shared_ptr<const Terrain> terrain, Output output, double detail = 0);

    [[nodiscard]] field::Interval bound(std::span<const field::Interval> args, bool tight) const override;
    void grid(const noise::GridJob& job) const override;
    [[nodiscard]] std::unique_ptr<field::Sampler> coarser(double detail) const override;

  private:
    struct Workspace;
    class Reader;

    void compute(const noise::GridJob& job) const;
    void piece(Workspace& space, Reader& reader, std::span<const double> x, std::span<const double> z, float* out,
               std::size_t stride) const;
    [[nodiscard]] bool worth_sheets(const noise::GridJob& job) const;
    void copy_sheets(const noise::GridJob& job) const;
    [[nodiscard]] std::shared_ptr<const Sheet> sheet(const TileKey& key) const;
    static void kernel(const void* view, const Operand* in, std::size_t count, void* out);
    void points(Workspace& space, Reader& reader, std::size_t count, float* out) const;
    [[nodiscard]] std::int64_t patch_at(double position) const;
    [[nodiscard]] const Source& base() const { return coarse_base_ ? *coarse_base_ : model_.base; }

    std::shared_ptr<const Terrain> terrain_;
    const Model& model_;
    Output output_;
    float detail_;
    std::optional<Source> coarse_base_;
    int level_;  ///< -1 if the view is too distant to show any erosion.
    double patches_in_a_metre_;
    bool reads_base_;
    bool reads_protect_;
    field::Interval everywhere_;
};

}  // namespace drumlin::erosion
