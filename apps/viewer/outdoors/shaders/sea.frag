// The open sea around a world with bounds.
#include "water.glsl"

in vec3 position;
in vec3 kept;
in vec3 added;

out vec4 color;

void main() { color = to_screen(water_surface(position, normalize(position), kDeepWater, 1.0) * kept + added); }
