#include "blocks/terrain.hpp"

#include "outdoors/programs.hpp"

namespace drumlin::viewer::blocks {
namespace {

BlockPos block_holding(const glm::dvec3& point) {
    const glm::i64vec3 block = glm::floor(glm::clamp(point, -kWorldLimit, kWorldLimit - 1));
    return {block.x, block.y, block.z};
}

double distance_along_ground(const PieceKey& column, double x, double z) {
    const glm::dvec2 centre = (glm::dvec2(column.x, column.z) + 0.5) * double{kChunkSide};
    return glm::length(glm::max(glm::abs(glm::dvec2(x, z) - centre) - kChunkSide / 2.0, 0.0));
}

}  // namespace

Bounds ShownChunk::box() const {
    const glm::dvec3 half(kChunkSide / 2.0);
    return {glm::dvec3(at.x, at.y, at.z) * double{kChunkSide} + half, half};
}

Heights Terrain::Column::find_tops() const {
    Heights found;
    const bool is_known = is_shown || !piece;
    found.fill(is_known ? kNoTop : static_cast<float>(piece->survey.lowest * kChunkSide));
    // What floats a whole chunk above the ground is no roof: daylight comes in from all round.
    bool is_afloat = false;
    std::optional<std::int64_t> ground;
    for (const auto& [y, chunk] : chunks) {
        if (chunk.facts.is_air || (!is_known && is_buried(y))) continue;
        is_afloat = is_afloat || (ground && y > *ground + 1);
        if (!is_buried(y)) ground = y;
        const auto base = static_cast<float>(y * kChunkSide);
        for (std::size_t i = 0; i < chunk.facts.tops.size(); ++i) {
            const std::uint8_t top = chunk.facts.tops[i];
            found[i] = top > 0 && (!is_afloat || found[i] == kNoTop) ? base + static_cast<float>(top) : found[i];
        }
    }
    return found;
}

Terrain::Terrain(VoxelWorld voxels, std::shared_ptr<const Palette> palette, double radius)
    : voxels_(std::move(voxels)), palette_(std::move(palette)), maps_(ColumnMaps::side_for(radius)) {
    constexpr double kQuadsASquareMetre = 4;  // Of wooded hills.
    constexpr double kMostReserved = 1 << 23;
    const Area all = voxels_.world().bounds().value_or(Area{0, 0, kWorldLimit, kWorldLimit});
    const double area = std::min(4 * radius * radius, all.width * all.depth);
    arena_.reserve(static_cast<std::size_t>(std::min(kQuadsASquareMetre * area, kMostReserved)));
}

void Terrain::take(const Update<Piece>& update, std::span<const ChunkPos> edited) {
    for (const PieceKey& key : update.removed) remove(key);
    for (const auto& [key, piece] : update.added) {
        const PieceKey place{key.x, key.z};
        Column& column = columns_[place];
        if (const auto* surveyed = std::get_if<ColumnPiece>(&piece->part)) {
            column.piece = *surveyed;
            column.tops.reset();
            if (!column.chunks.empty()) changed_.insert(place);
        } else if (column.chunks.contains(key.y) || std::ranges::binary_search(edited, chunk_of(key))) {
            column.waiting.erase(key.y);
            show(column, chunk_of(key), std::get<ChunkPiece>(piece->part));
        } else {
            column.waiting[key.y] = piece;
        }
        arrived_.insert(place);
    }
    if (!update.failed.empty() && !error_) error_ = update.failed.front().error;
}

void Terrain::remove(const PieceKey& key) {
    const auto found = columns_.find({key.x, key.z});
    // A new world's first update removes the pieces of the last.
    if (found == columns_.end()) return;
    Column& column = found->second;
    if (key.level == kColumnLevel) {
        column.piece.reset();
        needs_clearing_ = std::exchange(column.is_shown, false) || needs_clearing_;
    } else {
        column.waiting.erase(key.y);
        if (const auto shown = column.chunks.extract(key.y))
            arena_.remove(shown.mapped().first, shown.mapped().quads());
        needs_list_ = true;
    }
    changed_.insert(found->first);
    if (!column.piece && column.waiting.empty() && column.chunks.empty()) columns_.erase(found);
}

void Terrain::show(Column& column, const ChunkPos& at, const ChunkPiece& piece) {
    ShownChunk& chunk = column.chunks[at.y];
    const bool was_listed = chunk.quads() > 0;
    arena_.remove(chunk.first, chunk.quads());
    const Result<std::uint32_t> first = piece.quads.empty() ? 0 : arena_.add(piece.quads);
    if (!first) error_ = first.error();
    chunk = {at, first ? piece.facts : ChunkFacts{}, first.value_or(0)};
    needs_list_ = needs_list_ || was_listed != (chunk.quads() > 0);
    changed_.insert({at.x, at.z});
}

void Terrain::reveal(const glm::dvec3& eye, std::size_t most) {
    std::vector<std::pair<double, PieceKey>> nearest;
    for (const PieceKey& key : arrived_) nearest.emplace_back(distance_along_ground(key, eye.x, eye.z), key);
    std::ranges::sort(nearest);
    for (const auto& [distance, key] : nearest) {
        if (!reveal_in(key, most)) break;
        arrived_.erase(key);
    }
    has_backlog_ = !arrived_.empty();
}

bool Terrain::reveal_in(const PieceKey& key, std::size_t& allowance) {
    const auto found = columns_.find(key);
    if (found == columns_.end()) return true;
    Column& column = found->second;
    if (!column.piece) return true;
    const std::vector<std::int64_t>& surface = column.piece->survey.chunks;
    const bool is_whole = std::ranges::all_of(
        surface, [&](std::int64_t y) { return column.waiting.contains(y) || column.chunks.contains(y); });
    std::vector<std::int64_t> ready;
    for (const auto& [y, piece] : column.waiting) {
        if (is_whole || column.is_buried(y)) ready.push_back(y);
    }
    // From the top, which hides the rest.
    for (; !ready.empty(); ready.pop_back()) {
        const auto& piece = std::get<ChunkPiece>(column.waiting.at(ready.back())->part);
        if (!piece.quads.empty() && allowance == 0) return false;
        allowance -= piece.quads.empty() ? 0 : 1;
        show(column, {key.x, ready.back(), key.z}, piece);
        column.waiting.erase(ready.back());
    }
    if (is_whole && !std::exchange(column.is_shown, true)) {
        needs_clearing_ = true;
        changed_.insert(key);
    }
    return true;
}

void Terrain::settle(double radius) {
    glActiveTexture(GL_TEXTURE0 + kSpareUnit);
    if (const int side = ColumnMaps::side_for(radius); side != maps_.side()) {
        maps_ = ColumnMaps(side);
        for (auto& [key, column] : columns_) {
            column.tops.reset();
            changed_.insert(key);
        }
    }
    if (changed_.empty()) return;
    ++revision_;
    // For each column near a change, whether its daylight may differ.
    std::unordered_map<PieceKey, bool, PieceKey::Hash> near;
    for (const PieceKey& key : std::exchange(changed_, {})) {
        bool has_new_tops = false;
        if (const auto found = columns_.find(key); found != columns_.end()) {
            Column& column = found->second;
            if (!column.tops && column.piece) maps_.set_tints(*column.piece);
            const Heights tops = column.find_tops();
            has_new_tops = std::exchange(column.tops, tops) != tops;
        }
        for (int i = 0; i < 9; ++i) near[{key.x + i % 3 - 1, key.z + i / 3 - 1}] |= has_new_tops;
    }
    for (const auto& [key, needs_light] : near) {
        const auto found = columns_.find(key);
        if (found == columns_.end() || !found->second.tops) continue;
        if (needs_light) light(key, found->second);
        close(key, found->second);
    }
    list();
}

void Terrain::light(const PieceKey& key, Column& column) {
    std::array<const Heights*, 9> tops{};
    for (int i = 0; i < 9; ++i) {
        const Column* other = find(key.x + i % 3 - 1, key.z + i / 3 - 1);
        // One that is not shown has only a guess.
        if (other != nullptr && other->tops && (other->is_shown || other == &column)) tops[i] = &*other->tops;
    }
    column.daylight = daylight_heights(tops);
    column.lowest_daylight = std::ranges::min(column.daylight);
    maps_.set_daylight(key, column.daylight);
}

void Terrain::close(const PieceKey& key, Column& column) const {
    std::array<const Column*, 6> beside{};
    for (int face = 0; face < 6; ++face) {
        const BlockPos step = normal_of(static_cast<Face>(face));
        beside[face] = find(key.x + step.x, key.z + step.z);
    }
    for (auto& [y, chunk] : column.chunks) {
        chunk.is_sunless = !is_afloat_ && chunk.facts.bounds.high().y < column.lowest_daylight - kSunlightDepth;
        chunk.caps = 0;
        for (unsigned face = 0; face < 6; ++face) {
            const std::int64_t next = y + normal_of(static_cast<Face>(face)).y;
            const Column* other = beside[face];
            const bool is_buried = other != nullptr ? other->is_buried(next) : column.is_buried(next);
            if (is_buried && (other == nullptr || !other->chunks.contains(next))) chunk.caps |= 1U << face;
        }
    }
}

void Terrain::list() {
    if (std::exchange(needs_list_, false)) {
        listed_.clear();
        for (const auto& [key, column] : columns_) {
            for (const auto& [y, chunk] : column.chunks) {
                if (chunk.quads() > 0) listed_.push_back({chunk.box(), &chunk});
            }
        }
    }
    if (std::exchange(needs_clearing_, false)) {
        std::vector<PieceKey> shown;
        for (const auto& [key, column] : columns_) {
            if (column.is_shown) shown.push_back(key);
        }
        clearing_ = mesh::Clearing(shown, kChunkSide);
    }
}

const Terrain::Column* Terrain::find(std::int64_t x, std::int64_t z) const {
    const auto found = columns_.find({x, z});
    return found == columns_.end() ? nullptr : &found->second;
}

bool Terrain::shows(const Position& place, double radius) const {
    const auto quadtree = Quadtree::create(1, kChunkSide, voxels_.world().bounds());
    if (!quadtree) return false;
    const Box& limits = quadtree->bounds();
    const ChunkPos first = ChunkPos::of(
        block_holding({std::max(place.x - radius, limits.x.low), 0, std::max(place.z - radius, limits.z.low)}));
    const ChunkPos last = ChunkPos::of(
        block_holding({std::min(place.x + radius, limits.x.high), 0, std::min(place.z + radius, limits.z.high)}));
    for (PieceKey key{0, first.z}; key.z <= last.z; ++key.z) {
        for (key.x = first.x; key.x <= last.x; ++key.x) {
            if (distance_along_ground(key, place.x, place.z) > radius || !quadtree->has(key)) continue;
            const Column* column = find(key.x, key.z);
            if (column == nullptr || !column->is_shown) return false;
        }
    }
    return true;
}

const Style* Terrain::liquid_at(const glm::dvec3& point) const {
    const BlockPos block = block_holding(point);
    const ChunkPos at = ChunkPos::of(block);
    const Column* column = find(at.x, at.z);
    if (column == nullptr) return nullptr;
    const auto found = column->chunks.find(at.y);
    if (found == column->chunks.end() || !found->second.facts.has_liquid) return nullptr;
    const Style& style = (*palette_->styles)[voxels_.block(block).value_or(kAir)];
    return style.body >= Style::Body::lava ? &style : nullptr;
}

float Terrain::daylight_at(const glm::dvec3& point) const {
    const BlockPos block = block_holding(point);
    const ChunkPos at = ChunkPos::of(block);
    const Column* column = find(at.x, at.z);
    if (is_afloat_ || column == nullptr || !column->tops) return 1;
    const float height = column->daylight[(block.z - at.origin().z) * kChunkSide + block.x - at.origin().x];
    const float share = std::clamp(1 - (height - static_cast<float>(point.y)) / kDaylightDepth, 0.0F, 1.0F);
    return share * share;
}

}  // namespace drumlin::viewer::blocks
