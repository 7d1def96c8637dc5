// The depths of the liquid that the eye is in.
#include "frame.glsl"

in vec3 added;

out vec4 color;

void main() { color = to_screen(added); }
