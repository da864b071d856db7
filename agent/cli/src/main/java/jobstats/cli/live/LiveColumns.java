package jobstats.cli.live;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import jobstats.cli.list.Cell;
import jobstats.cli.list.Column;
import jobstats.core.text.Figures;
import jobstats.insight.guard.Action;
import jobstats.insight.live.JobNow;
import jobstats.insight.live.Rest;

/** The columns of {@code top} and of {@code guard}. */
final class LiveColumns {
  private LiveColumns() {}

  static List<Column<JobNow>> ofJobs() {
    return List.of(
        new Column<>("job_id", "Job ID", now -> Cell.of(now.job().label())),
        new Column<>("cluster", "", now -> Cell.of(now.job().cluster())),
        new Column<>("user", "User", now -> Cell.of(now.attempt().details().user())),
        new Column<>("account", "", now -> Cell.of(now.attempt().details().account())),
        new Column<>("partition", "Partition", now -> Cell.of(now.attempt().details().partition())),
        new Column<>("state", "State", now -> Cell.of(now.attempt().state().name())),
        new Column<>(
            "elapsed_seconds",
            "Run Time",
            now -> Cell.of((double) now.job().runSeconds(), Cell.Unit.SECONDS)),
        new Column<>(
            "cpus", "Cores", now -> Cell.of(now.job().allocation().cpus(), Cell.Unit.COUNT)),
        new Column<>("cpu_now", "CPU", now -> Cell.of(now.cpu())),
        new Column<>("memory_now", "Memory", now -> Cell.of(now.memory())),
        new Column<>(
            "gpus", "GPUs", now -> Cell.of(now.job().allocation().gpus(), Cell.Unit.COUNT)),
        new Column<>("gpu_now", "GPU", now -> Cell.of(now.gpu())),
        new Column<>("idle_gpus", "Idle GPUs", now -> Cell.of(now.idleGpus(), Cell.Unit.COUNT)),
        new Column<>("idle_seconds", "Idle For", LiveColumns::idleTime),
        new Column<>(
            "idle_longer",
            "",
            now -> now.idleness().isPresent() ? new Cell.Truth(now.isIdleLonger()) : Cell.UNKNOWN),
        new Column<>("node_list", "Nodes", now -> Cell.of(now.job().nodeList())),
        new Column<>("name", "Name", now -> Cell.of(now.attempt().details().name())));
  }

  /** A table has the time in the reader's zone. */
  static List<Column<Action>> ofActions(boolean replay, boolean table) {
    List<Column<Action>> columns =
        new ArrayList<>(
            List.of(
                new Column<>("job_id", "Job ID", action -> Cell.of(action.job().label())),
                new Column<>("action", "Action", action -> Cell.of(action.kind().key())),
                new Column<>(
                    "time",
                    "Time",
                    action ->
                        Cell.of(
                            table
                                ? Figures.minute(action.time(), ZoneId.systemDefault())
                                : Figures.instant(action.time()))),
                new Column<>(
                    "user", "User", action -> Cell.of(action.suspect().attempt().details().user())),
                new Column<>(
                    "policy", "Policy", action -> Cell.of(action.suspect().policy().name())),
                new Column<>(
                    "gpus",
                    "GPUs",
                    action -> Cell.of(action.job().allocation().gpus(), Cell.Unit.COUNT)),
                new Column<>(
                    "idle_gpus",
                    "Idle GPUs",
                    action -> Cell.of(action.idleGpus(), Cell.Unit.COUNT)),
                new Column<>("idle_seconds", "Idle For", action -> idleTime(action.rest()))));
    if (replay) {
      columns.add(
          new Column<>("resumed", "Resumed", action -> new Cell.Truth(action.rest().resumes())));
      columns.add(
          new Column<>(
              "gpu_hours_freed",
              "GPU-h Freed",
              action -> Cell.of(action.gpuHoursFreed(), Cell.Unit.HOURS)));
      columns.add(
          new Column<>(
              "state", "Really", action -> Cell.of(action.suspect().attempt().state().name())));
    }
    return columns;
  }

  private static Cell idleTime(JobNow now) {
    return now.rest()
        .map(LiveColumns::idleTime)
        .orElseGet(() -> Cell.of(now.idleSeconds(), Cell.Unit.SECONDS));
  }

  private static Cell idleTime(Rest rest) {
    return new Cell.Amount((double) rest.seconds(), Cell.Unit.SECONDS, rest.longer() ? ">" : "");
  }
}
