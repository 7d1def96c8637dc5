// Reads MagicaVoxel scenes. Their space is right-handed with z up, so their (x, y, z) is our (x, z, -y).

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "assets/decode.hpp"

namespace drumlin::assets {
namespace {

constexpr std::size_t kMaxVoxBytes = std::size_t{128} << 20;
constexpr std::size_t kMaxVoxObjects = 100'000;
constexpr std::size_t kMaxVoxDepth = 200;
constexpr std::int64_t kMaxVoxPlaced = kMaxVoxelsSide * kMaxVoxelsSide * kMaxVoxelsSide;
constexpr std::int32_t kMaxVoxModelSide = 256;

using Triple = std::array<std::int64_t, 3>;

/// The part of a file that is still to be read.
struct VoxCursor {
    const std::string& path;
    std::string_view rest;

    std::string_view take(std::uint64_t bytes) {
        if (bytes > rest.size()) refuse_file(path, "is cut short or damaged");
        return std::exchange(rest, rest.substr(bytes)).substr(0, bytes);
    }
    std::uint32_t count() {
        const std::string_view bytes = take(4);
        std::uint32_t value = 0;
        for (unsigned i = 0; i < 4; ++i) value |= std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
        return value;
    }
    std::int32_t number() { return static_cast<std::int32_t>(count()); }
};

/// The entries of a dictionary that bear on where voxels are.
struct VoxAttributes {
    bool hidden = false;
    std::string_view rotation;
    std::string_view translation;

    explicit VoxAttributes(VoxCursor& from) {
        for (std::uint32_t pairs = from.count(); pairs > 0; --pairs) {
            const std::string_view key = from.take(from.count());
            const std::string_view value = from.take(from.count());
            if (key == "_hidden") hidden = value == "1";
            if (key == "_r") rotation = value;
            if (key == "_t") translation = value;
        }
    }
};

/// Row i of the result is `signs[i]` times the coordinate `axes[i]`, plus `shift[i]`.
struct VoxTransform {
    std::array<unsigned, 3> axes{0, 1, 2};
    Triple signs{1, 1, 1};
    Triple shift{};

    /// `inner` and then this.
    [[nodiscard]] VoxTransform after(const VoxTransform& inner) const {
        VoxTransform both;
        for (std::size_t i = 0; i < 3; ++i) {
            both.axes[i] = inner.axes[axes[i]];
            both.signs[i] = signs[i] * inner.signs[axes[i]];
            both.shift[i] = signs[i] * inner.shift[axes[i]] + shift[i];
        }
        return both;
    }
    /// Moves a cube, which is known by its lowest corner.
    [[nodiscard]] Triple cube(const Triple& at) const {
        Triple moved;
        for (std::size_t i = 0; i < 3; ++i) moved[i] = shift[i] + (signs[i] > 0 ? at[axes[i]] : -1 - at[axes[i]]);
        return moved;
    }
};

struct VoxBounds {
    static constexpr std::int64_t kFar = std::numeric_limits<std::int64_t>::max();
    Triple low{kFar, kFar, kFar};
    Triple high{-kFar, -kFar, -kFar};

    void include(const Triple& at) {
        for (std::size_t i = 0; i < 3; ++i) {
            low[i] = std::min(low[i], at[i]);
            high[i] = std::max(high[i], at[i]);
        }
    }
    [[nodiscard]] bool is_empty() const { return low[0] > high[0]; }
};

struct VoxModel {
    Triple size;
    std::string_view voxels = {};
    VoxBounds bounds = {};

    template <class Visit>
    void for_each_voxel(const Visit& visit) const {
        for (std::size_t i = 0; i < voxels.size(); i += 4) {
            const auto byte = [&](std::size_t part) { return static_cast<std::uint8_t>(voxels[i + part]); };
            if (byte(3) != 0) visit(Triple{byte(0), byte(1), byte(2)}, byte(3));
        }
    }
};

struct VoxNode {
    bool hidden = false;
    std::int32_t layer = -1;
    VoxTransform transform = {};
    std::string_view children = {};  ///< Their ids.
    std::optional<std::uint32_t> model = {};
};

/// Six levels of red, green and blue without black, and then ten each of red, green, blue and grey.
std::array<Color, 256> default_vox_palette() {
    std::array<Color, 256> palette{};
    const auto level = [](int step) { return static_cast<std::uint8_t>(255 - 51 * step); };
    for (int i = 0; i < 215; ++i) palette[1 + i] = {level(i / 36), level(i / 6 % 6), level(i % 6)};
    constexpr std::array<std::uint8_t, 10> kRamp{0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    for (std::size_t i = 0; i < kRamp.size(); ++i) {
        palette[216 + i].red = palette[226 + i].green = palette[236 + i].blue = kRamp[i];
        palette[246 + i] = {kRamp[i], kRamp[i], kRamp[i]};
    }
    return palette;
}

class VoxReader {
  public:
    VoxReader(const std::string& path, std::string_view bytes) : path_(path) {
        std::iota(shown_as_.begin(), shown_as_.end(), 0);
        VoxCursor file{path, bytes};
        if (!bytes.starts_with("VOX ")) refuse_file(path, "is not a MagicaVoxel file");
        file.take(4);
        if (const std::int32_t version = file.number(); version != 150 && version != 200)
            refuse_file(path, fmt::format("is version {} of MagicaVoxel's format; 150 and 200 can be read", version));
        if (file.take(4) != "MAIN") damaged("it has no MAIN chunk");
        const std::uint32_t own = file.count();
        const std::uint32_t children = file.count();
        file.take(own);
        for (VoxCursor chunks{path, file.take(children)}; !chunks.rest.empty();) {
            const std::string_view id = chunks.take(4);
            const std::uint32_t content = chunks.count();
            const std::uint32_t nested = chunks.count();
            read_chunk(id, {path, chunks.take(content)});
            chunks.take(nested);
            if (models_.size() + nodes_.size() + hidden_layers_.size() > kMaxVoxObjects) refuse_crowd();
        }
    }

    [[nodiscard]] Voxels voxels() {
        constexpr VoxTransform kToOurAxes{.axes = {0, 2, 1}, .signs = {1, 1, -1}};
        // Without a scene, further models are the frames of an animation.
        if (!nodes_.empty()) {
            place_node(0, kToOurAxes);
        } else if (!models_.empty()) {
            place_model(0, kToOurAxes);
        }
        if (bounds_.is_empty()) refuse_file(path_, "has no voxels that are shown");
        const auto side = [&](std::size_t axis) { return bounds_.high[axis] - bounds_.low[axis] + 1; };
        const BlockBox box{{bounds_.low[0], bounds_.low[1], bounds_.low[2]}, {side(0), side(1), side(2)}};
        if (std::max({box.size.x, box.size.y, box.size.z}) > kMaxVoxelsSide)
            refuse_file(path_, fmt::format("is {} wide, {} high and {} deep; the limit is {} each way", box.size.x,
                                           box.size.y, box.size.z, kMaxVoxelsSide));

        Voxels voxels{.size = box.size, .cells = std::vector<std::uint8_t>(box.volume())};
        for (std::size_t index = 1; index < palette_.size(); ++index)
            voxels.palette[shown_as_[index]] = palette_[index];
        for (const Placed& placed : placed_) {
            placed.model->for_each_voxel([&](const Triple& at, std::uint8_t index) {
                const auto [x, y, z] = placed.transform.cube(at);
                voxels.cells[box.index_of({x, y, z})] = shown_as_[index];
            });
        }
        return voxels;
    }

  private:
    struct Placed {
        const VoxModel* model;
        VoxTransform transform;
    };

    [[noreturn]] void damaged(const std::string& how) const { refuse_file(path_, "is damaged: " + how); }
    [[noreturn]] void refuse_crowd() const {
        refuse_file(path_, fmt::format("has more than the limit of {} objects", kMaxVoxObjects));
    }

    void read_chunk(std::string_view id, VoxCursor chunk) {
        if (id == "SIZE") {
            const Triple size{chunk.number(), chunk.number(), chunk.number()};
            if (std::ranges::min(size) < 0 || std::ranges::max(size) > kMaxVoxModelSide)
                damaged(fmt::format("a model is {} by {} by {}, and the format allows {} each way", size[0], size[1],
                                    size[2], kMaxVoxModelSide));
            size_ = size;
        } else if (id == "XYZI") {
            read_model(chunk);
        } else if (id == "RGBA") {
            for (std::size_t index = 1; index < palette_.size(); ++index) {
                const std::uint32_t rgba = chunk.count();
                const auto channel = [&](unsigned shift) { return static_cast<std::uint8_t>(rgba >> shift); };
                palette_[index] = {channel(0), channel(8), channel(16)};
            }
        } else if (id == "IMAP") {
            read_order(chunk.take(palette_.size() - 1));
        } else if (id == "LAYR") {
            const std::int32_t layer = chunk.number();
            if (VoxAttributes(chunk).hidden) hidden_layers_.insert(layer);
        } else if (id == "nTRN" || id == "nGRP" || id == "nSHP") {
            read_node(id, chunk);
        }
    }

    void read_model(VoxCursor& chunk) {
        if (!size_) damaged("a model has no size");
        VoxModel model{.size = *std::exchange(size_, std::nullopt),
                       .voxels = chunk.take(std::uint64_t{4} * chunk.count())};
        model.for_each_voxel([&](const Triple& at, std::uint8_t /*index*/) { model.bounds.include(at); });
        for (std::size_t i = 0; i < 3; ++i) {
            if (model.bounds.high[i] >= model.size[i]) damaged("a voxel lies outside its model");
        }
        models_.push_back(model);
    }

    /// Colours that were dragged about in the editor keep their places in the file. Users know the editor's numbers.
    void read_order(std::string_view stored) {
        std::array<std::uint8_t, 256> shown_as{};
        for (std::size_t i = 0; i < stored.size(); ++i)
            shown_as[static_cast<std::uint8_t>(stored[i])] = static_cast<std::uint8_t>(i + 1);
        if (std::count(shown_as.begin() + 1, shown_as.end(), 0) == 0) shown_as_ = shown_as;
    }

    /// Of an animation, it takes the first frame.
    void read_node(std::string_view kind, VoxCursor& chunk) {
        const std::int32_t id = chunk.number();
        VoxNode node{.hidden = VoxAttributes(chunk).hidden};
        if (kind == "nTRN") {
            node.children = chunk.take(4);
            chunk.take(4);
            node.layer = chunk.number();
            if (chunk.count() > 0) node.transform = transform_of(VoxAttributes(chunk));
        } else if (kind == "nGRP") {
            node.children = chunk.take(std::uint64_t{4} * chunk.count());
        } else if (chunk.count() > 0) {
            node.model = chunk.count();
        }
        if (!nodes_.emplace(id, node).second) damaged(fmt::format("it has two objects numbered {}", id));
    }

    [[nodiscard]] std::int32_t next_number(std::string_view& text) const {
        text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
        std::int32_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        text.remove_prefix(end - text.data());
        if (error != std::errc() || !(text.empty() || text[0] == ' '))
            damaged("an object's position or rotation is not in whole numbers");
        return number;
    }

    [[nodiscard]] VoxTransform transform_of(VoxAttributes frame) const {
        VoxTransform transform;
        if (!frame.translation.empty()) {
            for (std::int64_t& along : transform.shift) along = next_number(frame.translation);
        }
        if (frame.rotation.empty()) return transform;
        const auto bits = static_cast<unsigned>(next_number(frame.rotation));
        const unsigned first = bits & 3U;
        const unsigned second = bits >> 2U & 3U;
        if (first == second || std::max(first, second) > 2) damaged("an object's rotation is not one");
        transform.axes = {first, second, 3 - first - second};
        for (unsigned i = 0; i < 3; ++i) transform.signs[i] = (bits >> (4 + i) & 1U) != 0 ? -1 : 1;
        return transform;
    }

    void place_node(std::int32_t id, const VoxTransform& outer) {
        const auto found = nodes_.find(id);
        if (found == nodes_.end()) damaged(fmt::format("it has no object {}", id));
        if (std::ranges::find(trail_, id) != trail_.end()) damaged("a group contains itself");
        if (trail_.size() >= kMaxVoxDepth)
            refuse_file(path_, fmt::format("nests objects more than {} deep", kMaxVoxDepth));
        // A small file can use a group many times over.
        if (++visits_ > kMaxVoxObjects) refuse_crowd();
        const VoxNode& node = found->second;
        if (node.hidden || hidden_layers_.contains(node.layer)) return;
        const VoxTransform transform = outer.after(node.transform);
        if (node.model) place_model(*node.model, transform);
        trail_.push_back(id);
        for (VoxCursor children{path_, node.children}; !children.rest.empty();)
            place_node(children.number(), transform);
        trail_.pop_back();
    }

    void place_model(std::uint32_t index, const VoxTransform& outer) {
        if (index >= models_.size()) damaged(fmt::format("it has no model {}", index));
        const VoxModel& model = models_[index];
        if (model.bounds.is_empty()) return;
        placed_voxels_ += std::ssize(model.voxels) / 4;
        if (placed_voxels_ > kMaxVoxPlaced)
            refuse_file(path_, fmt::format("places more than the limit of {} voxels", kMaxVoxPlaced));
        const VoxTransform transform =
            outer.after({.shift = {-(model.size[0] / 2), -(model.size[1] / 2), -(model.size[2] / 2)}});
        bounds_.include(transform.cube(model.bounds.low));
        bounds_.include(transform.cube(model.bounds.high));
        placed_.push_back({&model, transform});
    }

    const std::string& path_;
    std::optional<Triple> size_;  ///< Of the model that comes next.
    std::vector<VoxModel> models_;
    std::map<std::int32_t, VoxNode> nodes_;
    std::set<std::int32_t> hidden_layers_;
    std::array<Color, 256> palette_ = default_vox_palette();
    std::array<std::uint8_t, 256> shown_as_ = {};

    std::vector<std::int32_t> trail_;
    std::size_t visits_ = 0;
    std::int64_t placed_voxels_ = 0;
    std::vector<Placed> placed_;
    VoxBounds bounds_;
};

}  // namespace

Result<std::shared_ptr<const Voxels>> read_voxels(const std::string& path, const Assets& files) {
    return decoding(path, [&] {
        const std::string bytes = or_throw(files.read(path, kMaxVoxBytes));
        return VoxReader(path, bytes).voxels();
    });
}

}  // namespace drumlin::assets
