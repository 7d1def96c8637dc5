#include "export/engines/scenery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <drumlin/plant_models.hpp>
#include <map>

#include "base/hash.hpp"
#include "base/srgb.hpp"
#include "base/text.hpp"
#include "export/engines/obj.hpp"
#include "export/engines/water.hpp"
#include "export/instances.hpp"
#include "export/png_writer.hpp"
#include "export/sidecar.hpp"

namespace drumlin::exporting {
namespace {

constexpr int kTextureSide = 256;

/// From -1 to 1, in blots about `cell` pixels across.
float mottling(int x, int y, int cell) {
    const int cells = kTextureSide / cell;
    const auto corner = [&](int across, int down) {
        const int index = (y / cell + down) % cells * cells + (x / cell + across) % cells;
        return static_cast<float>(hash_with(cell, index) % 2001) / 1000 - 1;
    };
    const auto between = [&](float first, float second, int at) {
        const float share = static_cast<float>(at % cell) / static_cast<float>(cell);
        return first + (second - first) * share * share * (3 - 2 * share);
    };
    return between(between(corner(0, 0), corner(1, 0), x), between(corner(0, 1), corner(1, 1), x), y);
}

/// Erases those that a height map has no ground for.
Result<void> keep_on_the_ground(const Job& job, std::vector<Instance>& instances) {
    constexpr double kMostGap = 2;
    const std::span<const ScatterRule> rules = job.world.scatter_rules();
    std::vector<double> xs;
    std::vector<double> zs;
    for (const Instance& instance : instances) {
        if (!rules[instance.rule].all_surfaces) continue;
        xs.push_back(instance.x);
        zs.push_back(instance.z);
    }
    if (xs.empty()) return {};
    std::vector<float> heights(xs.size());
    return job.field->sample({xs, zs}, heights, Threads{1}).map([&] {
        std::vector<Instance> kept;
        const float* height = heights.data();
        for (const Instance& instance : instances) {
            if (!rules[instance.rule].all_surfaces || std::abs(instance.y - *height++) <= kMostGap)
                kept.push_back(instance);
        }
        instances = std::move(kept);
    });
}

std::string layers_json(const World& world) {
    const std::vector<std::string> ids = layer_names(world);
    std::vector<std::string> layers;
    for (const auto& [name, color] : world.materials()) {
        layers.push_back(fmt::format(R"({{"name":{},"id":"{}","color":"{}"}})", json_string(name), ids[layers.size()],
                                     hex_of(color)));
    }
    return fmt::format("[{}]", fmt::join(layers, ","));
}

/// Each rule's models, from near to far.
Result<std::string> add_tree_models(const Job& job, Engine engine) {
    const std::vector<std::string> ids = file_names(names_of(job.world.scatter_rules()));
    std::vector<std::string> trees;
    for (const ScatterRule& rule : job.world.scatter_rules()) {
        const std::string& id = ids[trees.size()];
        // Unreal makes its own coarser levels.
        const int levels = rule.model || engine == Engine::unreal ? 1 : kPlantVersions;
        std::vector<std::string> files;
        for (int level = 0; level < levels; ++level) {
            const std::shared_ptr<const Model> model = model_of(rule, kPlantVersions - 1 - level);
            if (!model) break;
            const std::string name = fmt::format("tree_{}_{}", id, level);
            if (auto added = add_model(job.files, engine, name, *model); !added) return tl::unexpected(added.error());
            files.push_back(fmt::format(R"("{}{}.obj")", kModelFolder, name));
        }
        trees.push_back(
            fmt::format(R"({{"name":{},"id":"{}","models":[{}]}})", json_string(rule.name), id, fmt::join(files, ",")));
    }
    return fmt::format("[{}]", fmt::join(trees, ","));
}

Result<std::string> add_props(const Job& job, const EngineFrame& frame) {
    Result<std::vector<Prop>> props = job.world.props();
    if (!props) return tl::unexpected(props.error());
    const Box box = extent_of(job.grid);
    std::erase_if(*props, [&](const Prop& prop) {
        return prop.at.x < box.x.low || prop.at.x >= box.x.high || prop.at.z < box.z.low || prop.at.z >= box.z.high;
    });
    const std::vector<std::string> ids = file_names(names_of(*props));
    std::map<const Model*, std::string> models;
    std::vector<std::string> entries;
    for (const Prop& prop : *props) {
        const auto [model, is_new] = models.try_emplace(prop.model.get(), "prop_" + ids[entries.size()]);
        if (is_new) {
            auto added = add_model(job.files, frame.engine, model->second, *prop.model);
            if (!added) return tl::unexpected(added.error());
        }
        entries.push_back(fmt::format(R"({{"name":{},"model":"{}{}.obj","position":[{}],"turn":{},"scale":{}}})",
                                      json_string(prop.name), kModelFolder, model->second,
                                      fmt::join(frame.place(prop.at), ","), frame.turn(prop.turn), prop.scale));
    }
    return fmt::format("[{}]", fmt::join(entries, ","));
}

}  // namespace

std::vector<std::string> layer_names(const World& world) { return file_names(names_of(world.materials())); }

Result<void> sample_weights(const Job& job, const Window& window, std::vector<float>& weights) {
    const Grid part = window_of(job.grid, window);
    weights.resize(window.width * window.height * job.world.materials().size());
    return job.world.surface(part, {.weights = weights}, job.detail, Threads{1});
}

Result<void> add_ground_texture(FileSet& files, const std::string& name, Color color) {
    std::vector<std::uint8_t> pixels;
    for (int y = 0; y < kTextureSide; ++y) {
        for (int x = 0; x < kTextureSide; ++x) {
            const float light = 1 + 0.02F * mottling(x, y, 32) + 0.03F * mottling(x, y, 8) + 0.04F * mottling(x, y, 2);
            for (const std::uint8_t channel : {color.red, color.green, color.blue})
                pixels.push_back(
                    static_cast<std::uint8_t>(std::min(static_cast<float>(channel) * light + 0.5F, 255.0F)));
        }
    }
    return files.add(name, [&](Output& output) { return write_png(output, {kTextureSide, kTextureSide}, pixels); });
}

Result<std::uint64_t> add_tree_list(const Job& job, const std::string& name, std::string_view header,
                                    const TreePrinter& print, Range share) {
    const Grid cells{job.grid.x.slice(0, job.grid.x.count - 1), job.grid.z.slice(0, job.grid.z.count - 1)};
    const auto print_all = [&](std::int64_t square, std::vector<Instance>& instances, std::string& text) {
        return keep_on_the_ground(job, instances).map([&] {
            for (std::size_t i = 0; i < instances.size(); ++i) print(instances[i], square, i, text);
        });
    };
    std::uint64_t total = 0;
    const auto write = [&](Output& output) {
        return output.write(header)
            .and_then([&] {
                return write_instances(job.writing(output), ground_in_bounds(job.world, cells), print_all, 0, share);
            })
            .map([&](std::uint64_t count) { total = count; });
    };
    return job.files.add(name, write).map([&] { return total; });
}

Result<std::string> add_scenery(const Job& job, const EngineFrame& frame, Range share) {
    const Result<std::string> trees = add_tree_models(job, frame.engine);
    const Result<std::string> props = trees.and_then([&](const auto&) { return add_props(job, frame); });
    return props.and_then([&](const auto&) { return add_water(job, frame, share); }).map([&](const std::string& water) {
        return fmt::format(R"("centre":[{},{}],"layers":{},"trees":{},"props":{},"water":"{}")", frame.x, frame.z,
                           layers_json(job.world), *trees, *props, water);
    });
}

Result<std::string> add_advice(FileSet& files, std::string text) {
    return files.add("how-to-import.txt", text).map([&] { return text; });
}

}  // namespace drumlin::exporting
