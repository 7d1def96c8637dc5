#include "structure/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "structure/sketch.hpp"

namespace drumlin::structure {
namespace {

constexpr Point kUp{0, 1, 0};

std::size_t count_between(Sketch& sketch, double least, double most) {
    return static_cast<std::size_t>(sketch.between(least, most + 1));
}

// The trunk's width, for a tree that thickens at these sizes.
std::int64_t girth(double size, double thickens) {
    return std::max<std::int64_t>(static_cast<std::int64_t>(size / thickens) + 1, 1);
}

// A crown of several clumps, each on its own bough.
void oak(Sketch& sketch, double size) {
    const Point top = sketch.trunk(size * sketch.between(4.6, 6.2), girth(size, 1.55));
    sketch.clump(top + 0.4 * size * kUp, size * sketch.between(2.2, 2.6), 2.2 * size);
    for (const Point side : sketch.directions(count_between(sketch, 3, 4))) {
        const double out = sketch.between(1.3, 2.0);
        const Point end = top + size * (out * side - sketch.between(0.5, 1.5) * kUp);
        sketch.line(top - 1.7 * size * kUp, end - 0.6 * side, Part::body);
        sketch.clump(end, size * sketch.between(1.6, 2.0), 1.6 * size);
    }
}

void birch(Sketch& sketch, double size) {
    const Point top = sketch.trunk(size * sketch.between(6.5, 8.5), girth(size, 2.2));
    sketch.clump(top - 1.2 * size * kUp, size * sketch.between(1.9, 2.2), 3.4 * size);
    for (const Point side : sketch.directions(2))
        sketch.clump(top + size * (side - sketch.between(1.5, 3) * kUp), 1.4 * size, 1.6 * size);
}

// Forks low, under flat crowns.
void acacia(Sketch& sketch, double size) {
    const Point fork = sketch.trunk(size * sketch.between(1.6, 3), girth(size, 2.2));
    double rise = sketch.between(3, 3.8);
    double radius = sketch.between(2.9, 3.4);
    double out = sketch.between(1.0, 1.7);
    for (const Point side : sketch.directions(count_between(sketch, 2, 2.4))) {
        const Point end = fork + size * (out * side + rise * kUp);
        sketch.line(fork, end, Part::body);
        sketch.clump({end.x, std::floor(end.y + 0.5) + 0.2, end.z}, size * radius, 1.1 * size);
        rise = sketch.between(1.2, 2);
        radius = sketch.between(1.9, 2.3);
        out = sketch.between(2.4, 3);
    }
}

// A thick, buttressed trunk that holds a broad crown above the other trees.
void jungle(Sketch& sketch, double size) {
    const Point top = sketch.trunk(size * sketch.between(12, 16), girth(size, 0.75));
    const Point foot{top.x, 0, top.z};
    for (const Point side : sketch.directions(3)) {
        const Point buttress = foot + 1.4 * size * side;
        sketch.line(foot, buttress, Part::body);
        sketch.line(buttress, buttress + size * sketch.between(0, 1.8) * kUp, Part::body);
    }
    sketch.clump(top + 0.6 * size * kUp, 3.6 * size, 2 * size);
    for (const Point side : sketch.directions(5)) {
        const Point end = top + size * (3 * side - sketch.between(0.3, 1.8) * kUp);
        sketch.line(top - 3.5 * size * kUp, end, Part::body);
        sketch.clump(end + 0.4 * kUp, size * sketch.between(2.2, 2.7), 1.5 * size);
    }
    for (const Point side : sketch.directions(count_between(sketch, 1, 2))) {
        const Point start{top.x, top.y * sketch.between(0.4, 0.6), top.z};
        const Point end = start + size * (2.6 * side + kUp);
        sketch.line(start, end, Part::body);
        sketch.clump(end + 0.5 * kUp, 1.8 * size, 1.2 * size);
    }
}

// Whorls of branches that shorten towards the tip.
void conifer(Sketch& sketch, double size) {
    const Point top = sketch.trunk(size * sketch.between(7.5, 10.5), 1);
    sketch.trunk(top.y / 2, girth(size, 2));
    const double bare = std::floor(size * sketch.between(1.8, 3.2));
    const double widest = size * sketch.between(2.9, 3.5);
    const auto layers = static_cast<std::int64_t>(top.y - bare) + 2;
    const std::int64_t whorl = size < 1.4 ? 2 : 3;
    for (std::int64_t down = 0; down < layers; ++down) {
        const double cone = 0.8 + (widest - 0.8) * static_cast<double>(down) / static_cast<double>(layers - 1);
        const double droop = static_cast<double>((down + whorl - 2) % whorl) / static_cast<double>(whorl - 1);
        const double radius = down == 0 ? 0.75 : std::max(cone * (0.55 + 0.45 * (1 - droop)), 1.1);
        sketch.fill(top + static_cast<double>(1 - down) * kUp, {radius, 0, radius}, [&](Point offset) {
            return std::sqrt(dot(offset, offset)) < radius + sketch.between(-0.1, 0.2) ? Part::cover : Part::none;
        });
    }
    sketch.line(top, top + 2 * kUp, Part::cover);
}

// Leans, then straightens under arching fronds.
void palm(Sketch& sketch, double size) {
    constexpr int kPieces = 8;
    const double height = size * sketch.between(6, 8.5);
    const Point toward = sketch.between(0, 1) < 0.6 ? Point{1, 0, 0} : Point{0.8, 0, 0.6};
    const Point lean = size * sketch.between(0.8, 2.2) * toward;
    Point top = sketch.trunk(1, 1);
    for (int piece = 1; piece <= kPieces; ++piece) {
        const double along = static_cast<double>(piece) / kPieces;
        const Point next = along * along * (2 - along) * 0.9 * lean + (1 + along * (height - 1)) * kUp;
        sketch.line(std::exchange(top, next), next, Part::body);
    }
    top = {std::floor(top.x + 0.5), std::floor(top.y + 0.5) + 1, std::floor(top.z + 0.5)};
    sketch.line(top, top + std::floor(size + 0.3) * kUp, Part::cover);
    for (const Point side : {Point{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}) {
        const double length = size * sketch.between(3.3, 4.3);
        const Point bend = top + 0.55 * length * side + 0.4 * size * kUp;
        sketch.line(top, bend, Part::cover);
        sketch.line(bend, top + length * side - size * sketch.between(0.7, 1.7) * kUp, Part::cover);
        const Point slant{side.x - side.z, 0, side.x + side.z};
        sketch.line(top - kUp, top - kUp + size * sketch.between(1.2, 2.1) * slant, Part::cover);
    }
}

void cactus(Sketch& sketch, double size) {
    const Point top = sketch.trunk(size * sketch.between(2.2, 5), girth(size, 2.5));
    if (top.y < 3) return;
    for (const Point side : {Point{1, 0, 0}, {-1, 0, 0}}) {
        if (sketch.between(0, 1) < 0.2) continue;
        const Point joint = std::max(top.y * sketch.between(0.25, 0.6), 1.0) * kUp;
        const Point elbow = joint + (std::max(2.0, 1.3 * size) + top.x * side.x) * side + Point{top.x, 0, 0};
        sketch.line(joint, elbow, Part::body);
        sketch.line(elbow, elbow + std::max(top.y * sketch.between(0.25, 0.4), 1.0) * kUp, Part::body);
    }
}

// A half-buried ball with facets knocked off it.
void boulder(Sketch& sketch, double size) {
    const Point radii = size * Point{sketch.between(1.8, 2.5), sketch.between(1.7, 2.6), sketch.between(1.5, 2)};
    const Point middle{sketch.between(-0.4, 0.4), 0.3 * size, sketch.between(-0.4, 0.4)};
    std::vector<Point> facets = sketch.directions(4);
    for (Point& facet : facets) facet.y = sketch.between(0.2, 0.9);
    const auto inside = [&](Point offset) {
        const Point at{offset.x / radii.x, offset.y / radii.y, offset.z / radii.z};
        return offset.y + middle.y > -0.5 && dot(at, at) < 1.1 &&
               std::ranges::all_of(facets, [&](Point facet) { return dot(at, facet) < 1.05; });
    };
    sketch.fill(middle, radii + Point{1, 1, 1}, [&](Point offset) {
        if (!inside(offset)) return Part::none;
        return offset.y + middle.y > 0.5 && !inside(offset + kUp) ? Part::cover : Part::body;
    });
}

void bush(Sketch& sketch, double size) {
    const double height = std::max(size * sketch.between(1.5, 2.2), 1.1);
    sketch.clump({}, std::max(size * sketch.between(1.5, 2), 1.2), height);
    for (const Point side : sketch.directions(2))
        sketch.clump(1.2 * size * side, size * sketch.between(0.9, 1.3), size);
}

constexpr std::array<Shape::Material, 2> tree(std::string_view trunk, std::string_view leaves) {
    return {{{"trunk", trunk}, {"leaves", leaves}}};
}

constexpr std::array<Shape, 9> kShapes{{
    {"oak", tree("log", "leaves"), 3.2, 8, 7, 2, oak},
    {"birch", tree("birch_log", "birch_leaves"), 2.3, 10, 6, 2, birch},
    {"acacia", tree("log", "leaves"), 4, 7.5, 14, 2, acacia},
    {"jungle", tree("log", "leaves"), 5.2, 17, 11, 3.5, jungle},
    {"conifer", tree("pine_log", "pine_leaves"), 3, 12, 6, 2, conifer},
    {"palm", tree("palm_log", "palm_leaves"), 4.2, 10, 9, 2, palm},
    {"cactus", {{{"block", "cactus"}, {}}}, 1.2, 4.5, 10, 3, cactus},
    {"boulder", {{{"block", "stone"}, {"cap", {}}}}, 2, 3, 24, 4, boulder},
    {"bush", tree("log", "leaves"), 2, 2, 7, 2, bush},
}};

}  // namespace

std::span<const Shape> shapes() { return kShapes; }

std::shared_ptr<const Stock> stock_of(const Shape& shape, const std::array<BlockId, 2>& body_and_cover,
                                      std::uint32_t variants, Range sizes, std::uint64_t seed) {
    // Room for the largest variant.
    const auto room = [](double usual) { return static_cast<std::int64_t>(1.4 * usual) + 2; };
    const auto make = [=, &shape](std::uint32_t variant, double size) {
        Sketch sketch(room(shape.radius * size), room(shape.height * size) + 2, hash_with(seed, variant));
        shape.draw(sketch, size);
        return std::move(sketch).finish(body_and_cover);
    };
    return std::make_shared<const Stock>(make, variants, sizes, room(shape.radius * sizes.high),
                                         room(shape.height * sizes.high) + 2);
}

}  // namespace drumlin::structure
