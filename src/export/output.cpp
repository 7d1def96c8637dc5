#include "export/output.hpp"

#include <fmt/core.h>

#include <array>
#include <drumlin/files.hpp>
#include <drumlin/save.hpp>

#include "base/path.hpp"

namespace drumlin::exporting {
namespace {

namespace fs = std::filesystem;

/// The end of a chain of links, which need not exist yet. The chain must have no loop.
fs::path follow_links(fs::path path) {
    while (true) {
        std::error_code not_a_link;
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / next;
    }
}

std::string size_text(std::uint64_t bytes) {
    constexpr std::array kUnits{"kB", "MB", "GB", "TB", "PB", "EB"};
    double size = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; size >= 1000; ++unit) size /= 1000;
    return fmt::format("{:.1f} {}", size, kUnits.at(unit));
}

}  // namespace

Result<void> check_not_input(const fs::path& path, std::span<const Source> inputs) {
    if (holds_save(path))
        return fail(fmt::format("cannot write '{}': it is a save", as_text(path)),
                    "choose another name for the output");
    for (const Source& input : inputs) {
        std::error_code missing;
        if (input.built_in || !fs::equivalent(path, as_path(input.name), missing)) continue;
        return fail(
            fmt::format("cannot write '{}': it is {}'{}', an input of this export", as_text(path),
                        &input == inputs.data() || has_recipe_extension(as_path(input.name)) ? "the recipe " : "",
                        input.name),
            "choose another name for the output");
    }
    return {};
}

Result<void> check_disk(const fs::path& folder, std::uint64_t bytes, std::string_view name) {
    std::error_code error;
    const fs::space_info space = fs::space(folder, error);
    // Some network and virtual file systems report no size at all.
    if (error || space.capacity == 0 || bytes <= space.available) return {};
    return fail(fmt::format("cannot write {}: it needs at least {}, and the disk has {} free", name, size_text(bytes),
                            size_text(space.available)),
                "use a smaller --size with a larger --step, or another disk");
}

Result<void> explain_writing(std::string_view name, std::error_code error) {
    if (!error) return {};
    std::string help;
    if (error == std::errc::no_space_on_device) help = "the disk is full: free some space, or write to another";
    if (error == std::errc::no_such_file_or_directory) help = "create its folder first";
    return fail(fmt::format("cannot write {}: {}", name, error.message()), help);
}

Result<void> Output::open(const fs::path& path, std::span<const Source> inputs) {
    if (path == "-") {
        name_ = "to standard output";
        return explain(file_.open_standard_output());
    }
    name_ = fmt::format("'{}'", as_text(path));
    if (auto allowed = check_not_input(path, inputs); !allowed) return allowed;
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) return explain(error);
    if (fs::is_directory(status) || !path.has_filename()) {
        return fail(fmt::format("cannot write {}: that names a folder, not a file", name_));
    }
    if (platform::is_standard_output(path)) return explain(file_.open_standard_output());
    if (fs::is_other(status)) return explain(file_.open_existing(path));
    target_ = follow_links(path);
    return explain(file_.open_draft(*target_));
}

Result<void> Output::open_part(const fs::path& draft, const fs::path& shown) {
    name_ = fmt::format("'{}'", as_text(shown));
    target_ = draft;
    return explain(file_.open_draft(draft));
}

Result<void> Output::check_room(std::uint64_t bytes) const {
    return target_ ? check_disk(target_->parent_path() / ".", bytes, name_) : Result<void>{};
}

Result<void> Output::reserve(std::uint64_t bytes) {
    if (!target_) return {};
    return check_room(bytes).and_then([&] { return explain(file_.reserve(bytes)); });
}

Result<void> Output::write(std::span<const std::byte> bytes) {
    bytes_written_ += bytes.size();
    if (memory_ == nullptr) return explain(file_.write(bytes));
    memory_->insert(memory_->end(), bytes.begin(), bytes.end());
    return {};
}

Result<void> Output::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    bytes_written_ += bytes.size();
    return explain(file_.write(bytes, offset));
}

Result<void> Output::close() { return explain(file_.close()); }

Result<bool> Output::publish_if_absent() {
    const std::error_code error = file_.publish_if_absent();
    if (error == std::errc::file_exists) return false;
    return explain(error).map([] { return true; });
}

Result<void> Output::publish() { return target_ ? explain(file_.publish()) : Result<void>{}; }

}  // namespace drumlin::exporting
