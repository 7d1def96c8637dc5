// Lines that fade to black at the end of the view.
#include "frame.glsl"

uniform vec3 ink;

in vec3 position;

out vec4 color;

void main() { color = vec4(ink * (1.0 - smoothstep(0.55 * reach, reach, length(position.xz))), 1.0); }
