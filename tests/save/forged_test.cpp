// Saves whose rows pass their checksums, but which no world wrote.

#include <fmt/format.h>

#include "save/named_chunk.hpp"
#include "save/support.hpp"

namespace drumlin::test {
namespace {

using ForgedSave = InFolder;

TEST_F(ForgedSave, RowsCannotUnpackToNamesWithoutLimit) {
    make_save("a.drumlin");
    const auto names = std::make_shared<const save::Names>(1, std::string(std::size_t{20} << 20U, 'a'));
    for (std::int64_t x = 10; x < 15; ++x) {
        const save::ChunkRow row = save::encode({{x, 0, 0}, Chunk(0), names});
        std::string hex;
        for (const char byte : row.bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
        run_sql("a.drumlin", fmt::format("INSERT INTO chunks VALUES ({}, 0, 0, {}, x'{}')", x, row.checksum, hex));
    }
    const Save opened = checked(Save::read("a.drumlin"));
    EXPECT_THAT(opened.damaged_chunks(), ElementsAre(ChunkPos{13, 0, 0}, ChunkPos{14, 0, 0}));
    EXPECT_EQ(name_at(opened.voxels(), {1, 2, 3}), "marble");
}

}  // namespace
}  // namespace drumlin::test
