// The other way round: image() reads what GDAL writes.

#include <drumlin/files.hpp>

#include "cli/harness.hpp"

namespace drumlin::test {
namespace {

class FromGdal : public InFolder {
  protected:
    FromGdal() {
        std::string text =
            "ncols 300\nnrows 170\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\nNODATA_value -9999\n";
        for (int i = 0; i < 300 * 170; ++i)
            text += std::to_string(i == 50 * 300 + 70 ? -9999 : 100 + i % 300 + 3 * (i / 300)) + ' ';
        write("ramp.asc", text);
    }

    /// The north-west corner, the hole, and the south-east corner.
    [[nodiscard]] static std::vector<float> probe(const std::string& call) {
        write("r.toml", with_height(call));
        const Result<Recipe> recipe = open_recipe("r.toml");
        if (!recipe) throw std::runtime_error(render(recipe.error()));
        const Field height = World::create(*recipe).value().field("height").value();
        return {height.at(-1500, -850).value(), height.at(-800, -350).value(), height.at(1490, 840).value()};
    }
};

TEST_F(FromGdal, ElevationModelsKeepTheirHeightsScaleAndHoles) {
    for (const std::string options :
         {"-ot Float32", "-ot Float64 -co BIGTIFF=YES -co ENDIANNESS=BIG", "-ot Float32 -of COG -co BLOCKSIZE=128",
          "-ot Int16 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=2",
          "-ot Float32 -co COMPRESS=ZSTD -co PREDICTOR=3", "-ot Int32 -co COMPRESS=PACKBITS",
          "-ot Float32 -co COMPRESS=LERC", "-ot UInt16 -a_nodata 0", "-ot Int16 -scale 0 1000 0 10000 -a_scale 0.1",
          "-ot Float32 -mo AREA_OR_POINT=Point", "-ot Int16 -b 1 -b 1 -co INTERLEAVE=BAND"}) {
        succeed("gdal_translate -q -a_srs EPSG:32632 " + options + " ramp.asc dem.tif");
        EXPECT_THAT(probe("image('dem.tif')"), ::testing::Pointwise(::testing::FloatNear(0.01), {100, 320, 906}))
            << options;
    }
}

TEST_F(FromGdal, PicturesRunFromBlackToWhite) {
    for (const std::string file :
         {"-of PNG -ot UInt16 -scale 100 906 0 65535 ramp.asc a.png", "-of JPEG -co QUALITY=98 ramp.asc a.jpg",
          "-b 1 -b 1 -b 1 -co PHOTOMETRIC=YCBCR -co COMPRESS=JPEG ramp.asc b.tif",
          "-b 1 -b 1 -b 1 -co PHOTOMETRIC=RGB -co INTERLEAVE=BAND ramp.asc c.tif"}) {
        const bool wide = file.ends_with("png");
        succeed(std::string("gdal_translate -q -a_nodata none ") + (wide ? "" : "-ot Byte -scale 100 906 0 255 ") +
                file);
        const std::vector<float> values = probe("image('" + file.substr(file.size() - 5) + "', step = 10)");
        EXPECT_NEAR(values[0], 0, 0.02) << file;
        EXPECT_NEAR(values[2], 1, 0.02) << file;
    }
}

}  // namespace
}  // namespace drumlin::test
