"""A ring of ten FMUs on a peer: `ring.py libcosimpy|fmpy FMU STEPS`. Each takes the output of the one before."""

import sys
import time

MEMBERS, STEP = 10, 0.001
# The references of the sample's variables.
X, U, Y = 1, 4, 7


def on_libcosimpy(path: str, steps: int) -> tuple[float, float]:
    """The seconds that the steps took, and the first member's last output."""
    from libcosimpy.CosimExecution import CosimExecution
    from libcosimpy.CosimObserver import CosimObserver
    from libcosimpy.CosimSlave import CosimLocalSlave

    execution = CosimExecution.from_step_size(round(STEP * 1e9))
    slaves = [CosimLocalSlave(path, f"m{index}") for index in range(MEMBERS)]
    for index, slave in enumerate(slaves):
        execution.add_local_slave(slave)
        execution.real_initial_value(index, X, index)
    for index in range(MEMBERS):
        execution.connect_real_variables((index - 1) % MEMBERS, Y, index, U)
    execution.step()
    started = time.perf_counter()
    execution.step(steps - 2)
    seconds = time.perf_counter() - started
    # Only now, since it reads every variable in each step.
    execution.add_observer(observer := CosimObserver.create_last_value())
    execution.step()
    return seconds, observer.last_real_values(0, [Y])[0]


def on_fmpy(path: str, steps: int) -> tuple[float, float]:
    import fmpy

    folder = fmpy.extract(path)
    fmus = [fmpy.instantiate_fmu(folder, fmpy.read_model_description(path)) for _ in range(MEMBERS)]
    for index, fmu in enumerate(fmus):
        fmu.setupExperiment()
        fmu.setReal([X], [index])
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
    started = time.perf_counter()
    for step in range(steps):
        outputs = [fmu.getReal([Y]) for fmu in fmus]
        for index, fmu in enumerate(fmus):
            fmu.setReal([U], outputs[index - 1])
            fmu.doStep(step * STEP, STEP)
    return time.perf_counter() - started, fmus[0].getReal([Y])[0]


peer, path, steps = sys.argv[1], sys.argv[2], int(sys.argv[3])
seconds, last = {"libcosimpy": on_libcosimpy, "fmpy": on_fmpy}[peer](path, steps)
print(f"{steps / seconds} steps/s, and last {last}")
