#include <numbers>

#include "models/flock.hpp"
#include "render/pictures.hpp"

namespace drumlin::test {
namespace {

using namespace viewer;
using models::Versions;

/// A ball 2 m across. Faceted, it has no shared vertex.
Model ball_of(int bands, bool faceted) {
    Model model;
    const auto vertex_at = [&](int row, int column) {
        const float down = std::numbers::pi_v<float> * float(row) / float(bands);
        const float round = 2 * std::numbers::pi_v<float> * float(column % bands) / float(bands);
        const std::array normal{std::sin(down) * std::cos(round), std::cos(down), std::sin(down) * std::sin(round)};
        return Model::Vertex{{normal[0], 1 + normal[1], normal[2]}, normal, {0.5F, float(row) / float(bands)}};
    };
    for (int i = 0; i < (bands + 1) * bands; ++i) model.vertices.push_back(vertex_at(i / bands, i % bands));
    for (int i = 0; i < bands * bands; ++i) {
        const int next = i - i % bands + (i + 1) % bands;
        for (const int corner : {i, next, i + bands, next, next + bands, i + bands}) {
            model.indices.push_back(faceted ? model.vertices.size() : corner);
            if (faceted) model.vertices.push_back(model.vertices[corner]);
        }
    }
    model.parts = {{0, std::uint32_t(model.indices.size()), std::make_shared<Bitmap>(Bitmap{1, 1, {{{200, 0, 0}}}})}};
    model.bounds = {{-1, 1}, {-1, 1}, {0, 2}};
    return model;
}

TEST(ModelVersions, AnyModelComesDownToAFewTrianglesOfItsOwnColour) {
    for (const bool faceted : {false, true}) {
        const Versions versions(ball_of(80, faceted));
        EXPECT_EQ(versions.list.front().model.indices.size(), 6U * 80 * 80);
        EXPECT_TRUE(std::ranges::is_sorted(versions.list, {}, &Versions::Version::error));
        const Model& last = versions.list.back().model;
        EXPECT_LE(last.indices.size(), 3U * 60) << faceted;
        EXPECT_TRUE(last.parts.at(0).texture || last.vertices.at(0).color == (Color{200, 0, 0}));
        EXPECT_LT(versions.list.at(1).error, 0.1);
    }
}

TEST(ModelVersions, ADenseForestOfAHeavyModelKeepsToTheBudget) {
    const Versions versions(ball_of(150, false));
    glm::mat4 everything(1e-6F);
    everything[3][3] = 1;
    models::Flock flock;
    flock.begin(everything, {});
    for (int x = -100; x < 100; ++x) {
        for (int z = -100; z < 100; ++z) flock.add(versions, {{3 * x + 1.5, -2, 3 * z + 1.5}, 1, 0});
    }
    flock.sort(1e-3F, 500'000);
    EXPECT_EQ(flock.placed().size(), 40'000U);
    std::size_t extra = 0;
    for (const models::Batch& batch : flock.batches())
        extra += batch.count * (batch.version->model.indices.size() - versions.list.back().model.indices.size()) / 3;
    EXPECT_LE(extra, 500'000U);
    EXPECT_GT(flock.batches().front().version->model.indices.size(), 3U * 1000);
    // All that have a finer version are nearer than all that have a coarser one.
    float reached = 0;
    for (const models::Batch& batch : flock.batches()) {
        const auto distance = [&](const models::Placed& one) {
            return glm::length(one.place + glm::vec3(0, versions.middle, 0));
        };
        const auto [nearest, farthest] =
            std::ranges::minmax(std::span(flock.placed()).subspan(batch.first, batch.count), {}, distance);
        EXPECT_GT(distance(nearest), reached);
        reached = distance(farthest);
    }
}

Image picture_of(const std::string& more, const Place& place, View::Form form = View::Form::mesh) {
    RenderOptions options{.form = form, .place = place, .width = 128, .height = 96};
    options.settings.distance = 300;
    options.settings.quality = Quality::low;
    if (form == View::Form::voxel) options.settings.radius = 64;
    return checked(draw_picture(world_of(painted("0", "#00a000") + more), options));
}

std::string chicken_at(double x, std::string_view more = "") {
    return fmt::format("[[props]]\nname = 'hen'\nmodel = 'chicken'\nat = [{:.1f}, 0]\nheight = 10\n{}\n", x, more);
}

/// The share of the pixels that are plainly not the same.
double changed(const Image& a, const Image& b, Range band = {0, 1}) {
    const auto first = std::size_t(band.low * a.height) * a.width;
    const auto end = std::size_t(band.high * a.height) * a.width;
    int count = 0;
    for (std::size_t i = first; i < end; ++i) {
        const Color one = a.pixels[i];
        const Color other = b.pixels[i];
        count +=
            std::abs(one.red - other.red) + std::abs(one.green - other.green) + std::abs(one.blue - other.blue) > 40;
    }
    return count / double(end - first);
}

TEST(ModelPictures, APropShowsInBothViewsAndIsTheSameFarFromTheOrigin) {
    for (const View::Form form : {View::Form::mesh, View::Form::voxel}) {
        // A shadow map's texels fall differently at each place, so shading is compared from the sunny side.
        const auto lit_at = [&](double x) { return picture_of(chicken_at(x), {x - 15, 0.25, 2, Look{90, 10}}, form); };
        const Image near = lit_at(0);
        EXPECT_GT(changed(near, picture_of("", {-15, 0.25, 2, Look{90, 10}}, form), {0, 0.5}), 0.04);
        EXPECT_LT(changed(near, lit_at(0x1p39), {0, 0.5}), 0.002);

        // Against the sky.
        const auto outline_at = [&](double x) {
            const Place place{x + 0.25, 15, 2, Look{0, 10}};
            const Image with = picture_of(chicken_at(x), place, form);
            const Image without = picture_of("", place, form);
            EXPECT_GT(changed(with, without), 0.04);
            std::vector<std::size_t> covered;
            for (std::size_t i = 0; i < with.pixels.size() / 2; ++i) {
                if (with.pixels[i] != without.pixels[i]) covered.push_back(i);
            }
            EXPECT_GT(covered.size(), 100U);
            return covered;
        };
        EXPECT_EQ(outline_at(0), outline_at(0x1p39));
    }
}

TEST(ModelPictures, APropThatFacesThePlayerTurnsAsOneThatIsTurnedThere) {
    const Place west{-20, 0, 2, Look{90, 10}};
    const Image facing = picture_of(chicken_at(0, "face_player = true"), west);
    EXPECT_LT(changed(facing, picture_of(chicken_at(0, "turn = 90"), west)), 0.002);
    EXPECT_GT(changed(facing, picture_of(chicken_at(0, "turn = 270"), west)), 0.01);
}

TEST(ModelPictures, APropOutOfViewCastsItsShadowIntoIt) {
    const Place beside{12, -6, 4, Look{0, -89}};
    EXPECT_GT(changed(picture_of(chicken_at(0), beside), picture_of("", beside)), 0.3);
}

TEST(ModelPictures, ScatterShowsItsModel) {
    const std::string hens = "[[scatter]]\nname = 'hen'\nmodel = 'chicken'\nspacing = 8\nsize = 4\ncolor = '#00a000'\n";
    for (const View::Form form : {View::Form::mesh, View::Form::voxel}) {
        const Image image = picture_of(hens, {0, 0, 14, Look{60, -40}}, form);
        EXPECT_GT(share(image, [](Color color) { return color.red > 150 && color.blue > 130; }), 0.02);
    }
}

}  // namespace
}  // namespace drumlin::test
