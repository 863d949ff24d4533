"""The 3-D view's programs, in the GLSL that OpenGL 2.1 and OpenGL ES 2 share."""

from pyqtgraph.opengl.shaders import FragmentShader, ShaderProgram, VertexShader


def _program(name: str, shared: str, vertex: str, fragment: str) -> ShaderProgram:
    precision = "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
    vertex = f"uniform mat4 u_matrix; attribute vec3 a_position; {shared} {vertex}"
    return ShaderProgram(
        f"avatars-{name}", [VertexShader(vertex), FragmentShader(precision + shared + fragment)]
    )


# The lights move with the camera: a warm key light from the upper left, and a cool rim light.
LIT = _program(
    "lit",
    "varying vec3 v_normal; varying vec3 v_colour; varying vec2 v_shine;",
    """
    uniform mat3 u_basis;
    attribute vec3 a_normal; attribute vec3 a_colour; attribute vec2 a_shine;
    void main() {
        gl_Position = u_matrix * vec4(a_position, 1.0);
        v_normal = normalize(u_basis * a_normal);
        v_colour = a_colour;
        v_shine = a_shine;
    }
    """,
    """
    void main() {
        vec3 normal = normalize(v_normal);
        float key = smoothstep(-0.25, 0.95, dot(normal, vec3(-0.36, 0.6, -0.71)));
        vec3 lit = v_colour * mix(vec3(0.3, 0.29, 0.45), vec3(1.08, 1.04, 0.98), key);
        float edge = 1.0 - abs(normal.z);
        edge *= edge;
        lit += edge * max(0.25 + 0.75 * normal.x, 0.0) * (vec3(0.2, 0.27, 0.55) + 0.3 * v_colour);
        float gloss = smoothstep(0.95, 1.0, dot(normal, vec3(-0.27, 0.42, -0.866)));
        lit += 0.3 * gloss * gloss;
        lit += v_shine.x * max(1.0 - lit, 0.0) * (0.06 + 0.3 * v_colour + 0.8 * edge);
        gl_FragColor = vec4(mix(lit, v_colour, v_shine.y), 1.0);
    }
    """,
)

_QUAD_SHARED = "varying vec2 v_uv; varying vec4 v_colour;"
_QUAD_VERTEX = """
    attribute vec2 a_uv; attribute vec4 a_colour;
    void main() {
        gl_Position = u_matrix * vec4(a_position, 1.0);
        v_uv = a_uv;
        v_colour = a_colour;
    }
"""

PICTURE = _program(
    "picture",
    _QUAD_SHARED,
    _QUAD_VERTEX,
    "uniform sampler2D u_picture; void main() { gl_FragColor = texture2D(u_picture, v_uv) * v_colour; }",
)

# The texture's channels are those of `textures.particle_layers`.
PARTICLES = _program(
    "particles",
    _QUAD_SHARED,
    _QUAD_VERTEX,
    """
    uniform sampler2D u_picture;
    void main() {
        vec3 layers = texture2D(u_picture, v_uv).rgb;
        gl_FragColor = vec4(v_colour.rgb * layers.r + layers.g, layers.b) * v_colour.a;
    }
    """,
)

CELLS = _program(
    "cells",
    _QUAD_SHARED,
    _QUAD_VERTEX,
    "void main() { gl_FragColor = vec4(v_colour.rgb, 1.0) * v_colour.a; }",
)
