#include "map/page_painter.hpp"

#include <algorithm>
#include <cmath>

#include "map/legend.hpp"

namespace drumlin::viewer {
namespace {

/// Moves the view by under a pixel, so that texels the size of pixels land squarely on them.
MapView snapped(MapView view, bool texels_at_corners) {
    const auto snap = [&](double middle, int pixels) {
        const double offset = pixels / 2.0 - (texels_at_corners ? 0.5 : 0);
        return (std::round(middle / view.metres_per_pixel - offset) + offset) * view.metres_per_pixel;
    };
    view.x = snap(view.x, view.width);
    view.z = snap(view.z, view.height);
    return view;
}

/// All of this is in doubles, and only what is left on the screen goes to the shader.
void draw_page(const gl::Program& program, const Sheet& sheet, const PieceKey& key, const MapView& view) {
    const Quadtree& quadtree = sheet.source.quadtree;
    const Area area = quadtree.area(key);
    const Box& bounds = quadtree.bounds();
    const auto on_screen = [&](double x, double z) {
        const Pixel pixel = view.pixel_at(std::clamp(x, bounds.x.low, bounds.x.high),  //
                                          std::clamp(z, bounds.z.low, bounds.z.high));
        // On a pixel's edge, so that no driver has to choose which page owns its middle.
        return glm::clamp(glm::ceil(glm::dvec2(pixel.x, pixel.y) - 0.5), glm::dvec2(0),
                          glm::dvec2(view.width, view.height));
    };
    const glm::dvec2 from = on_screen(area.x, area.z);
    const glm::dvec2 to = on_screen(area.x + area.width, area.z + area.depth);
    if (from.x >= to.x || from.y >= to.y) return;

    const Pixel corner = view.pixel_at(area.x, area.z);
    const int page_cells = sheet.layer.kind == Layer::Kind::tiles ? sheet.pages.at(key).side : quadtree.cells();
    const double cell_pixels = area.width / page_cells / view.metres_per_pixel;
    const auto cells = [&](glm::dvec2 pixel) { return (pixel - glm::dvec2(corner.x, corner.y)) / cell_pixels; };
    const glm::dvec2 size(view.width, view.height);
    sheet.pages.at(key).texture.bind(0);
    program.set("screen", glm::vec4(from / size, to / size));
    program.set("cells", glm::vec4(cells(from), cells(to)));
    program.set("page_cells", static_cast<float>(page_cells));
    program.set("cell_pixels", static_cast<float>(cell_pixels));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace

void Sheet::add(const PieceKey& key, const Page& page) {
    const glm::ivec2 size(page.side);
    gl::Texture texture = page.values.empty() ? gl::Texture(size, gl::kRgb8, page.colors.data())
                                              : gl::Texture(size, gl::kFloat, page.values.data());
    pages.insert_or_assign(key, Loaded{std::move(texture), page.range, page.side});
}

Result<PagePainter> PagePainter::create() {
    return gl::Program::load("page.vert", "page.frag").and_then([](gl::Program colors) {
        return gl::Program::load("page.vert", "page.frag", "#define HEAT\n").map([&](gl::Program heat) {
            return PagePainter(std::move(colors), std::move(heat));
        });
    });
}

PagePainter::PagePainter(gl::Program colors, gl::Program heat)
    : colors_(std::move(colors)), heat_(std::move(heat)), ramp_({kHeatRamp.size(), 1}, gl::kRgb8, kHeatRamp.data()) {}

void PagePainter::draw(const Sheet* sheet, const MapView& view, bool outline_pages) const {
    for (const GLenum unwanted : {GL_DEPTH_TEST, GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST}) glDisable(unwanted);
    glViewport(0, 0, view.width, view.height);
    glClearColor(kBackdrop.red / 255.F, kBackdrop.green / 255.F, kBackdrop.blue / 255.F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (sheet == nullptr) return;

    const bool tiles = sheet->layer.kind == Layer::Kind::tiles;
    const gl::Program& program = sheet->layer.kind == Layer::Kind::field ? heat_ : colors_;
    const Range heat = sheet->heat.value_or(Range{0, 1});
    program.use();
    program.set("page", 0);
    program.set("ramp", 1);
    program.set("heat", glm::vec2(heat.low, 1 / (heat.high - heat.low)));
    program.set("tiles", tiles ? 1 : 0);
    program.set("outline", outline_pages ? 0.7F : 0.F);
    ramp_.bind(1);
    no_attributes_.bind();
    const MapView steady = snapped(view, !tiles);
    for (const PieceKey& key : sheet->drawn) draw_page(program, *sheet, key, steady);
}

}  // namespace drumlin::viewer
