// What a shader would have, for a --kernel file. NVRTC reads this, so it can include nothing.
#pragma once

// Every function here is a template, so that a file's own version of one wins.
#define BATON_FUNCTION template <int = 0> __device__

// The macros below make `name` work on each component of a vector, from an expression in a and b.
#define BATON_EACH(name, Vector, arguments, parameters, expression, ...) \
    BATON_FUNCTION Vector name arguments                                 \
    {                                                                    \
        const auto one = [] parameters -> float { return expression; };  \
        return {__VA_ARGS__};                                            \
    }

#define BATON_UNARY(name, expression)                                                         \
    BATON_EACH(name, float2, (float2 v), (float a), expression, one(v.x), one(v.y))           \
    BATON_EACH(name, float3, (float3 v), (float a), expression, one(v.x), one(v.y), one(v.z)) \
    BATON_EACH(name, float4, (float4 v), (float a), expression, one(v.x), one(v.y), one(v.z), \
               one(v.w))

#define BATON_BINARY(name, expression)                                                            \
    BATON_EACH(name, float2, (float2 u, float2 v), (float a, float b), expression, one(u.x, v.x), \
               one(u.y, v.y))                                                                     \
    BATON_EACH(name, float3, (float3 u, float3 v), (float a, float b), expression, one(u.x, v.x), \
               one(u.y, v.y), one(u.z, v.z))                                                      \
    BATON_EACH(name, float4, (float4 u, float4 v), (float a, float b), expression, one(u.x, v.x), \
               one(u.y, v.y), one(u.z, v.z), one(u.w, v.w))                                       \
    BATON_WITH_SCALARS(name, float2, (float2{s, s}))                                              \
    BATON_WITH_SCALARS(name, float3, (float3{s, s, s}))                                           \
    BATON_WITH_SCALARS(name, float4, (float4{s, s, s, s}))

#define BATON_WITH_SCALARS(name, Vector, spread)  \
    BATON_FUNCTION Vector name(Vector v, float s) \
    {                                             \
        return name(v, spread);                   \
    }                                             \
    BATON_FUNCTION Vector name(float s, Vector v) \
    {                                             \
        return name(spread, v);                   \
    }

#define BATON_OPERATOR(op)                                                           \
    BATON_BINARY(operator op, a op b)                                                \
    template <typename Vector, typename Other>                                       \
    __device__ auto operator op##=(Vector &v, Other other)->decltype(v = v op other) \
    {                                                                                \
        return v = v op other;                                                       \
    }

// CUDA has these names already, so their versions for vectors go beside its own.
BATON_OPERATOR(+)
BATON_OPERATOR(-)
BATON_OPERATOR(*)
BATON_OPERATOR(/)
BATON_BINARY(min, fminf(a, b))
BATON_BINARY(max, fmaxf(a, b))
BATON_BINARY(pow, powf(a, b))
BATON_UNARY(operator-, -a)
BATON_UNARY(abs, fabsf(a))
BATON_UNARY(floor, floorf(a))
BATON_UNARY(sin, sinf(a))
BATON_UNARY(cos, cosf(a))
BATON_UNARY(tan, tanf(a))
BATON_UNARY(tanh, tanhf(a))
BATON_UNARY(ceil, ceilf(a))
BATON_UNARY(exp, expf(a))
BATON_UNARY(exp2, exp2f(a))
BATON_UNARY(log, logf(a))
BATON_UNARY(log2, log2f(a))
BATON_UNARY(sqrt, sqrtf(a))

// Every name that CUDA lacks goes in this namespace, and has a `using` at the end of the file.
namespace baton
{

using uint = unsigned;
using uint32_t = unsigned;
constexpr double M_PI = 3.14159265358979323846;

BATON_FUNCTION float step(float edge, float value)
{
    return value >= edge;
}

// Unlike fmodf's, its result has the sign of the divisor.
BATON_FUNCTION float mod(float value, float divisor)
{
    return value - divisor * floorf(value / divisor);
}

BATON_FUNCTION float sign(float value)
{
    return (value > 0) - (value < 0);
}

BATON_BINARY(step, step(a, b))
BATON_BINARY(mod, mod(a, b))
BATON_UNARY(sign, sign(a))

#define BATON_FOR_ANY(Value)                                        \
    BATON_FUNCTION Value fract(Value v)                             \
    {                                                               \
        return v - floor(v);                                        \
    }                                                               \
    BATON_FUNCTION Value clamp(Value v, float low, float high)      \
    {                                                               \
        return min(max(v, low), high);                              \
    }                                                               \
    BATON_FUNCTION Value mix(Value from, Value to, float share)     \
    {                                                               \
        return from + (to - from) * share;                          \
    }                                                               \
    BATON_FUNCTION Value lerp(Value from, Value to, float share)    \
    {                                                               \
        return mix(from, to, share);                                \
    }                                                               \
    BATON_FUNCTION Value saturate(Value v)                          \
    {                                                               \
        return clamp(v, 0, 1);                                      \
    }                                                               \
    BATON_FUNCTION Value smoothstep(float low, float high, Value v) \
    {                                                               \
        const Value t = clamp((v - low) / (high - low), 0, 1);      \
        return t * t * (3 - 2 * t);                                 \
    }

BATON_FOR_ANY(float)
BATON_FOR_ANY(float2)
BATON_FOR_ANY(float3)
BATON_FOR_ANY(float4)

#define BATON_FOR_VECTORS(Vector, products)                         \
    BATON_FUNCTION float dot(Vector a, Vector b)                    \
    {                                                               \
        return products;                                            \
    }                                                               \
    BATON_FUNCTION float length(Vector v)                           \
    {                                                               \
        return sqrtf(dot(v, v));                                    \
    }                                                               \
    BATON_FUNCTION Vector normalize(Vector v)                       \
    {                                                               \
        return v / length(v);                                       \
    }                                                               \
    BATON_FUNCTION float distance(Vector a, Vector b)               \
    {                                                               \
        return length(a - b);                                       \
    }                                                               \
    BATON_FUNCTION Vector reflect(Vector ray, Vector normal)        \
    {                                                               \
        return ray - 2 * dot(ray, normal) * normal;                 \
    }                                                               \
    BATON_FUNCTION Vector mix(Vector from, Vector to, Vector share) \
    {                                                               \
        return from + (to - from) * share;                          \
    }                                                               \
    BATON_FUNCTION Vector clamp(Vector v, Vector low, Vector high)  \
    {                                                               \
        return min(max(v, low), high);                              \
    }

BATON_FOR_VECTORS(float2, (a.x * b.x + a.y * b.y))
BATON_FOR_VECTORS(float3, (a.x * b.x + a.y * b.y + a.z * b.z))
BATON_FOR_VECTORS(float4, (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w))

BATON_FUNCTION float3 cross(float3 a, float3 b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

BATON_FUNCTION float luminance(float3 colour)
{
    return dot(colour, float3{0.2126f, 0.7152f, 0.0722f});
}

} // namespace baton

// user_prelude_give_way strikes out the line of any name that a file declares for itself.
using baton::clamp;
using baton::cross;
using baton::distance;
using baton::dot;
using baton::fract;
using baton::length;
using baton::lerp;
using baton::luminance;
using baton::M_PI;
using baton::mix;
using baton::mod;
using baton::normalize;
using baton::reflect;
using baton::saturate;
using baton::sign;
using baton::smoothstep;
using baton::step;
using baton::uint;
using baton::uint32_t;
