#include <drumlin/collision.hpp>

#include "handles.hpp"

using namespace drumlin;
using namespace drumlin::c;

namespace {

Body body_of(const DrumlinBody& body) { return {from_c(body.feet), from_c(body.size)}; }

DrumlinRayHit hit_of(const RayHit& hit) {
    const BlockPos back = hit.face ? normal_of(*hit.face) : BlockPos();
    return {.at = to_c(hit.at),
            .before = {hit.at.x + back.x, hit.at.y + back.y, hit.at.z + back.z},
            .distance = hit.distance,
            .face = hit.face ? static_cast<DrumlinFace>(*hit.face) : DrumlinFace{DRUMLIN_FACE_NONE},
            .block = hit.block,
            .hit = true};
}

}  // namespace

DrumlinStatus drumlin_voxels_cast_ray(const DrumlinVoxels* voxels, DrumlinPosition origin, DrumlinPosition direction,
                                      double reach, DrumlinStop stop, DrumlinRayHit* hit, DrumlinError* error) {
    return answering(hit, "hit", error, [&] {
        check_index(stop, DRUMLIN_STOP_ANY + 1, "stop");
        const Ray ray{from_c(origin), from_c(direction), reach, static_cast<Ray::Stop>(stop)};
        const std::optional<RayHit> found = or_throw(cast_ray(need(voxels, "voxels").voxels, ray));
        return found ? hit_of(*found) : DrumlinRayHit{};
    });
}

DrumlinStatus drumlin_voxels_move_body(const DrumlinVoxels* voxels, DrumlinBody body, DrumlinPosition motion,
                                       DrumlinMove* move, DrumlinError* error) {
    return answering(move, "move", error, [&] {
        const Move made = or_throw(move_body(need(voxels, "voxels").voxels, body_of(body), from_c(motion)));
        return DrumlinMove{to_c(made.feet), made.blocked[0], made.blocked[1], made.blocked[2],
                           made.on_ground,  made.in_liquid,  made.in_solid};
    });
}

DrumlinStatus drumlin_voxels_lift_clear(const DrumlinVoxels* voxels, DrumlinBody body, double reach,
                                        DrumlinPosition* feet, bool* found, DrumlinError* error) {
    return answering(found, "found", error, [&] {
        DrumlinPosition& out = need(feet, "feet");
        const std::optional<Position> clear = or_throw(lift_clear(need(voxels, "voxels").voxels, body_of(body), reach));
        out = clear ? to_c(*clear) : body.feet;
        return clear.has_value();
    });
}

DrumlinStatus drumlin_body_blocks(DrumlinBody body, DrumlinBlockBox* box, DrumlinError* error) {
    return answering(box, "box", error, [&] { return to_c(or_throw(blocks_in(body_of(body)))); });
}
