#include "player/player.hpp"

#include "outdoors/geometry.hpp"

namespace drumlin::viewer::player {
namespace {

constexpr double kDegreesAPixel = 0.13;
constexpr double kKeyTurn = 100;  // Degrees a second.
constexpr double kFastestFlight = 500;

/// A tap counts even if it is over within the frame.
int push(const Input& input, Key less, Key more) {
    return int{input.held[more] || input.pressed[more]} - int{input.held[less] || input.pressed[less]};
}

glm::dvec3 at_most_unit(const glm::dvec3& way) { return way / std::max(glm::length(way), 1.0); }

}  // namespace

void Player::set_voxels(const VoxelWorld& voxels, bool has_same_edits) {
    has_strayed_ = has_strayed_ || !(has_same_edits || (latest_ && is_same(*latest_, voxels)));
    latest_ = voxels;
}

void Player::go_to(const std::optional<Place>& place) {
    scout_.forget();
    scouted_.reset();
    destination_ = Destination{.place = place, .needs_look = true};
    if (!place) return;
    if (place->stance || voxels_) destination_->flying = place->stance ? place->stance->flying : walker_.is_flying();
    if (place->look) turn_to(*place->look);
}

void Player::turn_to(const Look& look) {
    look_ = within_limits(look);
    if (destination_) destination_->needs_look = false;
}

Place Player::place() const {
    if (destination_ && destination_->place && !destination_->from) {
        Place asked = *destination_->place;
        asked.metres_per_pixel.reset();
        return asked;
    }
    if (!voxels_) return {};
    const glm::dvec3& feet = walker_.feet();
    Stance stance{.flying = walker_.is_flying(), .building = builder_.is_building()};
    builder_.hotbar().describe(stance);
    return {.x = feet.x, .z = feet.z, .y = feet.y + kEyeHeight, .look = look_, .stance = std::move(stance)};
}

void Player::hold(BlockId block) {
    if (!voxels_) return;
    builder_.hotbar().hold(block);
    builder_.set_building(true);
}

Destination Player::here() const {
    const glm::dvec3& feet = walker_.feet();
    return {
        .place = Place{feet.x, feet.z, feet.y + kEyeHeight}, .flying = walker_.is_flying(), .from = voxels_->world()};
}

void Player::update(const Frame& frame, bool may_act) {
    nearby_.collect();
    travel(frame.is_still);
    is_moving_ = false;
    if (!voxels_ || frame.is_still) return;
    turn(frame);
    switch_modes(frame.input);
    if (may_act && has_arrived()) {
        act(frame);
    } else {
        // An edit now would go to a world that is not the one in the picture, or that has been left.
        builder_.stand_down();
        builder_.hotbar().update(frame.input, builder_.is_building());
    }
    travel(false);
    look_ahead();
    nearby_.dispatch();
}

// A search under way is finished even if a newer world has come, or a dragged slider would never show.
void Player::travel(bool is_still) {
    if (const std::optional<Result<Arrival>> found = scout_.take()) {
        error_ = *found ? std::nullopt : std::optional(found->error());
        if (*found) settle(**found);
    }
    if (scout_.busy() || has_arrived() || (scouted_ && is_same(*scouted_, *latest_))) return;
    if (!destination_) destination_ = here();
    destination_->is_still = is_still;
    scouted_ = latest_;
    error_.reset();
    scout_.request([voxels = *latest_, destination = *destination_, threads = threads_] {
        return arrive(voxels, destination, threads);
    });
}

void Player::settle(const Arrival& arrival) {
    const Destination destination = *std::exchange(destination_, std::nullopt);
    if (!voxels_ || !is_same(*voxels_, *scouted_)) nearby_.set_voxels(*scouted_);
    voxels_ = std::exchange(scouted_, std::nullopt);
    builder_.set_voxels(*voxels_, !has_strayed_);
    has_strayed_ = has_strayed_ && !is_same(*voxels_, *latest_);
    if (destination.place && destination.place->stance) {
        builder_.set_building(destination.place->stance->building);
        builder_.hotbar().restore(*destination.place->stance);
    }
    if (destination.needs_look) turn_to(arrival.look);
    walker_.put(arrival.feet, arrival.is_buried);
    walker_.set_flying(arrival.flying);
    plumb_.forget();
    has_no_room_ = arrival.is_buried;
    if (has_no_room_) remark_ = Error{"there is no room to stand here or above, so you fly through the blocks"};
}

void Player::turn(const Frame& frame) {
    const Input& input = frame.input;
    const glm::dvec2 keys(push(input, Key::left, Key::right), push(input, Key::down, Key::up));
    const glm::dvec2 turn = kKeyTurn * std::min(frame.seconds, Walker::kLongestFrame) * keys +
                            kDegreesAPixel * glm::dvec2(input.turn.x, -input.turn.y);
    if (turn != glm::dvec2(0)) turn_to({look_.yaw + turn.x, look_.pitch + turn.y});
    is_moving_ = keys != glm::dvec2(0);
}

void Player::switch_modes(const Input& input) {
    if (input.pressed[Key::f]) builder_.set_building(!builder_.is_building());
    if (walker_.is_flying() && !builder_.is_building())
        pace_ = std::clamp(pace_ * std::pow(1.25, input.scroll), 1.0 / 8, 16.0);
    if (!input.pressed[Key::v] || !has_arrived()) return;
    walker_.set_flying(!walker_.is_flying());
    has_no_room_ = false;
    if (!walker_.is_flying() && is_outside(walker_.feet(), voxels_->world().bounds())) {
        destination_ = here();
        destination_->place->y.reset();
    }
}

Intent Player::intent_of(const Input& input) const {
    const glm::dvec3 right = double(push(input, Key::a, Key::d)) * direction_of({look_.yaw + 90, 0});
    const auto ahead = [&](double pitch) {
        return double(push(input, Key::s, Key::w)) * direction_of({look_.yaw, pitch});
    };
    const bool jump = input.held[Key::space] || input.pressed[Key::space];
    const glm::dvec3 rise(0, std::min(push(input, Key::q, Key::e) + int{jump}, 1), 0);
    // A builder looks down at the work, and should not sink into it.
    const double pitch = walker_.is_flying() && builder_.is_building() ? 0 : look_.pitch;
    const double speed = starting_flight(voxels_->world().view()).value_or(Intent{}.flight_speed);
    return {.level = at_most_unit(right + ahead(0)),
            .free = at_most_unit(right + ahead(pitch) + rise),
            .jump = jump,
            .sprint = input.held[Key::shift],
            .flight_speed = std::min(pace_ * speed, kFastestFlight)};
}

Posture Player::posture() const { return {walker_.feet(), walker_.eye(), direction_of(look_)}; }

void Player::act(const Frame& frame) {
    const IsReady is_ready = [&](const BlockBox& box) { return nearby_.has(box); };
    if (const Result<void> worked = builder_.work(frame, posture(), is_ready); !worked) remark_ = worked.error();
    const Result<void> moved = walker_.advance(*voxels_, intent_of(frame.input), frame.seconds, is_ready);
    error_ = moved ? std::nullopt : std::optional(moved.error());
    builder_.aim(posture(), is_ready);
    watch_fall();
    if (walker_.is_buried() && !has_no_room_) destination_ = here();
    has_no_room_ = has_no_room_ && walker_.is_buried();
    is_moving_ = is_moving_ || builder_.is_busy() || (!walker_.is_at_rest() && !error());
}

void Player::watch_fall() {
    constexpr double kLongFall = 128;
    const double depth = walker_.take_off().y - walker_.feet().y;
    if (depth < kLongFall) {
        plumbed_depth_ = 0;
        plumb_.forget();
    } else if (const auto ground = plumb_.take(); ground && *ground && !**ground) {
        walker_.put(glm::dvec3(walker_.take_off()));
        walker_.set_flying(true);
        remark_ = Error{"there is nothing below, so you are back where you fell from, flying"};
    } else if (depth > plumbed_depth_ + kLongFall && !plumb_.busy()) {
        plumbed_depth_ = depth;
        plumb_.request([voxels = *voxels_, feet = walker_.feet()] { return ground_under(voxels, feet); });
    }
}

// The next second of the way, and all that the player could turn to and reach.
void Player::look_ahead() {
    constexpr double kMargin = Builder::kReach + 4;
    const int stops = static_cast<int>(std::ceil(glm::length(walker_.velocity()) / kMargin));
    for (int stop = 0; stop <= stops; ++stop) {
        const glm::dvec3 at = confined(walker_.feet() + walker_.velocity() * (1.0 * stop / std::max(stops, 1)), {});
        nearby_.expect(blocks_around(at, at, kMargin));
    }
}

std::vector<Row> Player::help() {
    return {{"Mouse, arrows", "Look around"},
            {"W A S D", "Move; with Shift, sprint"},
            {"Space", "Jump; swim or fly up"},
            {"V", "Fly, or stop flying"},
            {"E, Q", "Rise and sink, in flight or water"},
            {"F", "Build mode"},
            {"Left, right button", "Mine, place; hold to repeat"},
            {"Middle button", "Take the aimed block in hand"},
            {"1 to 9", "Choose a block"},
            {"Wheel", "Next block, or the speed of flight"},
            {"Ctrl+Z, Ctrl+Y", "Undo, redo"}};
}

}  // namespace drumlin::viewer::player
