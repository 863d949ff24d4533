"""Where the battle is seen from, and the director who moves the camera."""

import math
from typing import NamedTuple

import numpy as np

from corewin_py.avatars.frame import Array, Handles

# How long the director keeps its hands off after the user has moved the camera.
QUIET_SECONDS = 4.0
PUSH_SECONDS = 1.3
# Processes can die by the thousand; a camera that pushed in for each would never rest.
PUSH_EVERY = 6.0
KNOCKOUT_SECONDS = 4.5


class Camera(NamedTuple):
    """Looks at (x, y, z), and shows at least `across` to each side of it and `above` over and under it."""

    x: float
    y: float
    z: float
    azimuth: float
    elevation: float
    across: float
    above: float

    def towards(self, other: "Camera", share: float) -> "Camera":
        return Camera(*(a + (b - a) * share for a, b in zip(self, other, strict=True)))

    def zoomed(self, factor: float) -> "Camera":
        return self._replace(across=self.across / factor, above=self.above / factor)


class Lens:
    """Takes the stage to a picture of some size: in perspective, or `flat` without it."""

    def __init__(self, camera: Camera, width: int, height: int, flat: bool) -> None:
        self.camera, self.width, self.height, self.flat = camera, width, height, flat
        self.centre = np.array([camera.x, camera.y, camera.z])
        sin, cos = math.sin(camera.azimuth), math.cos(camera.azimuth)
        rise, run = math.sin(camera.elevation), math.cos(camera.elevation)
        # Rows: to the right, up, and away from the eye.
        self.basis = np.array([[cos, sin, 0], [-sin * rise, cos * rise, run], [-sin * run, cos * run, -rise]])
        self.scale = max(min(width / camera.across, height / camera.above) / 2, 1e-6)
        self.distance = max(3.4 * camera.across, 5 * camera.above)

    def project(self, places: Array) -> tuple[Array, Array, Array]:
        """Each place's pixel, its depth behind the centre, and the pixels to a unit there."""
        seen = (places - self.centre) @ self.basis.T
        depths = seen[:, 2]
        scales = np.full(len(seen), self.scale)
        if not self.flat:
            scales *= self.distance / np.maximum(self.distance + depths, 0.1)
        return seen[:, :2] * (1, -1) * scales[:, None] + (self.width / 2, self.height / 2), depths, scales

    def matrix(self) -> Array:
        """`project`, in perspective, as OpenGL wants it."""
        view = np.identity(4)
        view[:3, :3] = self.basis
        view[:3, 3] = (0, 0, self.distance) - self.basis @ self.centre
        near, far = self.distance / 10, self.distance + 120
        focus = 2 * self.scale * self.distance
        clip = np.diag([focus / self.width, focus / self.height, (far + near) / (far - near), 0])
        clip[2, 3], clip[3, 2] = -2 * far * near / (far - near), 1
        return clip @ view

    def pick(self, handles: Handles, x: float, y: float) -> int | None:
        """The handle under a pixel: of those that it touches, the closest, favouring the front."""
        pixels, depths, scales = self.project(handles.places)
        apart = np.hypot(*(pixels - (x, y)).T) / np.maximum(handles.radii * scales, 4)
        if not (apart <= 1).any():
            return None
        return int(np.where(apart <= 1, apart + depths * 0.15, np.inf).argmin())


class Director:
    """Sways round the wide view, pushes in on a death, swings to a knockout, and yields to the user."""

    def __init__(self, wide: Camera) -> None:
        self.camera = self._goal = wide
        self._hands_off = 0.0
        self._since_push = PUSH_EVERY
        self._subject: int | None = None
        self._close_for = 0.0
        self._knockout = False

    @property
    def moving(self) -> bool:
        return self._close_for > 0 or (self._hands_off == 0 and self.camera != self._goal)

    @property
    def waits_for(self) -> float:
        """Seconds until it takes the camera back from the user; 0 if it has the camera."""
        return self._hands_off

    def push_in(self, creature: int) -> None:
        if self._since_push >= PUSH_EVERY and not self._close_for:
            self._subject, self._close_for, self._knockout = creature, PUSH_SECONDS, False
            self._since_push = 0.0

    def swing_to(self, creature: int) -> None:
        self._subject, self._close_for, self._knockout = creature, KNOCKOUT_SECONDS, True

    def let_go(self) -> None:
        self._subject, self._close_for = None, 0.0

    def orbit(self, azimuth: float, elevation: float) -> None:
        self._hands_off = QUIET_SECONDS
        self.camera = self.camera._replace(
            azimuth=math.remainder(self.camera.azimuth + azimuth, math.tau),
            elevation=min(max(self.camera.elevation + elevation, 0.05), 1.3),
        )

    def zoom(self, factor: float) -> None:
        self._hands_off = QUIET_SECONDS
        self.camera = self.camera.zoomed(min(max(factor, self.camera.above / 40), self.camera.above / 2))

    def cut_to(self, camera: Camera) -> None:
        self.let_go()
        self._hands_off = 0.0
        self.camera = self._goal = camera

    def wait(self, seconds: float) -> float:
        """Let quiet time pass. Returns how much of it the user still had the camera for."""
        waited = min(seconds, self._hands_off)
        self._hands_off -= waited
        return waited

    def advance(self, seconds: float, wide: Camera, close_ups: list[Camera], clock: float) -> None:
        """`clock` times the sway. It stops when the battle does, and then so does the camera."""
        waited = self.wait(seconds)
        self._since_push += seconds
        self._close_for = max(0.0, self._close_for - seconds)
        self._goal = self._framing(wide, close_ups, clock)
        self.camera = self.camera.towards(self._goal, 1 - math.exp(-2.4 * (seconds - waited)))
        if math.dist(self.camera, self._goal) < 0.01:
            self.camera = self._goal

    def _framing(self, wide: Camera, close_ups: list[Camera], clock: float) -> Camera:
        swaying = wide._replace(
            azimuth=wide.azimuth + min(0.24, 2.6 / wide.across) * math.sin(clock * 0.31),
            elevation=wide.elevation + 0.04 * math.sin(clock * 0.23),
        )
        if self._subject is None or not self._close_for:
            return swaying
        close = close_ups[self._subject]
        if not self._knockout:
            return swaying.towards(close, min(0.3, 3 / wide.across))
        # Round to the outside, so that the victor is seen beyond the wreck.
        swing = 0.1 + 0.45 * math.sin(math.pi * self._close_for / KNOCKOUT_SECONDS)
        return close._replace(azimuth=math.copysign(swing, close.x), elevation=close.elevation + 0.1)
