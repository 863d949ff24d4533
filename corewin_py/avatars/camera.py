"""The camera, its projection on to the screen, and its automatic movement."""

import math
from typing import NamedTuple

import numpy as np

from corewin_py.avatars.frame import Array, PickTargets

# How long automatic movement pauses after the user has moved the camera.
USER_CONTROL_SECONDS = 4.0
PUSH_SECONDS = 1.3
# Processes can die by the thousand; a camera that pushed in for each would never rest.
PUSH_EVERY = 6.0
KNOCKOUT_SECONDS = 4.5


class Camera(NamedTuple):
    """A view of the point (x, y, z) that shows at least `across` to each side and `above` up and down."""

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


class Projection:
    """Maps world positions to the pixels of a view: in perspective, or orthographically if `flat`."""

    def __init__(self, camera: Camera, width: int, height: int, flat: bool) -> None:
        self.camera, self.width, self.height, self.flat = camera, width, height, flat
        self.centre = np.array([camera.x, camera.y, camera.z])
        sin, cos = math.sin(camera.azimuth), math.cos(camera.azimuth)
        rise, run = math.sin(camera.elevation), math.cos(camera.elevation)
        # Rows: to the right, up, and away from the camera.
        self.basis = np.array([[cos, sin, 0], [-sin * rise, cos * rise, run], [-sin * run, cos * run, -rise]])
        self.scale = max(min(width / camera.across, height / camera.above) / 2, 1e-6)
        self.distance = max(3.4 * camera.across, 5 * camera.above)

    def project(self, positions: Array) -> tuple[Array, Array, Array]:
        """Each position's pixel, its depth behind the centre, and the pixels per world unit there."""
        seen = (positions - self.centre) @ self.basis.T
        depths = seen[:, 2]
        scales = np.full(len(seen), self.scale)
        if not self.flat:
            scales *= self.distance / np.maximum(self.distance + depths, 0.1)
        return seen[:, :2] * (1, -1) * scales[:, None] + (self.width / 2, self.height / 2), depths, scales

    def matrix(self) -> Array:
        """The perspective projection as an OpenGL matrix."""
        view = np.identity(4)
        view[:3, :3] = self.basis
        view[:3, 3] = (0, 0, self.distance) - self.basis @ self.centre
        near, far = self.distance / 10, self.distance + 120
        focus = 2 * self.scale * self.distance
        clip = np.diag([focus / self.width, focus / self.height, (far + near) / (far - near), 0])
        clip[2, 3], clip[3, 2] = -2 * far * near / (far - near), 1
        return clip @ view

    def pick(self, targets: PickTargets, x: float, y: float) -> int | None:
        """The index of the target under a pixel. Of several, the closest wins, favouring those in front."""
        pixels, depths, scales = self.project(targets.positions)
        apart = np.hypot(*(pixels - (x, y)).T) / np.maximum(targets.radii * scales, 4)
        if not (apart <= 1).any():
            return None
        return int(np.where(apart <= 1, apart + depths * 0.15, np.inf).argmin())


class CameraController:
    """Moves the camera: it sways, zooms in on deaths and knockouts, and pauses for the user."""

    def __init__(self, overview: Camera) -> None:
        self.camera = self._goal = overview
        self._user_control_left = 0.0
        self._since_push = PUSH_EVERY
        self._subject: int | None = None
        self._close_up_left = 0.0
        self._knockout = False

    @property
    def moving(self) -> bool:
        return self._close_up_left > 0 or (self._user_control_left == 0 and self.camera != self._goal)

    @property
    def user_control_left(self) -> float:
        """Seconds until automatic movement resumes, or 0 if it is not paused."""
        return self._user_control_left

    def push_in(self, creature: int) -> None:
        if self._since_push >= PUSH_EVERY and not self._close_up_left:
            self._subject, self._close_up_left, self._knockout = creature, PUSH_SECONDS, False
            self._since_push = 0.0

    def swing_to(self, creature: int) -> None:
        self._subject, self._close_up_left, self._knockout = creature, KNOCKOUT_SECONDS, True

    def end_close_up(self) -> None:
        self._subject, self._close_up_left = None, 0.0

    def orbit(self, azimuth: float, elevation: float) -> None:
        self._user_control_left = USER_CONTROL_SECONDS
        self.camera = self.camera._replace(
            azimuth=math.remainder(self.camera.azimuth + azimuth, math.tau),
            elevation=min(max(self.camera.elevation + elevation, 0.05), 1.3),
        )

    def zoom(self, factor: float) -> None:
        self._user_control_left = USER_CONTROL_SECONDS
        self.camera = self.camera.zoomed(min(max(factor, self.camera.above / 40), self.camera.above / 2))

    def jump_to(self, camera: Camera) -> None:
        self.end_close_up()
        self._user_control_left = 0.0
        self.camera = self._goal = camera

    def wait(self, seconds: float) -> float:
        """Count down the pause in automatic movement. Returns how many of the seconds were paused."""
        waited = min(seconds, self._user_control_left)
        self._user_control_left -= waited
        return waited

    def advance(self, seconds: float, overview: Camera, close_ups: list[Camera], clock: float) -> None:
        """Move towards the current goal. `clock` drives the sway, and stops when the battle does."""
        waited = self.wait(seconds)
        self._since_push += seconds
        self._close_up_left = max(0.0, self._close_up_left - seconds)
        self._goal = self._framing(overview, close_ups, clock)
        self.camera = self.camera.towards(self._goal, 1 - math.exp(-2.4 * (seconds - waited)))
        if math.dist(self.camera, self._goal) < 0.01:
            self.camera = self._goal

    def _framing(self, overview: Camera, close_ups: list[Camera], clock: float) -> Camera:
        swaying = overview._replace(
            azimuth=overview.azimuth + min(0.24, 2.6 / overview.across) * math.sin(clock * 0.31),
            elevation=overview.elevation + 0.04 * math.sin(clock * 0.23),
        )
        if self._subject is None or not self._close_up_left:
            return swaying
        close = close_ups[self._subject]
        if not self._knockout:
            return swaying.towards(close, min(0.3, 3 / overview.across))
        # Swing to the outside, so that the winner is seen behind the loser.
        swing = 0.1 + 0.45 * math.sin(math.pi * self._close_up_left / KNOCKOUT_SECONDS)
        return close._replace(azimuth=math.copysign(swing, close.x), elevation=close.elevation + 0.1)
