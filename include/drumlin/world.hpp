#pragma once

#include <drumlin/blocks.hpp>
#include <drumlin/grid.hpp>
#include <drumlin/recipe.hpp>
#include <drumlin/result.hpp>
#include <drumlin/rivers.hpp>
#include <drumlin/scatter.hpp>
#include <drumlin/seed.hpp>
#include <drumlin/simd.hpp>
#include <drumlin/surface.hpp>
#include <drumlin/view.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin {

struct Prop;

/// The most threads that a call may use: 0 is every core, and 1 is the calling thread alone.
struct Threads {
    unsigned count = 0;
};

/// Told the share of the work that is done, from 0 to 1; returns false to cancel.
/// Calls come often, one at a time, and from any thread.
using Progress = std::function<bool(double done)>;

/// Lets a request leave out features smaller than this, for a distant view. 0 leaves out nothing.
/// A value is as pure in this as in its position.
struct Detail {
    double metres = 0;
};

/// Scattered positions, as arrays of equal length. `y` may be empty for a flat field.
struct Points {
    std::span<const double> x;
    std::span<const double> z;
    std::span<const double> y = {};
};

/// One of a world's fields, compiled. Immutable, cheap to copy, safe to share between threads,
/// and valid after its world is gone.
///
/// A value depends on the position alone: every method gives the same bits there, on any machine.
/// Booleans come out as 0 or 1. Each method fails if a position is past `kWorldLimit`, if the field
/// depends on y and none is given, or if a value is NaN or infinite; that error names the first such
/// position, and what `out` then holds is unspecified.
class Field {
  public:
    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] bool depends_on_y() const;
    [[nodiscard]] Simd simd() const;

    /// `out` must hold exactly one float for each sample.
    [[nodiscard]] Result<void> grid(const Grid& grid, std::span<float> out, Threads threads = {}) const;
    [[nodiscard]] Result<void> sample(const Points& points, std::span<float> out, Threads threads = {}) const;
    [[nodiscard]] Result<float> at(double x, double z) const;
    [[nodiscard]] Result<float> at(double x, double y, double z) const;

    /// Holds every finite value in `box`. Derived, not sampled, so it may be wide or infinite.
    [[nodiscard]] Result<Range> bounds(const Box& box) const;

  private:
    friend class World;
    struct State;
    explicit Field(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

/// Sets a param. Text is read as the param's kind needs: "0.5", "true" or the name of a choice.
struct Setting {
    std::string name;
    ParamValue value;
};

struct WorldOptions {
    std::optional<Seed> seed = {};       ///< The recipe's own by default.
    std::vector<Setting> settings = {};  ///< The last one of a name wins.
    std::optional<Simd> simd = {};       ///< `default_simd()` by default.
    /// False computes every step at every sample, slowly and with the same bits: a check on the compiler.
    bool optimise = true;
    /// About the most that erode() keeps of what it has solved. It changes the speed alone.
    std::size_t erosion_cache_bytes = std::size_t{256} << 20U;
};

/// One call of a noise in a recipe. Adding `salt = '<salt>'` to it keeps its pattern through renames.
struct Stream {
    std::string function;
    std::string salt;
    Location location;  ///< Without its `line_text`.
};

/// A recipe with its seed and params fixed. Immutable, cheap to copy and safe to share between threads.
class World {
  public:
    [[nodiscard]] static Result<World> create(const Recipe& recipe, const WorldOptions& options = {});

    [[nodiscard]] const Recipe& recipe() const;
    [[nodiscard]] const Seed& seed() const;
    [[nodiscard]] Simd simd() const;
    /// With the values in force.
    [[nodiscard]] std::span<const Param> params() const;
    /// Absent in a world without a sea.
    [[nodiscard]] std::optional<double> sea_level() const;
    /// The recipe's `[world] bounds`: the default region of exports.
    [[nodiscard]] std::optional<Area> bounds() const;
    [[nodiscard]] std::vector<Stream> streams() const;

    /// In the order written.
    [[nodiscard]] std::vector<std::string> field_names() const;
    /// Compiles the field: keep the result for repeated use. Besides those named above there are `biome` and
    /// `tile`, which give indexes, those of rivers, and `slope` if the recipe uses it. The recipe's own win.
    [[nodiscard]] Result<Field> field(std::string_view name, Detail detail = {}) const;

    // What follows is pure as a field is: the same for any region, order and number of threads. It fails
    // where a field would, and if it needs a ground and the recipe has neither `height` nor `solid`.

    /// None is empty. Without biomes a world gets plain ones; without materials or tiles, each biome is one.
    [[nodiscard]] std::span<const Swatch> biomes() const;
    [[nodiscard]] std::span<const Swatch> materials() const;
    [[nodiscard]] std::span<const Swatch> tiles() const;
    /// Whether the recipe gives biomes, materials or tiles, and so colours of its own.
    [[nodiscard]] bool has_colors() const;
    /// `grid` must be flat.
    [[nodiscard]] Result<void> surface(const Grid& grid, const Surface& out, Detail detail = {},
                                       Threads threads = {}) const;

    /// Whether its height is that of erode(), with water.
    [[nodiscard]] bool has_rivers() const;
    /// Whether it calls erode(). A lone sample then costs as much as a dense square kilometre: survey with a `Detail`.
    [[nodiscard]] bool is_eroded() const;
    /// The streams with water in the half-open `area`, by the x and then the z of their first points; none without
    /// erode(). Each is cut where it leaves. A coarser `detail` gives only the main ones, more roughly. Fails if a side
    /// is over 65,536 m and also over 8,192 times the detail, or if it is cancelled.
    [[nodiscard]] Result<std::vector<River>> rivers(const Area& area, Detail detail = {}, Threads threads = {},
                                                    const Progress& progress = {}) const;

    [[nodiscard]] std::span<const ScatterRule> scatter_rules() const;
    /// Those with x and z in the half-open `area` and the world's bounds, by rule, then z, x and y.
    [[nodiscard]] Result<std::vector<Instance>> scatter(const Area& area, Threads threads = {}) const;
    /// Likewise for some of the rules, at the cost of those alone and of what they must keep clear of.
    [[nodiscard]] Result<std::vector<Instance>> scatter_of(std::span<const std::uint32_t> rules, const Area& area,
                                                           Threads threads = {}) const;
    /// Null if its rule places only points. Valid while the world is.
    [[nodiscard]] const Structure* structure(const Instance& instance) const;

    /// Air, the built-in blocks, and then the recipe's own.
    [[nodiscard]] std::span<const BlockType> block_types() const;
    [[nodiscard]] Result<BlockId> block_id(std::string_view name) const;
    /// Ground, water and structures; air outside the world's bounds. `out` must hold exactly the box.
    [[nodiscard]] Result<void> blocks(const BlockBox& box, std::span<BlockId> out, Threads threads = {}) const;
    /// The block that fills `box`, if that can be told without making its blocks.
    [[nodiscard]] Result<std::optional<BlockId>> uniform_block(const BlockBox& box) const;
    /// Layers that hold every column's top surface, soil, water and structures over `area`, with some air above.
    [[nodiscard]] Result<Layers> surface_layers(const Area& area, Threads threads = {}) const;

    /// In the order written. One that was given no y stands on the ground.
    [[nodiscard]] Result<std::vector<Prop>> props() const;

    [[nodiscard]] const View& view() const;
    /// Where a visitor starts: the feet's position.
    [[nodiscard]] Result<Position> spawn(Threads threads = {}) const;

  private:
    struct State;
    explicit World(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

}  // namespace drumlin
