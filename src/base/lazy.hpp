#pragma once

#include <mutex>
#include <optional>

namespace drumlin {

/// A value that the first thread to need it makes. Making it must not start parallel work.
template <class Value>
class Lazy {
  public:
    template <class... Arguments>
    [[nodiscard]] const Value& get(const Arguments&... arguments) const {
        std::call_once(made_, [&] { value_.emplace(arguments...); });
        return *value_;
    }

  private:
    mutable std::once_flag made_;
    mutable std::optional<Value> value_;
};

}  // namespace drumlin
