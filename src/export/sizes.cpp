#include "export/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace drumlin::exporting {
namespace {

bool allows(const SizeRule& rule, const Pieces& pieces) {
    const auto [fewer, more] = std::minmax(pieces.across, pieces.down);
    return fewer >= 1 && more <= rule.most && more <= rule.longest_side / pieces.length &&
           (fewer == 1 || pieces.length >= rule.least_in_a_block);
}

Pieces at_least(Region::Size steps, std::int64_t length) {
    const auto count = [&](std::int64_t side) { return std::max<std::int64_t>(side - 1, 0) / length + 1; };
    return {length, count(steps.width), count(steps.depth)};
}

Pieces at_most(const SizeRule& rule, Region::Size steps, std::int64_t length) {
    const std::int64_t most = std::min(rule.most, rule.longest_side / length);
    return {length, std::min(steps.width / length, most), std::min(steps.depth / length, most)};
}

/// As `--size` takes it.
std::string as_typed(Region::Size size) {
    return size.width == size.depth ? std::to_string(size.width) : fmt::format("{},{}", size.width, size.depth);
}

}  // namespace

Region::Size SizeRule::size_of(const Pieces& pieces) const {
    return {pieces.across * pieces.length + shared, pieces.down * pieces.length + shared};
}

std::optional<Pieces> SizeRule::covering(Region::Size steps) const {
    const auto least = [&](std::int64_t side) {
        return static_cast<std::int64_t>(std::ceil(static_cast<double>(side) * least_cover));
    };
    for (const std::int64_t length : lengths) {
        const Pieces pieces = at_least({least(steps.width), least(steps.depth)}, length);
        if (allows(*this, pieces)) return pieces;
    }
    return {};
}

Result<Pieces> SizeRule::cut(Region::Size size) const {
    const Region::Size steps{size.width - shared, size.depth - shared};
    const auto extent = [](const Pieces& pieces) { return pieces.length * (pieces.across + pieces.down); };
    std::optional<Pieces> below;
    std::optional<Pieces> above;
    for (const std::int64_t length : lengths) {
        const Pieces less = at_most(*this, steps, length);
        const Pieces more = at_least(steps, length);
        if (allows(*this, less) && less.across * length == steps.width && less.down * length == steps.depth)
            return less;
        if (allows(*this, less) && (!below || extent(less) > extent(*below))) below = less;
        if (allows(*this, more) && (!above || extent(more) < extent(*above))) above = more;
    }
    std::string nearest;
    if (below && above) {
        nearest = fmt::format(": the nearest legal sizes are {} and {}", as_typed(size_of(*below)),
                              as_typed(size_of(*above)));
    } else if (below || above) {
        nearest = fmt::format(": the nearest legal size is {}", as_typed(size_of(below ? *below : *above)));
    }
    return fail(fmt::format("{} cannot take a size of {}{}", target, as_typed(size), nearest), help);
}

Result<Region> with_legal_size(const World& world, Region region, const SizeRule& rule) {
    const bool step_is_free = !region.step;
    while (!region.size) {
        const Result<Grid> usual = region_grid(world, {.step = region.step});
        const std::optional<Pieces> pieces = usual ? rule.covering({usual->x.count, usual->z.count}) : std::nullopt;
        if (pieces) {
            region.size = rule.size_of(*pieces);
            // Centres the ground between the samples, which a shared edge does not add to.
            const auto start = [&](const Axis& axis, std::int64_t count) {
                return axis.position((axis.count - count * pieces->length) / 2);
            };
            if (!region.origin) region.origin = {start(usual->x, pieces->across), start(usual->z, pieces->down)};
        } else if (step_is_free && world.bounds() && region.step < kWorldLimit) {
            region.step = 2 * region.step.value_or(1);
        } else if (usual) {
            return fail(fmt::format("{} cannot hold {} by {} samples, which this step gives", rule.target,
                                    usual->x.count, usual->z.count),
                        "use a larger --step, or give a --size");
        } else {
            return tl::unexpected(usual.error());
        }
    }
    return region;
}

}  // namespace drumlin::exporting
