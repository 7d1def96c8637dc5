#include "assets/tiff_file.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "assets/decode.hpp"

namespace drumlin::assets {

TiffFile::TiffFile(const std::string& path, std::string_view bytes) : path_(path), bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    const auto keep_first = [](TIFF*, void* fault, const char*, const char* format, va_list arguments) {
        std::array<char, 200> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        if (auto& kept = *static_cast<std::string*>(fault); kept.empty()) kept = text.data();
        return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first, &fault_);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kMaxMediaBytes);

    const auto read = [](thandle_t handle, void* out, tmsize_t count) {
        auto& file = *static_cast<TiffFile*>(handle);
        const std::size_t copied =
            file.bytes_.copy(static_cast<char*>(out), count, std::min<std::uint64_t>(file.place_, file.bytes_.size()));
        file.place_ += copied;
        file.ran_out_ |= copied < static_cast<std::size_t>(count);
        return static_cast<tmsize_t>(copied);
    };
    const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
        auto& file = *static_cast<TiffFile*>(handle);
        return file.place_ = offset + (from == SEEK_CUR ? file.place_ : from == SEEK_END ? file.bytes_.size() : 0);
    };
    const auto size = [](thandle_t handle) -> toff_t { return static_cast<TiffFile*>(handle)->bytes_.size(); };
    tiff_.reset(TIFFClientOpenExt(
        "it", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, seek,
        [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get()));
    // libtiff passes over a tag that it cannot read, though it may give the scale or the no-data value.
    if (!tiff_ || ran_out_) refuse_damaged();
}

void TiffFile::refuse_damaged() const {
    refuse_file(path_, "is a TIFF that cannot be read: " + (ran_out_ || fault_.empty() ? "it is cut short" : fault_));
}

std::pair<const void*, std::size_t> TiffFile::untyped_list(std::uint32_t number, TIFFDataType type) const {
    const TIFFField* field = TIFFFindField(get(), number, type);
    const void* items = nullptr;
    if (field == nullptr) return {};
    // A program that also links GDAL or libgeotiff has taught libtiff these tags, which changes how they are asked for.
    if (TIFFFieldPassCount(field) == 0) {
        const bool found = type == TIFF_ASCII && TIFFGetField(get(), number, &items) != 0;
        return {items, found ? std::string_view(static_cast<const char*>(items)).size() : 0};
    }
    const auto counted = [&](auto count) {
        TIFFGetField(get(), number, &count, &items);
        return std::pair<const void*, std::size_t>(items, count);
    };
    return TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? counted(std::uint32_t{}) : counted(std::uint16_t{});
}

std::string TiffFile::text(std::uint32_t number) const {
    const std::span<const char> letters = list<char>(number, TIFF_ASCII);
    return {letters.begin(), std::ranges::find(letters, '\0')};
}

}  // namespace drumlin::assets
