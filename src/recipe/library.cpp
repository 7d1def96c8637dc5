#include "recipe/library.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/path.hpp"
#include "base/text.hpp"

namespace drumlin::recipe {
namespace {

constexpr std::size_t kMostFiles = 4096;
constexpr std::size_t kMostFileBytes = std::size_t{4} << 30U;

}  // namespace

std::string FileName::path() const {
    if (text.empty()) script.refuse(span, "a file's name cannot be empty");
    if (std::ranges::any_of(text, is_control)) {
        script.refuse(span, "this path holds a control character",
                      "within double quotes, \\t and \\n are a tab and a new line: write / between folders");
    }
    return beside(script.source ? script.source->name : "", text);
}

/// What decoders read through. It keeps each file, and serves only those once the library is sealed.
class Library::Recorder final : public Assets {
  public:
    Recorder(Library& library, bool shapes) : library_(library), shapes_(shapes) {}

    [[nodiscard]] const Decoders* decoders() const override { return &*library_.decoders_; }

    [[nodiscard]] Result<std::string> read(const std::string& path, std::size_t max_bytes) const override {
        const auto place = library_.places_.find(path);
        const bool known = place != library_.places_.end();
        if (library_.assets_ == nullptr && !known) return fail(fmt::format("'{}' was not read with the recipe", path));
        Result<std::string> bytes =
            known ? library_.inputs_[place->second].text : library_.assets_->read(path, max_bytes);
        if (!bytes || library_.assets_ == nullptr) return bytes;
        if (shapes_) library_.shaping_.insert(path);
        if (known) return bytes;
        library_.bytes_ += bytes->size();
        if (library_.places_.size() == kMostFiles || library_.bytes_ > kMostFileBytes)
            return fail(fmt::format("with '{}', the recipe names more than {} files or 4 GB", path, kMostFiles));
        library_.places_.emplace(path, library_.inputs_.size());
        library_.inputs_.push_back({path, *bytes});
        return bytes;
    }

  private:
    Library& library_;
    bool shapes_;
};

Library::Library(std::vector<Source> recipes, const Assets* assets) : assets_(assets), inputs_(std::move(recipes)) {
    if (assets != nullptr && assets->decoders() != nullptr) decoders_ = *assets->decoders();
}

template <class Decode>
auto Library::decoded(const FileName& name, const std::string& kind, bool shapes, const Decode& decode) {
    const std::string path = name.path();
    if (!decoders_) {
        name.script.refuse(name.span,
                           fmt::format("'{}' cannot be read, as the recipe came with no files or no decoders", path),
                           "open the recipe with open_recipe(), or give Recipe::parse some Assets that have decoders");
    }
    const Recorder files(*this, shapes);
    using Pointer = typename decltype(decode(path, files))::value_type;
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const void>& kept = decoded_[{kind, path}];
    if (!kept) {
        const Result<Pointer> thing = decode(path, files);
        if (!thing) name.script.pass_on(name.span, thing.error());
        kept = *thing;
    }
    return std::static_pointer_cast<typename Pointer::element_type>(kept);
}

std::shared_ptr<const field::Pyramid> Library::raster(const FileName& name, const RasterRequest& request) {
    const std::string kind = fmt::format("raster {} {} {}", static_cast<int>(request.channel),
                                         request.type ? static_cast<int>(*request.type) : -1,
                                         fmt::join(request.samples.value_or(std::array<std::int64_t, 2>{}), " "));
    return decoded(name, kind, true, [&](const std::string& path, const Assets& files) {
        return decoders_->raster(path, files, request).map([](const std::shared_ptr<const Raster>& raster) {
            return std::make_shared<const field::Pyramid>(raster);
        });
    });
}

std::shared_ptr<const Voxels> Library::voxels(const FileName& name) {
    return decoded(name, "voxels", true, decoders_.value_or(Decoders{}).voxels);
}

std::shared_ptr<const Bitmap> Library::bitmap(const FileName& name) {
    return decoded(name, "bitmap", false, decoders_.value_or(Decoders{}).bitmap);
}

std::shared_ptr<const Model> Library::model(const FileName& name) {
    return decoded(name, "model", false, decoders_.value_or(Decoders{}).model);
}

std::shared_ptr<const Tileset> Library::tileset(const FileName& name) {
    return decoded(name, "tileset", false, decoders_.value_or(Decoders{}).tileset);
}

}  // namespace drumlin::recipe
