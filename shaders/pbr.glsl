// Physically based shading: Lambert diffuse, and a GGX specular lobe with Schlick's Fresnel term
// and Hammon's fit of Smith's visibility.

const float pi = 3.14159265;

struct Surface {
    vec3 position, normal, to_eye;
    vec3 diffuse;
    vec3 specular; // Reflectance head-on.
    float roughness;
};

vec3 fresnel(vec3 head_on, float cosine)
{
    float grazing = 1 - clamp(cosine, 0.0, 1.0);
    float squared = grazing * grazing;
    return head_on + (1 - head_on) * (squared * squared * grazing);
}

// The share of light from this direction that leaves for the eye.
vec3 reflectance(Surface surface, vec3 to_light)
{
    vec3 halfway = normalize(to_light + surface.to_eye);
    float n_l = max(dot(surface.normal, to_light), 0.0);
    float n_v = max(dot(surface.normal, surface.to_eye), 1e-3);
    float n_h = dot(surface.normal, halfway);

    float alpha = surface.roughness * surface.roughness;
    float spread = alpha / (n_h * n_h * (alpha * alpha - 1) + 1);
    float distribution = spread * spread / pi;
    float visibility = 0.5 / mix(2 * n_l * n_v, n_l + n_v, alpha);
    vec3 specular = fresnel(surface.specular, dot(halfway, to_light)) * (distribution * visibility);
    return (surface.diffuse / pi + specular) * n_l;
}
