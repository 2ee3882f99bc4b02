"""The general model's classes, and what filming may do to each."""


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


IDLE = "none"
CLASSES = _names("""
    wave, clap, walk, jog, sit down, stand up, drink, phone call, check watch, throw, kick, punch, push, bow, squat,
    lunge, pick up, tie shoe, put on jacket, take off jacket, cross arms, arm curl, basketball shot, bowling,
    golf swing, baseball swing, tennis swing, fall, lie down, jump, jumping jack, jump rope, push-up, sit-up, pull-up,
    bench press, clean and jerk, arm raise, tennis serve, dance, none""")
LEG_ACTIONS = _names(
    "walk, jog, sit down, stand up, kick, squat, lunge, tie shoe, jump, jumping jack, jump rope, dance"
)
"""Never named without a knee or an ankle in view."""
FOOT_ACTIONS = _names("kick, tie shoe, jump, jumping jack, jump rope, dance")
"""Never named without an ankle in view: estimators report knees that are just below the picture."""
ARM_ACTIONS = _names("""
    wave, clap, drink, phone call, check watch, throw, punch, push, cross arms, arm curl, arm raise, basketball shot,
    put on jacket, take off jacket""")
"""Can be told in a close-up."""
WEIGHTS = {IDLE: 2, "wave": 1.5, "fall": 1.5, "lie down": 0.5}
"""How often training draws these. People mostly idle or wave, and a missed fall costs the most."""
NEED_HIPS = ("arm curl",)
"""In a tighter close-up, any hand that comes into the picture looks like this."""
TWO_HANDED = ("clap", "cross arms")
ONGOING = (*_names("walk, jog, jump rope, jumping jack"), IDLE)
"""Any second of one of these is still the action."""
REPEATED = _names("squat, lunge, push-up, sit-up, pull-up, bench press, arm curl, arm raise, punch, jump, wave, clap")
"""Usually done many times over."""
