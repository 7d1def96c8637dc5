// image(): opening each kind of file, and sampling it.

#include <fmt/format.h>

#include <drumlin/export.hpp>
#include <drumlin/files.hpp>
#include <vector>

#include "race.hpp"
#include "scratch.hpp"

namespace drumlin::bench {
namespace {

/// An export in a folder of its own, which goes with it.
class ExportedImage {
  public:
    ExportedImage(const std::string& name, std::int64_t side) {
        const World world = world_from(Recipe::built_in("starter").value());
        static_cast<void>(export_file(world, folder_ / name, {.region = {.size = {{side, side}}}}).value());
    }

    [[nodiscard]] Field field(const std::string& expression) const {
        const FileAssets files;
        const Source source{(folder_ / "world.toml").string(), fmt::format("[fields]\nf = \"{}\"", expression)};
        return field_of(Recipe::parse(source, &files).value(), "f");
    }

  private:
    Scratch folder_;
};

}  // namespace

void add_import_benchmarks() {
    for (const std::string name : {"h.png", "h.tif", "h.r16"}) {
        for (const std::int64_t side : {1297, 4097}) {
            add(fmt::format("image/open/{}/{}", name.substr(2), side), [=](benchmark::State& state) {
                const ExportedImage image(name, side);
                race(state, static_cast<double>(side * side),
                     [&] { benchmark::DoNotOptimize(image.field(fmt::format("image('{}')", name))); });
            });
        }
    }
    for (const auto& [name, call] : {std::pair{"own_step", "image('h.r16')"},
                                     {"enlarged", "image('h.r16', step = 30)"},
                                     {"turned", "image('h.r16', 0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x)"}}) {
        add(fmt::format("image/sample/{}", name), [expression = call](benchmark::State& state) {
            const Field field = ExportedImage("h.r16", 2049).field(expression);
            const Axis side{.origin = -512.3, .count = 1024};
            std::vector<float> out(side.count * side.count);
            race(state, static_cast<double>(out.size()), [&] { require(field.grid({side, side}, out, {1})); });
        });
    }
}

}  // namespace drumlin::bench
