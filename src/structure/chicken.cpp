#include "structure/chicken.hpp"

#include <cmath>

#include "structure/modelling.hpp"
#include "structure/sketch.hpp"

namespace drumlin::structure {
namespace {

/// An ellipsoid, from one end of its long axis to the other.
struct Blob {
    Point from;
    Point to;
    double width;  ///< The radius from side to side.
    double depth;  ///< The third radius.
    Color color;
    int cells = 3;     ///< Along an edge of the cube that it is blown up from.
    double taper = 0;  ///< At 1 it comes to a point at `to`.
};

constexpr Color kWhite{250, 246, 236};
constexpr Color kCream{236, 222, 194};
constexpr Color kTan{208, 164, 106};
constexpr Color kRed{216, 44, 38};
constexpr Color kYellow{244, 176, 44};
constexpr Color kBlack{24, 20, 22};

// Those that are off the middle are mirrored.
constexpr Blob kBlobs[] = {
    {{0, 0.40, 0.32}, {0, 0.54, -0.40}, 0.255, 0.245, kWhite, 7, 0.16},  // Body
    {{0, 0.36, 0.11}, {0, 0.90, 0.26}, 0.145, 0.155, kWhite, 5, 0.25},   // Neck
    {{0, 0.70, 0.24}, {0, 0.94, 0.26}, 0.105, 0.115, kWhite, 5},         // Head
    {{0, 0.825, 0.31}, {0, 0.80, 0.46}, 0.038, 0.030, kYellow, 3, 0.8},  // Beak
    {{0, 0.795, 0.31}, {0, 0.775, 0.425}, 0.028, 0.016, kYellow, 2, 0.7},
    {{0, 0.87, 0.30}, {0, 0.975, 0.355}, 0.018, 0.032, kRed},  // Comb
    {{0, 0.88, 0.27}, {0, 1.02, 0.29}, 0.020, 0.038, kRed},
    {{0, 0.88, 0.24}, {0, 1.01, 0.215}, 0.020, 0.038, kRed},
    {{0, 0.86, 0.22}, {0, 0.965, 0.15}, 0.018, 0.032, kRed},
    {{0.018, 0.67, 0.355}, {0.014, 0.79, 0.345}, 0.019, 0.028, kRed, 3, 0.4},  // Wattle
    {{0.068, 0.825, 0.315}, {0.068, 0.885, 0.315}, 0.026, 0.028, kYellow},     // Eye
    {{0.078, 0.836, 0.325}, {0.078, 0.876, 0.325}, 0.019, 0.021, kBlack},
    {{0.225, 0.50, 0.17}, {0.185, 0.50, -0.30}, 0.055, 0.135, kCream, 4, 0.45},  // Wing
    {{0.245, 0.46, 0.04}, {0.185, 0.43, -0.31}, 0.030, 0.050, kTan, 3, 0.4},
    {{0.245, 0.42, 0.06}, {0.195, 0.37, -0.24}, 0.028, 0.044, kTan, 3, 0.4},
    {{0, 0.50, -0.20}, {0, 0.90, -0.39}, 0.042, 0.075, kCream},  // Tail
    {{0.03, 0.50, -0.20}, {0.07, 0.83, -0.48}, 0.036, 0.068, kTan},
    {{0.04, 0.48, -0.20}, {0.11, 0.71, -0.52}, 0.034, 0.062, kCream},
    {{0.10, 0.40, 0.01}, {0.10, 0.16, 0.0}, 0.075, 0.085, kWhite, 3, 0.3},  // Leg
    {{0.10, 0.28, -0.005}, {0.10, -0.05, 0.02}, 0.019, 0.019, kYellow},
    {{0.10, 0.015, 0.0}, {0.10, 0.01, 0.16}, 0.016, 0.016, kYellow, 2},  // Toes
    {{0.095, 0.015, 0.0}, {0.185, 0.01, 0.12}, 0.016, 0.016, kYellow, 2},
    {{0.105, 0.015, 0.0}, {0.02, 0.01, 0.12}, 0.016, 0.016, kYellow, 2},
    {{0.10, 0.015, 0.03}, {0.10, 0.01, -0.08}, 0.015, 0.015, kYellow, 2},
};

void add_blob(const Blob& blob, Model& model) {
    const Point along = 0.5 * (blob.to - blob.from);
    const Point third = normalized(cross(Point{1, 0, 0}, along));
    const Point side = normalized(cross(along, third));
    const auto vertex_at = [&](const std::array<double, 3>& on_cube) {
        const Point ball = normalized(Point{on_cube[0], on_cube[1], on_cube[2]});
        const double girth = 1 - blob.taper * ball.y;
        const Point offset = girth * blob.width * ball.x * side + ball.y * along + girth * blob.depth * ball.z * third;
        const double rise = (girth * ball.y + blob.taper * (1 - ball.y * ball.y)) / dot(along, along);
        const Point normal = normalized(ball.x / blob.width * side + rise * along + ball.z / blob.depth * third);
        return Model::Vertex{
            .position = (blob.from + along + offset).array(), .normal = normal.array(), .color = blob.color};
    };
    for (int face = 0; face < 6; ++face) {
        const auto first = static_cast<std::uint32_t>(model.vertices.size());
        const auto row = static_cast<std::uint32_t>(blob.cells + 1);
        const double sign = face % 2 * 2 - 1;
        for (std::uint32_t i = 0; i < row * row; ++i) {
            const std::uint32_t u = i % row;
            const std::uint32_t v = i / row;
            std::array<double, 3> on_cube{};
            on_cube[face / 2] = sign;
            on_cube[(face / 2 + 1) % 3] = sign * (2.0 * u / blob.cells - 1);
            on_cube[(face / 2 + 2) % 3] = 2.0 * v / blob.cells - 1;
            model.vertices.push_back(vertex_at(on_cube));
            if (u > 0 && v > 0) add_quad({first + i - row - 1, first + i - row, first + i, first + i - 1}, model);
        }
    }
}

}  // namespace

std::shared_ptr<const Model> chicken() {
    static const auto hen = [] {
        Model model;
        model.name = "chicken";
        for (Blob blob : kBlobs) {
            add_blob(blob, model);
            if (blob.from.x == 0) continue;
            blob.from.x = -blob.from.x;
            blob.to.x = -blob.to.x;
            add_blob(blob, model);
        }
        finish_model(model);
        return std::make_shared<const Model>(std::move(model));
    }();
    return hen;
}

}  // namespace drumlin::structure
