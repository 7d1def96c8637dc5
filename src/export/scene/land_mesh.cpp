// meshoptimizer chooses the points that carry a tile's shape. Its error is only an estimate, and its triangles may fold
// over, so those points are triangulated afresh. Then the sample that is farthest off is added, again and again, until
// the bound holds or the allowance is spent (Garland and Heckbert, "Fast polygonal approximation of terrains").

#include <meshoptimizer.h>

#include <bit>
#include <queue>
#include <tuple>

#include "export/scene/land.hpp"

namespace drumlin::exporting::scene {
namespace {

/// Within the tile, coarsest lattice first. They make about `triangles`, or more if `error` needs them.
std::vector<Point> simplified_points(const Relief& relief, float step, std::size_t triangles, float error) {
    if (triangles < 12) return {};
    // Much finer samples would only slow it.
    int stride = 1;
    while (triangles * 16 * stride * stride < std::size_t{2} * relief.width * relief.depth && stride < 16) stride *= 2;
    const int columns = (relief.width + stride - 1) / stride + 1;
    const int rows = (relief.depth + stride - 1) / stride + 1;
    const auto point_at = [&](int i) {
        return relief.point(std::min(i % columns * stride, relief.width), std::min(i / columns * stride, relief.depth));
    };
    std::vector<Vec3> positions;
    std::vector<int> corners;
    for (int i = 0; i < columns * rows; ++i) {
        const Point point = point_at(i);
        positions.push_back({step * float(point.x), relief.samples.height_at(point), step * float(point.z)});
        if (point.x < relief.width && point.z < relief.depth)
            corners.insert(corners.end(), {i, i + columns, i + 1, i + 1, i + columns, i + columns + 1});
    }
    std::vector<std::uint32_t> indices(corners.begin(), corners.end());
    const float extent = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(Vec3));
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions[0].x, positions.size(),
                                    sizeof(Vec3), std::min(3 * triangles, indices.size()),
                                    std::min(error / extent, 1.0F), 0, nullptr));
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());

    std::vector<Point> points;
    for (const std::uint32_t index : indices) {
        const Point point = point_at(static_cast<int>(index));
        if (!relief.is_on_side(point.x, point.z)) points.push_back(point);
    }
    std::ranges::stable_sort(points, std::greater(),
                             [](const Point& at) { return std::countr_zero(static_cast<unsigned>(at.x | at.z)); });
    return points;
}

/// Calls `visit(x, z, error)` for each sample under a triangle.
template <class Visit>
void measure(const Relief& relief, const std::array<Point, 3>& corners, const Visit& visit) {
    const auto spot = [&](int i) { return Spot{double(corners[i].x), double(corners[i].z)}; };
    const double base = relief.samples.height_at(corners[0]);
    const double rise_1 = relief.samples.height_at(corners[1]) - base;
    const double rise_2 = relief.samples.height_at(corners[2]) - base;
    rasterise({spot(0), spot(1), spot(2)}, [&](int x, int z, const std::array<double, 3>& weights) {
        const double error =
            std::abs(relief.samples.height_at({x, z}) - base - weights[1] * rise_1 - weights[2] * rise_2);
        // Less is the rounding of the weights.
        visit(x, z, error > 1e-12 * (std::abs(rise_1) + std::abs(rise_2)) ? error : 0);
    });
}

class Refiner {
  public:
    Refiner(const Relief& relief, Triangulation& mesh, float tolerance)
        : relief_(relief), mesh_(mesh), tolerance_(tolerance) {
        for (int triangle = 0; triangle < mesh.triangles(); ++triangle) look_at(triangle);
    }

    /// False if no sample is off by more than the tolerance.
    bool add_worst() {
        while (!queue_.empty()) {
            const auto [error, triangle, round, x, z] = queue_.top();
            queue_.pop();
            if (rounds_[triangle] != round) continue;
            mesh_.insert(relief_.point(x, z), triangle);
            ++round_;
            for (const int changed : mesh_.changed()) look_at(changed);
            return true;
        }
        return false;
    }

  private:
    /// Its weighted error, its triangle and when that was looked at, and its x and z.
    using Candidate = std::tuple<double, int, int, int, int>;

    void look_at(int triangle) {
        rounds_.resize(mesh_.triangles(), -1);
        if (std::exchange(rounds_[triangle], round_) == round_) return;
        Candidate worst{tolerance_, -1, 0, 0, 0};
        measure(relief_, mesh_.corners_of(triangle), [&](int x, int z, double error) {
            error *= relief_.weight(x, z);
            if (error > std::get<0>(worst) && !relief_.is_on_side(x, z)) worst = {error, triangle, round_, x, z};
        });
        if (std::get<1>(worst) >= 0) queue_.push(worst);
    }

    const Relief& relief_;
    Triangulation& mesh_;
    float tolerance_;
    int round_ = 0;
    std::vector<int> rounds_;
    std::priority_queue<Candidate> queue_;
};

Triangulation triangulate(const LandPlan& plan, const Relief& relief, LandPlan::Allowance allowance) {
    Triangulation sides({relief.point(0, 0), relief.point(relief.width, 0), relief.point(0, relief.depth),
                         relief.point(relief.width, relief.depth)});
    for (const auto& [point, error] : relief.side_points()) {
        if (error > plan.tolerance) sides.insert(point);
    }
    const auto cost_of = [](const Triangulation& mesh) {
        return static_cast<std::uint32_t>(mesh.triangles() + mesh.wet_triangles());
    };
    const float tolerance = plan.is_bounded ? plan.tolerance : plan.slightest_error();
    const std::vector<Point> seeds = simplified_points(relief, float(plan.grid.x.step), allowance.likely / 3,
                                                       plan.is_bounded ? tolerance : INFINITY);
    // A point adds two triangles and seldom more than a few of water. If the last adds too many, it is all done again.
    for (std::size_t most_points = SIZE_MAX;;) {
        Triangulation mesh = sides;
        const auto has_room = [&] {
            const std::uint32_t margin = mesh.wet_triangles() > 0 ? 8 : 2;
            return mesh.points().size() < most_points && cost_of(mesh) + margin <= allowance.triangles;
        };
        for (std::size_t i = 0; i < seeds.size() && has_room(); ++i) mesh.insert(seeds[i]);
        Refiner refiner(relief, mesh, tolerance);
        while (has_room() && refiner.add_worst()) {
        }
        if (cost_of(mesh) <= allowance.triangles) return mesh;
        most_points = mesh.points().size() - 1;
    }
}

std::uint64_t join_of(const Relief& relief, const Point& point) {
    if (!relief.is_on_side(point.x, point.z)) return 0;
    return static_cast<std::uint64_t>(((relief.window.row + point.z) << 32) + relief.window.column + point.x + 1);
}

/// Sums the triangles' normals at each vertex, by their areas.
void add_face_normals(Patch& patch) {
    for (std::size_t i = 0; i < patch.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) -> Vertex& { return patch.vertices[patch.indices[i + n]]; };
        const Vec3 normal = cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
        for (std::size_t n = 0; n < 3; ++n) corner(n).normal = corner(n).normal + normal;
    }
    for (Vertex& vertex : patch.vertices) vertex.normal = normalized(vertex.normal);
}

Patch ground_of(const LandPlan& plan, const Relief& relief, const Triangulation& mesh) {
    Patch patch;
    for (const Point& point : mesh.points()) {
        const float y = relief.samples.height_at(point);
        patch.vertices.push_back({plan.position(relief.window.column + point.x, y, relief.window.row + point.z), {}});
        patch.joins.push_back(join_of(relief, point));
    }
    patch.indices.resize(mesh.indices().size());
    meshopt_optimizeVertexCacheFifo(patch.indices.data(), mesh.indices().data(), patch.indices.size(),
                                    patch.vertices.size(), 16);
    add_face_normals(patch);
    // A neighbour's triangles are not known, but its samples are.
    for (std::size_t i = 0; i < patch.vertices.size(); ++i) {
        if (patch.joins[i] == 0) continue;
        const Point& point = mesh.points()[i];
        const auto at = [&](int dx, int dz) { return relief.samples.height_at({point.x + dx, point.z + dz}); };
        patch.vertices[i].normal =
            normalized(Vec3{at(-1, 0) - at(1, 0), 2 * float(plan.grid.x.step), at(0, -1) - at(0, 1)});
    }
    return patch;
}

/// A bank takes the level of the lowest water that it is joined to. If it lies below that, the water dives under it.
Patch water_of(const Relief& relief, const Triangulation& mesh, const Patch& ground) {
    constexpr float kDive = 0.25F;
    Patch patch;
    std::vector<int> places(mesh.points().size(), -1);
    const auto level_at = [&](const Point& point) {
        return relief.samples.water[relief.samples.index(point.x, point.z)];
    };
    for (int triangle = 0; triangle < mesh.triangles(); ++triangle) {
        if (!mesh.is_wet(triangle)) continue;
        const auto corners = mesh.indices().subspan(3 * static_cast<std::size_t>(triangle), 3);
        for (const std::uint32_t corner : corners) {
            const Point& point = mesh.points()[corner];
            const Vec3 bed = ground.vertices[corner].position;
            if (places[corner] < 0) {
                places[corner] = static_cast<int>(patch.vertices.size());
                const float y = point.is_wet ? level_at(point) : bed.y;
                patch.vertices.push_back({{bed.x, y, bed.z}, mesh::kUp});
                patch.joins.push_back(ground.joins[corner]);
            }
            patch.indices.push_back(places[corner]);
            for (const std::uint32_t other : corners) {
                if (point.is_wet || !mesh.points()[other].is_wet) continue;
                const float level = level_at(mesh.points()[other]);
                const Vec3 apart = ground.vertices[other].position - bed;
                float& y = patch.vertices[places[corner]].position.y;
                y = std::min(y, level <= bed.y ? level : bed.y - kDive * std::sqrt(dot(apart, apart)));
            }
        }
    }
    return patch;
}

}  // namespace

LandTile mesh_tile(const LandPlan& plan, const Relief& relief, LandPlan::Allowance allowance) {
    LandTile tile{triangulate(plan, relief, allowance)};
    tile.ground = ground_of(plan, relief, tile.triangulation);
    tile.water = water_of(relief, tile.triangulation, tile.ground);
    for (int triangle = 0; triangle < tile.triangulation.triangles(); ++triangle) {
        measure(relief, tile.triangulation.corners_of(triangle),
                [&](int, int, double error) { tile.error = std::max(tile.error, error); });
    }
    return tile;
}

}  // namespace drumlin::exporting::scene
