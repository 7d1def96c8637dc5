#include "blocks/column_maps.hpp"

#include "outdoors/programs.hpp"

namespace drumlin::viewer::blocks {
namespace {

/// Daylight fades as fast over one block sideways as over two downwards.
constexpr float kSidewaysCost = 2;
constexpr int kApron = static_cast<int>(kDaylightDepth / kSidewaysCost);
constexpr int kWide = kChunkSide + 2 * kApron;

using WideHeights = std::array<std::array<float, kWide>, kWide>;

void spread_across_rows(WideHeights& rows) {
    const auto spread = [&](int from, int to) {
        for (int i = 0; i < kWide; ++i) rows[to][i] = std::min(rows[to][i], rows[from][i] + kSidewaysCost);
    };
    for (int row = 1; row < kWide; ++row) spread(row - 1, row);
    for (int row = kWide - 1; row > 0; --row) spread(row, row - 1);
}

gl::Texture wrapping_texture(int side, const gl::TextureFormat& format) {
    glActiveTexture(GL_TEXTURE0 + kSpareUnit);
    // Filters reach a texel past the last column that was set, which must at least be a number.
    const std::vector<std::uint32_t> zeros(static_cast<std::size_t>(side) * kChunkSide);
    gl::Texture texture(glm::ivec2(side), format, nullptr, {.wrap = GL_REPEAT});
    for (int row = 0; row < side; row += kChunkSide) texture.update({0, row}, {side, kChunkSide}, zeros.data());
    return texture;
}

}  // namespace

Heights daylight_heights(const std::array<const Heights*, 9>& tops) {
    WideHeights by_z;
    for (int row = 0; row < kWide; ++row) {
        const int z = row + kChunkSide - kApron;
        float* out = by_z[row].data();
        for (int column = 0; column < 3; ++column) {
            const Heights* from = tops[z / kChunkSide * 3 + column];
            const int count = column == 1 ? kChunkSide : kApron;
            const int first = z % kChunkSide * kChunkSide + (column == 0 ? kChunkSide - kApron : 0);
            out = from != nullptr ? std::copy_n(&(*from)[first], count, out) : std::fill_n(out, count, kNoTop);
        }
    }
    spread_across_rows(by_z);
    WideHeights by_x;
    for (int i = 0; i < kWide * kWide; ++i) by_x[i / kWide][i % kWide] = by_z[i % kWide][i / kWide];
    spread_across_rows(by_x);
    Heights heights;
    for (std::size_t i = 0; i < kChunkArea; ++i) {
        const float height = by_x[kApron + i % kChunkSide][kApron + i / kChunkSide];
        heights[i] = height < kNoTop ? height : -static_cast<float>(kWorldLimit);
    }
    return heights;
}

int ColumnMaps::side_for(double radius) {
    // A streamer keeps columns for some way past its radius.
    constexpr double kKept = 64;
    return (static_cast<int>(2 * (radius + kKept) / kChunkSide) + 10) / 8 * 8;
}

ColumnMaps::ColumnMaps(int side)
    : side_(side),
      tints_(wrapping_texture(side * kTintsAcross, gl::kRgba8)),
      daylight_(wrapping_texture(side * kChunkSide, gl::kFloat)) {}

void ColumnMaps::set_tints(const ColumnPiece& column) {
    tints_.update(place_of(column.survey.x, column.survey.z) * kTintsAcross, glm::ivec2(kTintsAcross),
                  column.tints.data());
}

void ColumnMaps::set_daylight(const PieceKey& column, const Heights& heights) {
    daylight_.update(place_of(column.x, column.z) * kChunkSide, glm::ivec2(kChunkSide), heights.data());
}

void ColumnMaps::bind(const gl::Program& program, const glm::dvec3& eye, bool is_smooth) const {
    tints_.bind(kTintUnit);
    daylight_.bind(kDaylightUnit);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, is_smooth ? GL_LINEAR : GL_NEAREST);
    const double width = side_ * kChunkSide;
    program.set("in_column_maps",
                glm::vec3(glm::dvec2(std::fmod(eye.x, width), std::fmod(eye.z, width)) / width, 1 / width));
}

}  // namespace drumlin::viewer::blocks
