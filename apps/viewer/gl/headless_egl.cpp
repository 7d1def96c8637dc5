// For Linux, where a server may have no display.

#include <epoxy/egl.h>

#include <array>
#include <vector>

#include "gl/context.hpp"

namespace drumlin::viewer::gl {
namespace {

bool lists(const char* extensions, const char* name) {
    return extensions != nullptr && epoxy_extension_in_string(extensions, name);
}

/// Best first. Mesa's surfaceless display falls back to software, so other makers' cards come before it.
std::vector<EGLDisplay> displays() {
    std::vector<EGLDisplay> found;
    if (!epoxy_has_egl()) return found;
    const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!lists(extensions, "EGL_EXT_platform_base")) return found;
    if (lists(extensions, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (EGLint index = 0; index < count; ++index) {
            if (lists(eglQueryDeviceStringEXT(devices[index], EGL_EXTENSIONS), "EGL_MESA_device_software")) continue;
            found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[index], nullptr));
        }
    }
    if (lists(extensions, "EGL_MESA_platform_surfaceless")) {
        found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    return found;
}

}  // namespace

Result<std::unique_ptr<HeadlessContext>> HeadlessContext::create() {
    for (EGLDisplay display : displays()) {
        if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) continue;
        std::unique_ptr<HeadlessContext> context(new HeadlessContext(display));
        if (context->start()) return context;
    }
    return fail("no graphics driver here offers OpenGL 3.3 through EGL",
                "install Mesa, which needs no graphics card (on Debian: libegl1 and libgl1-mesa-dri), "
                "or draw a map with 'drumlin export --format map'");
}

bool HeadlessContext::start() {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display_, wanted, &config, 1, &count) || count == 0) {
        return false;
    }
    const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, version);
    return context_ != EGL_NO_CONTEXT && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context_ != EGL_NO_CONTEXT) eglDestroyContext(display_, context_);
    eglTerminate(display_);
}

}  // namespace drumlin::viewer::gl
