#include "picture/art/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace drumlin::art {
namespace {

std::uint8_t channel_of(double value) { return static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0)); }

}  // namespace

Color mixed(Color from, Color to, double share) {
    const auto channel = [&](double a, double b) { return channel_of(a + (b - a) * share); };
    return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue)};
}

Color tone(Color color, double steps) {
    if (steps < 0) {
        return {channel_of(color.red * (1 + 0.15 * steps)), channel_of(color.green * (1 + 0.125 * steps) - steps),
                channel_of(color.blue * (1 + 0.095 * steps) - 5 * steps)};
    }
    const auto lit = [&](double value, double gain, double lift) {
        return channel_of(value * (1 + gain * steps) + lift * steps);
    };
    return {lit(color.red, 0.07, 12), lit(color.green, 0.07, 9), lit(color.blue, 0.06, 4)};
}

double lightness(Color color) { return 0.3 * color.red + 0.59 * color.green + 0.11 * color.blue; }

bool is_green(Color color) { return color.green > color.red + 4 && color.green > color.blue + 8; }

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
    const std::string lower = lower_case(std::string(name));
    return std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

double grain(std::uint64_t seed, int x, int y) {
    return static_cast<double>(
               hash_with(seed, std::uint64_t{static_cast<std::uint32_t>(y)} << 32U | static_cast<std::uint32_t>(x)) >>
               11U) *
           0x1p-53;
}

double cloud(std::uint64_t seed, double x, double y, double size, bool wraps) {
    const double left = std::floor(x / size);
    const double top = std::floor(y / size);
    const int mask = wraps ? static_cast<int>(kSide / size) - 1 : -1;
    const auto knot = [&](int east, int south) {
        return 2 * grain(seed, (static_cast<int>(left) + east) & mask, (static_cast<int>(top) + south) & mask) - 1;
    };
    const auto eased = [](double from, double to, double share) {
        return from + (to - from) * share * share * (3 - 2 * share);
    };
    const double across = x / size - left;
    return eased(eased(knot(0, 0), knot(1, 0), across), eased(knot(0, 1), knot(1, 1), across), y / size - top);
}

Texel over(Texel top, Texel beneath) {
    if (top.alpha == 255 || beneath.alpha == 0) return top;
    if (top.alpha == 0) return beneath;
    const int own = top.alpha * 255;
    const int rest = beneath.alpha * (255 - top.alpha);
    const auto channel = [&](int a, int b) {
        return static_cast<std::uint8_t>((a * own + b * rest + (own + rest) / 2) / (own + rest));
    };
    return {{channel(top.color.red, beneath.color.red), channel(top.color.green, beneath.color.green),
             channel(top.color.blue, beneath.color.blue)},
            static_cast<std::uint8_t>((own + rest + 127) / 255)};
}

Texel Canvas::at(int x, int y) const {
    return x < 0 || y < 0 || x >= width || y >= height ? Texel{{}, 0} : sheet_.texels[(y_ + y) * sheet_.width + x_ + x];
}

void Canvas::dab(int x, int y, Color color, int alpha) {
    if (x < 0 || y < 0 || x >= width || y >= height || alpha <= 0) return;
    Texel& texel = sheet_.texels[(y_ + y) * sheet_.width + x_ + x];
    texel = over({color, static_cast<std::uint8_t>(std::min(alpha, 255))}, texel);
}

void Canvas::stamp(int x, int y, std::string_view rows, Color color, Color accent) {
    int column = x;
    for (const char mark : rows) {
        if (is_digit(mark)) dab(column, y, tone(color, (mark - '4') * 0.6));
        if (mark == '*' || mark == '+') dab(column, y, mark == '*' ? accent : Color{255, 220, 110});
        column = mark == '/' ? x : column + 1;
        y += mark == '/' ? 1 : 0;
    }
}

SheetMaker::SheetMaker(std::string name, int tile_width, int tile_height, int columns)
    : set_{.name = std::move(name), .tile_width = tile_width, .tile_height = tile_height}, columns_(columns) {
    sheet_->width = columns * tile_width;
}

std::uint32_t SheetMaker::add(const std::string& name, double probability, const std::function<void(Canvas&)>& paint) {
    const auto id = static_cast<int>(set_.tiles.size());
    sheet_->height = (id / columns_ + 1) * set_.tile_height;
    sheet_->texels.resize(static_cast<std::size_t>(sheet_->width) * sheet_->height, {{}, 0});
    set_.tiles.push_back({static_cast<std::uint32_t>(id), name, probability, sheet_, id % columns_ * set_.tile_width,
                          id / columns_ * set_.tile_height, set_.tile_width, set_.tile_height});
    Canvas canvas(*sheet_, set_.tiles.back());
    if (paint) paint(canvas);
    return id;
}

void SheetMaker::fill_row() {
    while (set_.tiles.size() % columns_ != 0) add("", 1, {});
}

void SheetMaker::begin_set(const std::string& name, Color color, Tileset::Match match) {
    fill_row();
    set_.wang_sets.push_back({name, match, {{name, color}}});
}

void SheetMaker::add_to_set(unsigned places, double probability, const std::function<void(Canvas&)>& paint) {
    Tileset::WangSet& set = set_.wang_sets.back();
    set.tiles.push_back({add(set.name, probability, paint)});
    for (unsigned i = 0; i < 8; ++i) set.tiles.back().rim[i] = places >> i & 1U;
}

Tileset SheetMaker::finish() {
    fill_row();
    return std::move(set_);
}

}  // namespace drumlin::art
