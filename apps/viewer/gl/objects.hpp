#pragma once

// Owners of OpenGL objects. Each is made, used and destroyed with its context current.

#include <epoxy/gl.h>

#include <cstddef>
#include <cstdint>
#include <drumlin/color.hpp>
#include <drumlin/result.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace drumlin::viewer::gl {

/// An object's name, and the duty to delete it.
class Name {
  public:
    using Deleter = void (*)(GLuint);

    Name(GLuint name, Deleter deleter) : name_(name), deleter_(deleter) {}
    Name(Name&& other) noexcept : name_(std::exchange(other.name_, 0)), deleter_(other.deleter_) {}
    Name& operator=(Name&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(deleter_, other.deleter_);
        return *this;
    }
    ~Name() {
        if (name_ != 0) deleter_(name_);
    }

    [[nodiscard]] GLuint get() const { return name_; }

  private:
    GLuint name_;
    Deleter deleter_;
};

class Buffer {
  public:
    Buffer();

    /// Replaces the contents, and leaves the vertex array that is bound alone.
    template <class Items>
    void upload(const Items& items, GLenum usage = GL_STATIC_DRAW) {
        upload_bytes(std::as_bytes(std::span(items)), usage);
    }
    /// Keeps the contents that fit.
    void resize(std::size_t bytes);
    void write(std::size_t offset, std::span<const std::byte> bytes);
    [[nodiscard]] GLuint id() const { return name_.get(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

  private:
    void upload_bytes(std::span<const std::byte> bytes, GLenum usage);

    Name name_;
    std::size_t bytes_ = 0;
};

/// For a draw call, which takes an offset into a buffer as a pointer.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
[[nodiscard]] inline const void* at_offset(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

/// Where a vertex shader's input lies in a buffer.
struct Attribute {
    enum class As : std::uint8_t { number, fraction, integer };

    GLuint location = 0;
    GLint components = 1;
    GLenum type = GL_FLOAT;
    As as = As::number;  ///< A fraction maps the type's range to 0..1 or -1..1.
    GLsizei stride = 0;
    std::size_t offset = 0;
    bool per_instance = false;
};

/// Each method leaves the array bound. It does not own its buffers.
class VertexArray {
  public:
    VertexArray();

    void bind() const;
    void set_attribute(const Buffer& buffer, const Attribute& attribute);
    void set_indices(const Buffer& buffer);

  private:
    Name name_;
};

/// How texels are stored, and the form in which they are given.
struct TextureFormat {
    GLenum internal;
    GLenum channels;
    GLenum type;
};
inline constexpr TextureFormat kRgb8{GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE};
inline constexpr TextureFormat kRgba8{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
inline constexpr TextureFormat kByte{GL_R8, GL_RED, GL_UNSIGNED_BYTE};
inline constexpr TextureFormat kFloat{GL_R32F, GL_RED, GL_FLOAT};
inline constexpr TextureFormat kDepth{GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};

struct Sampling {
    GLenum minify = GL_LINEAR;  ///< A mipmap filter has the mipmaps made at each upload.
    GLenum magnify = GL_LINEAR;
    GLenum wrap = GL_CLAMP_TO_EDGE;
};

/// Two-dimensional. Rows of texels have no padding. Each method leaves it bound to the active unit.
class Texture {
  public:
    /// `texels` may be null.
    Texture(glm::ivec2 size, const TextureFormat& format, const void* texels, const Sampling& sampling = {});

    void update(glm::ivec2 corner, glm::ivec2 size, const void* texels);
    /// Gives it just one mipmap, which `textureLod` can blend towards.
    void add_half_size(const void* texels);
    /// Also makes `unit` the active one.
    void bind(int unit) const;
    [[nodiscard]] GLuint id() const { return name_.get(); }
    [[nodiscard]] glm::ivec2 size() const { return size_; }

  private:
    Name name_;
    glm::ivec2 size_;
    TextureFormat format_;
    bool mipmaps_;
};

/// Square pictures of one size that repeat, in RGBA8. Each method leaves it bound to the active unit.
class TextureArray {
  public:
    /// `levels` is every mipmap from the largest, each with all the layers.
    TextureArray(int side, int layers, std::span<const std::vector<glm::u8vec4>> levels);

    /// A smooth one blends texels and mipmaps, and stays sharp at a glance where the driver can.
    void bind(int unit, bool is_smooth) const;
    [[nodiscard]] static int most_layers();

  private:
    Name name_;
};

/// Lets a shader read a buffer as texels of four 32-bit words.
class BufferTexture {
  public:
    BufferTexture();

    void bind(int unit, const Buffer& buffer) const;
    [[nodiscard]] static std::size_t most_texels();

  private:
    Name name_;
};

/// Something to draw on besides the window.
class Framebuffer {
  public:
    struct Parts {
        bool color = true;
        bool depth = true;
        int samples = 1;  ///< With more than one, it can be copied from but not sampled.
    };

    /// Fails if the driver cannot make one this large. Takes as many of the samples as the driver has.
    [[nodiscard]] static Result<Framebuffer> create(glm::ivec2 size, const Parts& parts);

    /// For drawing and reading, with the viewport over all of it.
    void bind() const;
    /// Stretches its colours over the viewport of the framebuffer bound for drawing.
    void copy_to_viewport() const;
    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] const std::optional<Texture>& depth() const { return depth_; }

  private:
    explicit Framebuffer(glm::ivec2 size);
    void attach(GLenum point, const TextureFormat& format, int samples, std::optional<Texture>& texture);

    Name name_;
    glm::ivec2 size_;
    std::optional<Texture> color_;
    std::optional<Texture> depth_;
    std::vector<Name> sample_buffers_;
};

/// Puts back the framebuffers and the viewport that it found.
class TargetGuard {
  public:
    TargetGuard();
    TargetGuard(const TargetGuard&) = delete;
    TargetGuard& operator=(const TargetGuard&) = delete;
    ~TargetGuard();

  private:
    GLint draw_ = 0;
    GLint read_ = 0;
    GLint viewport_[4] = {};
};

/// The lower left `size` pixels of the framebuffer bound for reading, top row first.
[[nodiscard]] std::vector<Color> read_pixels(glm::ivec2 size);

}  // namespace drumlin::viewer::gl
