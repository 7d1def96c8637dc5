#pragma once

#include <map>

#include "gl/program.hpp"
#include "outdoors/profile.hpp"

namespace drumlin::viewer {

/// The texture unit that every program reads each texture from.
enum Unit : std::uint8_t {
    kCoverUnit,
    kShapeUnit,
    kShadowUnit,
    kGrainUnit,
    kBillowsUnit,
    kClearingUnit,
    kTilesUnit,
    kQuadsUnit,
    kTintUnit,
    kDaylightUnit,
    kSpareUnit  ///< Active between uses, so that making a texture disturbs none.
};

inline constexpr int kDomeColumns = 32;
inline constexpr int kDomeRows = 14;

/// What a program is made from. Its address names it, so it must be a constant.
struct Shaders {
    std::string_view vertex;
    std::string_view fragment;
    std::string_view defines = {};
};

/// Compiles each program when it is first used, so that the first picture waits for no others.
class Programs {
  public:
    void set_profile(const Profile& profile);

    /// Makes it the program in use. One that cannot be made draws nothing, and sets `error`.
    const gl::Program& use(const Shaders& shaders, const glm::mat4& projection, std::string_view more_defines = {});
    [[nodiscard]] const std::optional<Error>& error() const { return error_; }

  private:
    [[nodiscard]] gl::Program load(const Shaders& shaders, std::string_view more_defines);

    std::string prelude_;
    std::map<std::pair<const Shaders*, std::string>, gl::Program> programs_;
    std::optional<Error> error_;
};

}  // namespace drumlin::viewer
