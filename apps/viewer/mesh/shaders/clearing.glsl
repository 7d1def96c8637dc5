// Where blocks are drawn in place of the mesh. See clearing.hpp.
#ifdef CLEARED
uniform sampler2D clearing_map;
uniform vec4 clearing;  // The eye's place in the map, and the map's share of a metre.
uniform float kept_ground;

bool is_left_out(vec2 offset) {
    return abs(255.0 * textureLod(clearing_map, clearing.xy + clearing.zw * offset, 0.0).r - kept_ground) > 0.5;
}
#define LEAVE_OUT_CLEARING(position) if (is_left_out(position.xz)) discard
#else
#define LEAVE_OUT_CLEARING(position)
#endif
