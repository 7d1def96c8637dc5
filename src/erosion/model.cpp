#include "erosion/model.hpp"

#include <bit>

#include "base/hash.hpp"

namespace drumlin::erosion {
namespace {

constexpr float kLeastWidth = 3;

float top_spacing(double scale) {
    float top = 32;
    while (top * 45 < scale) top *= 2;
    return top;
}

// On continents a level of 8 m would add only fur.
float finest_spacing(float top) { return top <= 256 ? 8 : 16; }

std::size_t halvings(float from, float to) { return std::bit_width(static_cast<unsigned>(from / to)) - 1; }

noise::Noise noise_of(const Model& model, std::string_view name, noise::Settings settings) {
    settings.stream = hash_with(model.stream, name);
    return {settings, model.simd};
}

void settle(std::span<float> heights, float datum) {
    for (float& height : heights)
        height = std::isnan(height) ? 0 : std::clamp(height - datum, -kHeightLimit, kHeightLimit);
}

}  // namespace

Model::Model(const Settings& settings, Source base_source, std::optional<Source> protect_source, Simd instructions)
    : Settings(settings),
      base(std::move(base_source)),
      protect(std::move(protect_source)),
      simd(instructions),
      has_sea(sea_level.has_value()),
      datum(static_cast<float>(sea_level.value_or(0))),
      top(top_spacing(scale)),
      finest(static_cast<int>(halvings(top, finest_spacing(top)))),
      soft_length(8 * std::sqrt(top)),
      least_relief(0.19F * std::sqrt(top)),
      incision(std::min(1.5F + top / 4096, 2.5F)),
      prominence(strength * (0.6F * incision - 0.4F + soft_length / top)),
      width_per_root((river_width > 0 ? river_width : std::clamp(12 * std::sqrt(128 / top), 2.4F, 12.0F)) / 1000),
      // The top level counts at least 64 cells on any long river, which therefore never runs dry.
      least_wet_root(std::min(kLeastWidth / width_per_root, 8 * top)),
      widest_floor(std::clamp(0.75F * top, 48.0F, 160.0F)),
      most_rise(40 * least_relief + top / 2),
      softness(noise_of(*this, "softness", {.period = 5 * top})),
      talus(noise_of(*this, "talus", {.period = 600})),
      sinks(noise_of(*this, "sinks", {.kind = noise::Kind::nearest, .period = 24 * top})),
      shores(noise_of(*this, "shores", {.octaves = halvings(top, 8), .period = 1.5 * top, .persistence = 0.6})),
      rocks(noise_of(*this, "rocks",
                     {.kind = noise::Kind::simplex, .octaves = 3, .period = 8 * spacing(finest), .persistence = 0.6})),
      grain(noise_of(
          *this, "grain",
          {.octaves = halvings(spacing(finest), kGrainSpacing), .period = 1.1 * spacing(finest), .persistence = 0.7})) {
}

std::optional<int> Model::level_for(double detail) const {
    if (detail > 2 * top) return {};
    int level = 0;
    while (level < finest && spacing(level) > 2 * detail) ++level;
    return level;
}

float Model::radius(float root) const {
    return root < least_wet_root ? 0 : std::clamp(width_per_root * root / 2, kSpringRadius, widest_floor / 2);
}

void Model::sample_base(Raster& raster) const {
    const Raster::Axes axes = raster.axes();
    base.grid(axes.x(), axes.z(), raster.values.data(), raster.side);
    settle(raster.values, datum);
}

void Model::sample_base(const double* x, const double* z, std::size_t count, float* out) const {
    base.points(x, z, count, out);
    settle({out, count}, datum);
}

void sample_noise(const noise::Noise& noise, const double* x, const double* z, std::size_t count, float* out) {
    const std::array<Operand, 3> in{Operand{x}, Operand{z}, Operand{}};
    if (count > 0) noise.points_kernel()(&noise.octaves(), in.data(), count, out);
}

void sample_noise(const noise::Noise& noise, Raster& raster) {
    const Raster::Axes axes = raster.axes();
    noise.grid({.coordinates = {axes.x().data(), axes.z().data()},
                .count = {raster.side, raster.side, 1},
                .out = raster.values.data(),
                .stride = {1, raster.side, 0}});
}

}  // namespace drumlin::erosion
