package jobstats.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.text.Figures;
import jobstats.energy.job.JointBill;
import jobstats.insight.advice.Adviser;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Grade;
import jobstats.insight.notes.ArrayNotes;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import org.jspecify.annotations.Nullable;

/** Gathers an array's tasks, of which it keeps a few numbers each, and writes their report. */
final class ArrayReport {
  private final JobId id;
  private final ArrayNotes notes;
  private final Totals totals = new Totals();
  private final JointBill energy = new JointBill();
  private final List<TaskRow> tasks = new ArrayList<>();
  private final List<String> waiting = new ArrayList<>();
  private final List<JobState> endsInQueue = new ArrayList<>();
  private @Nullable Attempt first;
  private int requeued;
  private boolean gpus;
  private boolean waits;

  ArrayReport(JobId id, Adviser adviser) {
    this.id = id;
    this.notes = new ArrayNotes(adviser);
  }

  /** Takes note of a task, or of several that have not started. */
  void note(JobRecord task) {
    requeued += task.earlierAttempts() > 0 ? task.attempts().size() - 1 : 0;
    waits |= task.isWaiting();
    if (!task.hasStarted()) {
      waiting.add(task.label() + task.endInQueue().map(end -> " (" + end + ")").orElse(""));
    } else {
      task.endInQueue().ifPresent(endsInQueue::add);
    }
  }

  void add(Diagnosis diagnosis) {
    Assessment task = diagnosis.job();
    first = first == null || task.job().start() < first.job().start() ? task.attempt() : first;
    gpus |= task.usesGpu();
    totals.add(Totals.of(task));
    energy.add(task.bill());
    tasks.add(TaskRow.of(diagnosis));
    notes.add(diagnosis);
  }

  boolean waits() {
    return waits;
  }

  boolean isEmpty() {
    return tasks.isEmpty();
  }

  String text(Page page, BiConsumer<Page, Job> script) {
    Attempt earliest = Objects.requireNonNull(first);
    tasks.sort(Comparator.comparingLong(TaskRow::index));
    head(page, earliest);
    JobReport.meters(page, totals.efficiency(), gpus, Grade.NONE, Grade.NONE);
    TaskSection.write(page, id, tasks, gpus);
    failed(page);
    if (page.style().details()) {
      page.heading("Steps");
      page.line("  Each task has its own. Try: jobstats " + earliest.job().label() + " --details");
    }
    if (page.style().timeline()) {
      TimelineSection.without(
          page, "Each task has its own. Try: jobstats " + earliest.job().label() + " --timeline");
    }
    JobReport.energy(page, energy.bill());
    totals.energyGaps().forEach(gap -> page.paragraph("  ", "The " + gap, Colour.FAIR));
    script.accept(page, earliest.job());
    if (TaskSection.isBrief(page, tasks)) {
      NotesSection.writeGravest(page, notes.notes());
    } else {
      NotesSection.write(page, notes.notes());
    }
    return page.toString();
  }

  private void head(Page page, Attempt earliest) {
    page.heading("Slurm Job Statistics");
    page.field("Job ID", id + " (array)", Colour.BOLD);
    JobSection.owner(page, earliest.details());
    page.field("State", JobState.counted(tasks.stream().map(TaskRow::state)));
    if (!endsInQueue.isEmpty()) {
      JobSection.then(page, JobState.counted(endsInQueue.stream()));
    }
    if (!waiting.isEmpty()) {
      page.field("Not Started", String.join(", ", waiting));
    }
    if (requeued > 0) {
      page.field(
          "Requeued",
          Figures.count(requeued, "earlier attempt") + " left out; `jobstats list -D` has all");
    }
    JobSection.place(page, earliest);
    page.field("Start Time", JobSection.time(earliest.job().start(), page.style().zone()));
    page.field(
        "Run Time",
        Figures.duration(totals.count(Summand.RUN_SECONDS))
            + " over "
            + Figures.count(tasks.size(), "task"));
    page.field("Core-hours", hours(totals.cores()));
    if (totals.gpus().held() > 0) {
      page.field("GPU-hours", hours(totals.gpus()));
    }
  }

  private static String hours(ResourceHours hours) {
    String held = Figures.fixed(hours.held(), 2);
    String idle =
        (hours.seen() < 0.999 * hours.held() ? "at least " : "")
            + Figures.fixed(hours.idle().orElse(0), 2);
    return hours.idle().isEmpty() ? held : held + ", of which " + idle + " unused";
  }

  private void failed(Page page) {
    long[] indexes =
        tasks.stream().filter(task -> task.state().isFailure()).mapToLong(TaskRow::index).toArray();
    if (indexes.length > 0) {
      page.line("");
      String count = Figures.count(indexes.length, "task");
      page.line(
          "  "
              + count
              + " failed. To run "
              + (indexes.length == 1 ? "it" : "them")
              + " again, give sbatch:");
      page.line("      " + page.paint(Colour.BOLD, "--array=" + ranges(indexes)));
    }
  }

  /** Such as {@code 3,7-9,20-40:10}, for indexes in ascending order. */
  static String ranges(long[] indexes) {
    StringJoiner text = new StringJoiner(",");
    for (int from = 0, to; from < indexes.length; from = to + 1) {
      long step = from + 1 < indexes.length ? indexes[from + 1] - indexes[from] : 0;
      to = from;
      while (to + 1 < indexes.length && indexes[to + 1] - indexes[to] == step) {
        to++;
      }
      to = step == 1 || to - from >= 3 ? to : from;
      text.add(
          indexes[from] + (to == from ? "" : "-" + indexes[to] + (step == 1 ? "" : ":" + step)));
    }
    return text.toString();
  }
}
