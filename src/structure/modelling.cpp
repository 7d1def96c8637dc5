#include "structure/modelling.hpp"

#include <algorithm>
#include <cmath>

namespace drumlin::structure {
namespace {

/// A sum of weighted colours.
struct Mixture {
    std::array<double, 3> sums{};
    double total = 0;

    void add(Color color, double weight, Color tint = {255, 255, 255}) {
        sums[0] += weight * color.red * tint.red / 255;
        sums[1] += weight * color.green * tint.green / 255;
        sums[2] += weight * color.blue * tint.blue / 255;
        total += weight;
    }
    [[nodiscard]] Color mean() const {
        const auto channel = [&](double sum) {
            return static_cast<std::uint8_t>(total > 0 ? std::round(sum / total) : 255);
        };
        return {channel(sums[0]), channel(sums[1]), channel(sums[2])};
    }
};

Bitmap::Texel texel_at(const Bitmap& texture, double u, double v) {
    const auto index = [](double at, int count) {
        return std::min(static_cast<int>((at - std::floor(at)) * count), count - 1);
    };
    return texture.texels[static_cast<std::size_t>(index(v, texture.height)) * texture.width + index(u, texture.width)];
}

}  // namespace

void add_quad(const std::array<std::uint32_t, 4>& corners, Model& model) {
    for (const int corner : {0, 1, 2, 0, 2, 3}) model.indices.push_back(corners[corner]);
}

void finish_model(Model& model) {
    if (model.parts.empty()) model.parts.push_back({.count = static_cast<std::uint32_t>(model.indices.size())});
    const std::array ranges{&model.bounds.x, &model.bounds.y, &model.bounds.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Range& range = *ranges[axis] = {HUGE_VAL, -HUGE_VAL};
        for (const std::uint32_t index : model.indices) {
            const double at = model.vertices[index].position[axis];
            range = {std::min(range.low, at), std::max(range.high, at)};
        }
    }
}

Color mean_color(const Model& model) {
    // This runs for every new world, so a large model is only sampled.
    const std::size_t stride = 3 * (model.indices.size() / 6000 + 1);
    Mixture mixture;
    for (const Model::Part& part : model.parts) {
        for (std::size_t i = part.first; i < part.first + part.count; i += stride) {
            const Model::Vertex& a = model.vertices[model.indices[i]];
            const Model::Vertex& b = model.vertices[model.indices[i + 1]];
            const Model::Vertex& c = model.vertices[model.indices[i + 2]];
            const auto from_a = [&](const Model::Vertex& to, int axis) {
                return double{to.position[axis]} - a.position[axis];
            };

            // Upright cards show nothing from above, but may be all that there is.
            const double area = std::abs(from_a(b, 0) * from_a(c, 2) - from_a(b, 2) * from_a(c, 0)) + 1e-12;
            // Several places, since much of a leafy card is holes.
            for (const auto& [to_b, to_c] : {std::pair{0.33, 0.33},
                                             {0.12, 0.12},
                                             {0.76, 0.12},
                                             {0.12, 0.76},
                                             {0.47, 0.47},
                                             {0.47, 0.06},
                                             {0.06, 0.47}}) {
                const double u = a.uv[0] + to_b * (b.uv[0] - a.uv[0]) + to_c * (c.uv[0] - a.uv[0]);
                const double v = a.uv[1] + to_b * (b.uv[1] - a.uv[1]) + to_c * (c.uv[1] - a.uv[1]);
                const Bitmap::Texel texel =
                    part.texture ? texel_at(*part.texture, u, v) : Bitmap::Texel{{255, 255, 255}};
                if (texel.alpha >= 128) mixture.add(texel.color, area, a.color);
            }
        }
    }
    return mixture.mean();
}

}  // namespace drumlin::structure
