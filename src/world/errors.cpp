#include "world/errors.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/position.hpp"

namespace drumlin::world {

tl::unexpected<Error> wrong_size(std::size_t size, std::uint64_t needed) {
    return fail(fmt::format("the output holds {} values, but {} are needed", size, needed));
}

tl::unexpected<Error> not_finite(std::string_view what, float value, const Place& at) {
    const std::string y = at.y ? fmt::format("y = {}, ", *at.y) : "";
    return fail(fmt::format("{} is {} at x = {}, {}z = {}", what, std::isnan(value) ? "NaN (not a number)" : "infinite",
                            at.x, y, at.z),
                std::isnan(value) ? "look for sqrt, log or pow of a negative number, or 0 / 0"
                                  : "look for a division by 0, log(0), or a value past 3.4e38");
}

const recipe::Ground& ground_of(const recipe::Resolved& resolved) {
    if (!resolved.ground) refuse("the recipe has no ground", "add a field named 'height' or 'solid'");
    return *resolved.ground;
}

void check_detail(Detail detail) {
    if (!(detail.metres >= 0 && detail.metres <= kWorldLimit))
        refuse(fmt::format("the detail must be from 0 to {} metres, but is {}", kWorldLimit, detail.metres));
}

void check_area(const Area& area) {
    if (!(area.width >= 0 && area.depth >= 0))
        refuse(fmt::format("an area cannot be {} by {} metres", area.width, area.depth));
    // The far edges are not part of it.
    for (const double x : {area.x, std::max(area.x, area.x + area.width - 1)}) {
        if (!in_world(x)) throw Failure{out_of_world('x', x).value()};
    }
    for (const double z : {area.z, std::max(area.z, area.z + area.depth - 1)}) {
        if (!in_world(z)) throw Failure{out_of_world('z', z).value()};
    }
}

}  // namespace drumlin::world
