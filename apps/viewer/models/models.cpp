#include "models/models.hpp"

#include <algorithm>
#include <cmath>

#include "models/model_painter.hpp"

namespace drumlin::viewer::models {
namespace {

/// The ball that holds a prop, in the world.
std::pair<glm::dvec3, double> ball_of(const Prop& prop, const Versions& versions) {
    return {{prop.at.x, prop.at.y + prop.scale * versions.middle, prop.at.z}, prop.scale * versions.radius};
}

/// In radians, clockwise from above. Unturned, a model faces south.
double turn_of(const Prop& prop, const glm::dvec3& eye) {
    return prop.faces_player ? std::atan2(prop.at.x - eye.x, eye.z - prop.at.z) : glm::radians(prop.turn);
}

}  // namespace

struct Models::State {
    Host host;
    std::shared_ptr<Survey> survey = {};
    std::pair<Quality, double> layout = {};  ///< The quality and distance that the survey is for.
    std::optional<Streamer<Square>> streamer = {};
    bool is_streaming = false;
    bool is_loading = false;
    std::map<PieceKey, std::shared_ptr<const Square>> squares = {};
    const Wardrobe* wardrobe = nullptr;   ///< The painter's, once it is this world's.
    std::vector<double> cast_turns = {};  ///< Of the props, as of `revision`.
    std::uint64_t revision = 0;
    std::optional<Error> error = {};
    Viewpoint viewpoint = {};
    Flock flock = {};
    ModelPainter painter = {};
    Counts counts = {};

    [[nodiscard]] std::span<const Prop> props() const {
        return wardrobe != nullptr ? wardrobe->props : std::span<const Prop>();
    }
    [[nodiscard]] const ScatterRule& rule_of(const Grove& grove) const {
        return survey->world().scatter_rules()[grove.rule];
    }
    [[nodiscard]] const Versions& versions_of(const std::shared_ptr<const Model>& model) const {
        return *wardrobe->versions.at(model);
    }
    /// How far a grove's models reach from their places.
    [[nodiscard]] double spread_of(const Grove& grove) const {
        const Versions& versions = versions_of(rule_of(grove).model);
        return rule_of(grove).sizes.high * (versions.radius + std::abs(versions.middle));
    }

    void note(const Result<void>& outcome) {
        if (!outcome && !error) error = outcome.error();
    }

    Result<void> start_streaming() {
        if (streamer) return streamer->replace(Survey::source(survey));
        const StreamOptions options{.workers = host.threads.count == 1 ? 1 : 2, .notify = host.wake};
        return Streamer<Square>::create(Survey::source(survey), options).map([&](Streamer<Square> made) {
            streamer = std::move(made);
        });
    }

    void stop_streaming() {
        if (is_streaming) streamer->cancel();
        is_streaming = is_loading = false;
        squares.clear();
    }

    void take_squares() {
        const glm::dvec3& eye = viewpoint.eye;
        note(
            streamer->focus({.at = {eye.x, eye.y, eye.z}, .radius = survey->radius(), .altitude = viewpoint.altitude}));
        const Update<Square> update = streamer->poll();
        for (const PieceKey& key : update.removed) squares.erase(key);
        for (const auto& [key, square] : update.added) {
            if (wardrobe == nullptr) {
                painter.set_wardrobe(square->wardrobe);
                wardrobe = square->wardrobe.get();
                revision += props().size();
            }
            if (!square->groves.empty()) squares[key] = square;
            revision += square->groves.size();
        }
        for (const auto& failed : update.failed) note(tl::unexpected(failed.error));
        is_loading = !streamer->is_idle();
        if (wardrobe != nullptr && !survey->has_scatter()) stop_streaming();
    }

    void follow_turns() {
        constexpr double kLeastSeen = 0.01;
        cast_turns.resize(props().size());
        for (std::size_t i = 0; i < cast_turns.size(); ++i) {
            const double turn = turn_of(props()[i], viewpoint.eye);
            if (std::abs(turn - cast_turns[i]) < kLeastSeen) continue;
            cast_turns[i] = turn;
            ++revision;
        }
    }

    void gather(const Square& square, const Grove& grove) {
        const glm::dvec3& eye = viewpoint.eye;
        const double radius = glm::distance(grove.low, grove.high) / 2 + spread_of(grove);
        if (!flock.may_show((grove.low + grove.high) / 2.0 - eye, static_cast<float>(radius))) return;
        const ScatterRule& rule = rule_of(grove);
        const Versions& versions = versions_of(rule.model);
        const auto reach = static_cast<float>(survey->reach(grove.rule));
        const auto altitude = static_cast<float>(viewpoint.altitude);
        const glm::dvec3 corner = square.corner - eye;
        for (const Grove::Member& member : grove.members) {
            glm::vec3 place = corner + glm::dvec3(member.place);
            // They shrink away one by one, as the ground takes on their colour.
            const float last = reach * (0.72F + 0.28F * glm::fract(41.9F * member.turn));
            const float grown = (last - glm::length(glm::vec3(place.x, altitude, place.z))) / (0.1F * reach);
            if (grown <= 0) continue;
            if (glm::length(glm::vec2(place.x, place.z)) < viewpoint.block_radius) {
                if (!rule.structure.empty()) continue;
                place.y = static_cast<float>(member.block_y - eye.y);
            }
            flock.add(versions, {place, member.size * std::min(grown, 1.0F), member.turn});
        }
    }

    void paint(ModelPainter::Pass pass, const glm::mat4& projection, std::span<const ShadowMap> maps) {
        flock.begin(projection, maps);
        for (const Prop& prop : props()) {
            flock.add(versions_of(prop.model),
                      {glm::dvec3(prop.at.x, prop.at.y, prop.at.z) - viewpoint.eye, static_cast<float>(prop.scale),
                       static_cast<float>(turn_of(prop, viewpoint.eye))});
        }
        for (const auto& [key, square] : squares) {
            for (const Grove& grove : square->groves) gather(*square, grove);
        }
        const Spending spending = spending_of(layout.first);
        const double share = pass == ModelPainter::Pass::caster ? 0.25 : 1;
        flock.sort(spending.tolerance * static_cast<float>(viewpoint.pixel_angle), share * spending.triangles);
        // Leaves and feathers are often single sheets.
        const bool was_culling = glIsEnabled(GL_CULL_FACE) == GL_TRUE;
        glDisable(GL_CULL_FACE);
        note(painter.paint(flock, pass, profile_of(layout.first).rich_shading, projection, maps));
        if (was_culling) glEnable(GL_CULL_FACE);
    }
};

Models::Models(Host host) : state_(new State{std::move(host)}) {}

Models::~Models() = default;

void Models::set_world(const World& world, Quality quality, double distance) {
    State& state = *state_;
    const bool is_same = state.survey && is_same_world(state.survey->world(), world);
    if (is_same && state.layout == std::pair(quality, distance)) return;
    clear();
    state.layout = {quality, distance};
    state.survey = std::make_shared<Survey>(world, quality, distance, state.painter.wardrobe());
    state.note(state.start_streaming());
    state.is_streaming = state.is_loading = !state.error;
}

void Models::clear() {
    State& state = *state_;
    if (!state.squares.empty() || !state.props().empty()) ++state.revision;
    state.stop_streaming();
    state.survey.reset();
    state.wardrobe = nullptr;
    state.error.reset();
}

void Models::update(const Viewpoint& viewpoint) {
    state_->viewpoint = viewpoint;
    if (state_->is_streaming) state_->take_squares();
    state_->follow_turns();
}

void Models::cast(const glm::mat4& projection) { state_->paint(ModelPainter::Pass::caster, projection, {}); }

void Models::draw(const glm::mat4& projection, std::span<const ShadowMap> maps) {
    state_->paint(ModelPainter::Pass::shaded, projection, maps);
    Counts& counts = state_->counts = {std::ssize(state_->flock.placed()), 0};
    for (const Batch& batch : state_->flock.batches())
        counts.triangles += static_cast<std::int64_t>(batch.count * batch.version->model.indices.size() / 3);
}

std::vector<Box> Models::prop_bounds() const {
    std::vector<Box> boxes;
    for (const Prop& prop : state_->props()) {
        const auto [centre, radius] = ball_of(prop, state_->versions_of(prop.model));
        const Range y = prop.model->bounds.y;
        boxes.push_back({.x = {centre.x - radius, centre.x + radius},
                         .z = {centre.z - radius, centre.z + radius},
                         .y = {prop.at.y + prop.scale * y.low, prop.at.y + prop.scale * y.high}});
    }
    return boxes;
}

double Models::clearance() const {
    const glm::dvec3& eye = state_->viewpoint.eye;
    double nearest = kWorldLimit;
    for (const Prop& prop : state_->props()) {
        const auto [centre, radius] = ball_of(prop, state_->versions_of(prop.model));
        nearest = std::min(nearest, glm::distance(centre, eye) - radius);
    }
    for (const auto& [key, square] : state_->squares) {
        for (const Grove& grove : square->groves) {
            const double distance = glm::distance(glm::clamp(eye, grove.low, grove.high), eye);
            nearest = std::min(nearest, distance - state_->spread_of(grove));
        }
    }
    return std::max(nearest, 0.0);
}

std::uint64_t Models::revision() const { return state_->revision; }

bool Models::is_loading() const { return state_->is_loading; }

const std::optional<Error>& Models::error() const { return state_->error; }

Models::Counts Models::counts() const { return state_->counts; }

}  // namespace drumlin::viewer::models
