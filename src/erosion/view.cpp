#include "erosion/view.hpp"

#include <numeric>

#include "base/lease.hpp"
#include "erosion/bounds.hpp"
#include "field/nested.hpp"

namespace drumlin::erosion {
namespace {

using field::in_reach;
using field::Interval;
using field::kNestedReach;

constexpr std::int64_t kNoPatch = std::numeric_limits<std::int64_t>::min();
// A bound makes the patches under its box, so it settles for less past this many.
constexpr std::int64_t kMostPatchesBounded = 25;
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

// Calls `visit(x, z, column, row)` for the parts of a grid, of at most a block's size, over which `kind_of` is the
// same for all columns and for all rows.
template <class Kind, class Visit>
void for_each_part(std::span<const double> x, std::span<const double> z, const Kind& kind_of, const Visit& visit) {
    const auto run_of = [&](std::span<const double> rest, std::size_t longest) {
        const auto kind = kind_of(rest[0]);
        std::size_t count = 1;
        while (count < std::min(rest.size(), longest) && kind_of(rest[count]) == kind) ++count;
        return rest.first(count);
    };
    for (std::size_t row = 0; row < z.size();) {
        const std::span down = run_of(z.subspan(row), Block::kMostRows);
        for (std::size_t column = 0; column < x.size();) {
            const std::span across = run_of(x.subspan(column), Block::kMostColumns);
            visit(across, down, column, row);
            column += across.size();
        }
        row += down.size();
    }
}

// Whether the positions are whole metres, one after another, and enough to be worth making sheets for.
bool counts_metres(std::span<const double> positions) {
    constexpr std::size_t kFewest = 16;
    if (positions.size() < kFewest || !(std::abs(positions[0]) < 1.5 * kWorldLimit)) return false;
    auto expected = static_cast<double>(whole_below(positions[0]));
    return std::ranges::all_of(positions, [&](double position) { return position == expected++; });
}

// Measures positions from a patch's edge, pads them, and gives their least and greatest.
std::pair<float, float> localise(std::span<const double> positions, double edge, float* out) {
    float low = kFar;
    float high = 0;
    for (const double position : positions) {
        *out = static_cast<float>(position - edge);
        low = std::min(low, *out);
        high = std::max(high, *out++);
    }
    std::fill_n(out, kMaxLanes, out[-1]);
    return {low, high};
}

}  // namespace

struct View::Workspace {
    static constexpr std::size_t kLine = Block::kMostColumns + kMaxLanes;
    using Plane = std::array<float, Block::kMostColumns * Block::kMostRows + kMaxLanes>;

    alignas(64) Plane base{};
    alignas(64) Plane protect{};
    alignas(64) std::array<std::array<double, kLine>, 2> world{};
    alignas(64) std::array<std::array<float, kLine>, 2> local{};
};

// Shades blocks, and holds on to the last patch.
class View::Reader {
  public:
    explicit Reader(const View& view) : view_(view) {}

    /// The values at the positions start at `first` in the workspace.
    void shade(Workspace& space, std::span<const double> x, std::span<const double> z, Block block, std::size_t first) {
        const TileKey key{view_.patch_at(x[0]), view_.patch_at(z[0]), view_.level_};
        const Zone zone = view_.terrain_->zone_of(key);
        std::tie(block.box.low.x, block.box.high.x) = localise(x, zone.west, space.local[0].data());
        std::tie(block.box.low.z, block.box.high.z) = localise(z, zone.north, space.local[1].data());
        block.x = space.local[0].data();
        block.z = space.local[1].data();
        block.detail = view_.detail_;
        block.base = &space.base[first];
        block.protect = view_.reads_protect_ ? &space.protect[first] : nullptr;

        const bool moved = std::exchange(key_, key) != key;
        if (view_.output_ == Output::height || view_.output_ == Output::water_level) {
            if (moved) patch_ = view_.terrain_->patch(key, view_.detail_);
            (view_.output_ == Output::height ? shade_height : shade_water)(view_.model_, *patch_, block);
        } else {
            if (moved) riverside_ = view_.terrain_->riverside(key);
            shade_riverside(view_.model_, *riverside_, view_.output_, block);
        }
    }

  private:
    const View& view_;
    TileKey key_{kNoPatch};
    std::shared_ptr<const Patch> patch_;
    std::shared_ptr<const Riverside> riverside_;
};

View::View(std::shared_ptr<const Terrain> terrain, Output output, double detail)
    : terrain_(std::move(terrain)),
      model_(terrain_->model()),
      output_(output),
      detail_(static_cast<float>(detail)),
      level_(model_.level_for(detail).value_or(-1)),
      patches_in_a_metre_(1 / terrain_->patch_side(std::max(level_, 0))),
      reads_base_(output == Output::height),
      reads_protect_(model_.protect && (reads_base_ || output == Output::water_level)) {
    if (detail > 0 && reads_base_) coarse_base_ = model_.base.coarser(detail);
    everywhere_ = level_ < 0 && !reads_base_ ? Interval::of(far_from_rivers(model_, output_))
                                             : bound_everywhere(model_, base(), output_);
    describe({.kernel = kernel, .constants = this, .has_grid = true, .costly = true});
}

std::unique_ptr<field::Sampler> View::coarser(double detail) const {
    return std::make_unique<View>(terrain_, output_, detail);
}

std::int64_t View::patch_at(double position) const { return whole_below(position * patches_in_a_metre_); }

void View::grid(const noise::GridJob& job) const { worth_sheets(job) ? copy_sheets(job) : compute(job); }

// A small request lies on several times its own area of sheets. It goes without, unless it mostly repeats this
// thread's last one, as a slope's do.
bool View::worth_sheets(const noise::GridJob& job) const {
    const std::span x(job.coordinates[0], job.count[0]);
    const std::span z(job.coordinates[1], job.count[1]);
    if (output_ != Output::height || detail_ != 0 || !counts_metres(x) || !counts_metres(z)) return false;
    constexpr double kNear = 4;
    thread_local std::array<double, 2> last{kNaN, kNaN};
    const auto [last_x, last_z] = std::exchange(last, {x[0], z[0]});
    return x.size() * z.size() >= Sheet::kSide * Sheet::kSide ||
           (std::abs(x[0] - last_x) <= kNear && std::abs(z[0] - last_z) <= kNear);
}

void View::copy_sheets(const noise::GridJob& job) const {
    constexpr std::int64_t kSide = Sheet::kSide;
    const std::int64_t west = whole_below(job.coordinates[0][0]);
    const std::int64_t north = whole_below(job.coordinates[1][0]);
    const std::int64_t east = west + static_cast<std::int64_t>(job.count[0]);
    const std::int64_t south = north + static_cast<std::int64_t>(job.count[1]);
    for (std::int64_t z = north, z_end = 0; z < south; z = z_end) {
        for (std::int64_t x = west, x_end = 0; x < east; x = x_end) {
            const TileKey key{divide_down(x, kSide), divide_down(z, kSide)};
            x_end = std::min(east, (key.x + 1) * kSide);
            z_end = std::min(south, (key.z + 1) * kSide);
            const std::shared_ptr<const Sheet> held = sheet(key);
            const float* from = &held->heights[(z - key.z * kSide) * kSide + x - key.x * kSide];
            for (std::int64_t row = z; row < z_end; ++row, from += kSide)
                std::copy_n(from, x_end - x, job.out + (row - north) * job.stride[1] + (x - west));
        }
    }
}

std::shared_ptr<const Sheet> View::sheet(const TileKey& key) const {
    if (auto found = terrain_->sheets().find(key)) return found;
    std::array<std::array<double, Sheet::kSide + kMaxLanes>, 2> positions{};
    std::iota(positions[0].begin(), positions[0].end(), static_cast<double>(key.x * Sheet::kSide));
    std::iota(positions[1].begin(), positions[1].end(), static_cast<double>(key.z * Sheet::kSide));
    // The patch comes first, so that threads which want the same sheet share that work.
    static_cast<void>(terrain_->patch({patch_at(positions[0][0]), patch_at(positions[1][0]), level_}, 0));
    return terrain_->sheets().get(key, [&] {
        Sheet made;
        compute({.coordinates = {positions[0].data(), positions[1].data()},
                 .count = {Sheet::kSide, Sheet::kSide, 1},
                 .out = made.heights.data(),
                 .stride = {1, Sheet::kSide, 0}});
        return made;
    });
}

void View::compute(const noise::GridJob& job) const {
    const Lease<Workspace> lease;
    Reader reader(*this);
    const std::size_t stride = job.stride[1];
    for_each_part(
        {job.coordinates[0], job.count[0]}, {job.coordinates[1], job.count[1]}, [](double at) { return in_reach(at); },
        [&](auto x, auto z, std::size_t column, std::size_t row) {
            piece(lease.get(), reader, x, z, job.out + row * stride + column, stride);
        });
}

void View::piece(Workspace& space, Reader& reader, std::span<const double> x, std::span<const double> z, float* out,
                 std::size_t stride) const {
    const bool outside = !in_reach(x[0]) || !in_reach(z[0]);
    if (!outside && level_ < 0 && reads_base_) return base().grid(x, z, out, stride);
    if (outside || level_ < 0) {
        for (std::size_t row = 0; row < z.size(); ++row)
            std::fill_n(out + row * stride, x.size(), outside ? kNaN : far_from_rivers(model_, output_));
        return;
    }
    // Noises are faster on rows of whole vectors, and when they are set up once for all the patches.
    const std::span wide(space.world[0].data(), round_up(x.size(), kMaxLanes / 2));
    const std::size_t pitch = round_up(x.size(), kMaxLanes);
    std::fill(std::ranges::copy(x, wide.begin()).out, wide.end(), x.back());
    if (reads_base_) base().grid(wide, z, space.base.data(), pitch);
    if (reads_protect_) model_.protect->grid(wide, z, space.protect.data(), pitch);
    for_each_part(
        x, z, [&](double at) { return patch_at(at); },
        [&](auto across, auto down, std::size_t column, std::size_t row) {
            const Block block{.columns = across.size(),
                              .rows = down.size(),
                              .stride = pitch,
                              .out = out + row * stride + column,
                              .out_stride = stride};
            reader.shade(space, across, down, block, row * pitch + column);
        });
}

void View::kernel(const void* view, const Operand* in, std::size_t count, void* out) {
    const View& self = *static_cast<const View*>(view);
    const Lease<Workspace> lease;
    Reader reader(self);
    Workspace& space = lease.get();
    field::for_each_run_in_reach(in, count, Block::kMostColumns, space.world[0].data(), space.world[1].data(),
                                 static_cast<float*>(out),
                                 [&](std::size_t size, float* to) { self.points(space, reader, size, to); });
}

void View::points(Workspace& space, Reader& reader, std::size_t count, float* out) const {
    const double* x = space.world[0].data();
    const double* z = space.world[1].data();
    if (reads_base_) base().points(x, z, count, space.base.data());
    if (reads_protect_) model_.protect->points(x, z, count, space.protect.data());
    const auto patch_of = [&](std::size_t i) { return std::pair(patch_at(x[i]), patch_at(z[i])); };
    for (std::size_t first = 0, end = 0; first < count; first = end) {
        const std::pair patch = patch_of(first);
        while (++end < count && patch_of(end) == patch) {
        }
        const std::size_t size = end - first;
        if (level_ >= 0) {
            reader.shade(space, {x + first, size}, {z + first, size},
                         {.scattered = true, .columns = size, .out = out + first}, first);
        } else if (reads_base_) {
            std::copy_n(&space.base[first], size, out + first);
        } else {
            std::fill_n(out + first, size, far_from_rivers(model_, output_));
        }
    }
}

Interval View::bound(std::span<const Interval> args, bool tight) const {
    const auto usable = [](const Interval& axis) {
        return Range{std::clamp(axis.low, -kNestedReach, kNestedReach),
                     std::clamp(axis.high, -kNestedReach, kNestedReach)};
    };
    const Range x = usable(args[0]);
    const Range z = usable(args[1]);
    const Cells columns{patch_at(x.low), patch_at(x.high)};
    const Cells rows{patch_at(z.low), patch_at(z.high)};
    const bool few = columns.last - columns.first < kMostPatchesBounded / (rows.last - rows.first + 1);

    Interval result = everywhere_;
    if (tight && few && level_ >= 0) {
        Bounds bounds(*terrain_, output_, {x.low, z.low, x.high, z.high}, detail_);
        for (std::int64_t row = rows.first; row <= rows.last; ++row) {
            for (std::int64_t column = columns.first; column <= columns.last; ++column)
                bounds.add({column, row, level_});
        }
        result = bounds.result(base());
    } else if (tight && level_ < 0 && reads_base_) {
        result = base().bound(x, z);
    }
    for (const Interval& axis : args) result.maybe_nan |= !in_reach(axis);
    return result;
}

}  // namespace drumlin::erosion
