#include <fmt/format.h>

#include <cmath>

#include "base/float_mode.hpp"
#include "base/position.hpp"
#include "world/errors.hpp"
#include "world/world_state.hpp"

namespace drumlin {
namespace {

void check_box(const BlockBox& box) {
    const auto& [origin, size] = box;
    if (std::min({size.x, size.y, size.z}) < 1)
        refuse(
            fmt::format("a box needs at least one block each way, but this is {} by {} by {}", size.x, size.y, size.z));
    double volume = 1;
    for (const auto& [axis, first, count] :
         {std::tuple{'x', origin.x, size.x}, {'y', origin.y, size.y}, {'z', origin.z, size.z}}) {
        for (const double edge :
             {static_cast<double>(first), static_cast<double>(first) + static_cast<double>(count - 1)}) {
            if (!in_world(edge)) throw Failure{out_of_world(axis, edge).value()};
        }
        volume *= static_cast<double>(count);
    }
    if (volume > 0x1p60) refuse("a box can hold at most 2^60 blocks");
}

}  // namespace

const world::Survey& World::State::survey() const {
    static_cast<void>(world::ground_of(resolved));
    return survey_.get(resolved);
}

const world::BlockMaker& World::State::block_maker() const { return block_maker_.get(resolved, survey(), scatterer()); }

std::span<const BlockType> World::block_types() const { return state_->resolved.blocks.types; }

Result<BlockId> World::block_id(std::string_view name) const { return state_->resolved.blocks.find(name); }

Result<void> World::blocks(const BlockBox& box, std::span<BlockId> out, Threads threads) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        check_box(box);
        if (out.size() != box.volume()) throw Failure{world::wrong_size(out.size(), box.volume()).value()};
        state_->block_maker().fill(box, out.data(), threads);
    });
}

Result<std::optional<BlockId>> World::uniform_block(const BlockBox& box) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        check_box(box);
        return state_->block_maker().uniform(box);
    });
}

Result<Layers> World::surface_layers(const Area& area, Threads threads) const {
    const StandardFloatMode mode;
    return catching_failure([&] {
        world::check_area(area);
        const auto first = [](double edge) { return static_cast<std::int64_t>(std::floor(edge)); };
        const auto count = [&](double edge, double size) {
            return std::max<std::int64_t>(static_cast<std::int64_t>(std::ceil(edge + size)) - first(edge), 1);
        };
        const BlockBox box{{first(area.x), 0, first(area.z)},
                           {count(area.x, area.width), 1, count(area.z, area.depth)}};
        check_box(box);
        return state_->block_maker().surface_layers(box, threads);
    });
}

}  // namespace drumlin
