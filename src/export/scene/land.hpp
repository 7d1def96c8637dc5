#pragma once

// The scene of a height mesh. It is made in tiles, and all here throws a `Failure`.

#include <algorithm>
#include <drumlin/picture.hpp>

#include "export/format.hpp"
#include "export/scene/geometry.hpp"
#include "export/scene/triangulation.hpp"

namespace drumlin::exporting::scene {

/// Along a tile's side.
inline constexpr int kTileCells = 128;

/// Some of a grid's samples, with a ring of one more about them. Past the grid's edge, slopes carry on.
class Samples {
  public:
    struct Wants {
        bool color = false;
        bool density = false;
    };

    Samples(const Job& job, const Grid& grid, const Window& window, Wants wants);

    /// Of a sample of the window, or of its ring at -1. The planes have room for a vector past the last.
    [[nodiscard]] std::size_t index(int x, int z) const { return static_cast<std::size_t>(z + 1) * stride + (x + 1); }
    [[nodiscard]] float height_at(const Point& point) const { return height[index(point.x, point.z)]; }
    /// Instances of a rule on a square metre.
    [[nodiscard]] float density(std::size_t rule, int x, int z) const;

    std::size_t stride;
    std::vector<float> height;
    std::vector<float> water;
    std::vector<Color> color;

  private:
    Window sampled_;  ///< From the window's corner.
    std::vector<float> density_;
};

/// How the whole grid is cut up and simplified.
struct LandPlan {
    /// What a tile may spend.
    struct Allowance {
        std::uint32_t triangles;  ///< With those of its water.
        std::uint32_t likely;     ///< About how many its ground will have.
    };

    Grid grid;
    std::int64_t across = 0;  ///< Tiles.
    std::int64_t down = 0;
    bool is_bounded = false;        ///< Whether `tolerance` is a promise, and not the means to a budget.
    float tolerance = 0;            ///< In metres of height.
    std::optional<float> sea = {};  ///< Its level, if one flat sheet shows it.
    std::vector<Allowance> allowances = {};
    std::vector<double> instances = {};  ///< About how many each scatter rule has.

    /// Less than this is not worth any of a budget.
    [[nodiscard]] float slightest_error() const { return static_cast<float>(grid.x.step / 2048); }
    /// A tile's samples. It shares its sides with its neighbours.
    [[nodiscard]] Window window(std::int64_t tile) const;
    /// In the scene, which is centred on the grid.
    [[nodiscard]] Vec3 position(std::int64_t column, float y, std::int64_t row) const;
};

/// Roughly how much of the time goes on planning, for the progress bar.
inline constexpr double kPlanningShare = 0.15;

/// Looks over all the ground, to share out the job's triangles.
[[nodiscard]] LandPlan plan_land(const Job& job, const Grid& grid);

/// A tile's heights, and how much an error matters at each. Tiles agree along the sides that they share.
class Relief {
  public:
    /// A point on a tile's side, and the tolerance below which it is needed.
    struct SidePoint {
        Point point;
        float error;
    };

    Relief(const Job& job, const LandPlan& plan, std::int64_t tile);

    [[nodiscard]] Point point(int x, int z) const;
    [[nodiscard]] float weight(int x, int z) const { return weights_[samples.index(x, z)]; }
    [[nodiscard]] bool is_on_side(int x, int z) const { return x == 0 || z == 0 || x == width || z == depth; }
    /// All but the corners.
    [[nodiscard]] std::vector<SidePoint> side_points() const;

    Window window;
    int width;  ///< In cells.
    int depth;
    Samples samples;

  private:
    void add_between(const Point& from, const Point& to, float most, std::vector<SidePoint>& points) const;

    std::optional<float> sea_;
    std::vector<float> weights_;
};

struct LandTile {
    Triangulation triangulation;
    Patch ground = {};  ///< Its vertices are the triangulation's points. They have no UVs yet.
    Patch water = {};   ///< Lakes and rivers, and the sea if no sheet shows it.
    double error = 0;   ///< The most that any sample is above or below the ground's triangles.
};

[[nodiscard]] LandTile mesh_tile(const LandPlan& plan, const Relief& relief, LandPlan::Allowance allowance);

}  // namespace drumlin::exporting::scene
