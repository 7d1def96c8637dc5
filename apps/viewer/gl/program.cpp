#include "gl/program.hpp"

#include <fmt/core.h>

#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "gl/shader_text.hpp"

namespace drumlin::viewer::gl {
namespace {

using Text = std::array<char, 4096>;

Result<Name> compile(GLenum stage, std::string_view file, std::string_view prelude) {
    const auto body = shader_text(file);
    if (!body) return tl::unexpected(body.error());
    const std::string text = fmt::format("#version 330 core\n{}\n{}", prelude, *body);
    Name shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
    const char* start = text.c_str();
    glShaderSource(shader.get(), 1, &start, nullptr);
    glCompileShader(shader.get());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_TRUE) return shader;
    Text log{};
    glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
    return fail(fmt::format("the graphics driver cannot compile {}: {}", file, log.data()));
}

}  // namespace

Result<Program> Program::load(std::string_view vertex_file, std::string_view fragment_file, std::string_view prelude) {
    Name program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
    for (const auto& [stage, file] : {std::pair{GL_VERTEX_SHADER, vertex_file}, {GL_FRAGMENT_SHADER, fragment_file}}) {
        const auto shader = compile(stage, file, prelude);
        if (!shader) return tl::unexpected(shader.error());
        glAttachShader(program.get(), shader->get());
    }
    glLinkProgram(program.get());
    GLint linked = GL_FALSE;
    glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return Program(std::move(program));
    Text log{};
    glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
    return fail(fmt::format("the graphics driver cannot link {} to {}: {}", vertex_file, fragment_file, log.data()));
}

Program::Program(Name name) : name_(std::move(name)) {
    GLint count = 0;
    glGetProgramiv(id(), GL_ACTIVE_UNIFORMS, &count);
    for (GLint index = 0; index < count; ++index) {
        Text uniform{};
        glGetActiveUniformName(id(), static_cast<GLuint>(index), uniform.size(), nullptr, uniform.data());
        const GLint place = glGetUniformLocation(id(), uniform.data());
        if (place >= 0) uniforms_.emplace_back(uniform.data(), place);
    }
}

void Program::use() const { glUseProgram(id()); }

GLint Program::location(std::string_view uniform) const {
    for (const auto& [name, place] : uniforms_) {
        if (name == uniform) return place;
    }
    return -1;
}

void Program::set(std::string_view uniform, int value) const { glUniform1i(location(uniform), value); }

void Program::set(std::string_view uniform, float value) const { glUniform1f(location(uniform), value); }

void Program::set(std::string_view uniform, const glm::vec2& value) const {
    glUniform2fv(location(uniform), 1, glm::value_ptr(value));
}

void Program::set(std::string_view uniform, const glm::vec3& value) const {
    glUniform3fv(location(uniform), 1, glm::value_ptr(value));
}

void Program::set(std::string_view uniform, const glm::vec4& value) const {
    glUniform4fv(location(uniform), 1, glm::value_ptr(value));
}

void Program::set(std::string_view uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(location(uniform), 1, GL_FALSE, glm::value_ptr(value));
}

}  // namespace drumlin::viewer::gl
