package jobstats.cli.live;

import static jobstats.core.text.FigureUnit.COUNT;
import static jobstats.core.text.FigureUnit.HOURS;
import static jobstats.core.text.FigureUnit.PERCENT;
import static jobstats.core.text.FigureUnit.SECONDS;

import java.io.PrintStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jobstats.core.text.Figures;
import jobstats.insight.guard.Action;
import jobstats.insight.guard.PolicyTimes;
import jobstats.insight.guard.ReplayResult;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.Format;
import jobstats.insight.table.Mark;
import jobstats.insight.table.Sheet;

/** The tables of {@code guard}. */
final class GuardColumns {
  private static final List<Column<Action>> REPLAYED =
      List.of(
          new Column<>("resumed", "Resumed", action -> new Cell.Truth(action.period().resumes())),
          Column.of("gpu_hours_freed", "GPU-h Freed", HOURS, Action::gpuHoursFreed),
          Column.ofText(
              "state", "Actual State", action -> action.covered().attempt().state().name()));

  private static final List<Column<PolicyTimes>> TIMES =
      List.of(
          Column.of("warn_after_seconds", "Warn After", SECONDS, PolicyTimes::warnAfter),
          Column.of("cancel_after_seconds", "Cancel After", SECONDS, PolicyTimes::cancelAfter));

  private static final List<Column<ReplayResult>> RESULTS =
      List.of(
          Column.of("jobs", "Jobs", COUNT, ReplayResult::covered),
          Column.of("warned", "Warned", COUNT, ReplayResult::warned),
          Column.of("cancelled", "Cancelled", COUNT, ReplayResult::cancelled),
          Column.of("wrong_kills", "Wrong Kills", COUNT, ReplayResult::wrongKills),
          Column.of(
              "wrong_kill_percent",
              "Wrong Share",
              PERCENT,
              result -> result.wrongKillPercent().orElse(Double.NaN)),
          Column.of("gpu_hours_freed", "GPU-h Freed", HOURS, ReplayResult::gpuHoursFreed),
          Column.of("passes_withheld", "Passes Withheld", COUNT, ReplayResult::withheld));

  private GuardColumns() {}

  /** Prints no table without rows, so that cron sends no mail for a pass that did nothing. */
  static void printActions(List<Action> actions, boolean replay, Format format, PrintStream out) {
    List<Column<Action>> columns = new ArrayList<>(ofActions(format));
    columns.addAll(replay ? REPLAYED : List.of());
    if (!actions.isEmpty() || !format.isForPeople()) {
      Sheet.print(columns, actions.stream(), format, out);
    }
    out.flush();
  }

  /** Prints the totals of each pair of times that a replay has tried. */
  static void printTrials(Map<PolicyTimes, ReplayResult> trials, Format format, PrintStream out) {
    List<Column<Map.Entry<PolicyTimes, ReplayResult>>> columns = new ArrayList<>();
    columns.addAll(Column.from(TIMES, Map.Entry::getKey));
    columns.addAll(Column.from(RESULTS, Map.Entry::getValue));
    Sheet.print(columns, trials.entrySet().stream(), format, out);
  }

  private static List<Column<Action>> ofActions(Format format) {
    return List.of(
        Column.ofText("job_id", "Job ID", action -> action.job().label()),
        Column.ofText("action", "Action", action -> action.kind().key()),
        Column.ofText(
            "time",
            "Time",
            action ->
                format.isForPeople()
                    ? Figures.minute(action.time(), ZoneId.systemDefault())
                    : Figures.instant(action.time())),
        Column.ofText("user", "User", action -> action.covered().user()),
        Column.ofText("policy", "Policy", action -> action.covered().policy().name()),
        Column.of("gpus", "GPUs", COUNT, action -> action.job().allocation().gpus()),
        Column.of("idle_gpus", "Idle GPUs", COUNT, Action::idleGpus),
        new Column<>(
            "idle_seconds",
            "Idle For",
            action ->
                Cell.of(
                    (double) action.period().seconds(),
                    SECONDS,
                    Mark.atLeast(action.period().longer()))));
  }
}
