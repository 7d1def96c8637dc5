#include "assets/pixels.hpp"

#include <png.h>
#include <stb_image.h>

#include <bit>
#include <csetjmp>
#include <cstring>
#include <vector>

#include "assets/decode.hpp"

namespace drumlin::assets {
namespace {

constexpr std::string_view kPngStart = "\x89PNG";
constexpr std::string_view kJpegStart = "\xff\xd8\xff";

class PngReader {
  public:
    PngReader(const std::string& path, std::string_view bytes) : path_(path), rest_(bytes) {
        png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, stop, [](png_structp, png_const_charp) {});
        info_ = png_create_info_struct(png_);
        if (info_ == nullptr) throw std::bad_alloc();
        png_set_read_fn(png_, this, supply);
        // The sink has limits of its own, and names them. Past libpng's, a file would be called damaged.
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    void read(const PixelSink& sink) {
        guarded([&] { png_read_info(png_, info_); });
        const png_uint_32 width = png_get_image_width(png_, info_);
        const png_uint_32 height = png_get_image_height(png_, info_);
        const bool interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
        sink.start(width, height);
        guarded([&] {
            png_set_expand_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
            if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
            png_read_update_info(png_, info_);
        });
        std::vector<std::uint16_t> rgba(std::size_t{4} * width);
        for (int pass = 0; pass < (interlaced ? 7 : 1); ++pass) {
            const std::size_t columns = interlaced ? PNG_PASS_COLS(width, pass) : width;
            const std::size_t rows = columns == 0 ? 0 : interlaced ? PNG_PASS_ROWS(height, pass) : height;
            for (std::size_t row = 0; row < rows; ++row) {
                guarded([&] { png_read_row(png_, reinterpret_cast<png_bytep>(rgba.data()), nullptr); });
                sink.take(interlaced ? PNG_ROW_FROM_PASS_ROW(row, pass) : row,
                          interlaced ? PNG_PASS_START_COL(pass) : 0, interlaced ? PNG_PASS_COL_OFFSET(pass) : 1,
                          std::span(rgba).first(4 * columns));
            }
        }
        guarded([&] { png_read_end(png_, nullptr); });
    }

  private:
    /// libpng leaves by a jump, so `call` must own nothing.
    template <class Call>
    void guarded(const Call& call) {
        if (setjmp(png_jmpbuf(png_)) != 0) refuse_file(path_, "is a damaged PNG: " + fault_);
        call();
    }
    static void stop(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->fault_ = message;
        png_longjmp(png, 1);
    }
    static void supply(png_structp png, png_bytep out, std::size_t count) {
        std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (count > rest.size()) png_error(png, "it is cut short");
        std::memcpy(out, rest.data(), count);
        rest.remove_prefix(count);
    }

    const std::string& path_;
    std::string_view rest_;
    std::string fault_;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
};

void decode_jpeg(const std::string& path, std::string_view bytes, const PixelSink& sink) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    // The decoder would fill what is missing with grey.
    if (bytes.rfind("\xff\xd9") + 1 <= bytes.rfind("\xff\xda") + 1)
        refuse_file(path, "is a damaged JPEG: it is cut short");
    if (stbi_info_from_memory(data, size, &width, &height, nullptr) != 0) sink.start(width, height);
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        width > 0 ? stbi_load_from_memory(data, size, &width, &height, nullptr, 4) : nullptr, stbi_image_free);
    if (!pixels) refuse_file(path, std::string("is a JPEG that cannot be read: ") + stbi_failure_reason());
    std::vector<std::uint16_t> rgba(std::size_t{4} * width);
    for (int row = 0; row < height; ++row) {
        for (std::size_t i = 0; i < rgba.size(); ++i) rgba[i] = pixels.get()[row * rgba.size() + i] * 257;
        sink.take(row, 0, 1, rgba);
    }
}

}  // namespace

bool is_png_or_jpeg(std::string_view bytes) { return bytes.starts_with(kPngStart) || bytes.starts_with(kJpegStart); }

void decode_pixels(const std::string& path, std::string_view bytes, const PixelSink& sink) {
    if (!is_png_or_jpeg(bytes)) refuse_file(path, bytes.empty() ? "is empty" : "is not a PNG or a JPEG");
    bytes.starts_with(kPngStart) ? PngReader(path, bytes).read(sink) : decode_jpeg(path, bytes, sink);
}

}  // namespace drumlin::assets
