#include "light.glsl"

in vec3 position;
in vec3 added;

out vec4 color;

const float kCloudHeight = 3200.0;  // Above the eye, so that no flight passes through them.

float cloud_at(vec3 place) {
    float body = texture(billows, in_pattern(place, 32768.0).xz).b;
#if RICH
    body += 0.16 * (texture(billows, in_pattern(place, 4096.0).zx).a - 0.5);
#endif
    return body;
}

void main() {
    vec3 direction = normalize(position);
    // A curved layer, which keeps the clouds at the horizon from shrinking to nothing.
    vec3 place = direction * (kCloudHeight / (max(direction.y, 0.0) + 0.1));
    float body = cloud_at(place);
    float cover = smoothstep(0.52, 0.68, body) * smoothstep(0.01, 0.16, direction.y);
#if RICH
    float lit = clamp(0.72 + 4.0 * (body - cloud_at(place + 420.0 * to_sun)) - 1.6 * max(body - 0.66, 0.0), 0.1, 1.1);
#else
    float lit = 1.9 - 1.8 * body;
#endif
    vec3 cloud = 0.45 * (added + horizon) + 0.62 * lit * (kSunlight + vec3(0.0, 0.15, 0.4));
    float off_sun = 1.0 - dot(direction, to_sun);
    vec3 light = added + kSunlight * (0.0005 / (off_sun + 0.00002));
    color = to_screen(mix(light, cloud, 0.9 * cover * cover));
}
