#pragma once

// Plain values, from one language to the other.

#include <drumlin.h>

#include <drumlin/chunk.hpp>
#include <drumlin/quadtree.hpp>
#include <drumlin/scatter.hpp>

namespace drumlin::c {

inline Position from_c(const DrumlinPosition& at) { return {at.x, at.y, at.z}; }
inline BlockPos from_c(const DrumlinBlockPos& at) { return {at.x, at.y, at.z}; }
inline ChunkPos from_c(const DrumlinChunkPos& at) { return {at.x, at.y, at.z}; }
inline BlockBox from_c(const DrumlinBlockBox& box) { return {from_c(box.origin), from_c(box.size)}; }
inline Area from_c(const DrumlinArea& area) { return {area.x, area.z, area.width, area.depth}; }
inline PieceKey from_c(const DrumlinKey& key) { return {.x = key.x, .z = key.z, .level = key.level, .y = key.y}; }
inline Axis from_c(const DrumlinAxis& axis) { return {axis.origin, axis.count, axis.step, axis.first}; }
inline Grid from_c(const DrumlinGrid& grid) {
    return {from_c(grid.x), from_c(grid.z), grid.y.count == 0 ? std::nullopt : std::optional(from_c(grid.y))};
}

inline DrumlinPosition to_c(const Position& at) { return {at.x, at.y, at.z}; }
inline DrumlinBlockPos to_c(const BlockPos& at) { return {at.x, at.y, at.z}; }
inline DrumlinChunkPos to_c(const ChunkPos& at) { return {at.x, at.y, at.z}; }
inline DrumlinBlockBox to_c(const BlockBox& box) { return {to_c(box.origin), to_c(box.size)}; }
inline DrumlinArea to_c(const Area& area) { return {area.x, area.z, area.width, area.depth}; }
inline DrumlinRange to_c(const Range& range) { return {range.low, range.high}; }
inline DrumlinColor to_c(const Color& color) { return {color.red, color.green, color.blue}; }
inline DrumlinKey to_c(const PieceKey& key) { return {key.x, key.y, key.z, key.level}; }
inline DrumlinInstance to_c(const Instance& one) {
    return {{one.x, one.y, one.z}, to_c(one.anchor), one.rule, one.variant, one.turn, one.size};
}

/// `to_c` as an argument.
inline constexpr auto kToC = [](const auto& value) { return to_c(value); };

}  // namespace drumlin::c
