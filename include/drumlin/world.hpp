#pragma once

#include <drumlin/grid.hpp>
#include <drumlin/recipe.hpp>
#include <drumlin/result.hpp>
#include <drumlin/seed.hpp>
#include <drumlin/simd.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drumlin {

/// The most threads that a call may use: 0 is every core, and 1 is the calling thread alone.
struct Threads {
    unsigned count = 0;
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
    /// With the values in force.
    [[nodiscard]] std::span<const Param> params() const;
    /// Absent in a world without a sea.
    [[nodiscard]] std::optional<double> sea_level() const;
    /// The recipe's `[world] bounds`: the default region of exports.
    [[nodiscard]] std::optional<Area> bounds() const;
    [[nodiscard]] std::vector<Stream> streams() const;

    /// In the order written.
    [[nodiscard]] std::vector<std::string> field_names() const;
    /// Compiles the field: keep the result for repeated use.
    [[nodiscard]] Result<Field> field(std::string_view name) const;

  private:
    struct State;
    explicit World(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

}  // namespace drumlin
