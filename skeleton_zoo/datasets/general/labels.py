"""What each set calls the general model's classes."""

from skeleton_zoo.datasets import everyday
from skeleton_zoo.datasets.benchmarks.benchmark import names
from skeleton_zoo.datasets.general.actions import CLASSES, IDLE

_KNOWN_AS = {
    "walk": "carry, walk formal",
    "jog": "jog fwd, sprint, jog left circle 4 steps rstart",
    "sit down": "sitting enter",
    "stand up": "sitting exit",
    "throw": "baseball pitch",
    "kick": "kick l front 1 reps, standing leg raise",
    "punch": "punch cross, punch jab",
    "bow": "toe touch two hands",
    "squat": "deep squat, squat 1 reps",
    "lunge": "inline lunge, side lunge",
    "pick up": "deposit floor r",
    "bowling": "bowl",
    "tennis swing": "tennis forehand",
    "fall": "death",
    "lie down": "lie down floor",
    "jump": "hop both legs 1 hops",
    "jumping jack": "jumping jacks",
    "push-up": "pushup",
    "sit-up": "situp",
    "pull-up": "pullup",
    "arm raise": "shoulder scaption",
    IDLE: """still, working on computer, talking on couch, relaxing on couch, cooking chopping, cooking stirring,
        laugh, idle, idle talking, sitting idle, sitting talking, driving""",
}
ACTION_OF = {action: action for action in CLASSES} | everyday.ACTION_OF
ACTION_OF |= {name: action for action, known_as in _KNOWN_AS.items() for name in names(known_as)}
