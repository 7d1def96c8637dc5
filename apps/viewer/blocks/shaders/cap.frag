// The dark in which a cave ends where no more of it is loaded, or the earth behind a face.
#include "block_surface.glsl"

out vec4 color;

void main() {
    vec3 kept;
    vec3 added;
#ifdef UNDERSIDE
    haze_in(1.0, kept, added);
    color = to_screen(vec3(0.075, 0.045, 0.028) * (1.0 - 0.3 * normal.y + 0.2 * abs(normal.z)) * kept + added);
#else
    haze_in(0.0, kept, added);
    color = to_screen(vec3(0.002) * kept + added);
#endif
}
