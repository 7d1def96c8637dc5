// For each of the six directions: find the faces as bits, turn them so that layers lie across lanes, cut them into
// rectangles, and look up each rectangle's block and shading. No chunk is ever unpacked.

#include "voxel/mesh_kernel.hpp"

#include "base/lease.hpp"
#include "voxel/space.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "voxel/mesh_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dispatch.hpp"
#include "voxel/greedy-inl.hpp"
#include "voxel/occlusion-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::voxel::HWY_NAMESPACE {
namespace {

constexpr unsigned kSeeThrough = kPlant | kGlass;
constexpr unsigned kAnything = kLiquid | kSeeThrough | kOpaque;

// One of a chunk's two meshes, in sets of matter.
struct Pass {
    unsigned drawn;
    unsigned hides;
    unsigned hides_top;
    bool occlusion;
};

using Extent = std::array<Stretch, 3>;

// Kept from one chunk to the next for its buffers, which start as zeros.
class Mesher {
  public:
    ChunkMesh mesh(const MeshRules& rules, const Neighbourhood& around, VoxelMeshOptions options) {
        rules_ = &rules;
        around_ = &around;
        held_ = matter_in({0, 0, 0});
        ChunkMesh mesh;
        mesh.blocks = run({kSeeThrough | kOpaque, kOpaque, kOpaque, options.ambient_occlusion});
        mesh.water = run({kLiquid, kAnything, kAnything & ~kPlant, false});
        return mesh;
    }

  private:
    [[nodiscard]] const Chunk& chunk(const std::array<int, 3>& step = {}) const {
        return *around_->chunks[Neighbourhood::index_of(step[0], step[1], step[2])];
    }

    [[nodiscard]] unsigned matter_in(const std::array<int, 3>& step) const {
        unsigned matters = 0;
        for (const BlockId id : chunk(step).palette()) matters |= rules_->matter_of(id);
        return matters;
    }

    std::vector<Quad> run(const Pass& pass) {
        if ((held_ & pass.drawn) == 0) return {};
        count_ = 0;
        unsigned hiding = 0;
        for (int normal = 0; normal < 3; ++normal) {
            joins_turned_ = false;
            for (const int sign : {-1, 1}) {
                const Frame frame{normal, sign};
                const unsigned hides = frame.face() == static_cast<unsigned>(Face::up) ? pass.hides_top : pass.hides;
                const unsigned near = held_ | matter_in(frame.front());
                if ((near & ~hides) == 0) continue;
                if (hiding == 0 || ((hiding ^ hides) & near) != 0) {
                    hiding = hides;
                    joins_turned_ = false;
                    survey(pass, hides);
                }
                if (exposed_) mesh_faces(frame, pass);
            }
        }
        return {quads_.begin(), quads_.begin() + static_cast<std::ptrdiff_t>(count_)};
    }

    // Finds what is drawn and what hides it, and narrows the work to the heights at which there can be faces.
    HWY_NOINLINE void survey(const Pass& pass, unsigned hides) {
        hiders_.read(*rules_, *around_, hides, pass.occlusion);
        drawn_ = hiders_.at({0, 0, 0});
        if (((pass.drawn ^ hides) & held_) != 0) {
            selector_.aim(*rules_, chunk(), pass.drawn);
            for (int y = 0; y < 32; ++y) selector_.line(y, selected_.line(y));
            drawn_ = selected_.line(0);
        }
        exposed_ = hiders_.exposed(drawn_);
        if (!exposed_) return;
        hiders_.shift(*exposed_);
        find_repeats(chunk(), {exposed_->begin, std::min(exposed_->end + 1, 32)}, repeats_);
        palette_.resize(std::max(chunk().palette().size(), kLanes));
        std::ranges::copy(chunk().palette(), palette_.begin());
    }

    void mesh_faces(Frame frame, const Pass& pass) {
        const bool see_through = (held_ & pass.drawn & kSeeThrough) != 0;
        const std::optional<Extent> extent = see_through ? find_faces<true>(frame) : find_faces<false>(frame);
        if (!extent) return;
        cut_at_bounds(frame);
        if (see_through) cut_like_pairs_at_border(frame);

        FaceLayers layers{turn(faces_, frame, *extent, turned_[0]), nullptr, nullptr, (*extent)[frame.v()],
                          (*extent)[frame.normal]};
        if (pass.occlusion) {
            const Stretch lines = (*extent)[1];
            find_gradients(hiders_, frame, lines, turned_[1], turned_[2]);
            find_joins(repeats_[frame.u()], turned_[1], frame.u(), lines, joins_[0]);
            find_joins(repeats_[frame.v()], turned_[2], frame.v(), lines, joins_[1]);
            may_join_ = {turn(joins_[0], frame, *extent, turned_[1]), turn(joins_[1], frame, *extent, turned_[2])};
        } else if (!std::exchange(joins_turned_, true)) {
            const Extent both_ways{Stretch{}, *exposed_, Stretch{}};
            may_join_ = {turn(repeats_[frame.u()], frame, both_ways, turned_[1]),
                         turn(repeats_[frame.v()], frame, both_ways, turned_[2])};
        }
        layers.may_join_u = may_join_[0];
        layers.may_join_v = may_join_[1];
        rectangles_.find(layers);
        if (frame.normal == 0) write_quads<0>(frame, pass.occlusion);
        if (frame.normal == 1) write_quads<1>(frame, pass.occlusion);
        if (frame.normal == 2) write_quads<2>(frame, pass.occlusion);
    }

    // Gives a box that holds them all, if there are any.
    template <bool SeeThrough>
    HWY_NOINLINE std::optional<Extent> find_faces(Frame frame) {
        const std::uint32_t* hidden = hiders_.at(frame.front());
        const std::array<int, 3> ahead = frame.sign > 0 ? frame.front() : std::array<int, 3>{};
        const std::uint32_t* alike = repeats_[frame.normal].line(ahead[1]) + ahead[2];
        std::array<std::uint32_t, 3> used = {};
        Words columns[kLineVectors];
        for (Words& words : columns) words = hn::Zero(kWord);
        const std::uint32_t* drawn = drawn_;
        const Stretch lines = *exposed_;
        for (int y = lines.begin; y < lines.end; ++y) {
            Words any = hn::Zero(kWord);
            for (int i = 0; i < kLineVectors; ++i) {
                const int at = y * Volume::kStride + i * kStep;
                Words faces = hn::AndNot(load(hidden + at), load(drawn + at));
                if (SeeThrough) faces = hn::AndNot(hn::ShiftRightSame(load(alike + at), ahead[0]), faces);
                store(faces, faces_.line(0) + at);
                columns[i] = columns[i] | faces;
                any = any | faces;
            }
            used[1] |= static_cast<std::uint32_t>(lanes_in_use(any) != 0) << y;
        }
        if (used[1] == 0) return std::nullopt;
        // Floors are swept in whole vectors of layers, which may reach past those just written.
        const Stretch swept = Stretch::of(used[1]).in_whole_vectors();
        for (int y = swept.begin; frame.normal == 1 && y < swept.end; ++y) {
            if (y < lines.begin || y >= lines.end) clear_line(faces_.line(y));
        }
        std::array<std::uint32_t, 32> words;
        for (int i = 0; i < kLineVectors; ++i) {
            used[2] |= lanes_in_use(columns[i]) << (i * kStep);
            store(columns[i], &words[i * kLanes]);
        }
        for (const std::uint32_t word : words) used[0] |= word;
        return Extent{Stretch::of(used[0]), Stretch::of(used[1]), Stretch::of(used[2])};
    }

    // Calls `visit(y, z, bits)` for the words, and the bits of each, that make up one layer.
    template <class Visit>
    static void for_layer(int normal, int layer, const Visit& visit) {
        const auto along = [&](int axis) { return axis == normal ? Stretch{layer, layer + 1} : Stretch{}; };
        for (int y = along(1).begin; y < along(1).end; ++y) {
            for (int z = along(2).begin; z < along(2).end; ++z) visit(y, z, normal == 0 ? 1U << layer : ~0U);
        }
    }

    void cut_at_bounds(Frame frame) {
        if (frame.normal == 1) return;
        const BlockBox& bounds = rules_->bounds;
        const std::int64_t edge =
            frame.sign < 0 ? axes_of(bounds.origin)[frame.normal] : axes_of(bounds.end())[frame.normal] - 1;
        if (edge >> 5 != axes_of(around_->centre)[frame.normal]) return;
        for_layer(frame.normal, static_cast<int>(edge & 31),
                  [&](int y, int z, std::uint32_t bits) { faces_.line(y)[z] &= ~bits; });
    }

    // Two chunks have different palettes, so see-through blocks on their border are compared by id.
    void cut_like_pairs_at_border(Frame frame) {
        const std::array<int, 3> step = frame.front();
        if ((matter_in(step) & kSeeThrough) == 0) return;
        const std::uint32_t* opaque = hiders_.at({0, 0, 0});
        for_layer(frame.normal, frame.sign < 0 ? 0 : 31, [&](int y, int z, std::uint32_t bits) {
            std::uint32_t& faces = faces_.line(y)[z];
            for (bits &= faces & ~opaque[y * Volume::kStride + z]; bits != 0; bits &= bits - 1) {
                const int x = std::countr_zero(bits);
                if (chunk().at({x, y, z}) == chunk(step).at({x + step[0], y + step[1], z + step[2]})) faces ^= 1U << x;
            }
        });
    }

    // As `FaceLayers` wants it, within `extent`.
    const Volume* turn(const Volume& volume, Frame frame, const Extent& extent, Volume& room) {
        if (frame.normal == 2) return &volume;
        if (frame.normal == 1) {
            swap_lines_and_words(volume, extent[1], extent[2], room);
        } else {
            swap_lines_and_words(volume, extent[1], {}, half_turned_);
            swap_lines_and_bits(half_turned_, extent[1], half_turned_);
            swap_lines_and_words(half_turned_, extent[0], extent[1], room);
        }
        return &room;
    }

    template <int Normal>
    HWY_NOINLINE void write_quads(Frame frame, bool occlusion) {
        const std::size_t count = rectangles_.size();
        if (quads_.size() < count_ + count + kLanes) quads_.resize(2 * (count_ + count + kLanes));
        Quad* out = &quads_[count_];
        count_ += count;
        const std::span<const std::uint32_t> planes = planes_of(chunk());
        const std::uint32_t* palette = palette_.data();
        const bool few_kinds = chunk().palette().size() <= kLanes;
        const Words face = splat(frame.face() << 25U);
        for (std::size_t i = 0; i < count; i += kLanes) {
            const Rectangles::Batch batch = rectangles_.batch(i);
            const Words x = Normal == 0 ? batch.layer : batch.u;
            const Words y = Normal == 1 ? batch.layer : batch.v;
            const Words z = Normal == 0 ? batch.u : Normal == 1 ? batch.v : batch.layer;
            const Words more_width = Normal == 0 ? batch.more_v : batch.more_u;
            const Words more_height = Normal == 0 ? batch.more_u : batch.more_v;
            const Gather word(hn::ShiftLeft<5>(y) | z);
            Words index = hn::Zero(kWord);
            for (std::size_t end = planes.size(); end > 0; end -= kPlaneWords)
                index = index + index + ((word.from(&planes[end - kPlaneWords]) >> x) & splat(1U));
            Words look = few_kinds ? hn::TableLookupLanes(load(palette), hn::IndicesFromVec(kWord, index))
                                   : Gather(index).from(palette);
            if (occlusion)
                look = look | hn::ShiftLeft<16>(occlusion_at<Normal>(hiders_, frame.sign, x, offset_in_volume(y, z)));
            const Words shape = x | hn::ShiftLeft<5>(y) | hn::ShiftLeft<10>(z) | hn::ShiftLeft<15>(more_width) |
                                hn::ShiftLeft<20>(more_height) | face;
            hn::StoreInterleaved2(shape, look, kWord, &out[i].shape);
        }
    }

    std::array<Volume, 3> repeats_;
    Volume selected_;
    Volume faces_;
    std::array<Volume, 2> joins_;
    Volume half_turned_;
    std::array<Volume, 3> turned_;
    Surroundings hiders_;
    Rectangles rectangles_;
    Selector selector_;
    std::array<const Volume*, 2> may_join_;
    std::vector<std::uint32_t> palette_;
    std::vector<Quad> quads_;
    std::size_t count_ = 0;
    const std::uint32_t* drawn_ = nullptr;
    const MeshRules* rules_ = nullptr;
    const Neighbourhood* around_ = nullptr;
    unsigned held_ = 0;  // The matter in the chunk.
    std::optional<Stretch> exposed_;
    bool joins_turned_ = false;  // Without occlusion, opposite faces share them.
};

}  // namespace

ChunkMesh mesh(const MeshRules& rules, const Neighbourhood& around, VoxelMeshOptions options) {
    return Lease<Mesher>().get().mesh(rules, around, options);
}

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drumlin::voxel {

ChunkMesh mesh(const MeshRules& rules, const Neighbourhood& around, VoxelMeshOptions options) {
    return DRUMLIN_FOR_SIMD(rules.simd, mesh)(rules, around, options);
}

}  // namespace drumlin::voxel
#endif
