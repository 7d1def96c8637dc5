// A body's place is a double, but every decision is about whole layers of blocks, and the layers that it is in always
// come from the same rounded sums. So there is no margin to tune, and it works alike at any distance.

#include <cmath>
#include <drumlin/collision.hpp>
#include <limits>

#include "base/float_mode.hpp"
#include "voxel/reader.hpp"

namespace drumlin {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// A body along one axis, mirrored if need be so that it moves upward. Layers here are mirrored too.
class Slide {
  public:
    // The body reaches `below` and `above` its place.
    Slide(double place, double below, double above, double motion)
        : mirrored_(motion < 0),
          start_(mirrored_ ? -place : place),
          back_(mirrored_ ? above : below),
          front_(mirrored_ ? below : above),
          motion_(std::abs(motion)),
          end_(start_ + motion_),
          entered_(std::ceil(start_ + front_)) {
        plan();
    }

    // When, from 0 to 1, it next enters a layer.
    [[nodiscard]] double next_time() const { return next_time_; }
    [[nodiscard]] Layers next_layer() const { return unmirrored(entered_, entered_ + 1); }
    [[nodiscard]] Layers layers_at(double time) const {
        return unmirrored(std::floor(std::min(start_ + time * motion_, limit_) - back_), entered_);
    }

    void enter() {
        ++entered_;
        plan();
    }
    void stop() {
        end_ = limit_;
        next_time_ = kNever;
        stopped_ = true;
    }

    [[nodiscard]] bool stopped() const { return stopped_; }
    [[nodiscard]] double end() const { return mirrored_ ? 0 - end_ : end_; }

  private:
    void plan() {
        limit_ = end_;
        next_time_ = kNever;
        if (end_ + front_ <= entered_) return;
        limit_ = entered_ - front_;
        while (limit_ + front_ > entered_) limit_ = std::nextafter(limit_, -kNever);
        limit_ = std::clamp(limit_, start_, end_);
        next_time_ = std::min((limit_ - start_) / motion_, 1.0);
    }

    [[nodiscard]] Layers unmirrored(double low, double high) const {
        return {static_cast<std::int64_t>(mirrored_ ? -high : low), static_cast<std::int64_t>(mirrored_ ? -low : high)};
    }

    bool mirrored_;
    double start_;
    double back_;
    double front_;
    double motion_;
    double end_;
    double entered_;    // The plane past the last layer entered.
    double limit_ = 0;  // How far it gets without entering another.
    double next_time_ = kNever;
    bool stopped_ = false;
};

using Slides = std::array<Slide, 3>;

Slides slides_of(const Body& body, const Position& motion) {
    const auto [feet, size] = body;
    return {Slide(feet.x, size.x / 2, size.x / 2, motion.x), Slide(feet.y, 0, size.y, motion.y),
            Slide(feet.z, size.z / 2, size.z / 2, motion.z)};
}

std::array<Layers, 3> layers_at(const Slides& slides, double time) {
    return {slides[0].layers_at(time), slides[1].layers_at(time), slides[2].layers_at(time)};
}

BlockBox box_of(const std::array<Layers, 3>& layers) {
    return voxel::between({layers[0].low, layers[1].low, layers[2].low},
                          {layers[0].high, layers[1].high, layers[2].high});
}

BlockBox box_of(const Body& body) { return box_of(layers_at(slides_of(body, {}), 0)); }

BlockBox layer_of(const BlockBox& box, std::int64_t y) {
    return {{box.origin.x, y, box.origin.z}, {box.size.x, 1, box.size.z}};
}

void check(const Body& body) {
    voxel::check_position(body.feet);
    for (const double side : voxel::axes_of(body.size)) {
        if (!(side >= kBodySides.low && side <= kBodySides.high))
            refuse(fmt::format("a body's side is {} m; it must be from {} to {} m", side, kBodySides.low,
                               kBodySides.high));
    }
}

}  // namespace

Result<Move> move_body(const VoxelWorld& voxels, const Body& body, const Position& motion) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        check(body);
        for (const double part : voxel::axes_of(motion)) voxel::check_reach(std::abs(part), "a move along one axis");
        voxel::Reader reader(voxels);
        Slides slides = slides_of(body, motion);
        for (;;) {
            // On a tie y goes first: a body that lands on a corner stands on it.
            std::size_t axis = 1;
            for (const std::size_t other : {0, 2}) {
                if (slides[other].next_time() < slides[axis].next_time()) axis = other;
            }
            Slide& slide = slides[axis];
            if (slide.next_time() == kNever) break;
            std::array<Layers, 3> ahead = layers_at(slides, slide.next_time());
            ahead[axis] = slide.next_layer();
            reader.any_solid(box_of(ahead)) ? slide.stop() : slide.enter();
        }

        const Position feet{slides[0].end(), slides[1].end(), slides[2].end()};
        voxel::check_position(feet);
        const BlockBox inside = box_of(Body{feet, body.size});
        return Move{
            .feet = feet,
            .blocked = {slides[0].stopped(), slides[1].stopped(), slides[2].stopped()},
            .on_ground = feet.y == std::floor(feet.y) && reader.any_solid(layer_of(inside, inside.origin.y - 1)),
            .in_liquid = reader.any_liquid(inside),
            .in_solid = reader.any_solid(inside),
        };
    });
}

Result<std::optional<Position>> lift_clear(const VoxelWorld& voxels, const Body& body, double reach) {
    const StandardFloatMode mode;
    return catching_failure([&]() -> std::optional<Position> {
        check(body);
        voxel::check_reach(reach, "the reach of a lift");
        voxel::Reader reader(voxels);
        Body lifted = body;
        BlockBox inside = box_of(lifted);
        for (std::int64_t y = inside.origin.y; y < inside.end().y; ++y) {
            if (!reader.any_solid(layer_of(inside, y))) continue;
            lifted.feet.y = static_cast<double>(y + 1);
            if (lifted.feet.y - body.feet.y > reach) return std::nullopt;
            inside = box_of(lifted);
        }
        return lifted.feet;
    });
}

Result<BlockBox> blocks_in(const Body& body) {
    const StandardFloatMode mode;
    return catching_failure([&] {
        check(body);
        return box_of(body);
    });
}

}  // namespace drumlin
