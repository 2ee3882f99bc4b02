"""The general model's classes, what each set calls them, and what filming may do to each."""

from skeleton_zoo.datasets import everyday
from skeleton_zoo.datasets.benchmarks.benchmark import names

IDLE = everyday.IDLE
_ADDED = names("""
    fall, lie down, jump, jumping jack, jump rope, push-up, sit-up, pull-up, bench press, clean and jerk, arm raise,
    tennis serve, dance""")
CLASSES = (*dict.fromkeys(everyday.ACTION_OF.values()), *_ADDED, IDLE)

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

LEG_ACTIONS = names("walk, jog, sit down, stand up, kick, squat, lunge, tie shoe, jump, jumping jack, jump rope, dance")
"""Never named without a knee or an ankle in view."""
ARM_ACTIONS = names("""
    wave, clap, drink, phone call, check watch, throw, punch, push, cross arms, arm curl, arm raise, basketball shot,
    put on jacket, take off jacket""")
"""Can be told in a close-up."""
ONGOING = (*names("walk, jog, wave, clap, jump rope, jumping jack"), IDLE)
"""Any second of one of these is still the action."""
REPEATED = names("squat, lunge, push-up, sit-up, pull-up, bench press, arm curl, arm raise, punch, jump")
"""Usually done many times over."""
