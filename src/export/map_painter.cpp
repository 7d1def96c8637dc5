#include "export/map_painter.hpp"

namespace drumlin::exporting {
namespace {

/// The fields that stand for the whole world, and not for heights of their own.
std::optional<MapCover> cover_for(const World& world, const Field& field) {
    if (field.name() == "height") return MapCover::natural;
    const Legend legend = legend_of(world, field);
    if (legend == Legend::none) return {};
    return legend == Legend::biomes ? MapCover::biomes : MapCover::tiles;
}

template <class Subject>
Result<MapPainter> painter_of(const Job& job, const Subject& subject, const Result<MapStyle>& chosen) {
    return chosen.map([&](MapStyle style) {
        style.heights = job.options.range.value_or(style.heights);
        return MapPainter{style, [subject, style, &grid = job.grid](const Window& window, std::span<std::uint8_t> rgb) {
                              return paint_map(subject, grid, style, window, rgb);
                          }};
    });
}

}  // namespace

Result<MapPainter> make_map_painter(const Job& job, const World& world) {
    if (const auto cover = cover_for(world, *job.field))
        return painter_of(job, world, choose_map_style(world, job.grid, *cover, job.detail));
    return world.field(job.field->name(), job.detail).and_then([&](const Field& field) {
        return painter_of(job, field, choose_map_style(field, job.grid));
    });
}

}  // namespace drumlin::exporting
