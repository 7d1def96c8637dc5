#include <cstring>

#include "export/png_writer.hpp"
#include "export/scene/land_paint.hpp"
#include "export/scene/placements.hpp"
#include "export/scene/run.hpp"
#include "export/scene/scenes.hpp"

namespace drumlin::exporting::scene {
namespace {

/// A world's bounds are covered to their far edges, by default in about a thousand cells.
Grid land_grid(const Job& job) {
    constexpr double kUsualCells = 1024;
    Region region = job.options.region;
    const std::optional<Area> bounds = job.world.bounds();
    if (region.size || !bounds) return job.grid;
    double step = region.step.value_or(1);
    while (!region.step && std::max(bounds->width, bounds->depth) > kUsualCells * step) step *= 2;
    const auto samples = [&](double length) { return static_cast<std::int64_t>(std::max(length / step, 1.0)) + 1; };
    region.step = step;
    region.size = {samples(bounds->width), samples(bounds->depth)};
    region.origin = region.origin.value_or(Region::Origin{bounds->x, bounds->z});
    return or_throw(region_grid(job.world, region));
}

/// A texture that comes as tiles, in rows, and goes into the file as a PNG.
template <class Pixel>
class TiledPng {
  public:
    TiledPng(Glb& glb, const Grid& texels)
        : glb_(glb),
          view_(glb.add_view()),
          width_(texels.x.count),
          writer_(output_, {width_, texels.z.count, sizeof(Pixel) == 3 ? PngPixel::rgb8 : PngPixel::rgba8}) {
        output_.open_memory(bytes_);
        or_throw(writer_.begin());
    }

    void add(const Window& tile, std::span<const Pixel> pixels) {
        band_.resize((tile.height + 1) * width_);
        for (std::int64_t row = 0; row < tile.height; ++row)
            std::copy_n(&pixels[row * tile.width], tile.width, &band_[(row + 1) * width_ + tile.column]);
        if (tile.column + tile.width < width_) return;
        or_throw(writer_.add_rows(tile.height, [&](const Window& rows, PngCanvas& canvas) {
            std::memcpy(canvas.pixels.data(), &band_[(rows.row - tile.row + 1) * width_], canvas.pixels.size());
            return Result<void>();
        }));
        std::copy_n(&band_[tile.height * width_], width_, band_.begin());
        glb_.append(view_, std::exchange(bytes_, {}));
    }

    std::size_t finish(std::string_view name) {
        or_throw(writer_.end());
        glb_.append(view_, bytes_);
        return glb_.add_texture(name, view_, Glb::Sampler::clamped);
    }

  private:
    Glb& glb_;
    Glb::View view_;
    std::int64_t width_;
    std::vector<std::byte> bytes_;
    Output output_;
    PngWriter writer_;
    std::vector<Pixel> band_;  ///< A row of tiles, under the last row of texels before it.
};

Box ground_under(const Grid& grid, const Window& samples) {
    return {.x = {grid.x.position(samples.column), grid.x.position(samples.column + samples.width - 1)},
            .z = {grid.z.position(samples.row), grid.z.position(samples.row + samples.height - 1)}};
}

class LandScene {
  public:
    LandScene(const Job& job, Glb& glb)
        : job_(job),
          glb_(glb),
          plan_(plan_land(job, land_grid(job))),
          ground_(ground_under(plan_.grid, {0, 0, plan_.grid.x.count, plan_.grid.z.count})),
          report_{.centre = {(ground_.x.low + ground_.x.high) / 2, 0, (ground_.z.low + ground_.z.high) / 2}},
          texels_(Texels::for_ground(plan_.grid)),
          placements_(job, ground_, report_.centre, expected_instances()) {
        if (plan_.sea) depths_.emplace(glb_, sea_texels_.grid);
    }

    Scene add() {
        constexpr std::size_t kBytesATile = std::size_t{12} << 20U;
        run_tiles<Made>(
            job_, plan_.across * plan_.down, kBytesATile, {kPlanningShare, 1},
            [&](std::int64_t tile) { return make(tile); }, [&](const Made& made) { take(made); });
        const std::size_t colors = colors_.finish("terrain colour");
        const std::size_t normals = normals_.finish("terrain normals");
        const Material soil{.name = "terrain", .roughness = 1, .texture = colors, .normal_map = normals};
        glb_.add_object("terrain", std::array{terrain_.primitive(glb_.add_material(soil))});
        add_water();
        report_.triangles = terrain_.triangles() + water_.triangles();
        placements_.finish(glb_, report_);
        return {plan_.grid, report_};
    }

  private:
    struct Made {
        Window samples;
        LandTile tile;
        TilePictures pictures = {};
        std::vector<Bitmap::Texel> sea = {};
        std::vector<Placement> placements = {};
    };

    /// A rule may have a few instances where no sample fell.
    [[nodiscard]] std::vector<double> expected_instances() const {
        std::vector<double> counts = plan_.instances;
        for (double& count : counts) count = std::max(count, 0.5);
        return counts;
    }

    void set_uvs(Patch& patch, const Texels& texels) const {
        const Vec3 corner = plan_.position(0, 0, 0);
        const auto along = [](float offset, const Axis& axis) {
            return float(offset / (double(axis.count) * axis.step));
        };
        for (Vertex& vertex : patch.vertices) {
            const Vec3 offset = vertex.position - corner;
            vertex.uv = {along(offset.x, texels.grid.x), along(offset.z, texels.grid.z)};
        }
    }

    /// Things stand on the triangles, which only come near the true ground. Those in caves are left out.
    [[nodiscard]] std::vector<Placement> place(const Relief& relief, const Triangulation& mesh) const {
        const Box part = ground_under(plan_.grid, relief.window);
        const double step = plan_.grid.x.step;
        int triangle = 0;
        return placements_.gather(part, [&](const Instance& instance) -> std::optional<float> {
            const Spot spot{(instance.x - part.x.low) / step, (instance.z - part.z.low) / step};
            triangle = mesh.locate(spot.x, spot.z, triangle);
            const auto [a, b, c] = mesh.corners_of(triangle);
            const Samples& samples = relief.samples;
            const double y = (winding(b, c, spot) * samples.height_at(a) + winding(c, a, spot) * samples.height_at(b) +
                              winding(a, b, spot) * samples.height_at(c)) /
                             winding(a, b, c);
            const float nearby = samples.height_at({static_cast<int>(spot.x), static_cast<int>(spot.z)});
            const bool is_buried = instance.y < nearby - 2 - step;
            if (is_buried && job_.world.scatter_rules()[instance.rule].all_surfaces) return {};
            return static_cast<float>(y);
        });
    }

    [[nodiscard]] Made make(std::int64_t index) const {
        const Relief relief(job_, plan_, index);
        Made made{relief.window, mesh_tile(plan_, relief, plan_.allowances[index])};
        set_uvs(made.tile.ground, texels_);
        set_uvs(made.tile.water, sea_texels_);
        if (plan_.sea) made.sea = paint_sea(sea_texels_, relief, *plan_.sea);
        made.pictures = paint_tile(job_, texels_, relief, made.tile, placements_.shares());
        made.placements = place(relief, made.tile.triangulation);
        return made;
    }

    void take(const Made& made) {
        if (made.samples.column == 0) {
            terrain_.start_row();
            water_.start_row();
        }
        terrain_.add(made.tile.ground);
        water_.add(made.tile.water);
        colors_.add(made.pictures.window, made.pictures.colors);
        normals_.add(made.pictures.window, made.pictures.normals);
        if (depths_) depths_->add(sea_texels_.of_tile(made.samples), made.sea);
        placements_.add(made.placements);
        report_.max_error = std::max(report_.max_error, made.tile.error);
    }

    void add_water() {
        if (plan_.sea) {
            Patch sheet{{}, {0, 2, 1, 1, 2, 3}, {}};
            for (const std::int64_t row : {std::int64_t{0}, plan_.grid.z.count - 1}) {
                for (const std::int64_t column : {std::int64_t{0}, plan_.grid.x.count - 1})
                    sheet.vertices.push_back({plan_.position(column, *plan_.sea, row), mesh::kUp});
            }
            set_uvs(sheet, sea_texels_);
            water_.add(sheet);
        }
        if (water_.triangles() == 0) return;
        Material clear{.name = "water", .roughness = 0.15F, .alpha = Material::Alpha::blend, .two_sided = true};
        clear.texture = depths_ ? depths_->finish("water")
                                : glb_.add_texture("water", {1, 1, {kClearWater}}, Glb::Sampler::clamped);
        glb_.add_object("water", std::array{water_.primitive(glb_.add_material(clear))});
    }

    const Job& job_;
    Glb& glb_;
    LandPlan plan_;
    Box ground_;
    SceneReport report_;
    Texels texels_;
    Texels sea_texels_ = Texels::for_sea(plan_.grid);
    Placements placements_;
    Geometry terrain_{glb_, {.uv = true, .tangent = true}};
    Geometry water_{glb_, {.uv = true}};
    TiledPng<Color> colors_{glb_, texels_.grid};
    TiledPng<Color> normals_{glb_, texels_.grid};
    std::optional<TiledPng<Bitmap::Texel>> depths_;
};

}  // namespace

Scene add_land(const Job& job, Glb& glb) { return LandScene(job, glb).add(); }

}  // namespace drumlin::exporting::scene
