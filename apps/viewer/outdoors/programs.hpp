#pragma once

#include "gl/program.hpp"
#include "mesh/profile.hpp"

namespace drumlin::viewer::mesh {

/// A software renderer runs both sides of every branch, so land, water and shores each have a program.
enum class Pass : std::uint8_t {
    land,
    water,
    shore,
    ground_caster,
    wall,
    wire,
    plant,
    plant_caster,
    sky,
    sea,
    outline,
    count
};

/// The texture unit that every program reads each texture from.
enum Unit : std::uint8_t { kCoverUnit, kShapeUnit, kShadowUnit, kGrainUnit, kBillowsUnit };

inline constexpr int kDomeColumns = 32;
inline constexpr int kDomeRows = 14;

class Programs {
  public:
    [[nodiscard]] static Result<Programs> load(const Profile& profile);

    [[nodiscard]] bool suits(const Profile& profile) const;
    /// Makes it the program in use.
    const gl::Program& use(Pass pass, const glm::mat4& projection) const;

  private:
    std::vector<gl::Program> programs_;
    int texels_ = 0;
    bool rich_ = false;
};

}  // namespace drumlin::viewer::mesh
