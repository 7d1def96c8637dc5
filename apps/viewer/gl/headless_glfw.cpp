// For Windows and macOS, which have no EGL: the context belongs to a window that is never shown.

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "gl/context.hpp"

namespace drumlin::viewer::gl {

Result<std::unique_ptr<HeadlessContext>> HeadlessContext::create() {
    std::unique_ptr<HeadlessContext> context(new HeadlessContext(nullptr));
    if (context->start()) return context;
    return fail("no graphics driver here offers OpenGL 3.3",
                "update the graphics driver, or draw a map with 'drumlin export --format map'");
}

bool HeadlessContext::start() {
    if (glfwInit() == GLFW_FALSE) return false;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow* window = glfwCreateWindow(1, 1, "", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    display_ = context_ = window;
    return window != nullptr;
}

HeadlessContext::~HeadlessContext() { glfwTerminate(); }

}  // namespace drumlin::viewer::gl
