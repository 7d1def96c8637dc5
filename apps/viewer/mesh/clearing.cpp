#include "mesh/clearing.hpp"

#include "outdoors/programs.hpp"

namespace drumlin::viewer::mesh {

Clearing::Clearing(std::span<const PieceKey> squares, double side) : side_(side) {
    const auto place_of = [](const PieceKey& key) { return glm::dvec2(key.x, key.z); };
    glm::dvec2 low = squares.empty() ? glm::dvec2(0) : place_of(squares.front());
    glm::dvec2 high = low;
    for (const PieceKey& key : squares) {
        low = glm::min(low, place_of(key));
        high = glm::max(high, place_of(key));
    }
    corner_ = low - 1.0;
    size_ = high - low + 3.0;
    ground_.assign(static_cast<std::size_t>(size_.x) * size_.y, kOpen);
    for (const bool finds_rim : {false, true}) {
        for (const PieceKey& key : squares) {
            const glm::ivec2 square = place_of(key) - corner_;
            bool is_rim = false;
            for (int i = 0; finds_rim && i < 9; ++i)
                is_rim = is_rim || at(square.x + i % 3 - 1, square.y + i / 3 - 1) == kOpen;
            at(square.x, square.y) = is_rim ? kRim : kInner;
        }
    }
    texture_.emplace(size_, gl::kByte, ground_.data(), gl::Sampling{GL_NEAREST, GL_NEAREST});
}

unsigned Clearing::ground_under(const Bounds& bounds) const {
    const auto square_at = [&](const glm::dvec3& point) -> glm::ivec2 {
        return glm::clamp(glm::floor(glm::dvec2(point.x, point.z) / side_) - corner_, {0, 0}, glm::dvec2(size_ - 1));
    };
    constexpr double kInset = 0.01;
    const glm::ivec2 first = square_at(bounds.low() + kInset);
    const glm::ivec2 last = glm::max(first, square_at(bounds.high() - kInset));
    unsigned found = 0;
    for (int z = first.y; z <= last.y; ++z) {
        for (int x = first.x; x <= last.x; ++x) found |= ground_[z * size_.x + x];
    }
    return found;
}

void Clearing::bind(const gl::Program& program, const glm::dvec3& eye, Ground kept) const {
    if (texture_) texture_->bind(kClearingUnit);
    const glm::dvec2 size(size_);
    program.set("clearing", glm::vec4((glm::dvec2(eye.x, eye.z) / side_ - corner_) / size, 1.0 / (side_ * size)));
    program.set("kept_ground", static_cast<float>(kept));
}

}  // namespace drumlin::viewer::mesh
