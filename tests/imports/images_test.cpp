#include <fmt/format.h>
#include <png.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <drumlin/export.hpp>

#include "imports/folder.hpp"

namespace drumlin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr int kWide = 37;
constexpr int kDeep = 21;
const Grid kPixels{{0, kWide}, {0, kDeep}};

/// Lopsided, and a whole number of fifteenths so that every bit depth can hold it.
int shade(int x, int z) { return (x * 7 + z * z) % 16; }

std::vector<float> shades(float scale = 1.0F / 15) {
    std::vector<float> values(kWide * kDeep);
    for (int i = 0; i < kWide * kDeep; ++i) values[i] = static_cast<float>(shade(i % kWide, i / kWide)) * scale;
    return values;
}

class Images : public WithFiles {
  protected:
    [[nodiscard]] Field field(const std::string& call) const {
        return checked(checked(open(recipe_for(call))).field("f"));
    }
    [[nodiscard]] std::vector<float> pixels(const std::string& file, const std::string& more = "") const {
        return samples(field(fmt::format("image('{}', origin = [0, 0]{})", file, more)), kPixels);
    }

    /// Bands past the colours are alpha, which is 0 in the first column.
    void put_png(const std::string& name, int type, int bits, bool interlaced) const {
        FILE* file = std::fopen(path(name).c_str(), "wb");
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
        png_infop info = png_create_info_struct(png);
        png_init_io(png, file);
        png_set_IHDR(png, info, kWide, kDeep, bits, type, interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
        png_set_gAMA(png, info, 0.7);
        std::vector<png_color> palette;
        for (int i = 15; i >= 0; --i) palette.push_back({png_byte(17 * i), png_byte(17 * i), png_byte(17 * i)});
        if (type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), 16);
        png_write_info(png, info);
        png_set_packing(png);
        std::vector<std::vector<png_byte>> rows(kDeep);
        std::vector<png_bytep> starts;
        const int bands = png_get_channels(png, info);
        for (int z = 0; z < kDeep; ++z) {
            for (int i = 0; i < kWide * bands; ++i) {
                const int level = bands % 2 == 0 && i % bands == bands - 1 ? (i < bands ? 0 : 15) : shade(i / bands, z);
                rows[z].insert(rows[z].end(), bits == 16 ? 2 : 1,
                               type == PNG_COLOR_TYPE_PALETTE ? 15 - level
                               : bits == 4                    ? level
                                                              : 17 * level);
            }
            starts.push_back(rows[z].data());
        }
        png_write_image(png, starts.data());
        png_write_end(png, nullptr);
        png_destroy_write_struct(&png, &info);
        std::fclose(file);
    }

    struct TiffKind {
        const char* mode = "w";
        int compression = COMPRESSION_NONE;
        int predictor = PREDICTOR_NONE;
        bool tiled = false;
    };

    template <class Sample>
    void put_tiff(const std::string& name, const std::vector<float>& values, const TiffKind& kind,
                  const std::function<void(TIFF*)>& more = {}) const {
        TIFF* tiff = TIFFOpen(path(name).c_str(), kind.mode);
        const int format = std::is_floating_point_v<Sample> ? SAMPLEFORMAT_IEEEFP
                           : std::is_signed_v<Sample>       ? SAMPLEFORMAT_INT
                                                            : SAMPLEFORMAT_UINT;
        for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, kWide},
                                         {TIFFTAG_IMAGELENGTH, kDeep},
                                         {TIFFTAG_BITSPERSAMPLE, int{8 * sizeof(Sample)}},
                                         {TIFFTAG_SAMPLEFORMAT, format},
                                         {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                         {TIFFTAG_COMPRESSION, kind.compression}})
            TIFFSetField(tiff, tag, value);
        if (kind.predictor != PREDICTOR_NONE) TIFFSetField(tiff, TIFFTAG_PREDICTOR, kind.predictor);
        TIFFSetField(tiff, kind.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
        if (kind.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
        if (more) more(tiff);
        const int across = kind.tiled ? 16 : kWide;
        for (int top = 0, index = 0; top < kDeep; top += 16) {
            for (int left = 0; left < kWide; left += across) {
                std::vector<Sample> piece(across * (kind.tiled ? 16 : std::min(16, kDeep - top)));
                for (int i = 0; i < std::ssize(piece); ++i)
                    piece[i] = static_cast<Sample>(
                        values[std::min(top + i / across, kDeep - 1) * kWide + std::min(left + i % across, kWide - 1)]);
                (kind.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, piece.data(),
                                                                            std::ssize(piece) * sizeof(Sample));
            }
        }
        TIFFClose(tiff);
    }

    /// What a GeoTIFF says of its coordinate system and its band.
    struct System {
        std::vector<std::array<std::uint16_t, 2>> keys = {};
        std::string name = {};
        std::string unit = {};
    };

    /// GeoTIFF's model is 1 for a projection and 2 for degrees.
    static std::function<void(TIFF*)> placed(std::uint16_t model, double scale, double east, double north) {
        return placed(System{{{1024, model}, {3076, 9001}}}, scale, east, north);
    }

    static std::function<void(TIFF*)> placed(const System& system, double scale, double east, double north) {
        return [=](TIFF* tiff) {
            static std::string name = "geo";
            const std::array<TIFFFieldInfo, 6> tags{{{33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name.data()},
                                                     {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name.data()},
                                                     {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, name.data()},
                                                     {34737, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()},
                                                     {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()},
                                                     {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()}}};
            TIFFMergeFieldInfo(tiff, tags.data(), tags.size());
            TIFFSetField(tiff, 33550, 3, std::array{scale, scale, 0.0}.data());
            TIFFSetField(tiff, 33922, 6, std::array{0.0, 0.0, 0.0, east, north, 0.0}.data());
            std::vector<std::uint16_t> keys{1, 1, 0, static_cast<std::uint16_t>(system.keys.size())};
            for (const auto& [key, value] : system.keys) keys.insert(keys.end(), {key, 0, 1, value});
            TIFFSetField(tiff, 34735, static_cast<int>(keys.size()), keys.data());
            const std::string unit =
                R"(<GDALMetadata><Item sample="0" role="unittype">)" + system.unit + "</Item></GDALMetadata>";
            if (!system.name.empty()) TIFFSetField(tiff, 34737, system.name.c_str());
            if (!system.unit.empty()) TIFFSetField(tiff, 42112, unit.c_str());
            TIFFSetField(tiff, 42113, "-9999");
        };
    }

    /// Expects the shades, at these steps and times `scale`.
    void expect_shades(const std::string& arguments, std::array<double, 2> step, double scale) const {
        EXPECT_THAT(
            samples(field("image(" + arguments + ", origin = [0, 0])"), {{0, kWide, step[0]}, {0, kDeep, step[1]}}),
            Pointwise(FloatNear(static_cast<float>(scale / 200)), shades(static_cast<float>(scale))))
            << arguments;
    }
};

TEST_F(Images, EveryKindOfPngGivesTheSameValues) {
    for (const auto& [type, bits] : {std::pair{PNG_COLOR_TYPE_GRAY, 4},
                                     {PNG_COLOR_TYPE_GRAY, 8},
                                     {PNG_COLOR_TYPE_GRAY, 16},
                                     {PNG_COLOR_TYPE_PALETTE, 4},
                                     {PNG_COLOR_TYPE_PALETTE, 8},
                                     {PNG_COLOR_TYPE_GA, 8},
                                     {PNG_COLOR_TYPE_GA, 16},
                                     {PNG_COLOR_TYPE_RGB, 8},
                                     {PNG_COLOR_TYPE_RGBA, 16}}) {
        for (const bool interlaced : {false, true}) {
            SCOPED_TRACE(fmt::format("type {}, {} bits, interlaced {}", type, bits, interlaced));
            put_png("Mask.PNG", type, bits, interlaced);
            std::vector<float> expected = shades();
            EXPECT_THAT(pixels("Mask.PNG", ", channel = 'green'"), Pointwise(FloatNear(1e-7), expected));
            const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0;
            for (int z = 0; z < kDeep && has_alpha; ++z) expected[z * kWide] = 0;
            EXPECT_THAT(pixels("Mask.PNG"), Pointwise(FloatNear(1e-7), expected));
            EXPECT_EQ(pixels("Mask.PNG", ", channel = 'alpha'")[kWide], has_alpha ? 0 : 1);
        }
    }
}

TEST_F(Images, EveryKindOfTiffGivesTheSameValues) {
    for (const TiffKind& kind : {TiffKind{},
                                 {"wb", COMPRESSION_LZW},
                                 {"w8", COMPRESSION_ADOBE_DEFLATE, PREDICTOR_NONE, true},
                                 {"w", COMPRESSION_ADOBE_DEFLATE, PREDICTOR_HORIZONTAL, true}}) {
        put_tiff<float>("a.tif", shades(-10), kind);
        EXPECT_EQ(pixels("a.tif"), shades(-10));
        put_tiff<std::int16_t>("a.tif", shades(-10), kind);
        EXPECT_EQ(pixels("a.tif"), shades(-10));
        put_tiff<std::uint16_t>("a.tif", shades(4369), kind);
        EXPECT_THAT(pixels("a.tif"), Pointwise(FloatNear(1e-7), shades()));
    }
    put_tiff<double>("a.tif", shades(-10), {"w", COMPRESSION_LZW, PREDICTOR_FLOATINGPOINT});
    EXPECT_THAT(pixels("a.tif", ", range = [15, 0]"), Pointwise(FloatNear(1e-5), shades(1)));
}

TEST_F(Images, AnElevationModelKeepsItsScaleAndIsCentred) {
    put_tiff<std::uint16_t>("utm.tif", shades(100), {}, placed(1, 30, 500'000, 4'000'000));
    EXPECT_EQ(samples(field("image('utm.tif')"), {{-18 * 30, kWide, 30}, {-10 * 30, kDeep, 30}}), shades(100));
    EXPECT_EQ(samples(field("image('utm.tif', origin = 'file')"), {{500'015, kWide, 30}, {-3'999'985, kDeep, 30}}),
              shades(100));

    // At 60 degrees north, a degree is 55,800 m eastwards and 111,412 m northwards.
    put_tiff<float>("degrees.tif", shades(100), {}, placed(2, 0.001, 7, 60.0105));
    EXPECT_THAT(samples(field("image('degrees.tif', origin = [0, 0])"), {{0, kWide, 55.800}, {0, kDeep, 111.412}}),
                Pointwise(FloatNear(0.5), shades(100)));
    EXPECT_THAT(refusal(recipe_for("image('degrees.tif', origin = 'file')")), HasSubstr("does not say where it lies"));
}

TEST_F(Images, FeetBecomeMetresHoweverTheFileSaysSo) {
    constexpr double kFoot = 0.3048;
    constexpr double kUsFoot = 1200.0 / 3937;
    for (const auto& [system, across, up] : std::vector<std::tuple<System, double, double>>{
             {{{{1024, 1}, {3072, 2263}, {4096, 6360}}, "Long Island (ftUS) + NAVD88 height (ftUS)|"},
              kUsFoot,
              kUsFoot},
             {{{{1024, 1}, {3072, 2263}, {4096, 5703}}, "Long Island (ftUS) + NAVD88 height|"}, kUsFoot, 1},
             {{{{1024, 1}, {3072, 2222}, {4096, 8228}}, "Arizona East (ft) + NAVD88 height (ft)|"}, kFoot, kFoot},
             {{{{1024, 1}, {3072, 26918}, {4096, 6360}}, "UTM zone 18N + NAVD88 height (ftUS)|"}, 1, kUsFoot},
             {{{{1024, 1}, {3076, 9003}}, "", "ft"}, kUsFoot, kFoot},
             {{{{1024, 1}, {3076, 9001}}, "", "US survey foot"}, 1, kUsFoot},
             {{{{1024, 1}, {3076, 9002}, {4099, 9001}}}, kFoot, 1}}) {
        SCOPED_TRACE(system.name + system.unit);
        put_tiff<float>("a.tif", shades(100), {}, placed(system, 10, 1e6, 2e5));
        expect_shades("'a.tif'", {10 * across, 10 * across}, 100 * up);
        expect_shades("'a.tif', unit = 'metres'", {10 * across, 10 * across}, 100);
    }
}

TEST_F(Images, AUnitInDoubtIsAskedFor) {
    const auto expect_asked = [&](const char* cause, const char* argument) {
        EXPECT_THAT(refusal(recipe_for("image('a.tif')")), ::testing::AllOf(HasSubstr(cause), HasSubstr(argument)));
    };
    put_tiff<float>("a.tif", shades(100), {}, placed(System{{{1024, 1}, {3076, 9002}}}, 10, 1e6, 2e5));
    expect_asked("is a map in feet, and does not say whether its heights are", "unit = ");
    expect_shades("'a.tif', unit = 'feet'", {3.048, 3.048}, 30.48);
    expect_shades("'a.tif', range = [0, 15]", {3.048, 3.048}, 1);

    const System old_feet{{{1024, 1}, {3072, 26729}, {4096, 5703}}, "NAD27 / Alabama East + NAVD88 height|"};
    put_tiff<float>("a.tif", shades(100), {}, placed(old_feet, 10, 1e6, 2e5));
    expect_asked("does not say that this is in metres or feet", "step = ");
    expect_shades("'a.tif', step = 3", {3, 3}, 100);

    put_tiff<float>("a.tif", shades(100), {}, placed(System{}, 0.0001, 7, 46));
    expect_asked("whether that is in degrees", "step = ");

    put_tiff<std::uint16_t>("a.tif", shades(100), {});
    put("a.tfw", "10\n0\n0\n-10\n500000\n4000000\n");
    expect_asked("is placed by 'a.tfw'", "step = ");
    expect_shades("'a.tif', step = 10", {10, 10}, 100);
}

TEST_F(Images, WebMercatorAndSrtmTilesAreMeasuredOnTheGround) {
    // That northing is 60 degrees north, where a degree is 111,319 units eastwards and twice that northwards.
    put_tiff<float>("a.tif", shades(100), {},
                    placed(System{{{1024, 1}, {3072, 3857}, {3076, 9001}}}, 10, 0, 8'399'843));
    expect_shades("'a.tif'", {10 * 55'800 / 111'319.5, 5 * 111'412 / 111'319.5}, 100);

    put("S61W070.hgt", std::string("\0\0\0\x64\x01\0\0\0", 8));
    const Field tile = field("image('S61W070.hgt', origin = [0, 0], filter = 'linear')");
    EXPECT_NEAR(checked(tile.at(54'954 / 2.0, 0)), 50, 0.05);
    EXPECT_NEAR(checked(tile.at(0, 111'420 / 2.0)), 128, 0.05);
}

TEST_F(Images, AMaskOrATransparentGreyMarksCellsWithNoData) {
    std::vector<float> heights(std::size_t{kWide} * kDeep, 500);
    heights[kWide + 9] = -7777;
    put_tiff<float>("a.tif", heights, {});
    TIFF* tiff = TIFFOpen(path("a.tif").c_str(), "a");
    for (const auto& [tag, value] : {std::pair{TIFFTAG_SUBFILETYPE, FILETYPE_MASK},
                                     {TIFFTAG_IMAGEWIDTH, kWide},
                                     {TIFFTAG_IMAGELENGTH, kDeep},
                                     {TIFFTAG_BITSPERSAMPLE, 1},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK}})
        TIFFSetField(tiff, tag, value);
    std::vector<std::uint8_t> mask(std::size_t{5} * kDeep, 0xff);
    mask[5 + 1] = 0xbf;
    TIFFWriteEncodedStrip(tiff, 0, mask.data(), std::ssize(mask));
    TIFFClose(tiff);
    EXPECT_THAT(pixels("a.tif"), ::testing::Each(FloatNear(500, 0.01)));
    EXPECT_EQ(pixels("a.tif", ", channel = 'alpha'")[kWide + 9], 0);

    // A tRNS chunk that makes 0 transparent, with its CRC.
    put_png("a.png", PNG_COLOR_TYPE_GRAY, 16, false);
    put("a.png", get("a.png").insert(33, std::string("\0\0\0\2tRNS\0\0\x76\x93\xcd\x38", 14)));
    EXPECT_GE(std::ranges::min(pixels("a.png")), 0.99F / 15);
    EXPECT_NEAR(pixels("a.png")[1], 7.0 / 15, 1e-6);
    EXPECT_EQ(pixels("a.png", ", channel = 'alpha'")[0], 0);
}

TEST_F(Images, CellsWithNoDataAreFilledFromThoseAround) {
    std::vector<float> ramp(kWide * kDeep);
    for (int i = 0; i < kWide * kDeep; ++i) ramp[i] = static_cast<float>(500 + i % kWide);
    std::vector<float> holed = ramp;
    std::vector<float> has_data(ramp.size(), 1);
    for (int i = 0; i < 64; ++i) {
        holed[(5 + i / 8) * kWide + 9 + i % 8] = std::array{-9999.0F, NAN, -3.4e38F}[i % 3];
        has_data[(5 + i / 8) * kWide + 9 + i % 8] = 0;
    }
    put_tiff<float>("holes.tif", holed, {}, placed(1, 1, 0, 0));
    EXPECT_THAT(pixels("holes.tif"), Pointwise(FloatNear(0.5), ramp));
    EXPECT_EQ(pixels("holes.tif", ", channel = 'alpha'"), has_data);
    put_tiff<float>("holes.tif", std::vector(ramp.size(), -9999.0F), {}, placed(1, 1, 0, 0));
    EXPECT_THAT(refusal(recipe_for("image('holes.tif')")), HasSubstr("has no cell with data"));
}

TEST_F(Images, RawFilesAreSquareUnlessToldOtherwise) {
    // This one starts as a JPEG would.
    put("a.raw", bytes_of<std::uint16_t>({0xd8ff, 0xff, 0, 0xffff}));
    EXPECT_THAT(samples(field("image('a.raw', range = [0, 65535])"), square(-1, 2)),
                Pointwise(FloatNear(0.01), {0xd8ff, 0xff, 0, 0xffff}));
    put("a.hgt", std::string("\x01\x02\xff\xfe\x00\x07", 6));
    EXPECT_THAT(samples(field("image('a.hgt', samples = [3, 1], step = 1)"), {{-1, 3}, {}}), ElementsAre(258, -2, 7));
    EXPECT_THAT(refusal(recipe_for("image('a.hgt', type = 'u16')")),
                HasSubstr("has 6 bytes, which is not a square of 16-bit samples"));
    EXPECT_THAT(refusal(recipe_for("image('a.hgt', samples = [3, 1])")), HasSubstr("is not named like N45E006.hgt"));
    put("a.bin", get("a.hgt"));
    EXPECT_THAT(samples(field("image('a.bin', type = 'i16_big', samples = [3, 1])"), {{-1, 3}, {}}),
                ElementsAre(258, -2, 7));
    EXPECT_THAT(refusal(recipe_for("image('a.bin')")), HasSubstr("is not a PNG, a JPEG or a TIFF"));
}

TEST_F(Images, EdgesAndFilters) {
    put("row.f32", bytes_of<float>({10, 20, 40}));
    const auto row = [&](const std::string& more, double origin, double step = 1) {
        return samples(field("image('row.f32', samples = [3, 1], origin = [0, 0], " + more + ")"),
                       {{origin, 8, step}, {}});
    };
    EXPECT_THAT(row("edge = 'clamp'", -3), ElementsAre(10, 10, 10, 10, 20, 40, 40, 40));
    EXPECT_THAT(row("edge = 'repeat'", -999'999'999'999), ElementsAre(10, 20, 40, 10, 20, 40, 10, 20));
    EXPECT_THAT(row("edge = 'mirror'", -3), ElementsAre(40, 20, 10, 10, 20, 40, 40, 20));
    EXPECT_THAT(row("edge = x", -3), ElementsAre(-3, -2, -1, 10, 20, 40, 3, 4));
    EXPECT_THAT(row("filter = 'linear'", -0.5, 0.5), ElementsAre(10, 10, 15, 20, 30, 40, 40, 40));
    EXPECT_THAT(row("filter = 'nearest', size = 6", 0), ElementsAre(10, 20, 20, 40, 40, 40, 40, 40));
    EXPECT_THAT(row("filter = 'cubic'", -0.5, 0.5), ElementsAre(10, 10, 13.75, 20, 30.625, 40, 40, 40));
}

TEST_F(Images, AnExportComesBackWithinOneStep) {
    const World world = world_of("[fields]\nheight = '1200 + 300 * perlin(period = 90, octaves = 6) + z / 9'");
    for (const std::string name : {"h.png", "h.f32", "h.r16", "h.tif"}) {
        SCOPED_TRACE(name);
        const ExportReport report =
            checked(export_file(world, path(name), {.region = {{{-70.5, 1e9}}, {{130, 75}}, 0.7}}));
        const std::vector<float> heights = samples(checked(world.field("height")), report.grid);
        const double step = (std::ranges::max(heights) - std::ranges::min(heights)) / 65535.0;
        EXPECT_THAT(samples(field("image('" + name + "')"), report.grid), Pointwise(FloatNear(step), heights));
    }
}

TEST_F(Images, AStaleOrDamagedSidecarIsRefusedAndAnotherProgramsIsIgnored) {
    checked(export_file(world_of("[fields]\nheight = 'x'"), path("h.png"), {.region = {.size = {{8, 8}}}}));
    put_png("h.png", PNG_COLOR_TYPE_GRAY, 8, false);
    EXPECT_THAT(refusal(recipe_for("image('h.png')")), HasSubstr("h.png.json' describes one of 8 by 8"));
    put("h.png.json", get("h.png.json").substr(0, 40));
    EXPECT_THAT(refusal(recipe_for("image('h.png')")), HasSubstr("h.png.json' is damaged"));
    put("h.png.json", R"({"range": [5, 9]})");
    EXPECT_THAT(pixels("h.png"), Pointwise(FloatNear(1e-7), shades()));
}

TEST_F(Images, ASidecarsRangeCountsHoweverItsFormatIsSpelled) {
    checked(export_file(world_of("[fields]\nheight = '50 + x'"), path("h.png"), {.region = {.size = {{8, 8}}}}));
    const std::string sidecar = get("h.png.json");
    for (const char* format : {"PNG", "png ", "picture"}) {
        put("h.png.json", std::string(sidecar).replace(sidecar.find(R"("png")") + 1, 3, format));
        EXPECT_NEAR(checked(field("image('h.png')").at(2, 0)), 52, 0.001) << format;
    }
}

TEST_F(Images, PathsStartFromTheRecipeThatGivesThemAndFilesAreReadOnce) {
    put("base/a.f32", bytes_of<float>({3}));
    put("base/b.f32", bytes_of<float>({4}));
    put("c.f32", bytes_of<float>({50}));
    put("base/land.toml",
        "[params]\nmap = { value = 'a.f32', choices = ['a.f32', 'b.f32'] }\n[fields]\nheight = 'image(map)'");
    const Recipe recipe =
        checked(open("extends = 'base/land.toml'\n" + recipe_for("height + image('c.f32')"))).recipe();
    EXPECT_EQ(recipe.inputs().size(), 5U);
    std::filesystem::remove(path("base/b.f32"));
    const World other = checked(World::create(recipe, {.settings = {{"map", "b.f32"}}}));
    EXPECT_EQ(checked(checked(other.field("f")).at(0, 0)), 54);
    EXPECT_FALSE(export_file(other, path("c.f32"))) << "an input was replaced";
}

TEST_F(Images, MistakesAreNamedAtTheirPlace) {
    put_png("a.png", PNG_COLOR_TYPE_GRAY, 8, false);
    for (const auto& [call, message] : {std::pair{"image('b.png')", "world.toml:2:12: error: cannot read"},
                                        {"image('C:\\temp.png')", "control character"},
                                        {"image('a.png', size = 5, step = 2)", "not both"},
                                        {"image('a.png', step = 0)", "'step' must be from 1e-9"},
                                        {"image('a.png', range = 5)", "'range' must be two numbers"},
                                        {"image('a.png', edge = 'repaet')", "did you mean 'repeat'?"},
                                        {"image('a.png', type = 'u8')", "gives its own size and type"}})
        EXPECT_THAT(refusal(recipe_for(call)), HasSubstr(message));
    EXPECT_THAT(Recipe::parse({"a.toml", recipe_for("image('a.png')")}).error().message,
                HasSubstr("came with no files"));
}

TEST_F(Images, DamageGivesAnErrorThatNamesTheFileAndNeverACrash) {
    put_png("a.png", PNG_COLOR_TYPE_RGBA, 8, true);
    put_tiff<float>("a.tif", shades(), {"w", COMPRESSION_ADOBE_DEFLATE, PREDICTOR_NONE, true}, placed(1, 30, 0, 0));
    Random random(1);
    for (const std::string name : {"a.png", "a.tif"}) {
        const std::string whole = get(name);
        const std::vector<float> right = pixels(name, ", step = 1");
        for (std::size_t size = 0; size < whole.size(); size += 7) {
            put(name, whole.substr(0, size));
            EXPECT_THAT(refusal(recipe_for("image('" + name + "')")), HasSubstr(name + "' is")) << size;
        }
        for (std::uint64_t trial = 0; trial < trials(150); ++trial) {
            std::string changed = whole;
            changed[random.whole(0, std::ssize(whole) - 1)] ^= static_cast<char>(random.whole(1, 255));
            put(name, changed);
            const std::string error = refusal(recipe_for("image('" + name + "')"));
            if (error != "no error") {
                EXPECT_THAT(error, HasSubstr(name + "' ")) << trial;
            } else if (name == "a.png") {
                EXPECT_EQ(pixels(name), right) << trial;
            }
        }
    }
}

TEST_F(Images, AHugeSizeIsRefusedFromTheHeaderAlone) {
    put_tiff<float>("a.tif", shades(), {});
    TIFF* tiff = TIFFOpen(path("a.tif").c_str(), "r+");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 900'000'000);
    TIFFClose(tiff);
    EXPECT_THAT(refusal(recipe_for("image('a.tif')")), HasSubstr("is 900000000 by 21 samples, past the limit"));
}

}  // namespace
}  // namespace drumlin::test
