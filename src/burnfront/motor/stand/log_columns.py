"""The columns of a test stand's log, as `burnfront.tables.find_column` seeks them."""

from burnfront.tables import Role

TIME = Role(
    "time",
    "s",
    words=("time", "t", "timestamp", "stamp", "elapsed", "seconds", "millis", "micros", "clock"),
    choosable=True,
)
THRUST = Role("thrust", "N", words=("thrust", "force", "load", "loadcell", "f"), choosable=True)
PRESSURE = Role("pressure", "Pa", words=("pressure", "press", "pc", "p"), choosable=True)
ROLES = {role.name: role for role in (TIME, THRUST, PRESSURE)}
