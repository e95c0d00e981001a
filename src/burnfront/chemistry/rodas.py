"""Steinebach's Rodas5P (BIT 63, 27, 2023): a stiffly accurate Rosenbrock method of order 5(4).

For M·y′ = f(y), stage i solves (M/γh − J)·kᵢ = f(y + Σ Aᵢⱼ·kⱼ) + M·Σ Cᵢⱼ·kⱼ/h. The last stage's k
is both the error estimate and the difference between that stage's point and the new state.
"""

GAMMA = 0.21193756319429014
ERROR_ORDER = 5

_SIXTH = (
    -7.502846399306121,
    2.561846144803919,
    -11.627539656261098,
    -0.18268767659942256,
    0.030198172008377946,
)
A = (
    (3.0,),
    (2.849394379747939, 0.45842242204463923),
    (-6.954028509809101, 2.489845061869568, -10.358996098473584),
    (2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641),
    _SIXTH,
    (*_SIXTH, 1.0),
    (*_SIXTH, 1.0, 1.0),
)
C = (
    (-14.155112264123755,),
    (-17.97296035885952, -2.859693295451294),
    (147.12150275711716, -1.41221402718213, 71.68940251302358),
    (165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306),
    (
        24.854864614690072,
        -3.0009227002832186,
        47.4931110020768,
        5.5814197821558125,
        -0.6610691825249471,
    ),
    (
        30.91273214028599,
        -3.1208243349937974,
        77.79954646070892,
        34.28646028294783,
        -19.097331116725623,
        -28.087943162872662,
    ),
    (
        37.80277123390563,
        -3.2571969029072276,
        112.26918849496327,
        66.9347231244047,
        -40.06618937091002,
        -54.66780262877968,
        -9.48861652309627,
    ),
)

LINEAR_WEIGHTS = (
    1.0,
    0.9571811447545073,
    1.9464328530319495,
    -5.483090284608345,
    18.949444399563838,
    -18.12417108768906,
    5.472573729655021,
)
"""The exponential Rosenbrock–Euler step h·φ₁(hJ)·f as Σ wᵢ·kᵢ, with the same matrix: k₁ is the
first stage, and (M/γh − J)·kᵢ = M·kᵢ₋₁/γh. The weights give order two, are exact for infinite
stiffness, and otherwise minimise the largest relative error of φ₁ on the negative axis (0.1 %)."""


def stage_times() -> list[float]:
    """For a constraint with a term r·t, the multiple of r·h that each stage's right side gains."""
    increments: list[float] = []
    times = []
    for a, c in zip(((), *A), ((), *C), strict=True):
        point = sum(x * k for x, k in zip(a, increments, strict=True))
        increments.append(GAMMA * (1 + sum(x * k for x, k in zip(c, increments, strict=True))))
        times.append(point + increments[-1])
    return times
