#include "erosion/lake.hpp"

namespace drumlin::erosion {
namespace {

// In cells of the top level.
constexpr float kMerging = 0.4F;
constexpr float kFraying = 0.45F;
constexpr float kInfluence = 2.5F;

float smooth_min(float a, float b, float width) {
    const float overlap = std::max(0.0F, 1 - std::abs(a - b) / width);
    return std::min(a, b) - overlap * overlap * width / 4;
}

}  // namespace

Lake::Lake(const Model& model, std::uint64_t id, float level, std::vector<Disc> discs)
    : id_(id), level_(level), discs_(std::move(discs)), influence_(Zone::square(discs_[0].x, discs_[0].z, 0)) {
    for (const Disc& disc : discs_)
        influence_ = influence_.with(Zone::square(disc.x, disc.z, 0).grown(disc.radius + kInfluence * model.top));
}

float Lake::shore(float top, double x, double z, float noise) const {
    float outside = kFar;
    for (const Disc& disc : discs_) {
        const float distance = length({static_cast<float>(x - disc.x), static_cast<float>(z - disc.z)});
        outside = smooth_min(outside, distance - disc.radius, kMerging * top);
    }
    // The noise takes away less than the smallest radius, so the middle of each disc is always wet.
    return outside + kFraying * top * (std::clamp(2.1F * noise, -1.0F, 0.9F) - 0.3F);
}

std::vector<float> Lake::shore(const Model& model, const double* x, const double* z, std::size_t count) const {
    std::vector<float> out(count + kMaxLanes);
    sample_noise(model.shores, x, z, count, out.data());
    for (std::size_t i = 0; i < count; ++i) out[i] = shore(model.top, x[i], z[i], out[i]);
    return out;
}

void Lake::shore(const Model& model, Raster& raster) const {
    sample_noise(model.shores, raster);
    float* value = raster.values.data();
    const Raster::Axes axes = raster.axes();
    for (const double z : axes.z()) {
        for (const double x : axes.x()) {
            *value = shore(model.top, x, z, *value);
            ++value;
        }
    }
}

std::vector<float> Places::base(const Model& model) const {
    std::vector<float> out(owners.size());
    model.sample_base(x.data(), z.data(), owners.size(), out.data());
    return out;
}

std::vector<float> Places::shore(const Model& model, const Lake& lake) {
    x.resize(owners.size() + kMaxLanes);
    z.resize(owners.size() + kMaxLanes);
    return lake.shore(model, x.data(), z.data(), owners.size());
}

}  // namespace drumlin::erosion
