package jobstats.cli.report;

import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Evidence;
import jobstats.insight.usage.Figures;
import jobstats.insight.usage.Share;

/** An array: its totals, and a row for each task that has started. */
final class ArraySections {
  private ArraySections() {}

  /** {@code waiting} has the ids of the tasks that never started, as sacct prints them. */
  static void write(Page page, JobId id, List<Subject> tasks, List<String> waiting) {
    totals(page, id, tasks, waiting);
    OverallSection.meters(page, tasks);
    page.heading("Detailed Utilization");
    table(page, tasks);
  }

  private static void totals(Page page, JobId id, List<Subject> tasks, List<String> waiting) {
    JobDetails first = tasks.getFirst().details();
    Map<JobState, Long> states =
        tasks.stream()
            .collect(
                Collectors.groupingBy(
                    task -> task.details().state(), TreeMap::new, Collectors.counting()));
    List<Efficiency> all = tasks.stream().map(Subject::efficiency).toList();
    page.heading("Slurm Job Statistics");
    page.field("Job ID", id + " (array)", Ink.BOLD);
    JobSection.owner(page, first);
    page.field(
        "State",
        states.entrySet().stream()
            .map(state -> state.getValue() + " " + state.getKey())
            .collect(Collectors.joining(", ")));
    if (!waiting.isEmpty()) {
      page.field("Not Started", String.join(", ", waiting));
    }
    JobSection.place(page, first);
    page.field(
        "Start Time",
        JobSection.time(
            tasks.stream().mapToLong(task -> task.job().start()).min().orElseThrow(),
            page.look().zone()));
    page.field(
        "Run Time",
        Figures.duration(tasks.stream().mapToLong(task -> task.job().seconds()).sum())
            + " over "
            + Figures.count(tasks.size(), "task"));
    page.field("Core-hours", hours(all, Efficiency::coreHours, Efficiency::wastedCoreHours));
    if (all.stream().anyMatch(task -> task.gpuHours() > 0)) {
      page.field("GPU-hours", hours(all, Efficiency::gpuHours, Efficiency::wastedGpuHours));
    }
  }

  private static String hours(
      List<Efficiency> all,
      ToDoubleFunction<Efficiency> held,
      Function<Efficiency, OptionalDouble> wasted) {
    DoubleSummaryStatistics known =
        all.stream().flatMapToDouble(task -> wasted.apply(task).stream()).summaryStatistics();
    String total = Figures.fixed(all.stream().mapToDouble(held).sum(), 2);
    return known.getCount() == 0
        ? total
        : total
            + ", of which "
            + (known.getCount() < all.size() ? "at least " : "")
            + Figures.fixed(known.getSum(), 2)
            + " unused";
  }

  private static void table(Page page, List<Subject> tasks) {
    boolean gpus = tasks.stream().anyMatch(Subject::usesGpu);
    int ids = tasks.stream().mapToInt(task -> task.job().label().length()).reduce(4, Math::max);
    page.line(
        page.paint(
            Ink.BOLD,
            "  "
                + Page.left("Task", ids)
                + "  "
                + Page.left("State", 13)
                + Page.right("Run Time", 12)
                + "   CPU  Memory"
                + (gpus ? "   GPU  GPU mem" : "")));
    Set<Evidence> seen = EnumSet.noneOf(Evidence.class);
    for (Subject task : tasks) {
      Efficiency efficiency = task.efficiency();
      JobState state = task.details().state();
      Evidence evidence = task.evidence();
      seen.add(evidence);
      page.line(
          "  "
              + Page.left(Printable.of(task.job().label()), ids)
              + "  "
              + page.paint(JobSection.ink(state), Page.left(state.name(), 13))
              + Page.right(Figures.duration(task.job().seconds()), 12)
              + cell(page, efficiency.cpu(), 6, Ink::ofCpu)
              + cell(page, efficiency.memory(), 8, _ -> Ink.PLAIN)
              + (gpus
                  ? cell(page, efficiency.gpu(), 6, Ink::ofGpu)
                      + cell(page, efficiency.gpuMemory(), 9, _ -> Ink.PLAIN)
                  : "")
              + (evidence == Evidence.SLURM
                  ? "  s"
                  : evidence == Evidence.INCOMPLETE ? "  i" : ""));
    }
    if (!seen.equals(Set.of(Evidence.COMPLETE)) || gpus) {
      page.line("");
      page.line(
          page.paint(
              Ink.FAINT,
              "  ? unknown"
                  + (seen.contains(Evidence.SLURM)
                      ? "   s from Slurm's own CPU time and MaxRSS"
                      : "")
                  + (seen.contains(Evidence.INCOMPLETE) ? "   i incomplete data" : "")));
    }
  }

  private static String cell(
      Page page, Optional<Share> share, int width, Function<Share, Ink> ink) {
    return page.paint(
        share.map(ink).orElse(Ink.FAINT),
        Page.right(share.map(known -> Figures.percent(known.percent())).orElse("?"), width));
  }
}
