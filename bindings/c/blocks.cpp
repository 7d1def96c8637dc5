// A world's blocks and scatter.

#include <cmath>
#include <drumlin/block_textures.hpp>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

static_assert(DRUMLIN_AIR == kAir && DRUMLIN_WATER == kWater);
static_assert(DRUMLIN_CHUNK_SIDE == kChunkSide && DRUMLIN_CHUNK_VOLUME == kChunkVolume);

std::span<BlockId> c::room_for(const BlockBox& box, BlockId* out, std::size_t capacity) {
    std::uint64_t volume = 1;
    for (const std::int64_t side : {box.size.x, box.size.y, box.size.z}) {
        if (side < 1 || static_cast<std::uint64_t>(side) > UINT64_MAX / volume) return {};
        volume *= static_cast<std::uint64_t>(side);
    }
    return room_for(volume, out, capacity);
}

DrumlinStatus drumlin_world_block_types(const DrumlinWorld* world, DrumlinBlockType* out, size_t capacity,
                                        size_t* count, DrumlinError* error) {
    const auto types = [&] { return need(world, "world").world.block_types(); };
    return listing(out, capacity, count, error, types, [](const BlockType& type) {
        return DrumlinBlockType{type.name.c_str(), to_c(type.color), type.solid, type.see_through, type.liquid};
    });
}

DrumlinStatus drumlin_world_block_id(const DrumlinWorld* world, const char* name, DrumlinBlock* block,
                                     DrumlinError* error) {
    return answering(block, "block", error,
                     [&] { return or_throw(need(world, "world").world.block_id(text_of(name, "name"))); });
}

DrumlinStatus drumlin_world_block_texture(const DrumlinWorld* world, DrumlinBlock block, DrumlinFace face, uint8_t* out,
                                          size_t capacity, size_t* count, DrumlinError* error) {
    static_assert(sizeof(Bitmap::Texel) == 4);
    return guarded(error, [&] {
        const List list(out, capacity, count);
        const World& self = need(world, "world").world;
        check_index(block, self.block_types().size(), "block");
        check_index(face, DRUMLIN_FACE_SOUTH + 1, "face");
        const BlockTexture texture =
            or_throw(block_texture(self.block_types()[block], static_cast<Face>(face), self.view().atlas.get()));
        list.fill(as_bytes(std::span(texture.bitmap.texels)),
                  [](std::byte byte) { return static_cast<std::uint8_t>(byte); });
    });
}

DrumlinStatus drumlin_world_blocks(const DrumlinWorld* world, DrumlinBlockBox box, DrumlinBlock* out, size_t capacity,
                                   DrumlinError* error) {
    return guarded(error, [&] {
        const DrumlinWorld& self = need(world, "world");
        or_throw(self.world.blocks(from_c(box), room_for(from_c(box), out, capacity), self.threads));
    });
}

DrumlinStatus drumlin_world_surface_layers(const DrumlinWorld* world, DrumlinArea area, int64_t* low, int64_t* high,
                                           DrumlinError* error) {
    return answering(low, "low", error, [&] {
        const DrumlinWorld& self = need(world, "world");
        std::int64_t& top = need(high, "high");
        const Layers layers = or_throw(self.world.surface_layers(from_c(area), self.threads));
        top = layers.high;
        return layers.low;
    });
}

DrumlinStatus drumlin_world_scatter_rules(const DrumlinWorld* world, DrumlinScatterRule* out, size_t capacity,
                                          size_t* count, DrumlinError* error) {
    const auto rules = [&] { return need(world, "world").world.scatter_rules(); };
    return listing(out, capacity, count, error, rules, [](const ScatterRule& rule) {
        return DrumlinScatterRule{rule.name.c_str(), rule.structure.c_str(), rule.spacing,  rule.radius,
                                  rule.height,       to_c(rule.sizes),       rule.variants, to_c(rule.color)};
    });
}

DrumlinStatus drumlin_world_scatter(const DrumlinWorld* world, DrumlinArea area, int32_t rule, DrumlinInstance* out,
                                    size_t capacity, size_t* count, DrumlinError* error) {
    const auto instances = [&] {
        const DrumlinWorld& self = need(world, "world");
        if (rule == DRUMLIN_ALL_RULES) return or_throw(self.world.scatter(from_c(area), self.threads));
        check_index(rule, self.world.scatter_rules().size(), "rule");
        return or_throw(
            self.world.scatter_of(std::array{static_cast<std::uint32_t>(rule)}, from_c(area), self.threads));
    };
    return listing(out, capacity, count, error, instances, kToC);
}

DrumlinStatus drumlin_world_structure(const DrumlinWorld* world, const DrumlinInstance* instance, DrumlinBlockBox* box,
                                      DrumlinBlock* out, size_t capacity, size_t* count, DrumlinError* error) {
    return listing(out, capacity, count, error, [&] {
        const World& self = need(world, "world").world;
        const DrumlinInstance& one = need(instance, "instance");
        DrumlinBlockBox& extent = need(box, "box");
        check_index(one.rule, self.scatter_rules().size(), "rule");
        check_index(one.variant, self.scatter_rules()[one.rule].variants, "variant");
        if (!std::isfinite(one.turn) || !std::isfinite(one.size)) refuse("an instance's turn and size must be finite");
        const Structure* structure =
            self.structure({.rule = one.rule, .variant = one.variant, .turn = one.turn, .size = one.size});
        extent = to_c(structure != nullptr ? structure->box : BlockBox());
        return structure != nullptr ? std::span(structure->blocks) : std::span<const BlockId>();
    });
}
