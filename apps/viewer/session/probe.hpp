#pragma once

#include <drumlin/world.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/background.hpp"

namespace drumlin::viewer {

/// A place to read. Without a y, fields that need one are read at the ground.
struct Spot {
    double x = 0;
    double z = 0;
    std::optional<double> y = {};

    friend bool operator==(const Spot&, const Spot&) = default;
};

/// All that a world has at one spot, at full detail.
struct Reading {
    struct Value {
        std::string field;
        std::optional<float> value;  ///< Absent where it is not a finite number.
        bool depends_on_y = false;
    };

    Spot spot;
    double y = 0;
    std::optional<Swatch> biome = {};
    std::optional<Swatch> tile = {};
    std::optional<float> height = {};
    std::optional<float> water_depth = {};
    std::vector<Value> values = {};
};

/// Takes readings in the background.
class Probe {
  public:
    explicit Probe(const Wake& wake) : worker_(wake) {}

    /// Drops the last world's reading.
    void set_world(const World& world);
    /// Asks for a reading at `spot`, and gives the newest that there is, which may be of an earlier spot.
    [[nodiscard]] const std::optional<Reading>& read(const std::optional<Spot>& spot);

  private:
    class Reader;

    std::shared_ptr<Reader> reader_;
    std::optional<Spot> asked_;
    std::optional<Reading> reading_;
    Background<Reading> worker_;
};

}  // namespace drumlin::viewer
