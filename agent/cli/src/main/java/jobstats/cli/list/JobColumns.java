package jobstats.cli.list;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import jobstats.cli.list.Cell.Unit;

/** The columns of a list with one line per job. */
final class JobColumns {
  static final List<Column<Listed>> ALL =
      List.of(
          new Column<>("job_id", "JobID", j -> Cell.of(j.job().label())),
          new Column<>("raw_id", "", j -> Cell.of((double) j.job().rawId(), Unit.COUNT)),
          new Column<>("cluster", "", j -> Cell.of(j.job().cluster())),
          new Column<>("user", "User", j -> Cell.of(j.details().user())),
          new Column<>("account", "", j -> Cell.of(j.details().account())),
          new Column<>("partition", "", j -> Cell.of(j.details().partition())),
          new Column<>("state", "State", j -> Cell.of(j.details().state().name())),
          new Column<>("start", "", j -> time(j.job().start())),
          new Column<>("end", "", j -> j.job().running() ? Cell.UNKNOWN : time(j.job().end())),
          new Column<>(
              "elapsed_seconds", "Elapsed", j -> Cell.of((double) j.job().seconds(), Unit.SECONDS)),
          new Column<>("nodes", "", j -> Cell.of(j.job().allocation().nodes(), Unit.COUNT)),
          new Column<>("cores", "", j -> Cell.of(j.job().allocation().cpus(), Unit.COUNT)),
          new Column<>("memory_bytes", "", j -> Cell.of(j.details().memory(), Unit.COUNT)),
          new Column<>("gpus", "", j -> Cell.of(j.job().allocation().gpus(), Unit.COUNT)),
          new Column<>("time_efficiency", "Time", j -> Cell.of(j.efficiency().time())),
          new Column<>("cpu_efficiency", "CPU", j -> Cell.of(j.efficiency().cpu())),
          new Column<>("memory_efficiency", "Mem", j -> Cell.of(j.efficiency().memory())),
          new Column<>("gpu_efficiency", "GPU", j -> Cell.of(j.efficiency().gpu())),
          new Column<>("gpu_memory_efficiency", "GPUMem", j -> Cell.of(j.efficiency().gpuMemory())),
          new Column<>(
              "core_hours", "Core-h", j -> Cell.of(j.efficiency().coreHours(), Unit.HOURS)),
          new Column<>(
              "wasted_core_hours",
              "Wasted",
              j -> Cell.of(j.efficiency().wastedCoreHours(), Unit.HOURS)),
          new Column<>("gpu_hours", "GPU-h", j -> Cell.of(j.efficiency().gpuHours(), Unit.HOURS)),
          new Column<>(
              "wasted_gpu_hours",
              "Wasted",
              j -> Cell.of(j.efficiency().wastedGpuHours(), Unit.HOURS)),
          new Column<>("energy_kwh", "kWh", j -> Cell.of(j.kwh(), Unit.KILOWATT_HOURS)),
          new Column<>("emissions_g", "gCO2e", j -> Cell.of(j.grams(), Unit.GRAMS)),
          new Column<>("energy_basis", "", j -> Cell.of(j.energyBasis())),
          new Column<>(
              "source", "Source", j -> Cell.of(j.source().name().toLowerCase(Locale.ROOT))),
          new Column<>("name", "Name", j -> Cell.of(j.details().name())));

  private JobColumns() {}

  private static Cell time(long seconds) {
    // LocalDateTime prints several times faster than a formatter, but drops ":00".
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.min(seconds, 253_402_300_799L), 0, ZoneOffset.UTC);
    return Cell.of(time + (time.getSecond() == 0 ? ":00Z" : "Z"));
  }
}
