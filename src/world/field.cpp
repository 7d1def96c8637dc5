#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/float_mode.hpp"
#include "base/position.hpp"
#include "field/evaluate.hpp"
#include "world/errors.hpp"
#include "world/field_state.hpp"
#include "world/neighbourly.hpp"

namespace drumlin {
namespace {

using world::Place;
using world::wrong_size;

tl::unexpected<Error> needs_y(const Field& field) {
    return fail(fmt::format("the field '{}' depends on y, but no y is given", field.name()));
}

bool in_world(const Place& at) {
    return drumlin::in_world(at.x) && drumlin::in_world(at.z) && drumlin::in_world(at.y.value_or(0));
}

tl::unexpected<Error> out_of_world(const Place& at) {
    if (!drumlin::in_world(at.x)) return drumlin::out_of_world('x', at.x);
    return drumlin::in_world(at.z) ? drumlin::out_of_world('y', at.y.value_or(0)) : drumlin::out_of_world('z', at.z);
}

tl::unexpected<Error> not_finite(const Field& field, float value, const Place& at) {
    return world::not_finite(fmt::format("the field '{}'", field.name()), value, at);
}

std::size_t first_not_finite(std::span<const float> values) {
    return std::ranges::find_if(values, [](float value) { return !std::isfinite(value); }) - values.begin();
}

Result<float> value_at(const Field& field, const field::Program& program, const Place& at) {
    if (!in_world(at)) return out_of_world(at);
    return catching_failure([&] {
        const float value = evaluate(program, at.x, at.z, at.y.value_or(0));
        if (!std::isfinite(value)) throw Failure{not_finite(field, value, at).value()};
        return value;
    });
}

}  // namespace

const std::string& Field::name() const { return state_->name; }
bool Field::depends_on_y() const { return state_->depends_on_y; }
Simd Field::simd() const { return state_->program.simd; }

Result<void> Field::grid(const Grid& grid, std::span<float> out, Threads threads) const {
    const StandardFloatMode mode;
    const Result<std::int64_t> count = sample_count(grid);
    if (!count) return tl::unexpected(count.error());
    if (out.size() != static_cast<std::uint64_t>(*count)) return wrong_size(out.size(), *count);
    if (depends_on_y() && !grid.y) return needs_y(*this);
    const Result<bool> good =
        catching_failure([&] { return evaluate(state_->program, grid, std::array{out.data()}, threads.count); });
    if (!good) return tl::unexpected(good.error());
    if (*good) return {};

    const std::size_t first = first_not_finite(out);
    const auto index = static_cast<std::int64_t>(first);
    const std::int64_t row = index / grid.x.count;
    Place at{grid.x.position(index % grid.x.count), grid.z.position(row % grid.z.count), {}};
    if (grid.y) at.y = grid.y->position(row / grid.z.count);
    return not_finite(*this, out[first], at);
}

Result<void> Field::sample(const Points& points, std::span<float> out, Threads threads) const {
    const std::size_t count = points.x.size();
    const bool has_y = !points.y.empty();
    if (points.z.size() != count || (has_y && points.y.size() != count))
        return fail("the arrays of coordinates differ in length");
    if (out.size() != count) return wrong_size(out.size(), count);
    if (count == 0) return {};
    if (depends_on_y() && !has_y) return needs_y(*this);
    const Result<bool> good =
        catching_failure([&] { return world::sample_neighbourly(state_->program, points, out, threads); });
    if (!good) return tl::unexpected(good.error());
    if (*good) return {};
    const auto position = [&](std::size_t i) {
        return Place{points.x[i], points.z[i], has_y ? std::optional(points.y[i]) : std::nullopt};
    };
    for (std::size_t i = 0; i < count; ++i) {
        if (!in_world(position(i))) return out_of_world(position(i));
    }
    const std::size_t first = first_not_finite(out);
    return not_finite(*this, out[first], position(first));
}

Result<float> Field::at(double x, double z) const {
    if (depends_on_y()) return needs_y(*this);
    return value_at(*this, state_->program, {x, z, {}});
}

Result<float> Field::at(double x, double y, double z) const { return value_at(*this, state_->program, {x, z, y}); }

Result<Range> Field::bounds(const Box& box) const {
    for (const Place& corner : {Place{box.x.low, box.z.low, box.y.low}, Place{box.x.high, box.z.high, box.y.high}}) {
        if (!in_world(corner)) return out_of_world(corner);
    }
    if (box.x.low > box.x.high || box.z.low > box.z.high || box.y.low > box.y.high)
        return fail("a box's low corner cannot be above its high one");
    const StandardFloatMode mode;
    return catching_failure([&] {
        const field::Interval interval = state_->program.bound(box);
        // Samples are rounded to float on their way out.
        return Range{static_cast<float>(interval.low), static_cast<float>(interval.high)};
    });
}

}  // namespace drumlin
