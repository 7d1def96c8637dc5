// Places a point of a patch, between its own shape and its parent's.
#include "frame.glsl"

uniform mat4 projection;
uniform vec4 placing;  // The patch's corner in cells from the eye's cell; where the morph starts; 1 / its length.

// Whole numbers of cells add exactly, so neighbours put a shared vertex at the same bits.
vec2 ground_offset(vec2 place) { return (placing.xy + place) * cell - eye_in_cell; }

float morph_at(vec2 offset) { return clamp((length(vec3(offset, altitude)) - placing.z) * placing.w, 0.0, 1.0); }

vec3 morphed(vec2 offset, vec2 heights, float morph) {
    return vec3(offset.x, (heights.x * (1.0 - morph) + heights.y * morph) - eye_y, offset.y);
}
