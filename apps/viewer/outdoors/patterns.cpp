#include "outdoors/patterns.hpp"

#include <future>
#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>
#include <random>

namespace drumlin::viewer {
namespace {

/// Random numbers from -1 to 1 on a lattice that repeats across the unit square. Drumlin's own noises never repeat.
class Lattice {
  public:
    struct Cell {
        glm::vec4 luck;
        glm::vec2 offset;  ///< From its site, in cells.
        float inside;      ///< How much farther the next site is.
    };

    Lattice(int side, std::mt19937& random) : side_(side), points_(static_cast<std::size_t>(side * side)) {
        for (glm::vec4& point : points_) {
            for (int i = 0; i < 4; ++i) point[i] = static_cast<float>(random() >> 8U) / (1 << 23) - 1;
        }
    }

    /// Two gradient noises.
    [[nodiscard]] glm::vec2 smooth(glm::vec2 place) const {
        const glm::ivec2 cell = glm::floor(place * float(side_));
        const glm::vec2 part = place * float(side_) - glm::vec2(cell);
        const glm::vec2 ease = part * part * part * (part * (6.0F * part - 15.0F) + 10.0F);
        const auto corner = [&](int x, int y) {
            const glm::vec4& slopes = at(cell + glm::ivec2(x, y));
            return glm::vec2(slopes.x, slopes.z) * (part.x - float(x)) +
                   glm::vec2(slopes.y, slopes.w) * (part.y - float(y));
        };
        return glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease.x), glm::mix(corner(0, 1), corner(1, 1), ease.x),
                        ease.y);
    }

    [[nodiscard]] Cell nearest(glm::vec2 place) const {
        const glm::ivec2 home = glm::floor(place * float(side_));
        Cell found{};
        glm::vec2 least(9);
        for (int i = 0; i < 9; ++i) {
            const glm::ivec2 cell = home + glm::ivec2(i % 3 - 1, i / 3 - 1);
            const glm::vec2 offset = place * float(side_) - (glm::vec2(cell) + 0.5F + 0.48F * glm::vec2(at(cell)));
            const float square = glm::dot(offset, offset);
            if (square < least.x) found = {at(cell), offset, 0};
            least = {std::min(square, least.x), std::clamp(square, least.x, least.y)};
        }
        found.inside = std::sqrt(least.y) - std::sqrt(least.x);
        return found;
    }

  private:
    // Sides are powers of two.
    [[nodiscard]] const glm::vec4& at(glm::ivec2 cell) const {
        return points_[(cell.y & (side_ - 1)) * side_ + (cell.x & (side_ - 1))];
    }

    int side_;
    std::vector<glm::vec4> points_;
};

/// The i-th has 2^i cells along a side.
std::vector<Lattice> octaves(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Lattice> lattices;
    for (int side = 1; side <= 128; side *= 2) lattices.emplace_back(side, random);
    return lattices;
}

glm::vec2 fractal(std::span<const Lattice> lattices, glm::vec2 place, float persistence) {
    glm::vec2 sum(0);
    float weight = 1;
    for (const Lattice& lattice : lattices) {
        // Shifted, or all would be zero at the same points.
        place += glm::vec2(0.3719F, 0.6137F);
        sum += weight * lattice.smooth(place);
        weight *= persistence;
    }
    return sum;
}

constexpr int kPatternTexels = 256;
using Pattern = std::vector<glm::u8vec4>;

/// `texel` gives numbers from -1 to 1.
template <class Texel>
Pattern paint(const Texel& texel) {
    Pattern texels;
    for (int row = 0; row < kPatternTexels; ++row) {
        for (int column = 0; column < kPatternTexels; ++column)
            texels.emplace_back(
                127.5F * glm::clamp(texel(glm::vec2(column, row) / float{kPatternTexels}), -1.0F, 1.0F) + 127.9F);
    }
    return texels;
}

Pattern paint_grain() {
    const std::vector<Lattice> lattices = octaves(1);
    const std::span all(lattices);
    return paint([&](glm::vec2 place) {
        const glm::vec2 rough = fractal(all.subspan(4), place, 0.7F);
        // Rock is facets within facets, with cracks along some of the joints.
        glm::vec3 rock(0.25F * rough, 0);
        float weight = 0.5F;
        for (const Lattice& lattice : all.subspan(3, 4)) {
            const Lattice::Cell facet = lattice.nearest(place + 0.012F * rough);
            const float crack = std::max(1 - facet.inside / 0.12F, 0.0F) * std::clamp(0.5F + 2 * rough.x, 0.0F, 1.0F);
            rock += weight * glm::vec3(facet.luck.z, facet.luck.w, 0.6F * facet.luck.x - 1.1F * crack + 0.15F);
            weight *= 0.8F;
        }
        const Lattice::Cell lump = lattices[6].nearest(place);
        return glm::vec4(rock, 0.72F - 1.7F * glm::length(lump.offset) + 0.25F * lump.luck.z + 0.5F * rough.y);
    });
}

Pattern paint_billows() {
    const std::vector<Lattice> lattices = octaves(2);
    const std::span all(lattices);
    return paint([&](glm::vec2 place) {
        const glm::vec2 waves = fractal(all.subspan(3, 4), place * glm::vec2(1, 2), 0.8F);
        return glm::vec4(waves, 1.3F * fractal(all.subspan(2), place, 0.55F));
    });
}

struct Patterns {
    std::shared_future<Pattern> grain = std::async(paint_grain);
    std::shared_future<Pattern> billows = std::async(paint_billows);
};

const Patterns& shared_patterns() {
    static const Patterns kPatterns;
    return kPatterns;
}

gl::Texture texture_of(const std::shared_future<Pattern>& pattern, GLenum minify) {
    return {glm::ivec2(kPatternTexels), gl::kRgba8, pattern.get().data(), {.minify = minify, .wrap = GL_REPEAT}};
}

}  // namespace

void prepare_patterns() { shared_patterns(); }
gl::Texture make_grain() { return texture_of(shared_patterns().grain, GL_LINEAR); }
gl::Texture make_billows() { return texture_of(shared_patterns().billows, GL_LINEAR_MIPMAP_LINEAR); }

}  // namespace drumlin::viewer
