package jobstats.cli.live;

import java.io.PrintStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.guard.Action;
import jobstats.insight.guard.PolicyTimes;
import jobstats.insight.guard.ReplayResult;
import jobstats.insight.live.IdlePeriod;
import jobstats.insight.live.JobNow;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;

/** The columns of {@code top} and of {@code guard}. */
final class LiveColumns {
  private LiveColumns() {}

  static List<Column<JobNow>> ofJobs() {
    return List.of(
        Column.ofText("job_id", "Job ID", now -> now.job().label()),
        Column.ofText("cluster", "", now -> now.job().cluster()),
        Column.ofText("user", "User", now -> now.attempt().details().user()),
        Column.ofText("account", "", now -> now.attempt().details().account()),
        Column.ofText("partition", "Partition", now -> now.attempt().details().partition()),
        Column.ofText("state", "State", now -> now.attempt().state().name()),
        new Column<>(
            "elapsed_seconds",
            "Run Time",
            now -> Cell.of((double) now.job().runSeconds(), FigureUnit.SECONDS)),
        new Column<>(
            "cpus", "Cores", now -> Cell.of(now.job().allocation().cpus(), FigureUnit.COUNT)),
        new Column<>("cpu_now", "CPU", now -> Cell.of(now.cpu())),
        new Column<>("memory_now", "Memory", now -> Cell.of(now.memory())),
        new Column<>(
            "gpus", "GPUs", now -> Cell.of(now.job().allocation().gpus(), FigureUnit.COUNT)),
        new Column<>("gpu_now", "GPU", now -> Cell.of(now.gpu())),
        new Column<>("idle_gpus", "Idle GPUs", now -> Cell.of(now.idleGpus(), FigureUnit.COUNT)),
        new Column<>("idle_seconds", "Idle For", LiveColumns::idleTime),
        new Column<>(
            "idle_longer",
            "",
            now -> now.idleness().isPresent() ? new Cell.Truth(now.isIdleLonger()) : Cell.UNKNOWN),
        Column.ofText("node_list", "Nodes", now -> now.job().nodeList()),
        Column.ofText("name", "Name", now -> now.attempt().details().name()));
  }

  /** A table has the time in the reader's zone. */
  static List<Column<Action>> ofActions(boolean replay, boolean table) {
    List<Column<Action>> columns =
        new ArrayList<>(
            List.of(
                Column.ofText("job_id", "Job ID", action -> action.job().label()),
                Column.ofText("action", "Action", action -> action.kind().key()),
                Column.ofText(
                    "time",
                    "Time",
                    action ->
                        table
                            ? Figures.minute(action.time(), ZoneId.systemDefault())
                            : Figures.instant(action.time())),
                Column.ofText("user", "User", action -> action.covered().user()),
                Column.ofText("policy", "Policy", action -> action.covered().policy().name()),
                new Column<>(
                    "gpus",
                    "GPUs",
                    action -> Cell.of(action.job().allocation().gpus(), FigureUnit.COUNT)),
                new Column<>(
                    "idle_gpus",
                    "Idle GPUs",
                    action -> Cell.of(action.idleGpus(), FigureUnit.COUNT)),
                new Column<>("idle_seconds", "Idle For", action -> idleTime(action.period()))));
    if (replay) {
      columns.add(
          new Column<>("resumed", "Resumed", action -> new Cell.Truth(action.period().resumes())));
      columns.add(
          new Column<>(
              "gpu_hours_freed",
              "GPU-h Freed",
              action -> Cell.of(action.gpuHoursFreed(), FigureUnit.HOURS)));
      columns.add(
          Column.ofText(
              "state", "Actual State", action -> action.covered().attempt().state().name()));
    }
    return columns;
  }

  /** The totals of each pair of times that a replay has tried. */
  static List<Column<Map.Entry<PolicyTimes, ReplayResult>>> ofTrials() {
    return List.of(
        new Column<>(
            "warn_after_seconds",
            "Warn After",
            trial -> Cell.of((double) trial.getKey().warnAfter(), FigureUnit.SECONDS)),
        new Column<>(
            "cancel_after_seconds",
            "Cancel After",
            trial -> Cell.of((double) trial.getKey().cancelAfter(), FigureUnit.SECONDS)),
        count("jobs", "Jobs", ReplayResult::covered),
        count("warned", "Warned", ReplayResult::warned),
        count("cancelled", "Cancelled", ReplayResult::cancelled),
        count("wrong_kills", "Wrong Kills", ReplayResult::wrongKills),
        new Column<>(
            "wrong_kill_percent",
            "Wrong Share",
            trial -> Cell.of(trial.getValue().wrongKillPercent(), FigureUnit.PERCENT)),
        new Column<>(
            "gpu_hours_freed",
            "GPU-h Freed",
            trial -> Cell.of(trial.getValue().gpuHoursFreed(), FigureUnit.HOURS)),
        count("passes_withheld", "Passes Withheld", ReplayResult::withheld));
  }

  /** A table without rows is left out. */
  static <T> void print(
      List<Column<T>> columns, Collection<T> rows, Format format, PrintStream out) {
    if (!rows.isEmpty() || !format.isForPeople()) {
      Sheet<T> sheet = new Sheet<>(columns, format, Optional.empty());
      rows.forEach(row -> sheet.add(sheet.line(row)));
      sheet.print(false, Integer.MAX_VALUE, Map.of(), out);
    }
    out.flush();
  }

  private static Column<Map.Entry<PolicyTimes, ReplayResult>> count(
      String name, String heading, ToLongFunction<ReplayResult> count) {
    return new Column<>(
        name,
        heading,
        trial -> Cell.of((double) count.applyAsLong(trial.getValue()), FigureUnit.COUNT));
  }

  private static Cell idleTime(JobNow now) {
    return now.rest()
        .map(LiveColumns::idleTime)
        .orElseGet(() -> Cell.of(now.idleSeconds(), FigureUnit.SECONDS));
  }

  private static Cell idleTime(IdlePeriod period) {
    return new Cell.Amount(
        (double) period.seconds(), FigureUnit.SECONDS, period.longer() ? ">" : "");
  }
}
