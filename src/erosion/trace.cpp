#include "erosion/trace.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "erosion/refine.hpp"
#include "erosion/terrain.hpp"

namespace drumlin::erosion {
namespace {

// Positions stay exact as floats for twice as far.
constexpr double kMostCells = 8192;
constexpr double kCellsInPart = 256;

// The reaches that start in `part`, measured from the corner of `zone`.
std::vector<Reach> starting_in(const Terrain& terrain, int level, const Zone& zone, const Zone& part) {
    const Rect box = part.within(zone);
    std::vector<Reach> reaches;
    for_each_in(terrain.network().under(level, part), &Tile::rivers, zone, box, [&](const Reach& reach) {
        const Point start = reach.from;
        if (start.x >= box.low.x && start.x < box.high.x && start.z >= box.low.z && start.z < box.high.z)
            reaches.push_back(reach);
    });
    return reaches;
}

// The reaches that start in `zone`, whose corner is on the level's lattice. Only one part's tiles are held at a time.
std::vector<Reach> gather(const Terrain& terrain, int level, const Zone& zone, unsigned threads,
                          const std::function<bool(double)>& progress) {
    const double side = kCellsInPart * terrain.model().spacing(level);
    const auto columns = static_cast<std::size_t>((zone.east - zone.west) / side) + 1;
    std::vector<std::vector<Reach>> parts(columns * (static_cast<std::size_t>((zone.south - zone.north) / side) + 1));
    std::mutex reporting;
    double done = 0;
    std::atomic<bool> cancelled = false;
    share_out(parts.size(), threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end && !cancelled; ++i) {
            const std::size_t row = i / columns;
            Zone part = Zone::square(zone.west + side * static_cast<double>(i % columns),
                                     zone.north + side * static_cast<double>(row), side);
            part.east = std::min(part.east, zone.east);
            part.south = std::min(part.south, zone.south);
            parts[i] = starting_in(terrain, level, zone, part);
            const std::lock_guard lock(reporting);
            if (!progress || cancelled) continue;
            // The host may make requests of its own here, and must not take up another part while it waits for them.
            const ThreadAllowance alone(1);
            const auto tell = [&] { return progress(++done / static_cast<double>(parts.size())); };
            // One thread keeps clear of the pool, whose locks may be stuck in the child of a fork.
            cancelled = !(threads == 1 ? tell() : tbb::this_task_arena::isolate(tell));
        }
    });
    if (cancelled) refuse("tracing the rivers was cancelled");
    std::vector<Reach> all;
    for (const std::vector<Reach>& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

class Tracer {
  public:
    Tracer(const Model& model, const Area& area, const Zone& frame, std::vector<Reach> reaches)
        : model_(model), area_(area), frame_(frame), reaches_(std::move(reaches)) {
        std::erase_if(reaches_, [&](const Reach& reach) { return reach.drowned || !holds(reach.from); });
        next_ = link_up(reaches_);
        main_ = main_donors(reaches_, next_);
        channels_ = channels_of(model, reaches_);
    }

    [[nodiscard]] std::vector<River> run() const {
        std::vector<River> rivers;
        for (std::size_t i = 0; i < reaches_.size(); ++i) {
            if (main_[i] == kNoReach) rivers.push_back(from(i));
        }
        return rivers;
    }

  private:
    [[nodiscard]] bool holds(Point point) const {
        const double x = frame_.west + point.x;
        const double z = frame_.north + point.z;
        return x >= area_.x && x < area_.x + area_.width && z >= area_.z && z < area_.z + area_.depth;
    }

    [[nodiscard]] River from(std::size_t i) const {
        River river;
        const auto add = [&](Point at, float level, float radius) {
            river.points.push_back({frame_.west + at.x, frame_.north + at.z, level + model_.datum, 2 * radius,
                                    square_kilometres(reaches_[i].root)});
        };
        for (;; i = next_[i]) {
            add(reaches_[i].from, channels_[i].from_level, reaches_[i].from_radius);
            if (next_[i] == kNoReach || main_[next_[i]] != i) break;
        }
        add(reaches_[i].to, channels_[i].to_level, reaches_[i].to_radius);
        if (next_[i] != kNoReach) {
            river.end = River::End::river;
        } else if (holds(reaches_[i].to)) {
            // A lake can lie over ground that is below the sea.
            river.end = model_.has_sea && channels_[i].to_level <= 0 ? River::End::sea : River::End::lake;
        }
        return river;
    }

    const Model& model_;
    Area area_;
    Zone frame_;
    std::vector<Reach> reaches_;
    std::vector<std::size_t> next_;
    std::vector<std::size_t> main_;
    std::vector<Channel> channels_;
};

}  // namespace

std::vector<River> trace_rivers(const Terrain& terrain, const Area& area, double detail, unsigned threads,
                                const std::function<bool(double)>& progress) {
    constexpr double kFinestCell = 8;
    const double widest = kMostCells * std::max(detail, kFinestCell);
    if (const double side = std::max(area.width, area.depth); side > widest) {
        refuse(fmt::format("the area is {} m across, and at this detail rivers are traced over at most {} m", side,
                           widest),
               fmt::format("ask for a part of it, or for a detail of {} m", std::ceil(side / kMostCells)));
    }
    const Model& model = terrain.model();
    const std::optional<int> level = model.level_for(detail);
    if (!level) return {};
    const double cell = model.spacing(*level);
    const auto below = [&](double position) { return static_cast<double>(whole_below(position / cell)) * cell; };
    const Zone frame{below(area.x), below(area.z), below(area.x + area.width) + cell,
                     below(area.z + area.depth) + cell};
    std::vector<Reach> reaches = gather(terrain, *level, frame, threads, progress);
    std::erase_if(reaches, [&](const Reach& reach) { return !shows_at(reach.root, static_cast<float>(detail)); });
    return Tracer(model, area, frame, std::move(reaches)).run();
}

}  // namespace drumlin::erosion
