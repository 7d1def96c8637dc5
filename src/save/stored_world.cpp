#include "save/stored_world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <drumlin/files.hpp>

#include "save/checksum.hpp"

namespace drumlin::save {
namespace {

/// Serves a save's files, and never the disk's.
class StoredFiles final : public Assets {
  public:
    explicit StoredFiles(std::span<const Source> files) : files_(files) {}

    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t max_bytes) const override {
        const Source* file = find(path, false);
        if (file == nullptr) return fail(fmt::format("the save holds no file named '{}'", path));
        if (file->text.size() > max_bytes) return fail(fmt::format("'{}' is larger than {} bytes", path, max_bytes));
        return file->text;
    }

    [[nodiscard]] std::optional<Source> built_in(std::string_view name) const override {
        const Source* file = find(name, true);
        return file == nullptr ? std::nullopt : std::optional(*file);
    }

    [[nodiscard]] const Decoders* decoders() const override { return &standard_decoders(); }

  private:
    [[nodiscard]] const Source* find(std::string_view name, bool is_built_in) const {
        const auto found = std::ranges::find_if(
            files_, [&](const Source& file) { return file.name == name && file.built_in == is_built_in; });
        return found == files_.end() ? nullptr : &*found;
    }

    std::span<const Source> files_;
};

}  // namespace

std::vector<Setting> settings_of(const World& world) {
    std::vector<Setting> settings;
    for (const Param& param : world.params()) {
        if (param.is_set) settings.push_back({param.name, to_text(param.value)});
    }
    std::ranges::sort(settings, {}, &Setting::name);
    return settings;
}

std::int64_t checksum_of(const std::string& seed, std::span<const Setting> settings, std::span<const Source> files) {
    Checksum sum;
    sum.add(seed);
    for (const Setting& setting : settings) sum.add(setting.name).add(to_text(setting.value));
    for (const Source& file : files) sum.add(file.name).add(file.built_in ? 1 : 0).add(file.text);
    return sum.value();
}

Result<World> make_world(const StoredWorld& stored) {
    const StoredFiles files(stored.files);
    return Seed::parse(stored.seed).and_then([&](const Seed& seed) {
        return Recipe::parse(stored.files.front(), &files).and_then([&](const Recipe& recipe) {
            return World::create(recipe, {.seed = seed, .settings = stored.settings});
        });
    });
}

}  // namespace drumlin::save
