// The dark in which a cave ends where no more of it is loaded.
#include "block_surface.glsl"

out vec4 color;

void main() {
    vec3 kept;
    vec3 added;
    haze_in(0.0, kept, added);
    color = to_screen(vec3(0.002) * kept + added);
}
