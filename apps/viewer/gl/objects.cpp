#include "gl/objects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gl/context.hpp"

namespace drumlin::viewer::gl {
namespace {

template <class Generate>
Name generate(Generate generator, Name::Deleter deleter) {
    GLuint name = 0;
    generator(1, &name);
    return {name, deleter};
}

GLint integer(GLenum what) {
    GLint value = 0;
    glGetIntegerv(what, &value);
    return value;
}

Name texture_name() {
    return generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); });
}

}  // namespace

Buffer::Buffer() : name_(generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); })) {}

void Buffer::upload_bytes(std::span<const std::byte> bytes, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, id());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
    bytes_ = bytes.size();
}

void Buffer::resize(std::size_t bytes) {
    Buffer resized;
    glBindBuffer(GL_COPY_WRITE_BUFFER, resized.id());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW);
    resized.bytes_ = bytes;
    if (const std::size_t kept = std::min(bytes, bytes_); kept > 0) {
        glBindBuffer(GL_COPY_READ_BUFFER, id());
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(kept));
    }
    *this = std::move(resized);
}

void Buffer::write(std::size_t offset, std::span<const std::byte> bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, id());
    glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

VertexArray::VertexArray() : name_(generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); })) {}

void VertexArray::bind() const { glBindVertexArray(name_.get()); }

void VertexArray::set_attribute(const Buffer& buffer, const Attribute& attribute) {
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    const void* offset = at_offset(attribute.offset);
    if (attribute.as == Attribute::As::integer) {
        glVertexAttribIPointer(attribute.location, attribute.components, attribute.type, attribute.stride, offset);
    } else {
        glVertexAttribPointer(attribute.location, attribute.components, attribute.type,
                              attribute.as == Attribute::As::fraction, attribute.stride, offset);
    }
    glVertexAttribDivisor(attribute.location, attribute.per_instance ? 1 : 0);
    glEnableVertexAttribArray(attribute.location);
}

void VertexArray::set_indices(const Buffer& buffer) {
    bind();
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer.id());
}

Texture::Texture(glm::ivec2 size, const TextureFormat& format, const void* texels, const Sampling& sampling)
    : name_(texture_name()),
      size_(size),
      format_(format),
      mipmaps_(sampling.minify != GL_LINEAR && sampling.minify != GL_NEAREST) {
    glBindTexture(GL_TEXTURE_2D, id());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(sampling.minify));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, static_cast<GLint>(sampling.magnify));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, static_cast<GLint>(sampling.wrap));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, static_cast<GLint>(sampling.wrap));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format.internal), size.x, size.y, 0, format.channels, format.type,
                 texels);
    if (mipmaps_) glGenerateMipmap(GL_TEXTURE_2D);
}

void Texture::update(glm::ivec2 corner, glm::ivec2 size, const void* texels) {
    glBindTexture(GL_TEXTURE_2D, id());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, corner.x, corner.y, size.x, size.y, format_.channels, format_.type, texels);
    if (mipmaps_) glGenerateMipmap(GL_TEXTURE_2D);
}

void Texture::add_half_size(const void* texels) {
    glBindTexture(GL_TEXTURE_2D, id());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 1, static_cast<GLint>(format_.internal), size_.x / 2, size_.y / 2, 0, format_.channels,
                 format_.type, texels);
}

void Texture::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, id());
}

TextureArray::TextureArray(int side, int layers, std::span<const std::vector<glm::u8vec4>> levels)
    : name_(texture_name()) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, name_.get());
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(levels.size()) - 1);
    for (int level = 0; level < std::ssize(levels); ++level) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, side >> level, side >> level, layers, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, levels[level].data());
    }
}

void TextureArray::bind(int unit, bool is_smooth) const {
    static const bool can_stretch = epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic");
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, name_.get());
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                    is_smooth ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
    if (can_stretch) {
        // A software renderer takes many times as long over it.
        const bool stretches = is_smooth && !is_software_renderer();
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, stretches ? 8 : 1);
    }
}

int TextureArray::most_layers() { return integer(GL_MAX_ARRAY_TEXTURE_LAYERS); }

BufferTexture::BufferTexture() : name_(texture_name()) {}

void BufferTexture::bind(int unit, const Buffer& buffer) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, name_.get());
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, buffer.id());
}

std::size_t BufferTexture::most_texels() { return static_cast<std::size_t>(integer(GL_MAX_TEXTURE_BUFFER_SIZE)); }

Framebuffer::Framebuffer(glm::ivec2 size)
    : name_(generate(glGenFramebuffers, [](GLuint name) { glDeleteFramebuffers(1, &name); })), size_(size) {}

Result<Framebuffer> Framebuffer::create(glm::ivec2 size, const Parts& parts) {
    const GLint limit = std::min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE));
    if (size.x > limit || size.y > limit) {
        return fail(fmt::format("the graphics driver draws at most {} pixels each way", limit));
    }
    const TargetGuard guard;
    Framebuffer target(size);
    target.bind();
    const int samples = std::min(parts.samples, integer(GL_MAX_SAMPLES));
    if (parts.depth) target.attach(GL_DEPTH_ATTACHMENT, kDepth, samples, target.depth_);
    if (parts.color) {
        target.attach(GL_COLOR_ATTACHMENT0, kRgba8, samples, target.color_);
    } else {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return fail(fmt::format("the graphics driver has no room for a picture of {} by {} pixels", size.x, size.y));
    }
    return target;
}

void Framebuffer::attach(GLenum point, const TextureFormat& format, int samples, std::optional<Texture>& texture) {
    if (samples <= 1) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture.emplace(size_, format, nullptr).id(), 0);
        return;
    }
    sample_buffers_.push_back(generate(glGenRenderbuffers, [](GLuint name) { glDeleteRenderbuffers(1, &name); }));
    glBindRenderbuffer(GL_RENDERBUFFER, sample_buffers_.back().get());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format.internal, size_.x, size_.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, sample_buffers_.back().get());
}

void Framebuffer::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, name_.get());
    glViewport(0, 0, size_.x, size_.y);
}

void Framebuffer::copy_to_viewport() const {
    const TargetGuard guard;
    GLint to[4] = {};
    glGetIntegerv(GL_VIEWPORT, to);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, name_.get());
    const bool same_size = to[2] == size_.x && to[3] == size_.y;
    glBlitFramebuffer(0, 0, size_.x, size_.y, to[0], to[1], to[0] + to[2], to[1] + to[3], GL_COLOR_BUFFER_BIT,
                      same_size ? GL_NEAREST : GL_LINEAR);
}

TargetGuard::TargetGuard() : draw_(integer(GL_DRAW_FRAMEBUFFER_BINDING)), read_(integer(GL_READ_FRAMEBUFFER_BINDING)) {
    glGetIntegerv(GL_VIEWPORT, viewport_);
}

TargetGuard::~TargetGuard() {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, static_cast<GLuint>(draw_));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(read_));
    glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
}

std::vector<Color> read_pixels(glm::ivec2 size) {
    const auto width = static_cast<std::size_t>(size.x);
    std::vector<Color> pixels(width * static_cast<std::size_t>(size.y));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    for (int row = 0; row < size.y / 2; ++row) {
        Color* upper = &pixels[row * width];
        std::swap_ranges(upper, upper + width, &pixels[(size.y - 1 - row) * width]);
    }
    return pixels;
}

}  // namespace drumlin::viewer::gl
