#include "ui/panel.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <drumlin/files.hpp>
#include <filesystem>

#include "scene/numbers.hpp"
#include "ui/param_rows.hpp"
#include "ui/saves_panel.hpp"
#include "ui/voxel_settings.hpp"

namespace drumlin::viewer {
namespace {

namespace fs = std::filesystem;

constexpr Scale kDistances{.range = {50, 200'000}, .logarithmic = true};
constexpr Scale kCuts{.range = {-128, 384}, .step = 1};
constexpr std::size_t kMostFiles = 200;
const std::array<std::string, 3> kLayerNames{"Relief", "Biomes", "Tiles"};
const std::array<std::string, 3> kQualityNames{"Low", "Medium", "High"};

void add_recipe_files(const fs::path& folder, std::vector<std::string>& files) {
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator() && files.size() < kMostFiles; entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (has_recipe_extension(name) && !name.string().starts_with('.')) files.push_back((folder / name).string());
    }
}

void draw_seed(const Workbench& bench, std::vector<Command>& commands) {
    Widgets& widgets = bench.widgets;
    const std::string present = bench.session.seed().text();
    const float gap = widgets.length(3);
    widgets.label("Seed");
    std::optional<std::string> chosen =
        widgets.box("seed", present, ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - gap);
    ImGui::SameLine(0, gap);
    if (widgets.begin_list("history", std::nullopt)) {
        for (const std::string& seed : bench.session.seed_history()) {
            if (widgets.item(seed, seed == present)) chosen = seed;
        }
        Widgets::end_list();
    } else {
        widgets.tip("Earlier seeds");
    }
    if (chosen) {
        const Result<Seed> seed = Seed::parse(*chosen);
        seed ? bench.session.set_seed(*seed) : bench.messages.warn(seed.error());
    }

    if (widgets.button("regenerate", "Regenerate", Widgets::share_of_line(2))) commands.push_back(Command::regenerate);
    widgets.tip("Make this world again, with the same seed (F5)");
    ImGui::SameLine();
    if (widgets.button("new_seed", "New seed")) commands.push_back(Command::new_seed);
    widgets.tip("Draw a seed at random (End)");
}

void draw_view_switch(const Workbench& bench) {
    std::vector<std::string> names;
    std::size_t present = 0;
    for (const SceneKind& kind : scene_kinds()) {
        if (kind.form == bench.stage.kind().form) present = names.size();
        std::string& name = names.emplace_back(kind.name);
        name[0] = static_cast<char>(std::toupper(name[0]));
    }
    bench.widgets.label("View");
    if (const std::optional<std::size_t> picked = bench.widgets.segments("view", names, present)) {
        if (const Result<void> shown = bench.stage.show(scene_kinds()[*picked]); !shown)
            bench.messages.warn(shown.error());
    }
}

std::vector<std::string> fields_to_show(const World& world) {
    std::vector<std::string> names = world.field_names();
    const auto add = [&](const char* name) {
        if (std::ranges::count(names, name) == 0 && world.field(name)) names.emplace_back(name);
    };
    add("height");
    if (world.has_rivers())
        std::ranges::for_each(std::array{"water_level", "river_distance", "catchment", "flow"}, add);
    return names;
}

Layer draw_layer(const Workbench& bench, const Layer& present) {
    Widgets& widgets = bench.widgets;
    Layer layer = present;
    const bool is_field = present.kind == Layer::Kind::field;
    widgets.label("Show");
    if (widgets.begin_list("layer",
                           is_field ? present.field : kLayerNames.at(static_cast<std::size_t>(present.kind)))) {
        for (const Layer::Kind kind : {Layer::Kind::relief, Layer::Kind::biomes, Layer::Kind::tiles}) {
            if (widgets.item(kLayerNames.at(static_cast<std::size_t>(kind)), kind == present.kind))
                layer = {kind, "", present.y};
        }
        ImGui::Separator();
        for (const std::string& field : fields_to_show(bench.session.world())) {
            if (widgets.item(field, is_field && field == present.field)) layer = {Layer::Kind::field, field, present.y};
        }
        Widgets::end_list();
    }
    if (const std::optional<Legend> legend = bench.stage.scene().legend(); legend && legend->has_y) {
        widgets.label("Cut at y");
        layer.y = widgets.number_box("value.cut", layer.y).value_or(layer.y);
        layer.y = std::clamp(widgets.slider("cut", layer.y, kCuts).value_or(layer.y), -kWorldLimit, kWorldLimit);
    }
    return layer;
}

void draw_footer(const Workbench& bench, std::vector<Command>& commands) {
    Widgets& widgets = bench.widgets;
    const bool has_file = bench.session.has_file();
    ImGui::Separator();
    ImGui::BeginDisabled(has_file && !bench.session.tuned());
    if (widgets.button("save", has_file ? "Save values" : "Save recipe…", Widgets::share_of_line(2),
                       has_file && bench.session.tuned()))
        commands.push_back(Command::save);
    ImGui::EndDisabled();
    widgets.tip(has_file ? "Write the seed and values into the recipe's file (Ctrl+S)"
                         : "Copy this recipe, with its seed and values, to a file that you can edit (Ctrl+S)");
    ImGui::SameLine();
    if (widgets.button("export", "Export…")) commands.push_back(Command::export_region);
    widgets.tip("Write a region to a file (Ctrl+E)");
    widgets.note("F1 lists the keys. Tab changes view.");
}

}  // namespace

void Panel::draw_recipe_list(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    const std::string present = bench.session.name();
    const Source& source = bench.session.world().recipe().sources().front();
    if (!source.built_in && !bench.session.is_of_save() && std::ranges::count(files_, source.name) == 0)
        files_.push_back(source.name);
    widgets.label("Recipe");
    if (!widgets.begin_list("recipe", fs::path(present).filename().string())) return;
    if (ImGui::IsWindowAppearing()) {
        add_recipe_files({}, files_);
        add_recipe_files(fs::path(present).parent_path(), files_);
        std::erase_if(files_, [](const std::string& file) {
            std::error_code ignored;
            return !fs::is_regular_file(file, ignored);
        });
        std::ranges::sort(files_);
        files_.erase(std::unique(files_.begin(), files_.end()), files_.end());
    }
    for (const std::string& file : files_) {
        if (widgets.item(file, file == present)) bench.session.open(file);
    }
    if (!files_.empty()) ImGui::Separator();
    for (const BuiltInRecipe& recipe : built_in_recipes()) {
        const std::string name(recipe.name);
        if (widgets.item(name, name == present, recipe.summary)) bench.session.open(name);
    }
    Widgets::end_list();
}

// There is a control for each setting that the scene has a use for.
void Panel::draw_view(const Workbench& bench) {
    Widgets& widgets = bench.widgets;
    draw_view_switch(bench);
    const Settings in_force = bench.stage.scene().status().settings;
    Settings settings = bench.stage.settings();
    if (in_force.layer) {
        if (const Layer layer = draw_layer(bench, *in_force.layer); layer != *in_force.layer) settings.layer = layer;
        widgets.label("Field values at the pointer");
        field_values_ = widgets.toggle("field_values", field_values_).value_or(field_values_);
    }
    if (in_force.quality) {
        widgets.label("Quality");
        if (const auto picked = widgets.segments("quality", kQualityNames, static_cast<std::size_t>(*in_force.quality)))
            settings.quality = static_cast<Quality>(*picked);
    }
    if (in_force.distance) {
        widgets.label("Distance");
        widgets.text(distance_text(*in_force.distance));
        if (const auto slid = widgets.slider("distance", *in_force.distance, kDistances)) settings.distance = slid;
    }
    if (in_force.wireframe) {
        widgets.label("Wireframe");
        if (const auto on = widgets.toggle("wireframe", *in_force.wireframe)) settings.wireframe = on;
    }
    draw_voxel_settings(bench, in_force, settings);
    bench.stage.set_settings(settings);
}

void Panel::draw(const Workbench& bench, std::vector<Command>& commands, EditsDialog& edits_dialog) {
    Widgets& widgets = bench.widgets;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x - widgets.length(kWidth), 0});
    ImGui::SetNextWindowSize({widgets.length(kWidth), display.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();

    const float footer = ImGui::GetFrameHeightWithSpacing() + ImGui::GetTextLineHeightWithSpacing() + widgets.length(8);
    // The offer comes and goes while a slider is dragged, so it lies below them. In a low window, all above it scrolls.
    ImGui::BeginChild("body", {0, bench.session.keeper().left() ? -2 * footer : -footer});
    draw_recipe_list(bench);
    if (draw_saves(bench)) edits_dialog.open(bench);
    draw_seed(bench, commands);
    ImGui::Dummy({0, 0});
    ImGui::Separator();
    ImGui::Dummy({0, 0});
    draw_view(bench);

    widgets.heading("Params");
    ImGui::BeginChild("params", {0, std::max(ImGui::GetContentRegionAvail().y, widgets.length(80))});
    draw_params(bench);
    ImGui::EndChild();
    ImGui::EndChild();
    draw_left_edits(bench);
    draw_footer(bench, commands);
    ImGui::End();
}

}  // namespace drumlin::viewer
