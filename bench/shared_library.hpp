#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace drumlin::bench {

/// A peer's library. It is never unloaded, so its functions outlive this object.
class SharedLibrary {
  public:
    /// Throws if it cannot be loaded.
    explicit SharedLibrary(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW)) {
        if (handle_ == nullptr) throw std::runtime_error(dlerror());
    }

    /// Throws if it has no such symbol.
    template <class Function>
    [[nodiscard]] Function* find(const std::string& name) const {
        void* symbol = dlsym(handle_, name.c_str());
        if (symbol == nullptr) throw std::runtime_error(dlerror());
        return reinterpret_cast<Function*>(symbol);
    }

  private:
    void* handle_;
};

}  // namespace drumlin::bench
