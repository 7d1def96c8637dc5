#include "field/top_surface.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "field/conditions.hpp"
#include "field/evaluate.hpp"
#include "field/nested.hpp"

namespace drumlin::field {
namespace {

constexpr int kHalvings = 8;
constexpr std::size_t kSide = 32;

class TopSurface final : public Sampler {
  public:
    TopSurface(const Graph& graph, NodeId condition, Layers layers)
        : program_(graph, {condition}, 0, {}, kNestedReach), layers_(layers) {
        describe({.kernel = points, .constants = this, .has_grid = true});
    }

    [[nodiscard]] Interval bound(std::span<const Interval> args, bool /*tight*/) const override {
        return {static_cast<double>(layers_.low), static_cast<double>(layers_.high),
                !in_reach(args[kX]) || !in_reach(args[kZ])};
    }

    void grid(const noise::GridJob& job) const override {
        std::vector<double> all_x;
        std::vector<double> all_z;
        std::array<float, Columns::kMost> heights{};
        for (std::size_t row = 0; row < job.count[kZ]; row += kSide) {
            const std::span z(job.coordinates[kZ] + row, std::min(kSide, job.count[kZ] - row));
            for (std::size_t column = 0; column < job.count[kX]; column += kSide) {
                const std::span x(job.coordinates[kX] + column, std::min(kSide, job.count[kX] - column));
                all_x.clear();
                all_z.clear();
                for (const double south : z) {
                    all_x.insert(all_x.end(), x.begin(), x.end());
                    all_z.insert(all_z.end(), x.size(), south);
                }
                const auto is_in_reach = [](double position) { return in_reach(position); };
                if (std::ranges::all_of(x, is_in_reach) && std::ranges::all_of(z, is_in_reach)) {
                    find(Columns(program_, Columns::Layout::grid, x, z), all_x.data(), all_z.data(), heights.data());
                } else {
                    points(this, std::array<Operand, 2>{{{all_x.data()}, {all_z.data()}}}.data(), all_x.size(),
                           heights.data());
                }
                for (std::size_t i = 0; i < z.size(); ++i)
                    std::copy_n(&heights[i * x.size()], x.size(), job.out + (row + i) * job.stride[kZ] + column);
            }
        }
    }

  private:
    void find(const Columns& columns, const double* x, const double* z, float* out) const {
        const std::size_t count = columns.size();
        std::vector<std::int32_t> tops(count);
        Conditions(columns, std::array<std::size_t, 1>{}).tops(layers_, tops);
        std::vector<double> y(count);
        std::vector<float> holds(count);
        // Each height stays the lowest y known to fail.
        for (std::size_t i = 0; i < count; ++i)
            out[i] = static_cast<float>(tops[i] == kNoTop ? layers_.low : tops[i] + 1);
        float stride = 1;
        for (int halving = 0; halving < kHalvings; ++halving) {
            stride /= 2;
            for (std::size_t i = 0; i < count; ++i) y[i] = out[i] - stride;
            static_cast<void>(evaluate(program_, {x, z, y.data()}, count, std::array{holds.data()}, 1));
            for (std::size_t i = 0; i < count; ++i) out[i] -= holds[i] == 0 && tops[i] != kNoTop ? stride : 0;
        }
    }

    static void points(const void* constants, const Operand* in, std::size_t count, void* out) {
        const auto& self = *static_cast<const TopSurface*>(constants);
        const std::size_t most = std::min(count, Columns::kMost);
        std::vector<double> x(most);
        std::vector<double> z(most);
        for_each_run_in_reach(
            in, count, most, x.data(), z.data(), static_cast<float*>(out), [&](std::size_t size, float* to) {
                self.find(Columns(self.program_, Columns::Layout::scattered, {x.data(), size}, {z.data(), size}),
                          x.data(), z.data(), to);
            });
    }

    Program program_;
    Layers layers_;
};

}  // namespace

NodeId top_surface(Graph& graph, NodeId condition, Layers layers) {
    const Sampler& sampler = graph.keep(fmt::format("top {} {} {}", condition, layers.low, layers.high), 0,
                                        [&] { return std::make_unique<TopSurface>(graph, condition, layers); });
    return graph.sample(sampler, Type::f64, std::array<NodeId, 2>{kX, kZ});
}

}  // namespace drumlin::field
