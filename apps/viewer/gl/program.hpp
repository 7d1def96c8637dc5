#pragma once

#include <drumlin/result.hpp>
#include <glm/glm.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gl/objects.hpp"

namespace drumlin::viewer::gl {

class Program {
  public:
    /// Draws nothing.
    Program() : name_(0, nullptr) {}
    /// From two files in any view's `shaders` folder, by bare name. They have no `#version` line, and may
    /// `#include "others"` from those folders. `prelude` comes before both, for `#define`s.
    [[nodiscard]] static Result<Program> load(std::string_view vertex_file, std::string_view fragment_file,
                                              std::string_view prelude = {});

    void use() const;
    [[nodiscard]] GLuint id() const { return name_.get(); }

    /// These set a uniform of the program in use, and ignore one that its shaders do not read.
    void set(std::string_view uniform, int value) const;
    void set(std::string_view uniform, float value) const;
    void set(std::string_view uniform, const glm::vec2& value) const;
    void set(std::string_view uniform, const glm::vec3& value) const;
    void set(std::string_view uniform, const glm::vec4& value) const;
    void set(std::string_view uniform, const glm::mat4& value) const;

  private:
    explicit Program(Name name);
    [[nodiscard]] GLint location(std::string_view uniform) const;

    Name name_;
    std::vector<std::pair<std::string, GLint>> uniforms_;
};

}  // namespace drumlin::viewer::gl
