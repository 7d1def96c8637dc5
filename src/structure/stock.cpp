#include "structure/stock.hpp"

#include <algorithm>
#include <cmath>

#include "base/float_mode.hpp"

namespace drumlin::structure {
namespace {

constexpr std::size_t kSizeSteps = 5;

// Seen from above, east becomes south.
BlockPos clockwise(const BlockPos& at) { return {-at.z, at.y, at.x}; }

Specimen turned(const Specimen& specimen) {
    const auto& [from, blocks] = specimen.structure;
    const BlockBox to{clockwise({from.origin.x, from.origin.y, from.end().z - 1}),
                      {from.size.z, from.size.y, from.size.x}};
    Specimen result{{to, blocks}};
    for (std::int64_t y = from.origin.y; y < from.end().y; ++y) {
        for (std::int64_t z = from.origin.z; z < from.end().z; ++z) {
            for (std::int64_t x = from.origin.x; x < from.end().x; ++x)
                result.structure.blocks[to.index_of(clockwise({x, y, z}))] = blocks[from.index_of({x, y, z})];
        }
    }
    for (const BlockPos& support : specimen.supports) result.supports.push_back(clockwise(support));
    return result;
}

std::vector<Run> runs_of(const Structure& structure) {
    const auto& [box, blocks] = structure;
    const auto narrow = [](std::int64_t value) { return static_cast<std::int16_t>(value); };
    std::vector<Run> runs;
    const BlockId* block = blocks.data();
    for (std::int64_t y = box.origin.y; y < box.end().y; ++y) {
        for (std::int64_t z = box.origin.z; z < box.end().z; ++z) {
            for (std::int64_t x = box.origin.x; x < box.end().x; ++x, ++block) {
                if (*block == kAir) continue;
                if (x == box.origin.x || block[-1] != *block)
                    runs.push_back({narrow(x), narrow(y), narrow(z), 0, *block});
                ++runs.back().length;
            }
        }
    }
    return runs;
}

// Which of `count` steps, from 0 to 1 with both ends, lies nearest. Any number gives one of them.
std::size_t nearest_step(double fraction, std::size_t count) {
    return fraction > 0
               ? static_cast<std::size_t>(std::floor(std::min(fraction, 1.0) * static_cast<double>(count - 1) + 0.5))
               : 0;
}

}  // namespace

Stock::Turns::Turns(const Maker& maker, std::uint32_t variant, double size) {
    const StandardFloatMode mode;
    specimens[0] = maker(variant, size);
    for (std::size_t i = 1; i < specimens.size(); ++i) specimens[i] = turned(specimens[i - 1]);
    for (Specimen& specimen : specimens) specimen.runs = runs_of(specimen.structure);
}

Stock::Stock(Maker maker, std::uint32_t variants, Range sizes, std::int64_t reach, std::int64_t height)
    : maker_(std::move(maker)),
      variants_(variants),
      sizes_(sizes),
      size_steps_(sizes.low < sizes.high ? kSizeSteps : 1),
      reach_(reach),
      height_(height),
      made_(variants * size_steps_) {}

Stock::Stock(BlockId single)
    : Stock(
          [single](std::uint32_t, double) {
              return Specimen{{{{0, 0, 0}, {1, 1, 1}}, {single}}};
          },
          1, {1, 1}, 0, 1) {}

const Specimen& Stock::specimen(std::uint32_t variant, float size, float turn) const {
    const double span = sizes_.high - sizes_.low;
    const std::size_t step = span > 0 ? nearest_step((size - sizes_.low) / span, size_steps_) : 0;
    variant = std::min(variant, variants_ - 1);
    const Turns& turns = made_[variant * size_steps_ + step].get(
        maker_, variant, sizes_.low + span * static_cast<double>(step) / (kSizeSteps - 1));
    return turns.specimens[nearest_step(turn / 360.0, 5) % 4];
}

}  // namespace drumlin::structure
