#include "imports/folder.hpp"

namespace drumlin::test {
namespace {

class Poles : public WithFiles {
  protected:
    /// A .vox file of one column.
    void put_pole(const std::string& name, char height) const {
        std::string chunks = "SIZE" + bytes_of<std::int32_t>({12, 0, 1, 1, height});
        chunks += "XYZI" + bytes_of<std::int32_t>({4 + 4 * height, 0, height});
        for (char up = 0; up < height; ++up) chunks += {0, 0, up, 1};
        put(name, "VOX " + bytes_of<std::int32_t>({150}) + "MAIN" +
                      bytes_of<std::int32_t>({0, static_cast<std::int32_t>(chunks.size())}) + chunks);
    }
};

TEST_F(Poles, EachIsBuiltAsItsOwnVariant) {
    put_pole("short.vox", 2);
    put_pole("tall.vox", 5);
    const World world =
        checked(open("[fields]\nheight = 0\n[[scatter]]\nname = 'pole'\nstructure = ['short.vox', 'tall.vox']"));
    std::size_t tall = 0;
    for (const Instance& pole : checked(world.scatter({0, 0, 20, 20}))) {
        BlockId tip = kAir;
        checked(world.blocks({{pole.anchor.x, 4, pole.anchor.z}, {1, 1, 1}}, {&tip, 1}));
        EXPECT_EQ(tip != kAir, pole.variant == 1) << pole.x << ", " << pole.z;
        tall += pole.variant;
    }
    EXPECT_GT(tall, 0U);
}

}  // namespace
}  // namespace drumlin::test
