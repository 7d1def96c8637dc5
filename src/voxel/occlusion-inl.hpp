// Ambient occlusion. A face's corner is darkened by the three blocks that touch it in the layer in front: by 1 for
// each, except that the two beside it hide the diagonal one, which then counts as there.

#if defined(DRUMLIN_VOXEL_OCCLUSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUMLIN_VOXEL_OCCLUSION_INL
#undef DRUMLIN_VOXEL_OCCLUSION_INL
#else
#define DRUMLIN_VOXEL_OCCLUSION_INL
#endif

#include "voxel/select-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace drumlin::voxel::HWY_NAMESPACE {

/// The axes of a face. Walls are swept upward, since terrain often spans few layers. So for those that face along x,
/// u and v are a quad's height and width.
struct Frame {
    int normal;
    int sign;

    [[nodiscard]] int u() const { return normal == 0 ? 2 : 0; }
    [[nodiscard]] int v() const { return normal == 1 ? 2 : 1; }
    [[nodiscard]] std::uint32_t face() const { return static_cast<std::uint32_t>(2 * normal + (sign + 1) / 2); }
    /// The step to a block in the layer in front.
    [[nodiscard]] std::array<int, 3> front(int du = 0, int dv = 0) const {
        if (normal == 0) return {sign, dv, du};
        return {du, normal == 1 ? sign : dv, normal == 1 ? dv : sign};
    }
};

/// The eight blocks around the one in front of a face.
struct Ring {
    Words left, right, below, above;
    Words corners[4];  ///< Numbered as a quad's.

    /// `block(du, dv)` gives one of them.
    template <class Block>
    [[nodiscard]] static HWY_INLINE Ring of(const Block& block) {
        const Words left = block(-1, 0);
        const Words right = block(1, 0);
        const Words below = block(0, -1);
        const Words above = block(0, 1);
        return {left,
                right,
                below,
                above,
                {block(-1, -1) | (left & below), block(1, -1) | (right & below), block(-1, 1) | (left & above),
                 block(1, 1) | (right & above)}};
    }
};

/// In each bit, whether a + b differs from c + d.
HWY_INLINE Words sums_differ(Words a, Words b, Words c, Words d) { return (a ^ b ^ c ^ d) | ((a & b) ^ (c & d)); }

/// Marks the faces whose occlusion changes along u, and along v. A merged quad would stretch that change.
inline HWY_NOINLINE void find_gradients(const Surroundings& opaque, Frame frame, Stretch lines, Volume& along_u,
                                        Volume& along_v) {
    std::array<const std::uint32_t*, 9> blocks;
    for (int i = 0; i < 9; ++i) blocks[i] = opaque.at(frame.front(i % 3 - 1, i / 3 - 1));
    for (int y = lines.begin; y < lines.end; ++y) {
        for (int z = 0; z < 32; z += kStep) {
            const int offset = y * Volume::kStride + z;
            const Ring ring =
                Ring::of([&](int du, int dv) DRUMLIN_LAMBDA { return load(blocks[4 + du + 3 * dv] + offset); });
            store(sums_differ(ring.left, ring.corners[0], ring.right, ring.corners[1]) |
                      sums_differ(ring.left, ring.corners[2], ring.right, ring.corners[3]),
                  along_u.line(y) + z);
            store(sums_differ(ring.below, ring.corners[0], ring.above, ring.corners[2]) |
                      sums_differ(ring.below, ring.corners[1], ring.above, ring.corners[3]),
                  along_v.line(y) + z);
        }
    }
}

/// Two faces side by side share two corners, so if neither has a gradient that way they are shaded alike.
inline HWY_NOINLINE void find_joins(const Volume& repeats, const Volume& gradients, int axis, Stretch lines,
                                    Volume& may_join) {
    const int shift = axis == 0 ? 1 : 0;
    const int before = std::array{0, Volume::kStride, 1}[axis];
    for (int y = lines.begin; y < lines.end; ++y) {
        for (int z = 0; z < 32; z += kStep) {
            const std::uint32_t* here = gradients.line(y) + z;
            const Words either = load(here) | hn::ShiftLeftSame(load(here - before), shift);
            store(hn::AndNot(either, load(repeats.line(y) + z)), may_join.line(y) + z);
        }
    }
}

HWY_INLINE Words occlusion_bits(const Ring& ring) {
    return (ring.corners[0] + ring.left + ring.below) | hn::ShiftLeft<2>(ring.corners[1] + ring.right + ring.below) |
           hn::ShiftLeft<4>(ring.corners[2] + ring.left + ring.above) |
           hn::ShiftLeft<6>(ring.corners[3] + ring.right + ring.above);
}

/// A quad's eight bits, for the faces at bit `x` of the words at `offset`.
template <int Normal>
HWY_INLINE Words occlusion_at(const Surroundings& opaque, int sign, Words x, Words offset) {
    const Words one = splat(1U);
    if constexpr (Normal == 0) {
        const Gather word(offset);
        return occlusion_bits(Ring::of([&](int du, int dv) DRUMLIN_LAMBDA {
            return (word.from(opaque.at({sign, du, dv})) >> x) & one;
        }));
    } else {
        // One word holds x - 1, x and x + 1: that of the western volume or, late in the row, of the eastern.
        const auto late = hn::TestBit(x, splat(16U));
        const Gather word(offset + hn::IfThenElseZero(late, splat(std::uint32_t{2 * Volume::kWords})));
        const Words shift = x - hn::IfThenElseZero(late, splat(2U));
        const auto row = [&](int dv) DRUMLIN_LAMBDA {
            return word.from(opaque.at({-1, Normal == 1 ? sign : dv, Normal == 1 ? dv : sign})) >> shift;
        };
        const Words rows[3] = {row(-1), row(0), row(1)};
        return occlusion_bits(
            Ring::of([&](int du, int dv) DRUMLIN_LAMBDA { return hn::ShiftRightSame(rows[dv + 1], du + 1) & one; }));
    }
}

}  // namespace drumlin::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
