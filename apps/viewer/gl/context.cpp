#include "gl/context.hpp"

#include <epoxy/gl.h>

#include <algorithm>
#include <array>

namespace drumlin::viewer::gl {

std::string renderer_name() {
    const GLubyte* name = glGetString(GL_RENDERER);
    return name != nullptr ? reinterpret_cast<const char*>(name) : "";
}

bool is_software_renderer() {
    const std::string name = renderer_name();
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
}

}  // namespace drumlin::viewer::gl
